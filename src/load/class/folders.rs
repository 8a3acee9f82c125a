//! Tells whose each file in a class's folder is.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::choice::{HandedIn, ProblemNames, online_name};
use crate::base::names::{folded, natural_order, unicode};
use crate::base::{Message, ToMessage, cannot_read_folder, interrupt, paths, say};
use crate::load::archives::real;
use crate::model::{EventSink, Remark};
use crate::program::is_source;
use crate::store::archive;

/// Where Themis and Delphi keep older versions, and macOS its own notes.
const NOT_WORK: [&str; 3] = ["$history", "__history", "__macosx"];
/// Themis writes its results in this folder.
const LOGS: &str = "logs";

/// What one contestant handed in.
pub struct Work {
    pub name: String,
    pub files: Vec<HandedIn>,
}

/// In natural order. `jury_folders` are real paths, and a folder that holds any of them is no contestant's.
pub fn works_in(
    folder: &Path,
    jury_folders: &[PathBuf],
    problems: &ProblemNames,
    events: &dyn EventSink,
) -> Result<Vec<Work>> {
    let others_in = |folder: &Path| -> Result<Vec<_>> {
        let mut entries = entries_of(&archive::open(folder)?)?;
        for entry in
            entries.extract_if(.., |entry| jury_folders.iter().any(|jury| jury.starts_with(real(entry))))
        {
            let is_work = |file: &PathBuf| is_source(file) && problems.problem_named_as(file).is_some();
            if entries_of(&entry).is_ok_and(|files| files.iter().any(is_work)) {
                events
                    .advise(say!("{entry} holds a problem's tests, and is taken for no contestant's", entry));
            }
        }
        Ok(entries)
    };
    let mut entries = others_in(folder)?;
    while let [only] = &entries[..]
        && is_wrapper(only, folder, problems)
    {
        entries = others_in(only)?;
    }
    let (folders, loose): (Vec<_>, Vec<_>) = entries.into_iter().partition(|path| is_folder(path));
    let mut class = Class::default();
    for path in folders {
        if path.is_symlink() && real(&path).starts_with(real(folder)) {
            events.advise(Remark::Link(path).to_message());
            continue;
        }
        let name = name_of(&path);
        let files = files_below(&path);
        if folded(&name) != LOGS || files.iter().any(|file| is_source(&file.path)) {
            class.named_exactly(name).extend(files);
        }
    }
    for path in loose {
        match online_name(&path) {
            Some((name, _)) => class.named(name).push(HandedIn {
                home: paths::real_entry(&path),
                depth: 0,
                path,
                fault: None,
            }),
            None if is_source(&path) => events
                .advise(say!("{remark}; it is in no contestant's folder", remark = Remark::Unmatched(path))),
            None => {}
        }
    }
    class.works.sort_by(|a, b| natural_order(a.name.as_ref(), b.name.as_ref()));
    Ok(class.works)
}

#[derive(Default)]
struct Class {
    works: Vec<Work>,
    by_name: HashMap<String, usize>,
    by_folded_name: HashMap<String, usize>,
}

impl Class {
    /// Two folders that differ only in letter case are two people's.
    fn named_exactly(&mut self, name: String) -> &mut Vec<HandedIn> {
        let place = *self.by_name.entry(name.nfc().collect()).or_insert_with_key(|name| {
            self.by_folded_name.entry(folded(name)).or_insert(self.works.len());
            self.works.push(Work { name: name.clone(), files: Vec::new() });
            self.works.len() - 1
        });
        &mut self.works[place].files
    }

    fn named(&mut self, name: String) -> &mut Vec<HandedIn> {
        let exact = self.by_name.get(&name.nfc().collect::<String>());
        match exact.or(self.by_folded_name.get(&folded(&name))) {
            Some(&place) => &mut self.works[place].files,
            None => self.named_exactly(name),
        }
    }
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || archive::is_named_so(path) && path.is_file() && !path.is_symlink()
}

fn is_work(path: &Path) -> bool {
    let name = folded(path.file_name().unwrap_or_default());
    !name.starts_with('.') && !NOT_WORK.contains(&&name[..])
}

fn name_of(folder: &Path) -> String {
    unicode(if folder.is_dir() { folder.file_name() } else { folder.file_stem() }.unwrap_or_default())
}

fn entries_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let entries = entries.map_err(cannot_read_folder(folder))?;
    let paths = entries.into_iter().map(|entry| paths::join(folder, entry.file_name()));
    let mut paths: Vec<_> = paths
        .filter(|path| is_work(path) && (is_folder(path) || is_source(path) || online_name(path).is_some()))
        .collect();
    paths.sort_by(|a, b| natural_order(a, b));
    Ok(paths)
}

/// Tells whether the only entry of `outer` is the class's folder, as in most archives, and not its only contestant's.
fn is_wrapper(only: &Path, outer: &Path, problems: &ProblemNames) -> bool {
    let entries = if only.is_dir() { entries_of(only).unwrap_or_default() } else { Vec::new() };
    let is_submission =
        |entry: &PathBuf| online_name(entry).is_none() && problems.problem_named_as(entry).is_some();
    let is_named_so = folded(name_of(only)) == "contestants"
        || entries
            .iter()
            .all(|entry| online_name(entry).is_some_and(|(name, _)| folded(name) != folded(name_of(only))));
    let is_class =
        archive::holds(outer) && (entries.len() > 1 || folded(name_of(only)) == folded(name_of(outer)));
    !only.is_symlink()
        && !entries.is_empty()
        && !entries.iter().any(is_submission)
        && (is_named_so || is_class)
}

/// No link is followed, since it may lead to another's work. An archive counts as a folder.
fn files_below(folder: &Path) -> Vec<HandedIn> {
    let mut files = Vec::new();
    let mut roots = vec![(folder.to_owned(), 0)];
    let unreadable = |path: &Path, why: Message| HandedIn {
        path: path.into(),
        home: PathBuf::new(),
        depth: 0,
        fault: Some(why),
    };
    while let Some((root, above)) = roots.pop() {
        let opened = match archive::open(&root) {
            Ok(opened) => opened,
            Err(error) => {
                files.push(unreadable(&root, error.to_message()));
                continue;
            }
        };
        let home = paths::real(&opened);
        let entries = WalkDir::new(&opened).min_depth(1).into_iter();
        for entry in
            entries.filter_entry(|entry| is_work(entry.path())).take_while(|_| !interrupt::requested())
        {
            match entry {
                Err(error) => {
                    files.push(unreadable(error.path().unwrap_or(&root), error.to_string().to_message()))
                }
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if is_folder(entry.path()) && !entry.path_is_symlink() => {
                    roots.push((entry.path().to_owned(), above + entry.depth()))
                }
                Ok(entry) => {
                    let depth = above + entry.depth();
                    files.push(HandedIn { home: home.clone(), depth, path: entry.into_path(), fault: None })
                }
            }
        }
    }
    files
}
