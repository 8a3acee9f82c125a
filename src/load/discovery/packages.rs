//! The packages in a tree that describe themselves, and so need only a `dir`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::grouping::InputGroup;
use super::tree::{Tree, parent};
use super::{DiscoveredProblem, Solution};
use crate::base::names::natural_order;
use crate::base::{ToMessage, paths};
use crate::formats::read;
use crate::load::config::default_name;
use crate::model::EventSink;
use crate::store::archive;

/// Returns the folders of the packages, and takes their contents out of `files`, which are below `root`.
pub fn take(root: &Path, files: &mut Vec<PathBuf>) -> Vec<PathBuf> {
    let is_package =
        |dir: &&Path| archive::open(&root.join(dir)).is_ok_and(|dir| read::is_package(&paths::tidy(&dir)));
    let named = files.iter().filter(|file| read::may_describe_package(file)).map(|file| parent(file));
    let dirs: BTreeSet<_> = named.filter(is_package).map(Path::to_owned).collect();
    let is_in_package = |path: &Path| path.ancestors().skip(1).any(|dir| dirs.contains(dir));
    files.retain(|file| dirs.is_empty() || !is_in_package(file));
    let mut outermost: Vec<_> = dirs.iter().filter(|dir| !is_in_package(dir)).cloned().collect();
    outermost.sort_by(|a, b| natural_order(a, b));
    outermost
}

pub fn problem(tree: &Tree, dir: &Path, events: &dyn EventSink) -> DiscoveredProblem {
    let package = read::package(&paths::tidy(&tree.path(dir)));
    let package = package.inspect_err(|error| events.advise(error.to_message()));
    let package = package.ok().flatten().unwrap_or_default();
    let name = default_name(&paths::tidy(dir), &paths::real(&paths::tidy(&tree.root.join(dir))));
    let inputs = package.listed.iter().map(|test| dir.join(&test.relative)).collect();
    DiscoveredProblem {
        group: InputGroup { dir: dir.to_owned(), inputs, title: None, files: None },
        default_name: name.clone(),
        name,
        recognition: None,
        solution: if package.solution.is_some() {
            Solution::NamedElsewhere
        } else {
            Solution::Candidates(Vec::new())
        },
        grader: Vec::new(),
        checkers: Vec::new(),
        protocol: None,
        subtasks: Vec::new(),
    }
}
