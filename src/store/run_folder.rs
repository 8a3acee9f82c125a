//! A temporary folder that lasts as long as the run.
//!
//! It holds a locked file, by which a later run tells the folders of a killed run from the folders of a live run.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::base::sync::lock;
use crate::os;

const PREFIX: &str = "inp2out-run-";
const LOCK: &str = "in-use";

pub struct RunFolder {
    path: PathBuf,
    /// Closed before the folder is removed, as Windows asks.
    lock: Mutex<Option<File>>,
}

impl RunFolder {
    pub fn under(parent: &Path) -> io::Result<Self> {
        remove_abandoned(parent);
        loop {
            let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(absolute(parent)?)?;
            let lock = File::create_new(folder.path().join(LOCK))?;
            if os::hold(&lock)? {
                return Ok(Self { path: folder.keep(), lock: Some(lock).into() });
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn remove(&self) {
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
        if is_ours && os::remove_if_abandoned(&entry.path().join(LOCK)).unwrap_or(false) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
