//! A path in the config, which is often written for Windows.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};

use super::mistakes::refused;
use crate::base::paths::find_at_start;
use crate::base::{Message, fail, say};

pub fn backslash_advice() -> Message {
    say!("Inside \"…\", a `\\` has a special meaning.\nWrite the path with `/`, or put it inside '…'.")
}

/// Makes a path of the config start from the working folder. `base` is the config's folder.
pub fn resolve_path(path: &mut PathBuf, base: &Path) -> Result<(), Message> {
    *path = WrittenPath::try_from(path.to_string_lossy().into_owned())?.under(base)?;
    Ok(())
}

#[derive(Clone, Debug)]
pub struct WrittenPath(String);

impl<'de> Deserialize<'de> for WrittenPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::try_from(String::deserialize(deserializer)?).map_err(refused)
    }
}

impl TryFrom<String> for WrittenPath {
    type Error = Message;

    fn try_from(path: String) -> Result<Self, Message> {
        if path.is_empty() {
            fail!("the path is empty\nFor the folder of the config itself, write \".\".");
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
            return Err(Message::lines([say!("there is no `{path}`", path = self.0), backslash_advice()]));
        }
        if matches!(self.0.as_bytes(), [_, b':', b'/' | b'\\', ..]) && !Path::new(&self.0).is_absolute() {
            fail!(
                "this system has no drive for `{path}`\nWrite the path from the folder of the config.",
                path = self.0
            );
        }
        Ok(path)
    }
}
