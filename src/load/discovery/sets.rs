//! Which files are tests, and which of them belong together, with no search for solutions.

use std::path::{Path, PathBuf};

use super::tree::Tree;
use super::{grouping, inputs, stems};
use crate::base::names::{folded, natural_order};

/// The tests of one problem. The paths start from the root of the tree.
pub struct TestSet {
    pub dir: PathBuf,
    /// The folder above `dir`, if that is a mere `tests`.
    pub home: PathBuf,
    /// The name of its inputs, if `dir` holds other problems too.
    pub title: Option<String>,
    pub inputs: Vec<PathBuf>,
}

/// The wanted tests among `files`, which are below `root`.
pub fn test_sets(root: &Path, mut files: Vec<PathBuf>, is_wanted: impl Fn(&Path) -> bool) -> Vec<TestSet> {
    files.sort_by(|a, b| natural_order(a, b));
    let mut tree = Tree::new(root, files, Vec::new(), Default::default());
    tree.inputs = inputs::of(&tree);
    tree.inputs.retain(|path, input| input.is_test && is_wanted(path));
    let mut sets = Vec::new();
    for group in grouping::groups(&tree) {
        let home = group.home(&tree).to_owned();
        let title = if group.files.is_some() { group.title } else { None };
        sets.push(TestSet { dir: group.dir, home, title, inputs: group.inputs });
    }
    sets
}

/// Tells whether a folder is named as `Test01`, `tests` or `sub1` are. A mere number may name a problem.
pub fn is_part_of_problem(folder: &Path) -> bool {
    let name = folded(folder.file_name().unwrap_or_default());
    name.starts_with(char::is_alphabetic) && stems::is_about_tests(&name)
}
