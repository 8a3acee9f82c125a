//! Reads a class's folder, with each archive in it as a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::names::{ProblemNames, online_name, stem_of};
use super::words::Words;
use crate::base::names::{folded, natural_order, unicode};
use crate::base::{ToMessage, cannot_read_folder, interrupt, paths, say};
use crate::load::archives::{passed_over, real};
use crate::model::{EventSink, Remark};
use crate::program::is_source;
use crate::store::archive;

/// Where Themis and Delphi keep older versions, and macOS its own notes.
const NOT_WORK: [&str; 3] = ["$history", "__history", "__macosx"];

#[derive(Default)]
pub struct Folder {
    pub name: String,
    pub words: Words,
    /// Where it is read.
    pub path: PathBuf,
    pub is_archive: bool,
    pub files: Vec<File>,
    pub folders: Vec<Folder>,
    /// The names of the problems that it has sources for, at any depth.
    pub stems: BTreeSet<String>,
    /// It has such a source, or something that may hide one.
    pub has_work: bool,
}

#[derive(Clone)]
pub struct File {
    pub path: PathBuf,
    /// The folders from the class's down to the file.
    pub folders: Vec<Words>,
    /// Why it cannot be read.
    pub fault: Option<Remark>,
}

impl File {
    /// A folder or an archive that cannot be read may hold any source.
    pub fn hides_sources(&self) -> bool {
        self.fault.is_some() && !is_source(&self.path)
    }

    pub fn is_source_in(&self, problems: &ProblemNames) -> bool {
        is_source(&self.path) && problems.has(&stem_of(&self.path))
    }
}

pub struct Reader<'a> {
    /// Real paths. A folder that holds any of them is no contestant's.
    pub jury_folders: &'a [PathBuf],
    pub problems: &'a ProblemNames,
    pub events: &'a dyn EventSink,
}

impl Reader<'_> {
    /// `above` are the folders from the class's down to `path`.
    pub fn read(&self, path: &Path, above: &[Words]) -> Result<Folder> {
        let mut folder = Folder::empty(path);
        folder.path = archive::open(path)?;
        let folders = [above, std::slice::from_ref(&folder.words)].concat();
        let entries = folder.path.read_dir().and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
        let entries = entries.map_err(cannot_read_folder(path))?;
        let mut entries: Vec<_> =
            entries.iter().map(|entry| paths::join(&folder.path, entry.file_name())).collect();
        entries.sort_by(|a, b| natural_order(a, b));
        for entry in entries.into_iter().filter(|entry| is_work(entry)) {
            interrupt::check()?;
            if entry.is_dir() || entry.is_file() && archive::looks_packed(&entry) && !is_source(&entry) {
                folder.folders.extend(self.subfolder(&entry, &folders));
            } else {
                let is_broken = is_source(&entry) && !entry.exists();
                let fault = is_broken.then(|| Remark::Link(entry.clone()));
                folder.files.push(File { path: entry, folders: folders.clone(), fault });
            }
        }
        for path in archive::left_out_below(&folder.path) {
            if path.parent() != Some(folder.path.as_path()) || !is_work(&path) {
                continue;
            }
            if is_source(&path) || archive::is_named_so(&path) || path.extension().is_none() {
                let why = passed_over(&path);
                let fault = Some(Remark::Unreadable { file: path.clone(), why });
                folder.files.push(File { path, folders: folders.clone(), fault });
            }
        }
        for file in &folder.files {
            if file.is_source_in(self.problems) {
                folder.stems.insert(stem_of(&file.path));
            }
            folder.has_work |= file.is_source_in(self.problems) || file.hides_sources();
        }
        for inner in &folder.folders {
            folder.stems.extend(inner.stems.iter().cloned());
            folder.has_work |= inner.has_work;
        }
        Ok(folder)
    }

    /// `None` if it is nobody's, or is read under another name.
    fn subfolder(&self, path: &Path, above: &[Words]) -> Option<Folder> {
        let target = real(path);
        let mut folder = Folder::empty(path);
        let is_at_top = above.len() == 1;
        // Below the top a link may be a contestant's, and may lead to another's work.
        let read = if path.is_symlink() && target.starts_with(real(paths::folder_of(path))) {
            if is_at_top {
                self.events.advise(Remark::Link(path.to_owned()).to_message());
            }
            return None;
        } else if path.is_symlink() && !is_at_top {
            Err(Remark::Link(path.to_owned()))
        } else if self.jury_folders.iter().any(|jury| jury.starts_with(&target)) {
            return self.beside_tests(path, above);
        } else {
            let unreadable =
                |error: anyhow::Error| Remark::Unreadable { file: path.to_owned(), why: error.to_message() };
            archive::require_known_kind(path)
                .map_err(Into::into)
                .and_then(|()| self.read(path, above))
                .map_err(unreadable)
        };
        match read {
            Ok(read) => return Some(read),
            Err(fault) => {
                let folders = [above, std::slice::from_ref(&folder.words)].concat();
                folder.files.push(File { path: path.to_owned(), folders, fault: Some(fault) });
                folder.has_work = true;
            }
        }
        Some(folder)
    }

    /// The folder of a day or a room may hold the contestants beside the tests.
    fn beside_tests(&self, path: &Path, above: &[Words]) -> Option<Folder> {
        let words = Words::of(archive::stem(path));
        if (words.day().is_some() || words.is_room()) && !self.jury_folders.contains(&real(path)) {
            return self.read(path, above).ok().filter(|folder| !folder.stems.is_empty());
        }
        let is_work = |file: PathBuf| {
            is_source(&file) && online_name(&file).is_none() && self.problems.has(&stem_of(&file))
        };
        if path.read_dir().into_iter().flatten().flatten().any(|entry| is_work(entry.path())) {
            self.events.advise(say!("{path} is not graded as a contestant, because it holds tests", path));
        }
        None
    }
}

impl Folder {
    fn empty(path: &Path) -> Self {
        let is_archive = path.is_file();
        let name = if is_archive { archive::stem(path) } else { path.file_name().unwrap_or_default() };
        Self {
            name: unicode(name),
            words: Words::of(name),
            path: path.to_owned(),
            is_archive,
            ..Self::default()
        }
    }
}

fn is_work(path: &Path) -> bool {
    let name = folded(path.file_name().unwrap_or_default());
    !name.starts_with('.') && !NOT_WORK.contains(&&name[..])
}
