//! Files that appear whole or not at all.
//!
//! Each is written under a hidden name in its final folder, then renamed. While it is open it is
//! locked, which is how a later run tells what `kill -9` left behind from the work of a live run.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::base::paths::folder_of;
use crate::base::{cannot_write, say};
use crate::os::{self, Audience};

const PREFIX: &str = ".inp2out-";
const SUFFIX: &str = ".tmp";
/// A temporary folder has the label of the file that holds it, and then this.
const FOLDER_MARK: &str = "-folder";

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

/// Makes a folder of the user's, and those on the way, so that `undo` knows of them.
pub fn create_folders(folder: &Path) -> io::Result<()> {
    super::journal::note_new_folders(folder)?;
    fs::create_dir_all(folder)
}

/// A file in `folder`, which is made if need be. Dropping it removes it.
pub fn create_in(folder: &Path, audience: Audience) -> io::Result<NamedTempFile> {
    let create = || {
        tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, |path| audience.create(path))
    };
    loop {
        let temporary = match create() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                create_folders(folder).and_then(|()| create())
            }
            created => created,
        }?;
        if os::hold(temporary.as_file())? {
            return Ok(temporary);
        }
    }
}

/// As [`create_in`], for a whole tree. Not every system can lock a folder, so a file beside it is held.
pub struct TemporaryFolder {
    path: PathBuf,
    _held: NamedTempFile,
}

impl TemporaryFolder {
    pub fn new(folder: &Path, audience: Audience) -> io::Result<Self> {
        let held = create_in(folder, Audience::EVERYONE)?;
        let label = format!("{}{FOLDER_MARK}", label_of(held.path()).unwrap_or_default());
        let path = path_in(folder_of(held.path()), &label);
        audience.create_folder(&path)?;
        Ok(Self { path, _held: held })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path); // It may have been renamed into place.
    }
}

/// A folder for the tool's own use, which no other user can enter.
pub fn create_folder_in(folder: &Path) -> io::Result<TemporaryFolder> {
    TemporaryFolder::new(folder, Audience::ONLY_ME)
}

pub fn put_in_place(temporary: NamedTempFile, path: &Path) -> io::Result<()> {
    let (_held, mut name) = temporary.into_parts();
    os::rename(&name, path).map(|()| name.disable_cleanup(true))
}

/// For the tool's own files, which may quote tests and are private. The user's files go through the [`Writer`](super::Writer).
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    put_in_place(holding(bytes, path, Audience::ONLY_ME)?, path).map_err(cannot_write(path))
}

/// As [`write_whole`], but fails if `path` exists.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    put_in_new_place(holding(bytes, path, Audience::ONLY_ME)?, path)
}

pub fn put_in_new_place(temporary: NamedTempFile, path: &Path) -> io::Result<()> {
    match temporary.persist_noclobber(path) {
        Ok(_) => Ok(()),
        Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => Err(io::Error::new(
            failed.error.kind(),
            say!("{path} already exists, so it is not replaced", path),
        )),
        Err(failed) => Err(cannot_write(path)(failed.error)),
    }
}

pub fn holding(bytes: &[u8], destination: &Path, audience: Audience) -> io::Result<NamedTempFile> {
    let write = |temporary: NamedTempFile| temporary.as_file().write_all(bytes).map(|()| temporary);
    create_in(folder_of(destination), audience).and_then(write).map_err(cannot_write(destination))
}

/// The temporary files and folders right in `folder`.
pub fn all_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| is_ours(entry.file_name().as_ref())).map(|entry| entry.path()).collect()
}

/// Removes the files and folders that killed runs left right in `folder`.
pub fn clear_folder(folder: &Path) {
    let (folders, files): (Vec<_>, Vec<_>) = all_in(folder).into_iter().partition(|path| path.is_dir());
    remove_litter(&files);
    for path in folders {
        let label = label_of(&path).unwrap_or_default();
        if !path_in(folder, label.trim_end_matches(FOLDER_MARK)).is_file() {
            let _ = fs::remove_dir_all(&path);
        }
    }
}

/// As [`remove_leftovers`], but spares each answer that waits to be [restored](super::restore_answers).
pub fn remove_litter(paths: &[PathBuf]) {
    for path in paths {
        if label_of(path).is_some_and(|label| !label.contains('.')) {
            let _ = os::remove_if_abandoned(path);
        }
    }
}

/// Removes the temporary files of runs that were killed.
pub fn remove_leftovers(paths: &[PathBuf]) {
    for path in paths {
        let _ = os::remove_if_abandoned(path); // Its owner, or another run, may have been quicker.
    }
}
