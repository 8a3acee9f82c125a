//! The commands that have changed files, as their journals and backups tell.

mod changes;
mod undo;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

pub use self::changes::Changes;
pub use self::undo::Undo;
use super::journal::{FORMAT, Header};
use super::state::{BACKUPS, CACHES, JOURNALS, KEPT};
use super::{backup, cannot_remove, user_cache};
use crate::base::names::{natural_order, unicode};

/// The extensions of the empty files beside a journal that say how far its run is taken back.
const UNDOING: &str = "undoing";
const UNDONE: &str = "undone";

/// A command that changed files.
pub struct Run {
    /// The number of its journal, or else the name of its folder of backups.
    pub name: String,
    pub time: Option<SystemTime>,
    /// `None` if there is no journal.
    pub arguments: Option<Vec<String>>,
    pub files: usize,
    /// Its folders of backups and of kept files.
    folders: BTreeSet<PathBuf>,
    pub kind: RunKind,
    /// Its journal, whether there is one or not.
    journal: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RunKind {
    Undoable,
    /// Nothing tells whether its files have changed since.
    EarlierRelease,
    /// An earlier release replaced a package or a page. Such a run is taken back only by name.
    EarlierAndOther,
    Other,
}

impl Run {
    /// The name of its folder of backups.
    pub fn backups(&self) -> Option<String> {
        let is_backups = |folder: &&PathBuf| folder.parent().is_some_and(|home| home.ends_with(BACKUPS));
        self.folders.iter().find(is_backups)?.file_name().map(unicode)
    }

    pub fn is_half_undone(&self) -> bool {
        self.journal.with_extension(UNDOING).exists()
    }

    /// `folder_of_problem` is for backups with no journal, which lie below the name of their problem.
    pub fn changes(
        &self,
        state: &Path,
        folder_of_problem: impl Fn(&Path) -> Option<PathBuf>,
    ) -> io::Result<Changes> {
        match Changes::of_journal(state, &self.journal)? {
            Some((_, changes)) => Ok(changes),
            None => Changes::of_backups(state, &state.join(BACKUPS).join(&self.name), folder_of_problem),
        }
    }

    fn of_journal(state: &Path, journal: PathBuf) -> io::Result<Option<Self>> {
        let Some((header, changes)) = Changes::of_journal(state, &journal)? else { return Ok(None) };
        Ok(Some(Self {
            name: unicode(journal.file_stem().unwrap_or_default()),
            time: humantime::parse_rfc3339(&header.time).ok(),
            kind: kind_of(&header, !changes.stores.is_empty()),
            arguments: Some(header.arguments),
            files: changes.files.len(),
            folders: changes.stores,
            journal,
        }))
    }

    /// Tests lie below the name of their problem, so a file at the top is a package or a page.
    fn of_backups(state: &Path, folder: PathBuf) -> Self {
        let name = unicode(folder.file_name().unwrap_or_default());
        let has_tests = entries(&folder).iter().any(|entry| entry.is_dir());
        Self {
            journal: state.join(JOURNALS).join(format!("{name}.jsonl")),
            name,
            time: backup::time_of(&folder),
            arguments: None,
            files: changes::files_below(&folder).len(),
            folders: BTreeSet::from([folder]),
            kind: if has_tests { RunKind::EarlierRelease } else { RunKind::EarlierAndOther },
        }
    }
}

fn kind_of(header: &Header, has_backups: bool) -> RunKind {
    if header.format == FORMAT {
        return if header.undoable { RunKind::Undoable } else { RunKind::Other };
    }
    for argument in &header.arguments {
        match argument.as_str() {
            "run" | "gen" | "grade" => break,
            "check" | "judge" | "stress" | "show" | "pack" | "init" => {
                return if has_backups { RunKind::EarlierAndOther } else { RunKind::Other };
            }
            _ => {}
        }
    }
    RunKind::EarlierRelease
}

/// The runs that can be taken back, the last one first.
pub fn runs_to_undo(state: &Path) -> io::Result<Vec<Run>> {
    let mut runs = all_runs(state)?;
    runs.retain(|run| {
        run.kind != RunKind::Other && run.files > 0 && !run.journal.with_extension(UNDONE).exists()
    });
    Ok(runs)
}

fn all_runs(state: &Path) -> io::Result<Vec<Run>> {
    let mut runs = Vec::new();
    for path in entries(&state.join(JOURNALS)) {
        if path.extension().is_some_and(|extension| extension == "jsonl") {
            runs.extend(Run::of_journal(state, path)?);
        }
    }
    let known: BTreeSet<_> = runs.iter().flat_map(|run| &run.folders).cloned().collect();
    for folder in entries(&state.join(BACKUPS)) {
        if backup::time_of(&folder).is_some() && !known.contains(&folder) {
            runs.push(Run::of_backups(state, folder));
        }
    }
    Ok(runs)
}

/// The highest number comes first.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_by(|a, b| natural_order(b, a));
    paths
}

/// Returns the number of bytes that it removed.
pub fn remove_caches(state: &Path) -> io::Result<u64> {
    let mut bytes = remove_all(&state.join(CACHES))?;
    for entry in user_cache::entries_of(state) {
        bytes += remove_all(&entry)?;
    }
    Ok(bytes)
}

/// Removes all that is left of the runs that are older than `age`, and returns its number of bytes.
pub fn remove_backups(state: &Path, age: Duration) -> io::Result<u64> {
    let is_old =
        |time: Option<SystemTime>| time.is_some_and(|time| time.elapsed().is_ok_and(|own| own >= age));
    let mut bytes = 0;
    let mut needed = BTreeSet::new();
    for run in all_runs(state)?.into_iter().rev() {
        if !is_old(run.time) || !run.folders.iter().all(|folder| is_old(backup::time_of(folder))) {
            needed.extend(run.folders);
            continue;
        }
        // If this is cut short, the run must not be offered with only some of its backups.
        if run.journal.exists() {
            fs::write(run.journal.with_extension(UNDONE), "").map_err(cannot_remove(&run.journal))?;
        }
        for folder in &run.folders {
            bytes += remove_all(folder)?;
        }
        for extension in ["jsonl", UNDOING, UNDONE] {
            bytes += remove_all(&run.journal.with_extension(extension))?;
        }
    }
    for folder in entries(&state.join(KEPT)) {
        if is_old(backup::time_of(&folder)) && !needed.contains(&folder) {
            bytes += remove_all(&folder)?;
        }
    }
    Ok(bytes)
}

/// Follows no link.
fn remove_all(path: &Path) -> io::Result<u64> {
    let Ok(found) = path.symlink_metadata() else { return Ok(0) };
    if !found.is_dir() {
        return fs::remove_file(path).map(|()| found.len()).map_err(cannot_remove(path));
    }
    let files = changes::files_below(path);
    let bytes = files.iter().filter_map(|file| file.symlink_metadata().ok()).map(|file| file.len()).sum();
    fs::remove_dir_all(path).map(|()| bytes).map_err(cannot_remove(path))
}
