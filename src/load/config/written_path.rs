//! A path in the config, which is often written for Windows.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::base::paths::find_at_start;
use crate::base::{Message, fail, say};

pub fn backslash_advice() -> Message {
    say!("inside \"…\" a `\\` starts an escape; write a path with `/`, or inside '…'")
}

/// Makes a path of the config start from the working folder. `base` is the config's folder.
pub fn resolve_path(path: &mut PathBuf, base: &Path) -> Result<(), Message> {
    *path = WrittenPath::try_from(path.to_string_lossy().into_owned())?.under(base)?;
    Ok(())
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct WrittenPath(String);

impl TryFrom<String> for WrittenPath {
    type Error = Message;

    fn try_from(path: String) -> Result<Self, Message> {
        if path.is_empty() {
            fail!("expected a path, found nothing; the config's own folder is \".\"");
        }
        Ok(Self(path))
    }
}

impl WrittenPath {
    pub fn text(&self) -> &str {
        &self.0
    }

    /// The path from the working folder, given the config's folder.
    pub fn under(&self, base: &Path) -> Result<PathBuf, Message> {
        let path = find_at_start(base, Path::new(&self.0));
        // "data\tests" is valid TOML, with a tab in it.
        if self.0.contains(char::is_control) && !path.exists() {
            fail!("there is no `{path}`: {advice}", path = self.0, advice = backslash_advice());
        }
        if matches!(self.0.as_bytes(), [_, b':', b'/' | b'\\', ..]) && !Path::new(&self.0).is_absolute() {
            fail!(
                "this system has no drive for `{path}`; write the path from the config's folder",
                path = self.0
            );
        }
        Ok(path)
    }
}
