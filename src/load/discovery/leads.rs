//! An index of a tree's sources, by the problems that their names, folders and opened files point to.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::grouping::InputGroup;
use super::readings::Readings;
use super::tree::{Tree, parent};
use super::words;
use crate::base::interrupt;
use crate::base::names::folded;

/// So many sources are looked at for each name and folder, which keeps the work in step with the tree.
const MOST_LEADS: usize = 40;
/// A source that lies deeper than this below a problem's folder is part of something else.
const DEEPEST: usize = 3;

/// What ties a source to a problem, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clue {
    Name,
    OpenedFile,
    PartOfName,
    Folder,
    PartOfFolder,
    Nearness,
}

pub type Lead<'a> = (Clue, &'a Path);

pub struct Leads<'a> {
    /// By a problem's name, then by each folder above the source.
    named: HashMap<String, HashMap<&'a Path, Vec<Lead<'a>>>>,
    /// The sources that are named after no problem near them, by the nearest folder above that holds problems.
    strays: HashMap<&'a Path, Vec<&'a Path>>,
    /// How many problems each folder holds, at any depth.
    problems: HashMap<&'a Path, usize>,
}

impl<'a> Leads<'a> {
    pub fn new(tree: &'a Tree<'a>, groups: &'a [InputGroup], readings: &Readings) -> Self {
        let mut problems = HashMap::new();
        let mut holders = HashMap::<_, HashSet<_>>::new();
        for group in groups {
            let home = group.home(tree);
            for folder in home.ancestors() {
                *problems.entry(folder).or_default() += 1;
            }
            for name in names(tree, group) {
                holders.entry(in_context(tree, home, &name)).or_default();
                holders.entry(name).or_default().extend(home.ancestors());
            }
        }
        let is_source = |file: &&PathBuf| crate::program::is_source(file) && file.to_str().is_some();
        let sources = tree.files.par_iter().filter(is_source).filter(|_| !interrupt::requested());
        let clues: Vec<_> =
            sources.map(|source| (source.as_path(), clues(tree, source, readings, &holders))).collect();

        let mut leads = Self { named: HashMap::new(), strays: HashMap::new(), problems };
        for (source, clues) in clues {
            let mut near = parent(source).ancestors().take(DEEPEST + 1);
            let place = near.find(|folder| leads.problems.contains_key(folder));
            let is_taken = |place: &&Path| {
                clues.iter().any(|(name, clue)| *clue == Clue::Name && holders[name].contains(place))
            };
            if let Some(place) = place.filter(|place| !is_taken(place)) {
                leads.strays.entry(place).or_default().push(source);
            }
            for (name, clue) in clues {
                let by_folder = leads.named.entry(name).or_default();
                for folder in parent(source).ancestors() {
                    by_folder.entry(folder).or_default().push((clue, source));
                }
            }
        }
        // What a name says of a source decides which sources are cut off. A checker must stay.
        let order = |source: &Path| {
            let words = words::words(&folded(source));
            let count = |says: fn(&str) -> bool| words.iter().filter(|word| says(word)).count();
            let is_checker = words::CHECKER_NAMES.contains(&&super::stems::of(source)[..]);
            let doubts = count(words::says_weak) + count(words::says_jury);
            (!is_checker, doubts, std::cmp::Reverse(count(words::says_right)))
        };
        let lists = leads.named.values_mut().flat_map(HashMap::values_mut);
        for list in lists.filter(|list| list.len() > MOST_LEADS) {
            list.sort_by_cached_key(|&(clue, source)| (order(source), clue));
        }
        for list in leads.strays.values_mut().filter(|list| list.len() > MOST_LEADS) {
            list.sort_by_cached_key(|source| order(source));
        }
        leads
    }

    /// The sources that point to `name`, at any depth below `folder`.
    pub fn named(&self, name: &str, folder: &Path) -> &[Lead<'a>] {
        first(self.named.get(name).and_then(|by_folder| by_folder.get(folder)))
    }

    pub fn strays(&self, folder: &Path) -> &[&'a Path] {
        first(self.strays.get(folder))
    }

    pub fn problems_in(&self, folder: &Path) -> usize {
        self.problems.get(folder).copied().unwrap_or(0)
    }
}

fn first<T>(list: Option<&Vec<T>>) -> &[T] {
    list.map_or(&[], |list| &list[..list.len().min(MOST_LEADS)])
}

/// All the names that a problem goes by, as joined words.
pub fn names(tree: &Tree, group: &InputGroup) -> Vec<String> {
    let mut names: Vec<_> = group.title.iter().map(|title| words::words(&folded(title)).concat()).collect();
    if group.owns_folder(tree) {
        names.extend(words::aliases(&words::of_folder(tree.folder_name(group.home(tree)))));
    }
    names.retain(|name| !name.is_empty());
    names.sort();
    names.dedup();
    names
}

/// `name` with its contest's name, which is the same in `tests/2024/BAI1` and in `code/2024`.
pub fn in_context(tree: &Tree, folder: &Path, name: &str) -> String {
    let mut folders = folder.ancestors().map(|folder| words::of_folder(tree.folder_name(folder)));
    let context = folders.find(|words| {
        !words::is_plain_folder(words) && !words::aliases(words).iter().any(|alias| alias == name)
    });
    format!("{}/{name}", context.unwrap_or_default().concat())
}

/// The names among `known` that a source points to, each with its strongest clue.
fn clues<T>(
    tree: &Tree,
    source: &Path,
    readings: &Readings,
    known: &HashMap<String, T>,
) -> Vec<(String, Clue)> {
    let stem = words::of_source(source);
    let folder = parent(source);
    let mut clues = vec![(stem.concat(), Clue::Name)];
    clues.extend(words::parts(&stem).into_iter().map(|part| (part, Clue::PartOfName)));
    if readings.may_name_input(source) {
        let opened = readings.of(source).opened.iter();
        clues.extend(opened.map(|name| (words::of_source(name.as_ref()).concat(), Clue::OpenedFile)));
    }
    let mut folders = folder.ancestors().take(DEEPEST).filter_map(Path::file_name).map(words::of_folder);
    if let Some(words) = folders.find(|words| !words::is_plain_folder(words)) {
        clues.push((words.concat(), Clue::Folder));
        clues.extend(words::parts(&words).into_iter().map(|part| (part, Clue::PartOfFolder)));
    }
    clues.retain(|(name, _)| known.contains_key(name));
    let placed = clues.iter().map(|(name, clue)| (in_context(tree, folder, name), *clue));
    let placed: Vec<_> = placed.filter(|(name, _)| known.contains_key(name)).collect();
    clues.extend(placed);
    clues.sort();
    clues.dedup_by(|later, first| later.0 == first.0);
    clues
}
