//! Problems by their folders and by their names, so that none is compared with every other.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::ProblemConfig;
use super::config::GlobIndex;
use crate::base::names::folded;
use crate::base::wording::printable;

/// A problem is known here by its place in the list that the index was made of.
#[derive(Default)]
pub struct FolderIndex(BTreeMap<PathBuf, Sharers>);

/// The problems of one folder.
pub struct Sharers {
    pub all: Vec<usize>,
    /// One of them has no `files`.
    pub take_everything: bool,
    files: GlobIndex,
}

impl Sharers {
    /// Those whose `files` let the file `relative` through.
    pub fn of_file(&self, relative: &Path) -> Vec<usize> {
        self.files.matching(relative).into_iter().map(|place| self.all[place]).collect()
    }
}

impl FolderIndex {
    pub fn new(problems: &[ProblemConfig], folder: fn(&ProblemConfig) -> &Path) -> Self {
        let mut places = BTreeMap::<_, Vec<_>>::new();
        for (place, problem) in problems.iter().enumerate() {
            places.entry(folder(problem)).or_default().push(place);
        }
        let sharers = |all: Vec<usize>| {
            let files: Vec<_> = all.iter().map(|&place| problems[place].keys.files.clone()).collect();
            Sharers { all, take_everything: files.iter().any(Option::is_none), files: GlobIndex::new(files) }
        };
        Self(places.into_iter().map(|(folder, all)| (folder.to_owned(), sharers(all))).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&PathBuf, &Sharers)> {
        self.0.iter()
    }

    /// Those of `path` and of each folder above it, with the way from there to `path`.
    pub fn above<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = (&'a Sharers, &'a Path)> {
        path.ancestors().filter_map(|folder| Some((self.0.get(folder)?, path.strip_prefix(folder).ok()?)))
    }

    pub fn below<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Sharers)> {
        let later = self.0.range::<Path, _>((Bound::Excluded(path), Bound::Unbounded));
        later.take_while(move |(folder, _)| folder.starts_with(path))
    }
}

/// The folder of each problem so far, by its folded name.
#[derive(Default)]
pub struct TakenNames(HashMap<String, PathBuf>);

impl TakenNames {
    pub fn take(&mut self, problem: &ProblemConfig) -> Result<(), String> {
        match self.0.insert(folded(&problem.name), problem.dir.clone()) {
            Some(other) => Err(format!(
                "the problems in {} and {} are both named `{}`; give each its own `name`",
                printable(other),
                printable(&problem.dir),
                printable(&problem.name)
            )),
            None => Ok(()),
        }
    }
}
