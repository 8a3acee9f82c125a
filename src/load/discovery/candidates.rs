//! Ranks the sources that may solve a problem.

use std::collections::HashSet;
use std::path::Path;

use super::grouping::InputGroup;
use super::leads::{self, Clue, Leads};
use super::readings::Readings;
use super::tree::{Tree, parent};
use super::words;
use crate::base::names::{folded, natural_order};
use crate::model::Language;

/// In so many folders, from a problem's own upwards, a source may be its solution with no rare name to show for it.
const NEAR: usize = 3;
/// A folder with no more problems than this may hold one problem, with its samples apart.
const FEW_PROBLEMS: usize = 3;
/// Among more problems, sources of unrelated names are tried only if there are no more than this.
const FEW_STRAYS: usize = 4;
/// So many sources from the folders of neighbours are tried.
const MOST_NEIGHBOURS: usize = 6;

/// The fields are in the order of their weight, and the least is the likeliest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// By its name it is slow, partial or wrong.
    pub is_weak: bool,
    pub standing: Standing,
    /// How far above the problem's folder its way to the source turns.
    height: usize,
    is_unpraised: bool,
    pub clue: Clue,
    is_interpreted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// In the problem's folder, and tied to it by a name.
    Own,
    /// Tied to it by a name, and near it or in a folder of the same contest.
    Close,
    /// In the problem's folder, with nothing else to show.
    InFolder,
    /// Elsewhere, and tied to it by a rare name.
    Far,
    /// Only worth a try if there is nothing better.
    Remote,
    /// In a neighbour's folder, with nothing to show.
    Neighbour,
}

/// The likeliest first.
pub fn ranked<'a>(
    tree: &Tree,
    group: &InputGroup,
    leads: &Leads<'a>,
    readings: &Readings,
) -> Vec<(Rank, &'a Path)> {
    let home = group.home(tree);
    let names = leads::names(tree, group);
    let title_words = title_words(tree, group);
    let mut found = Vec::new();
    let mut add = |source: &'a Path, clue, standing, height| {
        let said = describing_words(source, home, &names, &title_words);
        let says = |says: fn(&str) -> bool| said.iter().any(|word| says(word));
        let is_interpreted = Language::of(source) == Some(Language::Python);
        let score = words::score(&said);
        let is_weak = says(words::says_weak) || score.is_some_and(|score| score < 100);
        let is_unpraised = !says(words::says_right) && score != Some(100);
        if !says(words::says_jury) {
            found.push((Rank { is_weak, standing, is_unpraised, height, clue, is_interpreted }, source));
        }
    };
    for name in &names {
        let placed = leads::in_context(tree, home, name);
        let is_common = words::is_common(name);
        for (height, folder) in home.ancestors().enumerate() {
            let mirrored = leads.named(&placed, folder).iter().map(|lead| (lead, true));
            for (&(clue, source), is_mirrored) in
                mirrored.chain(leads.named(name, folder).iter().map(|lead| (lead, false)))
            {
                let is_anothers = || {
                    !source.starts_with(home)
                        && leads.problems_in(parent(source)) > 0
                        && !home.starts_with(parent(source))
                };
                let standing = match clue {
                    Clue::Folder | Clue::PartOfFolder if height == 0 => continue,
                    _ if height == 0 => Standing::Own,
                    Clue::PartOfFolder if is_anothers() => continue,
                    _ if is_common && !is_mirrored && (height >= NEAR || is_anothers()) => continue,
                    Clue::Name | Clue::OpenedFile | Clue::Folder
                        if is_mirrored || height < NEAR && !is_common =>
                    {
                        Standing::Close
                    }
                    _ if is_common || clue == Clue::PartOfFolder => Standing::Remote,
                    _ => Standing::Far,
                };
                add(source, clue, standing, height);
            }
        }
    }
    let archives = home.ancestors().filter(|folder| tree.archives.contains(*folder)).count();
    for (height, folder) in home.ancestors().take(NEAR + archives).enumerate() {
        let strays = leads.strays(folder);
        let is_ours = leads.problems_in(folder) <= FEW_PROBLEMS;
        let is_home = height == 0 && (is_ours || group.owns_folder(tree));
        if !is_home && !is_ours && strays.len() > FEW_STRAYS {
            continue;
        }
        for &source in strays {
            let standing = if is_home {
                Standing::InFolder
            } else if is_in_own_folders(source, folder) {
                Standing::Remote
            } else {
                Standing::Neighbour
            };
            add(source, Clue::Nearness, standing, height);
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| natural_order(a.1, b.1)));
    let mut seen = HashSet::new();
    found.retain(|&(rank, source)| {
        seen.insert(source) && {
            let reading = readings.of(source);
            reading.may_solve && (reading.reads_input || rank.clue <= Clue::PartOfName)
        }
    });
    if found.iter().any(|(rank, _)| !rank.is_weak && rank.standing <= Standing::InFolder) {
        let is_ours = home.parent().is_some_and(|above| leads.problems_in(above) == 1);
        found.retain(|(rank, _)| {
            rank.standing < Standing::Remote
                || is_ours && rank.standing == Standing::Remote && rank.height <= 1
        });
    }
    let mut neighbours = 0;
    found.retain(|(rank, _)| {
        neighbours += usize::from(rank.standing == Standing::Neighbour);
        rank.standing != Standing::Neighbour || neighbours <= MOST_NEIGHBOURS
    });
    found
}

/// Tells whether only folders such as `src` or `checker` lie between `folder` and a source below it.
pub fn is_in_own_folders(source: &Path, folder: &Path) -> bool {
    let mut between = parent(source).strip_prefix(folder).into_iter().flatten().map(words::of_folder);
    between.all(|name| words::is_plain_folder(&name) || words::says_jury(&name.concat()))
}

/// The words of the problem's own name, which say nothing of a source: `CHECK` may be a problem.
pub fn title_words(tree: &Tree, group: &InputGroup) -> Vec<String> {
    let title = group.title.iter().flat_map(|title| words::words(&folded(title)));
    title.chain(words::of_folder(tree.folder_name(group.home(tree)))).collect()
}

/// The words of a source's name and of its nearest folders, but for the folders that hold the problem too.
fn describing_words(source: &Path, home: &Path, names: &[String], title_words: &[String]) -> Vec<String> {
    let folders = parent(source).ancestors().take(2).filter(|folder| !home.starts_with(folder));
    let all = folders.filter_map(Path::file_name).map(words::of_folder).chain([words::of_source(source)]);
    all.filter(|words| !names.contains(&words.concat()))
        .flatten()
        .filter(|word| !title_words.contains(word))
        .collect()
}
