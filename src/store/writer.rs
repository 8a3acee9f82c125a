//! The one way by which a command makes, replaces or moves a file of the user's.
//!
//! Every file appears whole or not at all, and every change is noted in the journal first. Caches and scratch folders
//! are not the user's, and do not come this way.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::NamedTempFile;

use super::backup::Backups;
use super::journal::{Action, Journal};
use super::{PendingOutput, temporary};
use crate::base::paths::folder_of;
use crate::base::{cannot_write, explained, interrupt, say};
use crate::os;
use crate::text::{self, Digester};

/// The tool's own folder. It lies beside the config, or else in the working folder.
pub const STATE_FOLDER: &str = ".inp2out";

/// A command has one. It touches no disk until the first change.
pub struct Writer {
    pub(super) journal: Journal,
    backups: Backups,
}

/// A complete file that waits under a hidden name. Dropping it removes it.
pub struct Staged<'a> {
    pub(super) file: NamedTempFile,
    pub(super) path: &'a Path,
}

impl Writer {
    pub fn new(state: &Path) -> Self {
        Self { journal: Journal::under(state), backups: Backups::under(state) }
    }

    /// Where this command's backups are, if it made any.
    pub fn backup_folder(&self) -> Option<PathBuf> {
        self.backups.folder()
    }

    /// Makes or replaces a file, with no backup.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let file = temporary::holding(bytes, path)?;
        self.note_written(path, digest_of(bytes));
        Staged { file, path }.commit()
    }

    /// Fails if `path` exists.
    pub fn write_new(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.journal.note(Action::Made, path, digest_of(bytes));
        os::create_at_once(path, bytes).or_else(|_| temporary::write_new(path, bytes))
    }

    /// A log alone is no change, so a command that has changed nothing else still leaves no journal.
    pub fn write_log(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if !self.journal.is_empty() {
            self.journal.note(Action::Logged, path, None);
        }
        temporary::write_whole(path, bytes)
    }

    /// Does all of a change that may fail or take long. With a `backup` name, the old file is kept under that name.
    pub fn stage<'a>(
        &self,
        path: &'a Path,
        content: PendingOutput,
        backup: Option<&Path>,
    ) -> io::Result<Staged<'a>> {
        let digest = text::digest(&content).ok();
        let file = content.into_file().map_err(cannot_write(path))?;
        if let Some(name) = backup {
            self.back_up(path, name)?;
        }
        self.note_written(path, digest);
        Ok(Staged { file, path })
    }

    /// Copies a file to `name` among this command's backups. The copy is on the disk when this returns.
    pub fn back_up(&self, path: &Path, name: &Path) -> io::Result<()> {
        let copy = self.backups.place_for(name)?;
        self.backups.copy(path, &copy)?;
        self.journal.note_transfer(Action::BackedUp, path, &copy);
        Ok(())
    }

    pub fn remove(&self, path: &Path) -> io::Result<()> {
        self.journal.note(Action::Removed, path, None);
        fs::remove_file(path).map_err(explained(|error| say!("cannot remove {path}: {error}", path, error)))
    }

    /// Renames the finished file or folder `new` to `path`. Whatever was at `path` moves to the backups.
    pub fn install(&self, new: &Path, path: &Path) -> io::Result<()> {
        interrupt::check()?;
        let put_new = || {
            self.journal.note(Action::Made, path, None);
            os::rename(new, path)
        };
        if path.symlink_metadata().is_err() {
            return put_new();
        }
        let name = Path::new(path.file_name().unwrap_or_default());
        let backup = self.backups.place_for(name)?;
        // The old version first waits beside its place, from where one rename brings it back if anything fails.
        // That folder has no temporary name, or a later run would remove it if this run were killed.
        let mut aside = tempfile::Builder::new().prefix("replaced-").tempdir_in(folder_of(path))?;
        let old = aside.path().join(name);
        self.journal.note_transfer(Action::Moved, path, &old);
        os::rename(path, &old)?;
        let replaced = put_new().and_then(|()| {
            self.journal.note_transfer(Action::Moved, &old, &backup);
            self.backups.take(&old, &backup).inspect_err(|_| drop(os::rename(path, new)))
        });
        let Err(error) = replaced else { return Ok(()) };
        if os::rename(&old, path).is_err() {
            aside.disable_cleanup(true);
            return Err(say!("{error}; the old one is now {old}", error, old).into());
        }
        Err(error)
    }

    fn note_written(&self, path: &Path, digest: Option<u64>) {
        let action = if path.symlink_metadata().is_ok() { Action::Replaced } else { Action::Made };
        self.journal.note(action, path, digest);
    }
}

impl Staged<'_> {
    pub fn hidden_path(&self) -> &Path {
        self.file.path()
    }

    pub fn commit(self) -> io::Result<()> {
        temporary::put_in_place(self.file, self.path).map_err(cannot_write(self.path))
    }
}

/// Unless the text must be decoded, this is quicker than [`text::digest`], and Ctrl-C does not stop it.
fn digest_of(bytes: &[u8]) -> Option<u64> {
    let mut digester = Digester::default();
    digester.update(bytes);
    digester.finish().or_else(|| text::digest(&bytes).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_package_comes_back_if_the_new_one_cannot_take_its_place() {
        let home = tempfile::tempdir().unwrap();
        let state = tempfile::tempdir().unwrap();
        let old = home.path().join("old");
        fs::write(&old, "mine").unwrap();
        assert!(Writer::new(state.path()).install(&home.path().join("gone"), &old).is_err());
        assert_eq!(fs::read(&old).unwrap(), b"mine");
        assert_eq!(home.path().read_dir().unwrap().count(), 1);
    }
}
