//! Tells a file that a program has read from one that it has only opened.
//!
//! A copy of the program's descriptor shares its position, and so shows that even after the program has crashed.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::base::sync::lock;

/// A program may open its input without end.
const MOST_KEPT: usize = 16;

/// Serves one run.
#[derive(Default)]
pub struct Reads(Mutex<State>);

#[derive(Default)]
struct State {
    /// The file that the waiting call is to open.
    next: Option<PathBuf>,
    kept: Vec<(PathBuf, File)>,
    read: BTreeSet<PathBuf>,
}

impl Reads {
    /// For a watcher, whose call is about to open `file` under any of its names.
    pub fn follow(&self, file: &Path) {
        if !self.was_read(file) {
            lock(&self.0).next = Some(file.to_owned());
        }
    }

    pub fn was_read(&self, file: &Path) -> bool {
        let mut state = lock(&self.0);
        let State { kept, read, .. } = &mut *state;
        for (path, copy) in kept {
            if copy.stream_position().is_ok_and(|position| position > 0) {
                read.insert(path.clone());
            }
        }
        read.contains(file)
    }

    /// Closes the copies. On Windows they would keep the file from being moved or removed.
    pub fn release(&self, file: &Path) {
        self.was_read(file);
        lock(&self.0).kept.retain(|(path, _)| path != file);
    }

    /// The file that the watcher has just asked to follow.
    pub(super) fn take_next(&self) -> Option<PathBuf> {
        lock(&self.0).next.take()
    }

    pub(super) fn keep(&self, file: PathBuf, copy: File) {
        let kept = &mut lock(&self.0).kept;
        if kept.len() == MOST_KEPT {
            kept.remove(0);
        }
        kept.push((file, copy));
    }
}
