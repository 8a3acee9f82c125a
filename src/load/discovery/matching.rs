//! Finds the sources that may be a problem's solution, or its checker.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::grouping::InputGroup;
use super::{Tree, parent, stems};
use crate::base::names::{folded, natural_order};
use crate::program::{BuildSpec, Program};

const SOLUTION_NAMES: [&str; 6] = ["main", "sol", "solution", "solve", "ac", "code"];
const CHECKER_NAMES: [&str; 3] = ["check", "checker", "chk"];

pub struct Matcher<'a> {
    tree: &'a Tree<'a>,
    groups: &'a [InputGroup],
    /// For each name, the groups that go by it.
    groups_by_name: HashMap<String, Vec<usize>>,
}

impl<'a> Matcher<'a> {
    pub fn new(tree: &'a Tree<'a>, groups: &'a [InputGroup]) -> Self {
        let mut matcher = Self { tree, groups, groups_by_name: HashMap::new() };
        for (index, group) in groups.iter().enumerate() {
            for name in matcher.names(group) {
                matcher.groups_by_name.entry(name).or_default().push(index);
            }
        }
        matcher
    }

    /// The problem's own folder: that of its tests, or the one above a mere `tests`.
    fn home(&self, group: &'a InputGroup) -> &'a Path {
        let name = self.tree.folder_name(&group.dir);
        let is_plain = stems::is_about_tests(&name) && name.chars().all(char::is_alphabetic);
        if is_plain { parent(&group.dir) } else { &group.dir }
    }

    /// The name of its inputs; and that of its folder, unless that is another problem's.
    fn names(&self, group: &'a InputGroup) -> Vec<String> {
        let owns_folder = group.files.is_none() || group.title.is_none();
        let mut names: Vec<_> = group.title.iter().map(folded).collect();
        names.extend(owns_folder.then(|| self.tree.folder_name(self.home(group))));
        names.dedup();
        names
    }

    pub fn solutions(&self, index: usize) -> Vec<PathBuf> {
        let group = &self.groups[index];
        let input_name = folded(group.inputs[0].file_name().unwrap_or_default());
        // `None` if it opens no file.
        let opens_input = |source: &PathBuf| {
            let spec = BuildSpec {
                file: self.tree.root.join(source),
                flags: None,
                optimised: true,
                defines: Vec::new(),
                stack: None,
            };
            let inputs = Program::load(spec, false).ok()?.file_names.inputs;
            (!inputs.is_empty()).then(|| inputs.iter().any(|name| folded(name) == input_name))
        };
        let mut found = self.named(index, |name| vec![name.to_owned()]);
        if group.inputs.len() == 1 {
            found.retain(|source| source.starts_with(self.home(group)) || opens_input(source) != Some(false));
        }
        if found.is_empty() {
            let is_free =
                |source: &&PathBuf| !CHECKER_NAMES.iter().any(|word| stems::of(source).contains(word));
            let beside = self.tree.sources_in(self.home(group)).iter().filter(is_free);
            found = beside.filter(|source| opens_input(source) == Some(true)).cloned().collect();
        }
        if found.is_empty() { self.at_home(group, &SOLUTION_NAMES) } else { found }
    }

    pub fn checkers(&self, index: usize) -> Vec<PathBuf> {
        let spellings = |name: &str| {
            let joined = |word| {
                ["", "_", "-", "."]
                    .into_iter()
                    .flat_map(move |mark| [format!("{word}{mark}{name}"), format!("{name}{mark}{word}")])
            };
            CHECKER_NAMES.into_iter().flat_map(joined).collect()
        };
        let mut found = self.named(index, spellings);
        if found.is_empty() {
            found = self.at_home(&self.groups[index], &CHECKER_NAMES);
        }
        // `CheckPrime` may be a problem of its own.
        found.retain(|source| !self.groups_by_name.contains_key(&stems::of(source)));
        found
    }

    fn at_home(&self, group: &'a InputGroup, names: &[&str]) -> Vec<PathBuf> {
        let sources = self
            .tree
            .sources_in(self.home(group))
            .iter()
            .filter(|_| group.files.is_none() || group.title.is_none());
        sources.filter(|source| names.contains(&&stems::of(source)[..])).cloned().collect()
    }

    /// The sources that are spelled after one of a group's names. Those in its own folder win.
    fn named(&self, index: usize, spellings: impl Fn(&str) -> Vec<String>) -> Vec<PathBuf> {
        let (group, mut found) = (&self.groups[index], Vec::new());
        let home = self.home(group);
        for name in self.names(group) {
            // Every contest has a `bai1`, so one from afar is most likely another contest's.
            let is_common = stems::is_numbered_problem(&name)
                || stems::is_about_tests(&name)
                || name.chars().count() == 1;
            let reach = if !is_common {
                usize::MAX
            } else if self.tree.sources_in(home).is_empty() {
                2
            } else {
                0
            };
            let is_ours = |source: &&PathBuf| {
                let nearness = |other: usize| shared_depth(source, self.home(&self.groups[other]));
                home.iter().count() - nearness(index) <= reach
                    && self.groups_by_name[&name].iter().all(|&other| nearness(other) <= nearness(index))
            };
            let sources =
                spellings(&name).into_iter().filter_map(|stem| self.tree.sources.get(&stem)).flatten();
            found.extend(sources.filter(is_ours).cloned());
        }
        if found.iter().any(|source| parent(source) == home) {
            found.retain(|source| parent(source) == home);
        }
        found.sort_by(|a, b| natural_order(a, b));
        found.dedup();
        found
    }
}

fn shared_depth(left: &Path, right: &Path) -> usize {
    left.iter().zip(right).take_while(|(a, b)| a == b).count()
}
