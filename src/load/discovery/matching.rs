//! Finds the sources that may be a problem's solution, or its checker.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::grouping::InputGroup;
use super::namesakes::Namesakes;
use super::{MOST_CANDIDATES, Tree, parent, stems};
use crate::base::names::{folded, natural_order};
use crate::program::{BuildSpec, Program};

const SOLUTION_NAMES: [&str; 6] = ["main", "sol", "solution", "solve", "ac", "code"];
const CHECKER_NAMES: [&str; 3] = ["check", "checker", "chk"];

pub struct Matcher<'a> {
    tree: &'a Tree<'a>,
    /// For each name, the folders of the problems that go by it.
    homes: HashMap<String, Vec<&'a Path>>,
    solutions: Namesakes<'a>,
    checkers: Namesakes<'a>,
    /// For each source, the folded names of the files that it reads.
    opened: HashMap<&'a Path, OnceLock<HashSet<String>>>,
    /// For each folder, its sources by those names.
    openers: HashMap<&'a Path, OnceLock<HashMap<String, Vec<PathBuf>>>>,
}

impl<'a> Matcher<'a> {
    pub fn new(tree: &'a Tree<'a>, groups: &'a [InputGroup]) -> Self {
        let mut homes = HashMap::<_, Vec<_>>::new();
        for group in groups {
            names(tree, group)
                .into_iter()
                .for_each(|name| homes.entry(name).or_default().push(home(tree, group)));
        }
        Self {
            tree,
            solutions: Namesakes::new(tree, &homes, |name| vec![name.to_owned()]),
            checkers: Namesakes::new(tree, &homes, checker_spellings),
            homes,
            opened: tree
                .sources
                .values()
                .flatten()
                .map(|source| (source.as_path(), OnceLock::new()))
                .collect(),
            openers: tree.sources_in.keys().map(|folder| (folder.as_path(), OnceLock::new())).collect(),
        }
    }

    pub fn solutions(&self, group: &InputGroup) -> Vec<PathBuf> {
        let (home, input) = (home(self.tree, group), folded(group.inputs[0].file_name().unwrap_or_default()));
        let may_fit = |source: &Path| {
            group.inputs.len() > 1
                || source.starts_with(home)
                || self.opened_by(source).is_empty()
                || self.opened_by(source).contains(&input)
        };
        let mut found = self.named(group, &self.solutions, may_fit);
        if found.is_empty() {
            found = self.openers_in(home, &input).to_vec();
        }
        if found.is_empty() { self.at_home(group, &SOLUTION_NAMES) } else { found }
    }

    pub fn checkers(&self, group: &InputGroup) -> Vec<PathBuf> {
        // `CheckPrime` may be a problem of its own.
        let is_free = |source: &Path| !self.homes.contains_key(&stems::of(source));
        let mut found = self.named(group, &self.checkers, is_free);
        if found.is_empty() {
            found = self.at_home(group, &CHECKER_NAMES);
        }
        found.retain(|source| is_free(source));
        found
    }

    fn opened_by(&self, source: &Path) -> &HashSet<String> {
        self.opened[source].get_or_init(|| {
            let file = self.tree.root.join(source);
            let spec = BuildSpec { file, flags: None, optimised: true, defines: Vec::new(), stack: None };
            Program::load(spec, false)
                .iter()
                .flat_map(|program| &program.file_names.inputs)
                .map(folded)
                .collect()
        })
    }

    /// The sources in `folder` that read the file `input`, but for checkers.
    fn openers_in(&self, folder: &Path, input: &str) -> &[PathBuf] {
        let read_all = || {
            let is_free =
                |source: &&PathBuf| !CHECKER_NAMES.iter().any(|word| stems::of(source).contains(word));
            let mut openers = HashMap::<_, Vec<_>>::new();
            for source in self.tree.sources_in(folder).iter().filter(is_free) {
                for name in self.opened_by(source) {
                    openers.entry(name.clone()).or_default().push(source.clone());
                }
            }
            openers
        };
        let openers = self.openers.get(folder).and_then(|openers| openers.get_or_init(read_all).get(input));
        openers.map_or(&[], Vec::as_slice)
    }

    fn at_home(&self, group: &InputGroup, names: &[&str]) -> Vec<PathBuf> {
        let sources = if owns_folder(group) { self.tree.sources_in(home(self.tree, group)) } else { &[] };
        sources.iter().filter(|source| names.contains(&&stems::of(source)[..])).cloned().collect()
    }

    /// The sources that are spelled after one of a group's names. Those in its own folder win; any other must `fit`.
    fn named(&self, group: &InputGroup, namesakes: &Namesakes, fits: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let (home, names) = (home(self.tree, group), names(self.tree, group));
        let mut found: Vec<_> = names.iter().flat_map(|name| namesakes.in_folder(name, home)).collect();
        if found.is_empty() {
            for name in &names {
                for folder in home.ancestors().take(self.reach(name, home)) {
                    let fitting = namesakes.met_at(name, folder).iter().filter(|source| fits(source));
                    found.extend(fitting.take(MOST_CANDIDATES + 1));
                }
            }
        }
        found.sort_by(|a, b| natural_order(a, b));
        found.dedup();
        found.into_iter().map(|&source| source.clone()).collect()
    }

    /// In how many folders, from `home` upwards, to look for sources.
    fn reach(&self, name: &str, home: &Path) -> usize {
        // Every contest has a `bai1`, so one from afar is most likely another contest's.
        let is_common =
            stems::is_numbered_problem(name) || stems::is_about_tests(name) || name.chars().count() == 1;
        match self.tree.sources_in(home) {
            _ if !is_common => usize::MAX,
            [] => 3,
            _ => 1,
        }
    }
}

/// The problem's own folder: that of its tests, or the one above a mere `tests`.
fn home<'a>(tree: &Tree, group: &'a InputGroup) -> &'a Path {
    let name = tree.folder_name(&group.dir);
    let is_plain = stems::is_about_tests(&name) && name.chars().all(char::is_alphabetic);
    if is_plain { parent(&group.dir) } else { &group.dir }
}

fn owns_folder(group: &InputGroup) -> bool {
    group.files.is_none() || group.title.is_none()
}

/// The name of its inputs; and that of its folder, unless that is another problem's.
fn names(tree: &Tree, group: &InputGroup) -> Vec<String> {
    let mut names: Vec<_> = group.title.iter().map(folded).collect();
    names.extend(owns_folder(group).then(|| tree.folder_name(home(tree, group))));
    names.dedup();
    names
}

fn checker_spellings(name: &str) -> Vec<String> {
    let joined = |word| {
        ["", "_", "-", "."]
            .into_iter()
            .flat_map(move |mark| [format!("{word}{mark}{name}"), format!("{name}{mark}{word}")])
    };
    CHECKER_NAMES.into_iter().flat_map(joined).collect()
}
