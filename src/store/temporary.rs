//! Files that appear whole or not at all.
//!
//! Each is written under a hidden name in its final folder, then renamed. While it is open it is
//! locked, which is how a later run tells what `kill -9` left behind from the work of a live run.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use crate::base::cannot_write;
use crate::base::paths::folder_of;
use crate::os;

const PREFIX: &str = ".inp2out-";
const SUFFIX: &str = ".tmp";

pub fn is_ours(path: &Path) -> bool {
    label_of(path).is_some()
}

/// A temporary name that a later run can find again.
pub fn path_in(folder: &Path, label: &str) -> PathBuf {
    folder.join(format!("{PREFIX}{label}{SUFFIX}"))
}

pub fn label_of(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()?.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)
}

/// A file in `folder`, which is made if need be. Dropping it removes it.
pub fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    // Not `tempfile`'s own way, which would let no other user read the answer.
    let create = || {
        tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, |path| File::create_new(path))
    };
    loop {
        let temporary = match create() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                fs::create_dir_all(folder).and_then(|()| create())
            }
            created => created,
        }?;
        if os::hold(temporary.as_file())? {
            return Ok(temporary);
        }
    }
}

/// As [`create_in`], for a whole tree.
pub fn create_folder_in(folder: &Path) -> io::Result<TempDir> {
    fs::create_dir_all(folder)?;
    tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).tempdir_in(folder)
}

pub fn put_in_place(temporary: NamedTempFile, path: &Path) -> io::Result<()> {
    let (_held, mut name) = temporary.into_parts();
    os::rename(&name, path).map(|()| name.disable_cleanup(true))
}

/// For the tool's own files. The user's files go through the [`Writer`](super::Writer).
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    put_in_place(holding(bytes, path)?, path).map_err(cannot_write(path))
}

/// As [`write_whole`], but fails if `path` exists.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let temporary = holding(bytes, path)?;
    temporary.persist_noclobber(path).map(drop).map_err(|failed| cannot_write(path)(failed.error))
}

pub fn holding(bytes: &[u8], destination: &Path) -> io::Result<NamedTempFile> {
    let write = |temporary: NamedTempFile| temporary.as_file().write_all(bytes).map(|()| temporary);
    create_in(folder_of(destination)).and_then(write).map_err(cannot_write(destination))
}

/// Removes the temporary files of runs that were killed.
pub fn remove_leftovers(paths: &[PathBuf]) {
    for path in paths {
        let _ = os::remove_if_abandoned(path); // Its owner, or another run, may have been quicker.
    }
}
