//! A temporary folder that lasts as long as the run, and is closed to other users.
//!
//! It holds a locked file, by which a later run tells the folders of a killed run from the folders of a live run.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use crate::base::sync::lock;
use crate::base::{Message, say};
use crate::os;

const PREFIX: &str = "inp2out-run-";
const LOCK: &str = "in-use";

static FOR_FILES: OnceLock<Result<RunFolder, Message>> = OnceLock::new();

pub struct RunFolder {
    path: PathBuf,
    /// Closed before the folder is removed, as Windows asks.
    lock: Mutex<Option<File>>,
}

impl RunFolder {
    /// Where the command's own temporary files go. Programs are built and run elsewhere.
    pub fn for_files() -> io::Result<&'static Path> {
        Ok(FOR_FILES.get_or_init(Self::on_disk).as_ref().map_err(Message::clone)?.path())
    }

    /// Call once, at the end of a command. Also removes what killed commands left, if this one made no folder.
    pub fn clean_up(own: impl Iterator<Item = &'static Self>) {
        let mut unswept =
            Vec::from_iter([Some(os::temporary_folder()), os::memory_folder()].into_iter().flatten());
        for folder in own.chain(FOR_FILES.get().into_iter().flatten()) {
            folder.remove();
            unswept.retain(|parent| folder.path.parent() != Some(parent));
        }
        for parent in unswept {
            remove_abandoned(&parent);
        }
    }

    pub fn on_disk() -> Result<Self, Message> {
        let parent = os::temporary_folder();
        Self::under(&parent).map_err(|error| {
            say!(
                "cannot make a temporary folder in {parent}: {error}\nSet TMPDIR to another folder.",
                parent,
                error
            )
        })
    }

    pub fn under(parent: &Path) -> io::Result<Self> {
        remove_abandoned(parent);
        loop {
            let folder = os::private_builder().prefix(PREFIX).tempdir_in(absolute(parent)?)?;
            let lock = File::create_new(folder.path().join(LOCK))?;
            if os::hold(&lock)? {
                return Ok(Self { path: folder.keep(), lock: Some(lock).into() });
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn remove(&self) {
        lock(&self.lock).take();
        let _ = fs::remove_dir_all(&self.path);
    }
}

/// A watched program's paths come with their links followed. On Windows that could undo a short name.
fn absolute(folder: &Path) -> io::Result<PathBuf> {
    if cfg!(windows) { std::path::absolute(folder) } else { folder.canonicalize() }
}

fn remove_abandoned(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        let is_ours = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_ours && is_abandoned(&entry.path()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

fn is_abandoned(folder: &Path) -> bool {
    const TIME_TO_LOCK: Duration = Duration::from_secs(60);
    match os::remove_if_abandoned(&folder.join(LOCK)) {
        Ok(is_abandoned) => is_abandoned,
        // A command may be killed before it has made the lock, or while it removes the folder.
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let changed = folder.metadata().and_then(|folder| folder.modified());
            changed.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > TIME_TO_LOCK))
        }
        Err(_) => false,
    }
}
