//! Notes what a compiler or a program uses outside its own folder.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::workspace;
use crate::os::{Access, Intent};
use crate::store::{Lookup, Observed, user_cache};

/// Serves one run.
pub struct Observer<'a> {
    observed: &'a Observed,
    /// The program has made these files itself, so it does not depend on them.
    written: HashSet<PathBuf>,
    /// Each path that the run has read, and whether it also started it.
    pub read: BTreeMap<PathBuf, bool>,
}

impl<'a> Observer<'a> {
    pub fn new(observed: &'a Observed) -> Self {
        Self { observed, written: HashSet::new(), read: BTreeMap::new() }
    }

    pub fn see(&mut self, access: &Access) {
        let &Access { path, intent, .. } = access;
        if is_no_file(path) || is_ours(path) || self.written.contains(path) {
            return;
        }
        match intent {
            Intent::Write => {
                self.observed.note_written(path);
                self.written.insert(path.to_owned());
            }
            Intent::Manage => self.observed.note_written(path),
            Intent::Probe => self.observed.note(path, Lookup::Probed),
            Intent::Read | Intent::Run => {
                self.observed.note(path, Lookup::Read);
                *self.read.entry(path.to_owned()).or_default() |= intent == Intent::Run;
            }
        }
    }
}

/// The system's views of itself, which differ from one run to the next.
fn is_no_file(path: &Path) -> bool {
    ["/proc", "/sys", "/dev"].iter().any(|folder| path.starts_with(folder)) && !path.starts_with("/dev/shm")
}

fn is_ours(path: &Path) -> bool {
    workspace::holds(path) || user_cache::folder().is_some_and(|cache| path.starts_with(cache))
}

/// The files that a compiler lists for `make`, as with `-MD`.
pub fn listed_for_make(rule: &str) -> impl Iterator<Item = PathBuf> {
    const SPACE: &str = "\0";
    let rule = rule.replace("\\\r\n", " ").replace("\\\n", " ").replace("\\ ", SPACE);
    let names = rule.split_once(": ").map_or("", |(_, names)| names).split_whitespace();
    let paths = names.map(|name| name.replace(SPACE, " ").replace("\\#", "#").replace("$$", "$").into());
    paths.collect::<Vec<_>>().into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_for_make_is_read_with_its_escapes() {
        let rule = "a.o: a.c C:\\My\\ Tools\\b.h \\\r\n /x/\\#1$$.h\n";
        let expected = ["a.c", "C:\\My Tools\\b.h", "/x/#1$.h"].map(PathBuf::from);
        assert_eq!(listed_for_make(rule).collect::<Vec<_>>(), expected);
    }
}
