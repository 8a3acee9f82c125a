//! What one command did in sum: for each path, what was there before, and what the command put there.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::paths::{self, folder_of};
use crate::base::{cannot_read, fail};
use crate::os;
use crate::store::journal::{Action, Header, Line};
use crate::store::state::{BACKUPS, KEPT, STATE_FOLDER};

/// Paths start at the working folder.
#[derive(Default)]
pub struct Changes {
    pub(super) files: BTreeMap<PathBuf, Change>,
    /// A folder that was removed has an empty copy with its rights. A folder that was made has none.
    pub(super) folders: BTreeMap<PathBuf, Option<PathBuf>>,
    /// By the folder of each manifest.
    pub(super) records: BTreeMap<PathBuf, Records>,
    /// The files that were moved, and the answers whose inputs changed. They must never meet the wrong partner.
    pub(super) partners: BTreeSet<PathBuf>,
    /// The folders that hold the old files.
    pub(super) stores: BTreeSet<PathBuf>,
    /// False if the command was killed.
    pub(super) has_ended: bool,
}

pub(super) struct Change {
    pub before: Before,
    /// The hash of each content that the command put there. `None` if it took the file away.
    pub after: Vec<Option<u128>>,
}

#[derive(Clone)]
pub(super) enum Before {
    Nothing,
    Backup(PathBuf),
    /// The very file, under another name.
    Kept(PathBuf),
    /// An earlier release kept no copy of its own files.
    Lost,
}

/// Lines of a manifest.
#[derive(Default)]
pub(super) struct Records {
    pub added: BTreeSet<String>,
    pub superseded: Vec<String>,
}

impl Changes {
    /// `None` if there is no such journal, or it has no header.
    pub(super) fn of_journal(state: &Path, journal: &Path) -> io::Result<Option<(Header, Self)>> {
        if !journal.is_file() {
            return Ok(None);
        }
        let mut lines = BufReader::new(os::open_regular(journal).map_err(cannot_read(journal))?).split(b'\n');
        let first = lines.next().transpose().map_err(cannot_read(journal))?.unwrap_or_default();
        let Ok(header) = serde_json::from_slice::<Header>(&first) else { return Ok(None) };
        let places = Places::new(state, &header);
        let mut changes = Self::default();
        let mut copies = HashMap::new();
        for line in lines {
            // Half a line tells of no change.
            if let Ok(line) = serde_json::from_slice(&line.map_err(cannot_read(journal))?) {
                changes.take_in(line, &places, &mut copies);
            }
        }
        Ok(Some((header, changes)))
    }

    /// `copies` holds the last copy of each file.
    fn take_in(&mut self, line: Line, places: &Places, copies: &mut HashMap<PathBuf, Before>) {
        let path = places.now(&line.path.to_path());
        let to = line.to.map(|to| to.to_path()).unwrap_or_default();
        let hash = line.hash.and_then(|hash| u128::from_str_radix(&hash, 16).ok());
        let old = copies.get(&path).cloned().unwrap_or(Before::Lost);
        match line.action {
            Action::Made => self.add(path, Before::Nothing, hash),
            Action::NotMade => {
                if self.files.get(&path).is_some_and(|change| change.after.len() == 1) {
                    self.files.remove(&path);
                }
            }
            Action::Replaced | Action::Removed => self.add(path, old, hash),
            Action::Moved if hash.is_some() => {
                let to = places.now(&to);
                self.partners.extend([path.clone(), to.clone()]);
                self.add(path, old, None);
                self.add(to, Before::Nothing, hash);
            }
            // An old package moved to the backups.
            Action::Moved => {
                if let Some(copy) = self.stored(places.state, &to) {
                    for file in files_below(&copy) {
                        let place = paths::tidy(&path.join(file.strip_prefix(&copy).unwrap_or(&file)));
                        self.add(place, Before::Backup(file), None);
                    }
                }
            }
            Action::BackedUp => {
                copies.extend(self.stored(places.state, &to).map(|copy| (path, Before::Backup(copy))));
            }
            Action::Kept => {
                copies.extend(self.stored(places.state, &to).map(|copy| (path, Before::Kept(copy))))
            }
            Action::Paired => _ = self.partners.insert(places.now(&to)),
            Action::MadeFolder => _ = self.folders.entry(path).or_default(),
            Action::RemovedFolder => {
                if let Before::Kept(copy) = old {
                    self.folders.entry(path).or_insert(Some(copy));
                }
            }
            Action::Recorded => self.records.entry(path).or_default().added.extend(line.record),
            Action::Superseded => {
                // A line that the command itself had added was not there before it.
                let Records { added, superseded } = self.records.entry(path).or_default();
                superseded.extend(line.record.filter(|record| !added.contains(record)));
            }
            Action::Logged => {}
            Action::Ended => self.has_ended = true,
        }
    }

    /// Only the first change of a file knows what was there before the command.
    fn add(&mut self, path: PathBuf, before: Before, after: Option<u128>) {
        // The files of a package that is a folder are listed one by one.
        if after.is_none() && matches!(before, Before::Nothing) && path.is_dir() {
            return;
        }
        self.files.entry(path).or_insert(Change { before, after: Vec::new() }).after.push(after);
    }

    /// Where the copy at `written` is now, wherever `state` was then.
    fn stored(&mut self, state: &Path, written: &Path) -> Option<PathBuf> {
        let names: Vec<_> = written.iter().collect();
        let start = names.windows(4).rposition(|names| {
            names[0] == STATE_FOLDER && (names[1] == BACKUPS || names[1] == KEPT) && names[2] != ".."
        })?;
        let mut path = state.join(names[start + 1]).join(names[start + 2]);
        self.stores.insert(path.clone());
        path.extend(&names[start + 3..]);
        Some(path)
    }

    /// For a folder of backups that has no journal.
    pub(super) fn of_backups(
        state: &Path,
        backups: &Path,
        folder_of_problem: impl Fn(&Path) -> Option<PathBuf>,
    ) -> io::Result<Self> {
        let mut changes = Self { has_ended: true, ..Self::default() };
        for entry in backups.read_dir().map_err(cannot_read(backups))? {
            let entry = entry?;
            let copy = entry.path();
            if !copy.is_dir() {
                changes.add(paths::join(folder_of(state), entry.file_name()), Before::Backup(copy), None);
                continue;
            }
            let Some(folder) = folder_of_problem(&copy) else {
                fail!(
                    "it is not known which folder the files in {copy} came from\n\
                     Copy them back by hand.",
                    copy
                )
            };
            for file in files_below(&copy) {
                let path = paths::join(&folder, file.strip_prefix(&copy).unwrap_or(&file));
                changes.add(path, Before::Backup(file), None);
            }
        }
        Ok(changes)
    }
}

/// Finds the paths of a journal in a project that may have been moved or copied.
struct Places<'a> {
    state: &'a Path,
    start: PathBuf,
    /// The real folder that held `.inp2out`, if that is another one now.
    old_root: Option<PathBuf>,
}

impl<'a> Places<'a> {
    fn new(state: &'a Path, header: &Header) -> Self {
        let root = folder_of(state);
        let old_root = header.root.as_ref().map(|old| old.to_path()).filter(|old| *old != paths::real(root));
        Self { state, start: paths::tidy(&root.join(header.folder.to_path())), old_root }
    }

    fn now(&self, written: &Path) -> PathBuf {
        // A file outside the project may have been moved along with it.
        if written.is_absolute()
            && let Some(old_root) = &self.old_root
        {
            let moved = paths::real_entry(&self.start.join(paths::way_from(old_root, written)));
            if moved.exists() || !folder_of(written).exists() {
                return moved;
            }
        }
        paths::join(&self.start, written)
    }
}

/// Follows no link.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| !entry.file_type().is_dir()).map(|entry| entry.into_path()).collect()
}
