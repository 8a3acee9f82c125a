//! Problems by their folders, so that no problem is compared with every other.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::glob::{Glob, GlobIndex};

/// A problem is known here by its position in the list that the index was made of.
#[derive(Default)]
pub struct FolderIndex(pub BTreeMap<PathBuf, ProblemsInFolder>);

pub struct ProblemsInFolder {
    pub all: Vec<usize>,
    /// Some problem here has no `files`.
    pub take_everything: bool,
    files: GlobIndex,
}

impl ProblemsInFolder {
    /// The problems whose `files` let the file `relative` through.
    pub fn of_file(&self, relative: &Path) -> Vec<usize> {
        self.files.matching(relative).into_iter().map(|place| self.all[place]).collect()
    }
}

impl FolderIndex {
    /// Takes the folder and the `files` of each problem.
    pub fn new<'a>(problems: impl Iterator<Item = (&'a PathBuf, &'a Option<Glob>)>) -> Self {
        let mut by_folder = BTreeMap::<_, Vec<_>>::new();
        for (position, (folder, files)) in problems.enumerate() {
            by_folder.entry(folder).or_default().push((position, files.clone()));
        }
        let mut index = Self::default();
        for (folder, problems) in by_folder {
            let (all, files): (Vec<_>, Vec<_>) = problems.into_iter().unzip();
            let take_everything = files.iter().any(Option::is_none);
            index.0.insert(
                folder.clone(),
                ProblemsInFolder { all, take_everything, files: GlobIndex::new(files) },
            );
        }
        index
    }

    /// The problems of `path` and of each folder above it, with the way from there to `path`.
    pub fn above<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = (&'a ProblemsInFolder, &'a Path)> {
        path.ancestors().filter_map(|folder| Some((self.0.get(folder)?, path.strip_prefix(folder).ok()?)))
    }

    pub fn below<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a ProblemsInFolder)> {
        let later = self.0.range::<Path, _>((Bound::Excluded(path), Bound::Unbounded));
        later.take_while(move |(folder, _)| folder.starts_with(path))
    }
}
