//! The one way by which a command makes, replaces or moves a file of the user's.
//!
//! Every file appears whole or not at all, and every change is noted in the journal first. The old file is backed up,
//! unless the writer wrote those very bytes there itself, on the same subject. Then it is only kept for `undo`. Caches
//! and scratch folders are not the user's, and do not come this way.

mod moves;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::{fs, io};

use tempfile::NamedTempFile;
use twox_hash::XxHash3_128;

use super::backup::Backups;
use super::journal::{self, Action, Journal};
use super::litter::{self, FoldersInUse};
use super::manifest::Written;
use super::state::{self, STATE_FOLDER};
use super::{PendingOutput, cannot_replace, privacy, temporary};
use crate::base::paths::folder_of;
use crate::base::sync::lock;
use crate::base::{Hasher128, cannot_write, hash_of};
use crate::os::{self, Audience};
use crate::text::{self, Digester};

/// A command has one. It touches no disk until the first change.
pub struct Writer {
    state: PathBuf,
    pub(super) journal: Arc<Journal>,
    backups: Backups,
    kept: Backups,
    kept_count: AtomicUsize,
    written: OnceLock<Written>,
    in_use: Mutex<FoldersInUse>,
    pub review: super::Review,
}

/// A complete file that waits under a hidden name. Dropping it removes it.
pub struct Staged<'a> {
    pub(super) file: NamedTempFile,
    pub(super) path: &'a Path,
}

#[derive(Clone, Copy)]
enum Kind {
    Change { digest: Option<u64> },
    Log,
}

/// The subject of a file whose path says all that it is about.
pub const NO_SUBJECT: u128 = 0;

impl Writer {
    pub fn new(state: &Path) -> Self {
        Self {
            state: state.to_owned(),
            journal: Journal::under(state),
            backups: Backups::under(state),
            kept: Backups::kept_under(state),
            kept_count: 0.into(),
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

    /// Keeps other commands out until this one ends. Fails if one is at work.
    pub fn work_alone(&self) -> io::Result<()> {
        self.journal.turn.take_alone()
    }

    /// Waits for an `undo` that is at work, and removes the temporary files of commands that were killed.
    pub fn remove_litter(&self) {
        self.journal.turn.share_if_known();
        litter::remove(&self.state);
    }

    /// Call before a temporary file is made in a folder that holds no tests.
    pub fn will_write_in(&self, folder: &Path) {
        lock(&self.in_use).add(&self.state, folder);
    }

    /// Makes or replaces a file. `subject` is a hash of what it is about, such as whose marks it holds.
    pub fn write(&self, path: &Path, bytes: &[u8], subject: u128, audience: Audience) -> io::Result<()> {
        state::ignore_in_git(&self.state);
        self.will_write_in(folder_of(path));
        let hash = XxHash3_128::oneshot(bytes);
        let staged = Staged::holding(bytes, path, audience)?;
        self.make_way(&staged, hash, subject, audience, Kind::Change { digest: digest_of(bytes) })?;
        staged.commit()
    }

    /// Fails if `path` exists.
    pub fn write_new(&self, path: &Path, bytes: &[u8], audience: Audience) -> io::Result<()> {
        self.journal.note_content(Action::Made, path, digest_of(bytes), XxHash3_128::oneshot(bytes))?;
        let at_once = || os::create_at_once(path, bytes);
        let in_new_folder = |_| temporary::create_folders(folder_of(path)).and_then(|()| at_once());
        if audience == Audience::EVERYONE && at_once().or_else(in_new_folder).is_ok() {
            return Ok(());
        }
        let made = temporary::holding(bytes, path, audience)
            .and_then(|file| temporary::put_in_new_place(file, path));
        if made.is_err() {
            // The file that is in the way is not this command's to take back.
            self.journal.note(Action::NotMade, path)?;
        }
        made
    }

    /// A log alone is no change, so a command that has changed nothing else still leaves no journal.
    pub fn write_log(&self, path: &Path, bytes: &[u8], audience: Audience) -> io::Result<()> {
        state::ignore_in_git(&self.state);
        let staged = Staged::holding(bytes, path, audience)?;
        self.make_way(&staged, XxHash3_128::oneshot(bytes), NO_SUBJECT, audience, Kind::Log)?;
        if !self.journal.is_empty() {
            self.journal.note(Action::Logged, path)?;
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
        let Some(name) = test_name else {
            self.make_way(&staged, hash, NO_SUBJECT, audience, Kind::Change { digest })?;
            return Ok(staged);
        };
        if path.exists() {
            self.back_up(path, name, audience)?;
            Audience::EVERYONE.copy_rights(path, staged.hidden_path())?;
        }
        self.note_written(path, digest, hash)?;
        Ok(staged)
    }

    /// Backs up or keeps the file that `new` will replace, gives `new` its rights, and notes the change.
    fn make_way(
        &self,
        new: &Staged,
        hash: u128,
        subject: u128,
        audience: Audience,
        kind: Kind,
    ) -> io::Result<()> {
        let path = new.path;
        let mut is_same = false;
        if path.exists() {
            let old = exact_hash(path).map_err(cannot_replace(path))?;
            let key = content_key(old, subject);
            is_same = old == hash;
            if !is_same && !self.written().has(path, key) {
                self.back_up(path, &self.written().name_of(path), audience)?;
            } else if !is_same && matches!(kind, Kind::Change { .. }) {
                self.written().note_superseded(path, key)?;
                self.keep(path, audience)?;
            }
            audience.copy_rights(path, new.hidden_path())?;
        }
        self.claim(path, hash, subject);
        match kind {
            Kind::Change { digest } if !is_same || path.is_symlink() => self.note_written(path, digest, hash),
            _ => Ok(()),
        }
    }

    /// Tells whether the file is an answer that is as it was written.
    pub fn has_written(&self, path: &Path) -> bool {
        exact_hash(path).is_ok_and(|hash| self.written().has(path, content_key(hash, NO_SUBJECT)))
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
        self.journal.note_transfer(Action::BackedUp, path, &copy)?;
        self.backups.copy(path, &copy)
    }

    /// As [`Self::back_up`], for a file that will be replaced or removed with no further look at it.
    pub(super) fn back_up_by_link(&self, path: &Path) -> io::Result<()> {
        let place = self.place_for_backup(path, &self.written().name_of(path), Audience::EVERYONE)?;
        self.journal.note_transfer(Action::BackedUp, path, &place)?;
        self.backups.link(path, &place)
    }

    /// Keeps for `undo` a file that needs no backup, or the rights of a folder.
    fn keep(&self, path: &Path, audience: Audience) -> io::Result<()> {
        if journal::undoable().is_none() || !self.journal.begin() {
            return Ok(());
        }
        let name = self.kept_count.fetch_add(1, Relaxed).to_string();
        let place =
            self.kept.place_for(name.as_ref(), audience.and(privacy::of_file(path, self.kept.root())))?;
        if path.symlink_metadata()?.is_dir() {
            fs::create_dir(&place)?;
            Audience::EVERYONE.copy_rights(path, &place)?;
        } else {
            self.kept.link(path, &place)?;
        }
        self.journal.note_transfer(Action::Kept, path, &place)
    }

    /// A backup holds only what a link leads to, and must do if the link itself cannot be kept.
    fn keep_if_link(&self, path: &Path) {
        if path.is_symlink() {
            let _ = self.keep(path, Audience::EVERYONE);
        }
    }

    fn place_for_backup(&self, path: &Path, name: &Path, audience: Audience) -> io::Result<PathBuf> {
        self.journal.begin();
        self.backups.place_for(name, audience.and(privacy::of_file(path, self.backups.root())))
    }

    fn note_written(&self, path: &Path, digest: Option<u64>, hash: u128) -> io::Result<()> {
        let Ok(old) = path.symlink_metadata() else {
            return self.journal.note_content(Action::Made, path, digest, hash);
        };
        if old.is_symlink() {
            self.keep_if_link(path);
        }
        self.journal.note_content(Action::Replaced, path, digest, hash)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if !self.journal.is_empty() {
            let _ = self.journal.note(Action::Ended, &self.state); // Else the command passes for a killed one.
        }
    }
}

impl<'a> Staged<'a> {
    fn holding(bytes: &[u8], path: &'a Path, audience: Audience) -> io::Result<Self> {
        Ok(Self { file: temporary::holding(bytes, path, audience.and(privacy::of_file(path, path)))?, path })
    }

    pub fn hidden_path(&self) -> &Path {
        self.file.path()
    }

    pub fn commit(self) -> io::Result<()> {
        temporary::put_in_place(self.file, self.path).map_err(cannot_write(self.path))
    }
}

/// A hash of the file's exact bytes, or of where a link leads. `None` if nothing is there.
pub(super) fn content_of(path: &Path) -> io::Result<Option<u128>> {
    match path.symlink_metadata() {
        Ok(found) if found.is_symlink() => Ok(Some(hash_of(path.read_link()?))),
        Ok(found) if found.is_file() => exact_hash(path).map(Some),
        Ok(_) => Ok(Some(0)),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(error),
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
