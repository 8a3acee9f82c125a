//! Chooses a problem's solution, or else its candidates, and its checker.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::candidates::{self, Rank, Standing};
use super::grouping::InputGroup;
use super::leads::Leads;
use super::namesakes::Namesakes;
use super::readings::Readings;
use super::stems;
use super::tree::{Tree, parent};
use super::words::{self, CHECKER_NAMES, SOLUTION_NAMES};
use crate::base::names::{folded, natural_order};

/// So many candidates are offered. They are tried only while none fits, and each then costs a build.
const MOST_CANDIDATES: usize = 40;
/// With no answers to try them on, the user has to choose among so many.
const MOST_CHOICES: usize = 6;
/// So many sources of one name are looked at in each folder.
const MOST_NAMESAKES: usize = 20;
/// These may stand beside `check` in a checker's name.
const CHECKER_KINDS: [&str; 6] = ["cms", "themis", "testlib", "custom", "my", "output"];

pub enum Solution {
    /// The package names it, or the config's defaults do.
    NamedElsewhere,
    Sure(PathBuf),
    /// The likeliest first. There may be none.
    Candidates(Vec<PathBuf>),
}

pub struct Matcher<'a> {
    tree: &'a Tree<'a>,
    /// For each name, the folders of the problems that go by it.
    homes: HashMap<String, Vec<&'a Path>>,
    solutions: Namesakes<'a>,
    checkers: Namesakes<'a>,
    readings: Readings<'a>,
    leads: Leads<'a>,
    /// For each folder, its sources by the names of the files that they read.
    openers: HashMap<&'a Path, OnceLock<HashMap<String, Vec<&'a Path>>>>,
}

impl<'a> Matcher<'a> {
    pub fn new(tree: &'a Tree<'a>, groups: &'a [InputGroup]) -> Self {
        let mut homes = HashMap::<_, Vec<_>>::new();
        for group in groups {
            for name in names(tree, group) {
                homes.entry(name).or_default().push(group.home(tree));
            }
        }
        let readings = Readings::new(tree);
        Self {
            tree,
            solutions: Namesakes::new(tree, &homes, |name| vec![name.to_owned()]),
            checkers: Namesakes::new(tree, &homes, checker_spellings),
            homes,
            leads: Leads::new(tree, groups, &readings),
            readings,
            openers: tree.sources_in.keys().map(|folder| (folder.as_path(), OnceLock::new())).collect(),
        }
    }

    /// With a guessed checker there are only candidates. Then a wrong guess leaves the tests unverified, and a source
    /// whose output the checker rejects gives no answers.
    pub fn solution(&self, group: &InputGroup, has_guessed_checker: bool) -> Solution {
        let closest = self.closest(group);
        let ranked = candidates::ranked(self.tree, group, &self.leads, &self.readings);
        match closest[..] {
            [only]
                if !self.has_answers(group) || !has_guessed_checker && self.is_sure(group, only, &ranked) =>
            {
                Solution::Sure(only.to_owned())
            }
            _ => {
                let all = ranked.iter().map(|&(_, source)| source).chain(closest);
                let most = if self.has_answers(group) { MOST_CANDIDATES } else { MOST_CHOICES };
                Solution::Candidates(self.readings.distinct(all).take(most).map(Path::to_owned).collect())
            }
        }
    }

    /// One checker, unless several are as likely and there are no answers to try the first on.
    pub fn checkers(&self, group: &InputGroup) -> Vec<PathBuf> {
        // `CheckPrime` may be a problem of its own.
        let fits = |source: &Path| {
            !self.homes.contains_key(&stems::of(source)) && self.readings.of(source).may_check
        };
        let mut found = self.named(group, &self.checkers, fits);
        found.retain(|source| fits(source));
        let home = group.home(self.tree);
        if !found.iter().any(|source| source.starts_with(home)) && group.owns_folder(self.tree) {
            let title_words = candidates::title_words(self.tree, group);
            let is_ours = |folder: &&Path| *folder == home || self.leads.problems_in(folder) == 1;
            let folders = home.ancestors().take(2).take_while(is_ours);
            let strays = folders.flat_map(|folder| {
                let strays = self.leads.strays(folder).iter().copied();
                strays.filter(move |source| folder == home || candidates::is_in_own_folders(source, folder))
            });
            found.splice(
                ..0,
                strays.filter(|source| is_named_as_checker(source, &title_words) && fits(source)),
            );
        }
        let count = if self.has_answers(group) { 1 } else { MOST_CHOICES };
        self.readings.distinct(found).take(count).map(Path::to_owned).collect()
    }

    /// A source in the problem's folder that would solve all the tests in one run.
    pub fn looping_source(&self, group: &InputGroup) -> Option<&'a Path> {
        let beside = self.tree.sources_in(group.home(self.tree)).iter().take(MOST_NAMESAKES);
        let is_jurys = |source: &Path| words::of_source(source).iter().any(|word| words::says_jury(word));
        beside
            .map(PathBuf::as_path)
            .find(|source| !is_jurys(source) && self.readings.of(source).loops_over_tests)
    }

    fn has_answers(&self, group: &InputGroup) -> bool {
        group.inputs.iter().any(|input| self.tree.answer_of(input).is_some())
    }

    /// A sure source lies in the problem's folder, has the problem's name or opens its input, and has no rival there.
    fn is_sure(&self, group: &InputGroup, source: &Path, ranked: &[(Rank, &Path)]) -> bool {
        let opened = &self.readings.of(source).opened;
        let stem = stems::of(source);
        let is_opened = |input: &PathBuf| opened.contains(&folded(input.file_name().unwrap_or_default()));
        let is_tied = group.inputs.iter().all(is_opened)
            || group.title.iter().any(|title| folded(title) == stem)
            || opened.is_empty() && names(self.tree, group).contains(&stem);
        let is_rival =
            |rank: &Rank| !rank.is_weak && [Standing::Own, Standing::InFolder].contains(&rank.standing);
        let rivals = ranked.iter().filter(|(rank, _)| is_rival(rank)).map(|&(_, rival)| rival);
        is_tied
            && parent(source) == group.home(self.tree)
            && !ranked.iter().any(|&(rank, other)| other == source && rank.is_weak)
            && self.readings.distinct([source].into_iter().chain(rivals)).count() == 1
    }

    /// The sources with the problem's very name, or else the sources beside it that open its input or are `main`.
    fn closest(&self, group: &InputGroup) -> Vec<&'a Path> {
        let home = group.home(self.tree);
        let input = input_name(group);
        let may_fit = |source: &Path| {
            let opened = &self.readings.of(source).opened;
            group.inputs.len() > 1 || source.starts_with(home) || opened.is_empty() || opened.contains(&input)
        };
        let may_solve = |source: &&Path| self.readings.of(source).may_solve;
        let mut found = self.named(group, &self.solutions, may_fit);
        found.retain(may_solve);
        if found.is_empty() {
            found.extend(self.openers_in(home, &input).iter().take(MOST_NAMESAKES));
        }
        if found.is_empty() && group.owns_folder(self.tree) {
            let beside = self.tree.sources_in(home).iter().map(PathBuf::as_path);
            found.extend(
                beside.filter(|source| SOLUTION_NAMES.contains(&&stems::of(source)[..])).filter(may_solve),
            );
        }
        self.readings.distinct(found).collect()
    }

    /// The possible solutions in `folder` that read the file `input`.
    fn openers_in(&self, folder: &Path, input: &str) -> &[&'a Path] {
        let read_all = || {
            let is_free = |source: &&PathBuf| {
                !words::of_source(source).iter().any(|word| words::says_jury(word))
                    && self.readings.of(source).may_solve
            };
            let mut openers = HashMap::<_, Vec<_>>::new();
            for source in self.tree.sources_in(folder).iter().filter(is_free) {
                for name in &self.readings.of(source).opened {
                    openers.entry(name.clone()).or_default().push(source.as_path());
                }
            }
            openers
        };
        let openers = self.openers.get(folder).and_then(|openers| openers.get_or_init(read_all).get(input));
        openers.map_or(&[], Vec::as_slice)
    }

    /// The sources that are spelled after one of a group's names. A source outside its folder comes second, and must `fit`.
    fn named(
        &self,
        group: &InputGroup,
        namesakes: &Namesakes<'a>,
        fits: impl Fn(&Path) -> bool,
    ) -> Vec<&'a Path> {
        let home = group.home(self.tree);
        let names = names(self.tree, group);
        let below = names.iter().flat_map(|name| namesakes.met_at(name, home));
        let mut found: Vec<_> = below.copied().filter(|source| parent(source) == home).collect();
        if found.is_empty() {
            for name in &names {
                for folder in home.ancestors().take(self.reach(name, home)) {
                    let fitting = namesakes.met_at(name, folder).iter().filter(|source| fits(source));
                    found.extend(fitting.take(MOST_NAMESAKES));
                }
            }
        }
        found.sort_by(|a, b| natural_order(a, b));
        found.dedup();
        found
    }

    /// In how many folders, from `home` upwards, to look for sources.
    fn reach(&self, name: &str, home: &Path) -> usize {
        match self.tree.sources_in(home) {
            _ if !words::is_common(name) => usize::MAX,
            [] => 3,
            _ => 1,
        }
    }
}

/// The name of a problem's inputs, and the name of its folder unless the folder is another problem's.
fn names(tree: &Tree, group: &InputGroup) -> Vec<String> {
    let mut names: Vec<_> = group.title.iter().map(folded).collect();
    if group.owns_folder(tree) {
        names.push(tree.folder_name(group.home(tree)));
    }
    names.dedup();
    names
}

fn input_name(group: &InputGroup) -> String {
    folded(group.inputs[0].file_name().unwrap_or_default())
}

/// `checker.cpp`, `check_cms.cpp` or `checker/main.cpp`, but not `check_prime.cpp`.
fn is_named_as_checker(source: &Path, title_words: &[String]) -> bool {
    let words = words::of_source(source);
    let is_check = |word: &String| CHECKER_NAMES.contains(&word.as_str());
    let is_idle = |word: &String| {
        title_words.contains(word) || words::is_number(word) || CHECKER_KINDS.contains(&&word[..])
    };
    words.iter().any(is_check) && words.iter().all(|word| is_check(word) || is_idle(word))
        || parent(source).file_name().is_some_and(|folder| is_check(&folded(folder)))
}

fn checker_spellings(name: &str) -> Vec<String> {
    let mut spellings = Vec::new();
    for word in CHECKER_NAMES {
        for mark in ["", "_", "-", "."] {
            spellings.extend([format!("{word}{mark}{name}"), format!("{name}{mark}{word}")]);
        }
    }
    spellings
}
