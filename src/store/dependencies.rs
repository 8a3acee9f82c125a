//! The files that a result was made from, and whether they are still as they were.
//!
//! A file that was looked for and not found counts too: a new header earlier on a search path changes a build.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::pinned::Stamp;
use crate::base::sync::lock;
use crate::base::{hash_of, paths};
use crate::{os, text};

/// A larger file, such as a compiler, is known by its stamp alone, unless it would be copied with the project.
const LARGEST_HASHED: u64 = 8 << 20;
/// A file that changed less long ago could change again and keep its stamp.
const CLOCK_STEP: Duration = Duration::from_secs(2);

/// How a path was used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Lookup {
    /// A folder's names do not count. A file counts whole: Python only probes a module that it has compiled.
    Probed,
    Read,
    /// Read, under its name in any letter case.
    AnyCase,
}

/// The paths that programs have used so far, each with its stamp at that time.
#[derive(Default)]
pub struct Observed {
    uses: Mutex<HashMap<(PathBuf, Lookup), FirstUse>>,
    has_gaps: AtomicBool,
}

struct FirstUse {
    stamp: u128,
    /// `None` if it was no file, or the program has written to it.
    file: Option<Stamp>,
}

#[derive(Clone, Default, Hash, Serialize, Deserialize)]
pub struct Dependencies(BTreeSet<Dependency>);

/// A dependency is unchanged if either of its hashes is.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
struct Dependency {
    path: OsString,
    lookup: Lookup,
    stamp: Option<u128>,
    content: Option<u128>,
}

/// A path as it is now.
struct State {
    path: PathBuf,
    /// `None` if it has no content that counts.
    found: Option<Metadata>,
    stamp: u128,
}

impl State {
    fn of(path: &Path, lookup: Lookup) -> Self {
        let path = if lookup == Lookup::AnyCase { paths::find(Path::new(""), path) } else { path.to_owned() };
        let found = path.metadata().ok();
        let kind = found.as_ref().map(|found| (found.is_file(), found.is_dir()));
        let found = found.filter(|found| found.is_file() || found.is_dir() && lookup != Lookup::Probed);
        let stamp = found.as_ref().map(Stamp::of);
        Self { path, stamp: hash_of((kind, stamp)), found }
    }

    fn content(&self) -> Option<u128> {
        match self.found.as_ref()? {
            // Ctrl-C must not cut this short, or an interrupted command would keep nothing.
            file if file.is_file() && file.len() <= LARGEST_HASHED => {
                return Some(XxHash3_128::oneshot(&std::fs::read(&self.path).ok()?));
            }
            file if file.is_file() => return text::content_hash(&self.path.as_path()).ok(),
            _ => {}
        }
        let names = self.path.read_dir().ok()?.map(|entry| entry.map(|entry| entry.file_name()));
        Some(hash_of(names.collect::<Result<BTreeSet<_>, _>>().ok()?))
    }
}

impl Observed {
    pub fn note(&self, path: &Path, lookup: Lookup) {
        lock(&self.uses).entry((path.to_owned(), lookup)).or_insert_with(|| {
            let state = State::of(path, lookup);
            FirstUse {
                stamp: state.stamp,
                file: state.found.filter(Metadata::is_file).as_ref().map(Stamp::of),
            }
        });
    }

    /// Notes a file that was read at some time since `start`. If it was saved since, nobody knows what was read.
    pub fn note_read_since(&self, path: &Path, start: SystemTime) {
        self.note(path, Lookup::Read);
        let Ok(file) = path.metadata() else { return };
        if os::change_stamp(&file).map(|(time, _)| time).or(file.modified().ok()) >= Some(start) {
            self.note_gap();
        }
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        lock(&self.uses).keys().map(|(path, _)| path.clone()).collect()
    }

    pub fn note_written(&self, path: &Path) {
        if let Some(first) = lock(&self.uses).get_mut(&(path.to_owned(), Lookup::Read)) {
            first.file = None;
        }
    }

    /// Tells whether someone else has saved a file since it was first read. A file that is gone misleads no run.
    ///
    /// A script may `chmod` a file that it `starts`, each time that it runs.
    pub fn was_saved_since(&self, path: &Path, starts: bool) -> bool {
        let first = lock(&self.uses).get(&(path.to_owned(), Lookup::Read)).and_then(|first| first.file);
        let Some(first) = first else { return false };
        let Some(now) = Stamp::at(path) else { return false };
        if starts { first.without_change_time() != now.without_change_time() } else { first != now }
    }

    /// Something that cannot be noted had a part in the result.
    pub fn note_gap(&self) {
        self.has_gaps.store(true, Relaxed);
    }

    /// `None` if the paths are not all known, or a path has changed since it was used.
    pub fn dependencies(&self) -> Option<Dependencies> {
        if self.has_gaps.load(Relaxed) {
            return None;
        }
        let uses = lock(&self.uses);
        let all = uses.iter().map(|((path, lookup), first)| Dependency::of(path, *lookup, first.stamp));
        all.collect::<Option<_>>().map(Dependencies)
    }
}

impl Dependency {
    fn of(path: &Path, lookup: Lookup, stamp: u128) -> Option<Self> {
        let state = State::of(path, lookup);
        let is_settled = |found| {
            os::change_stamp(found).is_some_and(|(time, _)| time.elapsed().is_ok_and(|age| age > CLOCK_STEP))
        };
        let is_stamp_sure = state.found.as_ref().is_none_or(is_settled);
        let is_small =
            state.found.as_ref().is_some_and(|found| found.len() <= LARGEST_HASHED || path.is_relative());
        let content = if is_small || !is_stamp_sure { state.content() } else { None };
        let is_unchanged = stamp == content.map_or(state.stamp, |_| State::of(path, lookup).stamp);
        if !is_unchanged {
            return None;
        }
        let stamp = if is_stamp_sure { Some(stamp) } else { None };
        Some(Self { path: path.into(), lookup, stamp, content })
    }

    fn is_current(&self) -> bool {
        let state = State::of(self.path.as_ref(), self.lookup);
        self.stamp == Some(state.stamp) || self.content.is_some() && self.content == state.content()
    }
}

impl Dependencies {
    pub fn are_current(&self) -> bool {
        self.0.iter().all(Dependency::is_current)
    }

    /// As [`Self::are_current`], but looks only once in a run: most builds depend on the same headers.
    pub fn were_current(&self) -> bool {
        static KNOWN: LazyLock<Mutex<HashMap<u128, bool>>> = LazyLock::new(Mutex::default);
        let key = hash_of(self);
        if let Some(&are_current) = lock(&KNOWN).get(&key) {
            return are_current;
        }
        let are_current = self.are_current();
        *lock(&KNOWN).entry(key).or_insert(are_current)
    }

    /// Stays the same for as long as the dependencies are current.
    pub fn version(&self) -> u128 {
        hash_of(self.0.iter().map(|file| (&file.path, file.content.or(file.stamp))).collect::<Vec<_>>())
    }

    pub fn remove(&mut self, path: &Path) {
        self.retain(|other, _| other != path);
    }

    pub fn retain(&mut self, is_kept: impl Fn(&Path, Lookup) -> bool) {
        self.0.retain(|dependency| is_kept(dependency.path.as_ref(), dependency.lookup));
    }

    /// `None` if some path has no new name.
    pub fn renamed(&self, new_name: impl Fn(&Path) -> Option<PathBuf>) -> Option<Self> {
        let rename =
            |old: &Dependency| Some(Dependency { path: new_name(old.path.as_ref())?.into(), ..*old });
        self.0.iter().map(rename).collect::<Option<_>>().map(Self)
    }

    pub fn add(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|dependency| dependency.path.as_ref())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_a_change_that_the_lookup_could_see_counts() {
        // The path that was used, the file that is then written and its text, and whether all is as before.
        let cases = [
            ("d/a", Lookup::Read, "d/a", "old", true),
            ("d/a", Lookup::Read, "d/a", "new", false),
            ("d/a", Lookup::Probed, "d/a", "new", false),
            ("d/b", Lookup::Probed, "d/b", "", false),
            ("d", Lookup::Probed, "d/b", "", true),
            ("d", Lookup::Read, "d/b", "", false),
            ("d", Lookup::Read, "d/a", "new", true),
            ("d/A", Lookup::AnyCase, "d/a", "new", false),
            ("d/B", Lookup::AnyCase, "d/b", "", false),
            ("d/B", Lookup::AnyCase, "d/c", "", true),
        ];
        for (used, lookup, written, text, expected) in cases {
            let root = tempfile::tempdir().unwrap();
            let observed = Observed::default();
            crate::store::write_whole(&root.path().join("d/a"), b"old").unwrap();
            observed.note(&root.path().join(used), lookup);
            let dependencies = observed.dependencies().unwrap();
            fs::write(root.path().join(written), text).unwrap();
            assert_eq!(dependencies.are_current(), expected, "{used} {lookup:?} {written}");
        }
    }

    #[test]
    fn a_file_that_changed_while_it_was_in_use_leaves_nothing_to_keep() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let observed = Observed::default();
        observed.note(file.path(), Lookup::Read);
        fs::write(&file, "new").unwrap();
        assert!(observed.dependencies().is_none());
    }
}
