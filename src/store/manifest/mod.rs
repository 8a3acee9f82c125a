//! The manifest: what each file that a command wrote was made from. `docs/records.md` describes its format.
//!
//! A manifest is a folder. Each command adds lines to a file of its own, each line before its file is stored, so a
//! command that is killed leaves no file that would pass for the user's. When a command ends it merges the files.

mod entry;
mod generated;
mod origins;
mod written;

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::SystemTime;

use twox_hash::XxHash3_64;

pub use self::entry::PlanGroup;
use self::entry::{Entries, Entry, Parser};
use self::generated::Latest;
pub use self::generated::group_keys;
pub use self::origins::{Origin, Origins};
pub use self::written::Written;
use super::journal::{self, Action};
use super::{STATE_FOLDER, cannot_write_in, state, temporary};
use crate::base::cannot_write;
use crate::base::paths::folder_of;
use crate::base::sync::lock;
use crate::os::{self, Audience};

/// The name of a command's own file starts with this.
const UNMERGED: &str = "part-";
/// The merged file of a manifest that git keeps. It sorts after the others, so a reader finds what a merge took from them.
const IN_GIT: &str = "records";
/// Each problem has a manifest, and there may be thousands. The others open their file for each line.
const MOST_KEPT_OPEN: usize = 8;

pub struct Manifest {
    home: PathBuf,
    /// The files and folders in which earlier releases kept these entries. A merge takes them in, and removes them.
    old_places: Vec<(PathBuf, Parser)>,
    known: Entries,
    /// The entries were found in one merged file, or there were none.
    was_merged: bool,
    added: Mutex<Added>,
    /// `None` if the entries that other commands add meanwhile do not count.
    latest: Option<Mutex<Latest>>,
}

#[derive(Default)]
struct Added {
    /// Also holds the entries that were known, and that this command has confirmed.
    entries: Entries,
    has_new: bool,
    path: Option<PathBuf>,
    keeps_open: bool,
    file: Option<File>,
}

/// One file of a manifest, as it was read.
struct Part {
    path: PathBuf,
    modified: SystemTime,
    length: u64,
    entries: Vec<Entry>,
}

impl Manifest {
    fn open(home: PathBuf, old_places: Vec<(PathBuf, Parser)>) -> Self {
        let parts = read_parts(&home, &old_places);
        let was_merged =
            parts.len() <= 1 && parts.iter().all(|part| part.path.starts_with(&home) && part.is_merged());
        let mut known = Entries::default();
        known.extend(parts.into_iter().flat_map(|part| part.entries));
        Self { home, old_places, known, was_merged, added: Mutex::default(), latest: None }
    }

    fn add(&self, entry: Entry) -> io::Result<()> {
        let mut line = if self.known.has(&entry) { None } else { Some(entry.line()) };
        if line.is_some() && !matches!(entry, Entry::Written { .. }) {
            self.note_new(&entry)?;
        }
        let mut added = lock(&self.added);
        if matches!(entry, Entry::Data(_)) && added.entries.has(&entry) {
            line = None;
        }
        added.entries.extend([entry]);
        let Some(line) = line else { return Ok(()) };
        added.has_new = true;
        let mut file = self.own_file(&mut added).map_err(cannot_write(&self.home))?;
        // A file is given up after a failed write, which may have left half a line.
        file.write_all(line.as_bytes())
            .inspect_err(|_| added.path = None)
            .map_err(cannot_write(&self.home))?;
        if added.keeps_open {
            added.file = Some(file);
        }
        Ok(())
    }

    /// Tells the journal what `undo` must take out of the manifest, and what it must put back.
    fn note_new(&self, entry: &Entry) -> io::Result<()> {
        for old in self.known.rivals(entry) {
            self.note(Action::Superseded, &old)?;
        }
        self.note(Action::Recorded, entry)?;
        match journal::undoable() {
            // No change to a file follows a test's group, so no later line would take this one along.
            Some(journal) if matches!(entry, Entry::Planned { .. }) => journal.flush(),
            _ => Ok(()),
        }
    }

    fn note(&self, action: Action, entry: &Entry) -> io::Result<()> {
        journal::undoable().map_or(Ok(()), |journal| journal.note_record(action, &self.home, &entry.line()))
    }

    /// Takes lines out of the manifest in the folder `home`, and puts others in.
    pub(super) fn amend(home: &Path, taken: &BTreeSet<String>, put: &[String]) -> io::Result<()> {
        if put.is_empty() && (taken.is_empty() || !home.is_dir()) {
            return Ok(());
        }
        let merged =
            Self::open(home.to_owned(), Vec::new()).write_merged(&Added::default(), |entries, _| {
                for entry in taken.iter().filter_map(|line| Entry::parse(line)) {
                    entries.remove(&entry);
                }
                entries.extend(put.iter().filter_map(|line| Entry::parse(line)));
            })?;
        // A manifest that the undone command began is gone with its last line.
        if merged.metadata().is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(merged);
        }
        let mut own = home.ancestors().take_while(|folder| folder.iter().any(|name| name == STATE_FOLDER));
        let _ = own.try_for_each(fs::remove_dir);
        Ok(())
    }

    /// A merge removes only the files that nobody holds. If it has taken this command's file in, another is made.
    fn own_file(&self, added: &mut Added) -> io::Result<File> {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        if let Some(file) = added.file.take() {
            return Ok(file);
        }
        let mut opened = added.path.as_ref().and_then(|path| File::options().append(true).open(path).ok());
        loop {
            if let Some(file) = opened
                && os::hold(&file)?
            {
                return Ok(file);
            }
            temporary::create_folders(&self.home)?;
            let made =
                tempfile::Builder::new().prefix(UNMERGED).make_in(&self.home, |path| File::create_new(path));
            let (file, path) = made?.keep()?;
            added.path = Some(path);
            added.keeps_open = MADE.fetch_add(1, Relaxed) < MOST_KEPT_OPEN;
            opened = Some(file);
        }
    }

    /// Makes one file of all. `prune` is given every entry, and the entries that this command added or confirmed.
    fn merge(&self, prune: impl FnOnce(&mut Entries, &Entries)) -> io::Result<()> {
        let mut added = std::mem::take(&mut *lock(&self.added));
        added.file = None;
        if let Some(journal) = journal::undoable() {
            journal.flush()?;
        }
        if added.has_new {
            return self.write_merged(&added, prune).map(drop);
        }
        // With no new entry a failure loses nothing, as in a read-only folder.
        if !self.was_merged {
            let _ = self.write_merged(&added, prune);
        }
        Ok(())
    }

    /// Returns the merged file.
    fn write_merged(&self, added: &Added, prune: impl FnOnce(&mut Entries, &Entries)) -> io::Result<PathBuf> {
        let own = added.path.as_deref().and_then(Path::file_name);
        let added = &added.entries;
        let turn = fs::create_dir_all(&self.home).and_then(|()| os::lock_folder(&self.home));
        let _turn = turn.map_err(cannot_write_in(&self.home))?;
        let mut parts = read_parts(&self.home, &self.old_places);
        let mut entries = Entries::default();
        entries.extend(parts.iter_mut().flat_map(|part| part.entries.drain(..)));
        // Another command's merge may have dropped an entry whose answer was still to be stored.
        entries.extend(added.iter());
        prune(&mut entries, added);
        let lines: String = entries.iter().map(|entry| entry.line()).collect();
        // Git merges two branches' lines only under one name.
        let is_in_git = state::is_kept_in_git(&self.home);
        if is_in_git {
            state::let_git_merge(&self.home);
        }
        let merged = self.home.join(if is_in_git { IN_GIT.to_owned() } else { merged_name(&lines) });
        let file = temporary::holding(lines.as_bytes(), &merged, Audience::EVERYONE)?;
        // Answers can be made again after a power cut, but nothing else tells which tests `gen` wrote.
        let must_last = !entries.generated.is_empty();
        if must_last {
            file.as_file().sync_all().map_err(cannot_write(&merged))?;
        }
        temporary::put_in_place(file, &merged).map_err(cannot_write(&merged))?;
        if must_last {
            os::sync_folder(&self.home);
            os::sync_folder(folder_of(&self.home));
        }
        for part in parts {
            let path = &part.path;
            if *path == merged || !path.metadata().is_ok_and(|file| file.len() == part.length) {
                continue;
            }
            // No other command writes to these, so they go even where there are no locks to tell that.
            if path.file_name() == own || part.is_merged() && path.starts_with(&self.home) {
                let _ = fs::remove_file(path);
            } else {
                let _ = os::remove_if_abandoned(path);
            }
        }
        for (place, _) in &self.old_places {
            let _ = fs::remove_dir(place).and_then(|()| fs::remove_dir(folder_of(place))); // Only if empty.
        }
        Ok(merged)
    }
}

/// Named by its content: equal runs leave equal folders, and the folders of several machines can be joined.
fn merged_name(lines: &str) -> String {
    format!("{:016x}", XxHash3_64::oneshot(lines.as_bytes()))
}

/// The oldest part comes first, so that the later of two entries for a test counts.
fn read_parts(home: &Path, old_places: &[(PathBuf, Parser)]) -> Vec<Part> {
    let mut parts = Vec::new();
    for (place, parse) in old_places {
        let files = if place.is_dir() { files_in(place) } else { BTreeSet::from([place.clone()]) };
        parts.extend(files.into_iter().filter_map(|path| Part::read(path, *parse).ok()));
    }
    // Another command may merge a file away before it is read, and then there is a new file.
    let mut seen = BTreeSet::new();
    loop {
        let unseen = &files_in(home) - &seen;
        if unseen.is_empty() {
            break;
        }
        parts.extend(unseen.iter().filter_map(|path| Part::read(path.clone(), Entry::parse).ok()));
        seen.extend(unseen);
    }
    parts.sort_by_key(|part| part.modified);
    parts
}

/// A merge in git may leave two groups for one test. Then it is in no group of the plan, and commands ask for `gen`.
fn doubt_rival_groups(entries: &mut [Entry]) {
    let mut groups = HashMap::new();
    for entry in entries {
        if let Entry::Planned { test, group } = entry {
            let first = groups.entry(*test).or_insert(*group);
            if first != group {
                first.key = 0;
                group.key = 0;
            }
        }
    }
}

fn files_in(folder: &Path) -> BTreeSet<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| !path.ends_with(os::FOLDER_LOCK)).collect()
}

impl Part {
    fn is_merged(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default();
        !name.as_encoded_bytes().starts_with(UNMERGED.as_bytes()) && !temporary::is_ours(&self.path)
    }

    /// Skips a line that is damaged, or still being written.
    fn read(path: PathBuf, parse: Parser) -> io::Result<Self> {
        let mut file = os::open_regular(&path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let parse_whole = |line: &str| match parse(line.trim_end_matches(['\r', '\n']))? {
            // Only the lines of answers vary in length.
            Entry::Answer(_) if !line.ends_with('\n') => None,
            entry => Some(entry),
        };
        let mut entries: Vec<_> = text.split_inclusive('\n').filter_map(parse_whole).collect();
        if path.ends_with(IN_GIT) {
            doubt_rival_groups(&mut entries);
        }
        Ok(Self { path, modified: file.metadata()?.modified()?, length: bytes.len() as u64, entries })
    }
}
