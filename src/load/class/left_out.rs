//! The problems of a contest that are not graded this time. A source for such a problem is no stray file.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::names::stem_of;
use crate::base::names::folded;
use crate::base::paths::folder_of;
use crate::load::config::Config;
use crate::model::{Layout, Problem};
use crate::program::is_source;

/// Their folded names.
pub struct LeftOutProblems(HashSet<String>);

impl LeftOutProblems {
    /// The other problems of the config, and the folders of tests that lie beside the `graded` problems.
    pub fn beside(graded: &[Problem], config: &Config) -> Self {
        let taken: HashSet<_> = graded.iter().map(|problem| folded(&problem.name)).collect();
        let mut names = HashSet::new();
        for problem in config.problems.iter().filter(|problem| !taken.contains(&folded(&problem.name))) {
            names.insert(folded(&problem.name));
        }
        let parents: BTreeSet<_> = graded.iter().map(|problem| folder_of(&problem.dir)).collect();
        for entry in parents.into_iter().flat_map(Path::read_dir).flatten().flatten() {
            let name = folded(entry.file_name());
            if !taken.contains(&name) && holds_tests(&entry.path()) {
                names.insert(name);
            }
        }
        Self(names)
    }

    pub fn include(&self, file: &Path) -> bool {
        is_source(file) && self.0.contains(&stem_of(file))
    }
}

fn holds_tests(folder: &Path) -> bool {
    let mut entries = walkdir::WalkDir::new(folder).min_depth(1).max_depth(2).into_iter().flatten();
    entries.any(|entry| Layout::known().iter().any(|layout| layout.includes(entry.path())))
}
