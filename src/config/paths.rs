//! Paths as people write them, which is often for Windows.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use crate::text::names::{folded, printable};

pub const BACKSLASH_ADVICE: &str =
    "inside \"…\" a `\\` starts an escape; write a path with `/`, or inside '…'";

/// A path in the config.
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
        let path = find(base, Path::new(&self.0));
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

/// Finds `path` under `base` as Windows would: `\` separates too, and letter case does not count.
pub fn find(base: &Path, path: &Path) -> PathBuf {
    let exact = tidy(&base.join(path));
    let Some(text) = path.to_str().filter(|_| exact.symlink_metadata().is_err()) else { return exact };
    let mut found = base.to_owned();
    for part in Path::new(&text.replace('\\', "/")).components() {
        let twin = || {
            let entries = tidy(&found).read_dir().ok()?.flatten().map(|entry| entry.file_name());
            entries.filter(|name| folded(name) == folded(part)).min()
        };
        match (!found.join(part).exists()).then(twin).flatten() {
            Some(name) => found.push(name),
            None => found.push(part),
        }
    }
    tidy(&found)
}

/// Without needless dots and slashes, and never empty.
pub fn tidy(path: &Path) -> PathBuf {
    let tidy: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if tidy.as_os_str().is_empty() { ".".into() } else { tidy }
}

/// Like `join`, but `.` adds nothing to the front, and no room is left over: each test keeps three.
pub fn join(folder: &Path, below: impl AsRef<Path>) -> PathBuf {
    let (folder, below) = (if folder.as_os_str() == "." { Path::new("") } else { folder }, below.as_ref());
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + below.as_os_str().len());
    path.extend([folder, below]);
    path
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where `path` really is, or will be once it is made.
pub fn real(path: &Path) -> PathBuf {
    crate::os::canonical(path).unwrap_or_else(|_| real_entry(path))
}

/// Where the name `path` really is: a link at the end is not followed.
pub fn real_entry(path: &Path) -> PathBuf {
    match path.components().next_back() {
        Some(Component::Normal(name)) => real(folder_of(path)).join(name),
        Some(Component::ParentDir) => folder_of(&real(folder_of(path))).to_owned(),
        _ => crate::os::canonical(path).unwrap_or_else(|_| path.to_owned()),
    }
}
