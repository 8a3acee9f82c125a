//! What a command does, or would do, to tests and answers: what `--diff` and the page show.
//!
//! The [`Store`](super::Store) notes each change here before it makes it, and in a dry run instead of making it.

mod hunks;
mod spool;
mod steps;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fs, io};

use self::spool::Spool;
use crate::base::names::natural_order;
use crate::base::paths::tidy;
use crate::base::sync::lock;
use crate::base::{explained, say};
use crate::text::Readable;

const NOTHING: &[u8] = b"";

/// Notes nothing until it is started.
#[derive(Default)]
pub struct Review {
    is_on: AtomicBool,
    files: Mutex<Files>,
    spool: Spool,
}

#[derive(Default)]
struct Files {
    /// By the path that each file has in the end.
    staying: BTreeMap<PathBuf, Change>,
    removed: Vec<Change>,
    /// In a dry run these files are still on the disk.
    gone: HashSet<PathBuf>,
}

/// What becomes of one file.
#[derive(Clone, Default)]
pub struct Change {
    /// `None` for a new file.
    pub old: Option<PathBuf>,
    /// `None` for a file that is removed.
    pub new: Option<PathBuf>,
    /// The file that is removed is a symbolic link. Its text is its target.
    pub is_link: bool,
    pub added_lines: usize,
    pub removed_lines: usize,
    /// Where its hunks are in the spool.
    pieces: Vec<Range<u64>>,
}

impl Change {
    pub fn path(&self) -> &Path {
        self.new.as_deref().or(self.old.as_deref()).unwrap_or(Path::new(""))
    }

    pub fn has_hunks(&self) -> bool {
        !self.pieces.is_empty()
    }

    fn is_real(&self) -> bool {
        self.old != self.new || self.has_hunks()
    }
}

impl Review {
    pub fn start(&self) {
        self.is_on.store(true, Relaxed);
    }

    pub fn is_on(&self) -> bool {
        self.is_on.load(Relaxed)
    }

    /// A file that gets a new text and a new path must get the text first.
    pub(super) fn write(&self, path: &Path, text: &dyn Readable) -> io::Result<()> {
        if !self.is_on() {
            return Ok(());
        }
        // A link is replaced, and never written through.
        if path.is_symlink() {
            self.remove(path)?;
        }
        let path = tidy(path);
        let is_gone = lock(&self.files).gone.contains(&path);
        let change = if is_gone || !path.exists() {
            self.compare(&path, &NOTHING, text)?
        } else {
            Change { old: Some(path.clone()), ..self.compare(&path, &path.as_path(), text)? }
        };
        lock(&self.files).staying.insert(path.clone(), Change { new: Some(path), ..change });
        Ok(())
    }

    pub(super) fn remove(&self, path: &Path) -> io::Result<()> {
        if !self.is_on() || !lock(&self.files).gone.insert(tidy(path)) {
            return Ok(());
        }
        let change = match fs::read_link(path) {
            Ok(target) => {
                let text = target.as_os_str().as_encoded_bytes();
                Change { is_link: true, ..self.compare(path, &text, &NOTHING)? }
            }
            Err(_) => self.compare(path, &path, &NOTHING)?,
        };
        lock(&self.files).removed.push(Change { old: Some(tidy(path)), ..change });
        Ok(())
    }

    /// Moves a file, or every file in a folder.
    pub(super) fn rename(&self, path: &Path, to: &Path) {
        if !self.is_on() {
            return;
        }
        let path = tidy(path);
        let mut files = lock(&self.files);
        for entry in walkdir::WalkDir::new(&path).follow_root_links(false).into_iter().flatten() {
            if !entry.file_type().is_dir() && files.gone.insert(entry.path().to_owned()) {
                let unedited = Change { old: Some(entry.path().to_owned()), ..Change::default() };
                files.staying.entry(entry.into_path()).or_insert(unedited);
            }
        }
        let later = files.staying.range(path.clone()..).map(|(file, _)| file);
        let moving: Vec<_> = later.take_while(|file| file.starts_with(&path)).cloned().collect();
        for file in moving {
            let mut new = tidy(to);
            new.extend(file.iter().skip(path.iter().count()));
            if let Some(change) = files.staying.remove(&file) {
                files.staying.insert(new.clone(), Change { new: Some(new), ..change });
            }
        }
    }

    fn compare(&self, path: &Path, old: &dyn Readable, new: &dyn Readable) -> io::Result<Change> {
        hunks::compare(old, new, &self.spool)
            .map_err(explained(|error| say!("cannot show the changes to {path}: {error}", path, error)))
    }

    /// In the order of their paths. A link is removed before a file takes its place.
    pub fn changes(&self) -> Vec<Change> {
        let files = lock(&self.files);
        let all = files.removed.iter().chain(files.staying.values());
        let mut changes: Vec<_> = all.filter(|change| change.is_real()).cloned().collect();
        changes.sort_by(|a, b| natural_order(a.path(), b.path()));
        changes
    }

    pub fn has_changes(&self) -> bool {
        let files = lock(&self.files);
        files.removed.iter().chain(files.staying.values()).any(|change| change.is_real())
    }

    /// The hunks of a unified diff, in pieces of a bounded size that may end anywhere.
    pub fn hunks(&self, change: &Change) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        change.pieces.iter().map(|piece| self.spool.read(piece))
    }
}
