//! The one way by which a command makes, replaces or moves a file of the user's.
//!
//! Every file appears whole or not at all, and every change is noted in the journal first. The old file is backed up,
//! unless the writer wrote those very bytes there itself, on the same subject. Caches and scratch folders are not the
//! user's, and do not come this way.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::{fs, io};

use tempfile::NamedTempFile;
use twox_hash::XxHash3_128;

use super::backup::Backups;
use super::journal::{Action, Journal};
use super::litter::{self, FoldersInUse};
use super::manifest::Written;
use super::{PendingOutput, cannot_replace, create_folder_in, privacy, temporary};
use crate::base::paths::folder_of;
use crate::base::sync::lock;
use crate::base::{Hasher128, cannot_write, explained, hash_of, interrupt, say};
use crate::os::{self, Audience};
use crate::text::{self, Digester};

/// The tool's own folder. It lies beside the config, or else in the working folder.
pub const STATE_FOLDER: &str = ".inp2out";

/// A command has one. It touches no disk until the first change.
pub struct Writer {
    state: PathBuf,
    pub(super) journal: Journal,
    backups: Backups,
    written: OnceLock<Written>,
    in_use: Mutex<FoldersInUse>,
    pub review: super::Review,
}

/// A complete file that waits under a hidden name. Dropping it removes it.
pub struct Staged<'a> {
    pub(super) file: NamedTempFile,
    pub(super) path: &'a Path,
}

/// The subject of a file whose path says all that it is about.
pub const NO_SUBJECT: u128 = 0;

impl Writer {
    pub fn new(state: &Path) -> Self {
        Self {
            state: state.to_owned(),
            journal: Journal::under(state),
            backups: Backups::under(state),
            written: OnceLock::new(),
            in_use: Mutex::default(),
            review: super::Review::default(),
        }
    }

    /// Keeps its own files in `out` if this user may not write in `state`, as when the tests are read-only.
    pub fn with_fallback(state: &Path, out: &Path) -> Self {
        use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        let probe = tempfile::tempfile_in(if state.is_dir() { state } else { folder_of(state) });
        if probe.is_err_and(|error| matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem)) {
            return Self::new(&out.join(STATE_FOLDER));
        }
        Self::new(state)
    }

    /// Where this command's backups are, if it made any.
    pub fn backup_folder(&self) -> Option<PathBuf> {
        self.backups.folder()
    }

    /// Removes the temporary files of commands that were killed.
    pub fn remove_litter(&self) {
        litter::remove(&self.state);
    }

    /// Call before a temporary file is made in a folder that holds no tests.
    pub fn will_write_in(&self, folder: &Path) {
        lock(&self.in_use).add(&self.state, folder);
    }

    /// Makes or replaces a file. `subject` is a hash of what it is about, such as whose marks it holds.
    pub fn write(&self, path: &Path, bytes: &[u8], subject: u128, audience: Audience) -> io::Result<()> {
        self.will_write_in(folder_of(path));
        let staged = self.stage_bytes(path, bytes, subject, audience)?;
        self.note_written(path, digest_of(bytes))?;
        staged.commit()
    }

    /// Fails if `path` exists.
    pub fn write_new(&self, path: &Path, bytes: &[u8], audience: Audience) -> io::Result<()> {
        self.journal.note(Action::Made, path, digest_of(bytes))?;
        if audience == Audience::EVERYONE && os::create_at_once(path, bytes).is_ok() {
            return Ok(());
        }
        temporary::put_in_new_place(temporary::holding(bytes, path, audience)?, path)
    }

    /// A log alone is no change, so a command that has changed nothing else still leaves no journal.
    pub fn write_log(&self, path: &Path, bytes: &[u8], audience: Audience) -> io::Result<()> {
        let staged = self.stage_bytes(path, bytes, NO_SUBJECT, audience)?;
        if !self.journal.is_empty() {
            self.journal.note(Action::Logged, path, None)?;
        }
        staged.commit()
    }

    /// Does all of a change that may fail or take long.
    ///
    /// A file among the tests has a `test_name`. Its old version is always kept under that name, whoever wrote it.
    pub fn stage<'a>(
        &self,
        path: &'a Path,
        content: PendingOutput,
        test_name: Option<&Path>,
    ) -> io::Result<Staged<'a>> {
        let digest = text::digest(&content).ok();
        let hash = content.exact_hash();
        let audience = content.audience;
        let staged = Staged { file: content.into_file().map_err(cannot_write(path))?, path };
        match test_name {
            None => self.make_way(&staged, hash, NO_SUBJECT, audience)?,
            Some(name) if path.exists() => {
                self.back_up(path, name, audience)?;
                Audience::EVERYONE.copy_rights(path, staged.hidden_path())?;
            }
            Some(_) => {}
        }
        self.note_written(path, digest)?;
        Ok(staged)
    }

    fn stage_bytes<'a>(
        &self,
        path: &'a Path,
        bytes: &[u8],
        subject: u128,
        audience: Audience,
    ) -> io::Result<Staged<'a>> {
        let file = temporary::holding(bytes, path, audience.and(privacy::of_file(path, path)))?;
        let staged = Staged { file, path };
        self.make_way(&staged, XxHash3_128::oneshot(bytes), subject, audience)?;
        Ok(staged)
    }

    /// Backs up the file that `new` will replace, unless nothing would be lost, and gives `new` its rights.
    fn make_way(&self, new: &Staged, hash: u128, subject: u128, audience: Audience) -> io::Result<()> {
        let path = new.path;
        if path.exists() {
            let old = exact_hash(path).map_err(cannot_replace(path))?;
            if old != hash && !self.written().has(path, content_key(old, subject)) {
                self.back_up(path, &self.written().name_of(path), audience)?;
            }
            audience.copy_rights(path, new.hidden_path())?;
        }
        self.claim(path, hash, subject);
        Ok(())
    }

    /// From now on, bytes with this `hash` at `path` need no backup.
    pub(super) fn claim(&self, path: &Path, hash: u128, subject: u128) {
        self.written().add(path, content_key(hash, subject));
    }

    fn written(&self) -> &Written {
        self.written.get_or_init(|| Written::load(&self.state))
    }

    /// Copies a file to `name` among this command's backups. The copy is on the disk when this returns.
    pub(super) fn back_up(&self, path: &Path, name: &Path, audience: Audience) -> io::Result<()> {
        let copy = self.place_for_backup(path, name, audience)?;
        self.backups.copy(path, &copy)?;
        self.journal.note_transfer(Action::BackedUp, path, &copy)
    }

    fn place_for_backup(&self, path: &Path, name: &Path, audience: Audience) -> io::Result<PathBuf> {
        self.backups.place_for(name, audience.and(privacy::of_file(path, self.backups.root())))
    }

    /// The file must have been backed up.
    pub(super) fn remove(&self, path: &Path) -> io::Result<()> {
        self.journal.note(Action::Removed, path, None)?;
        fs::remove_file(path).map_err(explained(|error| say!("cannot remove {path}: {error}", path, error)))
    }

    /// Renames a file or a folder, and makes the folders on the way. Fails if `to` exists.
    pub fn rename(&self, path: &Path, to: &Path) -> io::Result<()> {
        if to.symlink_metadata().is_ok() {
            return Err(say!("cannot move {path}: {to} is in the way", path, to).into());
        }
        self.journal.note_transfer(Action::Moved, path, to)?;
        let moved = fs::create_dir_all(folder_of(to)).and_then(|()| os::rename(path, to));
        moved.map_err(explained(|error| say!("cannot move {path}: {error}", path, error)))
    }

    /// Removes `folder` if it is empty, and tells whether it did.
    pub fn remove_empty_folder(&self, folder: &Path) -> bool {
        fs::remove_dir(folder).is_ok()
    }

    /// Renames the finished file or folder `new` to `path`. Whatever was at `path` moves to the backups.
    pub fn install(&self, new: &Path, path: &Path, audience: Audience) -> io::Result<()> {
        interrupt::check()?;
        let put_new = || self.journal.note(Action::Made, path, None).and_then(|()| os::rename(new, path));
        if path.symlink_metadata().is_err() {
            return put_new();
        }
        audience.copy_rights(path, new)?;
        let name = Path::new(path.file_name().unwrap_or_default());
        let backup = self.place_for_backup(path, name, audience)?;
        self.journal.note_transfer(Action::Moved, path, &backup)?;
        // If the backups are on another disk, the old version waits here, from where one rename brings it back.
        let aside;
        let old = match os::rename(path, &backup) {
            Ok(()) => backup.clone(),
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                self.backups.copy_all(path, &backup)?;
                aside = create_folder_in(folder_of(path))?;
                let waiting = aside.path().join(name);
                os::rename(path, &waiting)?;
                waiting
            }
            Err(error) => return Err(say!("cannot move {path}: {error}", path, error).into()),
        };
        let Err(error) = put_new() else { return Ok(()) };
        if os::rename(&old, path).is_err() {
            return Err(say!("{error}; the old one is now {old}", error, old = backup).into());
        }
        self.journal.note_transfer(Action::Moved, &backup, path).and(Err(error))
    }

    fn note_written(&self, path: &Path, digest: Option<u64>) -> io::Result<()> {
        let action = if path.symlink_metadata().is_ok() { Action::Replaced } else { Action::Made };
        self.journal.note(action, path, digest)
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

/// Ctrl-C does not stop this, since the logs are still written then.
fn exact_hash(path: &Path) -> io::Result<u128> {
    let mut hasher = Hasher128::default();
    io::copy(&mut io::BufReader::with_capacity(1 << 16, os::open_regular(path)?), &mut hasher)?;
    Ok(hasher.finish_128())
}

fn content_key(hash: u128, subject: u128) -> u64 {
    hash_of((hash, subject)) as u64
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
        assert!(
            Writer::new(state.path()).install(&home.path().join("gone"), &old, Audience::EVERYONE).is_err()
        );
        assert_eq!(fs::read(&old).unwrap(), b"mine");
        assert_eq!(home.path().read_dir().unwrap().count(), 1);
    }
}
