//! A path in the config, which is often written for Windows.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::base::paths::find_at_start;
use crate::base::wording::printable;

pub const BACKSLASH_ADVICE: &str =
    "inside \"…\" a `\\` starts an escape; write a path with `/`, or inside '…'";

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct WrittenPath(String);

impl TryFrom<String> for WrittenPath {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        if path.is_empty() {
            return Err("expected a path, found nothing; the config's own folder is \".\"".into());
        }
        Ok(Self(path))
    }
}

impl WrittenPath {
    /// The path from the working folder, given the config's.
    pub fn under(&self, base: &Path) -> Result<PathBuf, String> {
        let path = find_at_start(base, Path::new(&self.0));
        // "data\tests" is valid TOML, with a tab in it.
        if self.0.contains(char::is_control) && !path.exists() {
            return Err(format!("there is no `{}`: {BACKSLASH_ADVICE}", printable(&self.0)));
        }
        if matches!(self.0.as_bytes(), [_, b':', b'/' | b'\\', ..]) && !Path::new(&self.0).is_absolute() {
            return Err(format!(
                "this system has no drive for `{}`; write the path from the config's folder",
                self.0
            ));
        }
        Ok(path)
    }
}
