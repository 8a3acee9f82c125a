//! The tool's own folder: its parts, which of them git may keep, and who is at work in it.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use super::{temporary, user_cache};
use crate::base::paths::{self, folder_of};
use crate::base::{cannot_write, fail};
use crate::os::Audience;

/// It lies beside the config, or else in the working folder.
pub const STATE_FOLDER: &str = ".inp2out";
pub const CACHES: &str = "cache";
pub const JOURNALS: &str = "journal";
pub const BACKUPS: &str = "replaced";
/// The old versions of files that need no backup, which only `undo` wants.
pub const KEPT: &str = "kept";

/// The manifests are left to git, since a clone needs them to run `gen`.
const IGNORED: &str = "# Written by inp2out. Commit what is not named here.\n\
    /.gitignore\n/cache/\n/journal/\n/kept/\n/lock\n/replaced/\n/written/\n.inp2out-*\n";

/// A manifest is a set of lines, so the lines of two branches never conflict.
const ATTRIBUTES: &str = "# Written by inp2out.\nrecords merge=union\n";

/// Call before anything that git is not to keep is put in `state`. A file of the user's stays.
pub fn ignore_in_git(state: &Path) {
    write_if_missing(&state.join(".gitignore"), IGNORED);
}

pub fn let_git_merge(manifest: &Path) {
    if let Some(state) = manifest.ancestors().find(|folder| folder.ends_with(STATE_FOLDER)) {
        write_if_missing(&state.join(".gitattributes"), ATTRIBUTES);
    }
}

fn write_if_missing(path: &Path, text: &str) {
    if path.symlink_metadata().is_err()
        && let Ok(file) = temporary::holding(text.as_bytes(), path, Audience::EVERYONE)
    {
        let _ = temporary::put_in_new_place(file, path); // Another command may have been quicker.
    }
}

/// Tells whether `manifest` is that of the tests, or of the answers beside them, in a git checkout.
pub fn is_kept_in_git(manifest: &Path) -> bool {
    let state = Path::new(STATE_FOLDER);
    (manifest.ends_with(state.join("manifest")) || folder_of(manifest).ends_with(state.join("answers")))
        && paths::top_of_checkout(&paths::real(manifest)).is_some()
}

/// Tells whether a command has worked with `state` on this machine. A clone has only the manifests.
pub fn is_used(state: &Path) -> bool {
    [JOURNALS, BACKUPS, CACHES].iter().any(|part| state.join(part).is_dir())
}

/// Many commands may work in a project at once, but `undo` and `clean` work alone. Dropping it ends the turn.
pub struct Turn {
    path: PathBuf,
    /// Holds `None` where there are no locks.
    held: OnceLock<Option<File>>,
}

impl Turn {
    pub fn under(state: &Path) -> Self {
        Self { path: state.join("lock"), held: OnceLock::new() }
    }

    /// Waits for a command that works alone.
    pub fn share(&self) {
        self.held.get_or_init(|| user_cache::wait_for(&self.path, File::try_lock_shared).ok());
    }

    /// As [`Self::share`], but makes no file.
    pub fn share_if_known(&self) {
        if self.path.is_file() {
            self.share();
        }
    }

    /// Waits only briefly, since the other command may take hours, and may be the one to undo.
    pub fn take_alone(&self) -> io::Result<()> {
        let state = folder_of(&self.path);
        ignore_in_git(state);
        let file = File::options()
            .append(true)
            .read(true)
            .create(true)
            .open(&self.path)
            .map_err(cannot_write(&self.path))?;
        for _ in 0..100 {
            if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                self.held.get_or_init(|| Some(file));
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        fail!("another inp2out command is using {state}\nTry again when that command has ended.", state)
    }
}
