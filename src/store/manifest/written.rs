//! The exact bytes that were last written at each path, by which the writer knows its own untouched files.

use std::io;
use std::path::{Component, Path, PathBuf};

use twox_hash::XxHash3_64;

use super::{Entry, Manifest};
use crate::base::names::with_slashes;
use crate::base::paths::{folder_of, real};
use crate::store::journal::Action;

pub struct Written {
    manifest: Manifest,
    working_folder: PathBuf,
    /// The folder that holds `.inp2out`. Paths start there, so that it can be moved.
    root: PathBuf,
}

impl Written {
    pub fn load(state: &Path) -> Self {
        Self {
            manifest: Manifest::open(state.join("written"), Vec::new()),
            working_folder: real(Path::new(".")),
            root: real(folder_of(state)),
        }
    }

    /// `content` is a hash of the file's bytes and of its subject.
    pub fn has(&self, path: &Path, content: u64) -> bool {
        self.manifest.known.has(&self.entry(path, content))
    }

    /// A failure loses nothing: a file with no entry is backed up.
    pub fn add(&self, path: &Path, content: u64) {
        let _ = self.manifest.add(self.entry(path, content));
    }

    /// Lets `undo` bring the entry back with its file. It leaves the other entries, since it leaves the logs.
    pub fn note_superseded(&self, path: &Path, content: u64) -> io::Result<()> {
        self.manifest.note(Action::Superseded, &self.entry(path, content))
    }

    /// A path that is the same from whichever folder the command is given. It has no root and no `..`.
    pub fn name_of(&self, path: &Path) -> PathBuf {
        let mut whole = PathBuf::new();
        for part in self.working_folder.join(path).components() {
            if part == Component::ParentDir {
                whole.pop();
            } else {
                whole.push(part);
            }
        }
        let below = whole.strip_prefix(&self.root).unwrap_or(&whole);
        below.components().filter(|part| matches!(part, Component::Normal(_))).collect()
    }

    fn entry(&self, path: &Path, content: u64) -> Entry {
        Entry::Written { path: XxHash3_64::oneshot(with_slashes(&self.name_of(path)).as_bytes()), content }
    }
}

impl Drop for Written {
    fn drop(&mut self) {
        self.manifest.finish();
    }
}
