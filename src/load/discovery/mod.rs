//! Works out, from names and contents alone, which problems a tree holds. Runs no program.

mod archives;
mod candidates;
mod config_text;
mod declared_checker;
mod files_key;
mod grader;
mod grouping;
mod inputs;
mod keys;
mod leads;
mod matching;
mod namesakes;
mod packages;
mod readings;
mod recognition;
mod samples;
mod sets;
mod stems;
mod subtasks;
#[cfg(test)]
mod tests;
mod tree;
mod words;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

pub use config_text::{config_text, tables_text};
pub use sets::{TestSet, is_part_of_problem, test_sets};

use self::grouping::InputGroup;
use self::matching::Solution;
use self::recognition::Recognition;
use self::tree::{Tree, parent};
use crate::base::names::{FreeNames, folded, natural_order, unicode};
use crate::base::{Message, fail, interrupt, paths, say};
use crate::load::config::{DEFAULT_FILE, default_name};
use crate::load::folder::passed_over;
use crate::model::{Event, EventSink, Proof, Protocol};
use crate::store::archive;

/// Its paths start from the root of the tree.
pub struct DiscoveredProblem {
    group: InputGroup,
    pub name: String,
    /// Its name if the config has no `name` for it.
    default_name: String,
    recognition: Option<Recognition>,
    solution: Solution,
    grader: Vec<PathBuf>,
    checkers: Vec<PathBuf>,
    /// The protocol of a lone checker, if a package declares it.
    protocol: Option<Protocol>,
    subtasks: Vec<subtasks::ProposedSubtask>,
}

impl DiscoveredProblem {
    pub fn has_solver(&self) -> bool {
        matches!(self.solution, Solution::Sure(_) | Solution::NamedElsewhere)
            || self.recognition.is_some_and(|recognition| recognition.answers_agree)
    }

    pub fn dir(&self) -> &Path {
        &self.group.dir
    }

    pub fn inputs(&self) -> &[PathBuf] {
        &self.group.inputs
    }

    pub fn leave_out_solution(&mut self) {
        self.solution = Solution::NamedElsewhere;
    }

    pub fn checkers(&self) -> &[PathBuf] {
        &self.checkers
    }

    /// Empty if the problem has a solver.
    pub fn candidates(&self) -> &[PathBuf] {
        match &self.solution {
            Solution::Candidates(candidates) if !self.has_solver() => candidates,
            _ => &[],
        }
    }
}

fn read_tree<'a>(dir: &'a Path, class: Option<&Path>, events: &dyn EventSink) -> Tree<'a> {
    let (root, mut listing) = archives::listing(dir);
    let skipped = class.and_then(|class| class.strip_prefix(paths::real(root)).ok());
    listing.files.retain(|file| skipped.is_none_or(|class| !file.relative.starts_with(class)));
    let unreadable = |message: Message| match class {
        Some(_) => events.emit(Event::Unreadable(message)),
        None => events.advise(message),
    };
    for (relative, error) in &listing.unreadable {
        unreadable(say!("cannot look in {folder}: {error}", folder = paths::join(root, relative), error));
    }
    let files = listing.files.into_iter().map(|file| file.relative);
    let (mut files, garbled): (Vec<_>, Vec<_>) = files.partition(|path| parent(path).to_str().is_some());
    if let Some(path) = inputs::layouts_of(&garbled).into_keys().min() {
        let folder = parent(path);
        unreadable(say!(
            "the tests in {folder} are left out, because the path is not UTF-8\nRename the folder.",
            folder
        ));
    }
    let archives = archives::expand(root, dir, &mut files, &unreadable);
    crate::load::archives::report_warnings(events);
    let packages = packages::take(root, &mut files);
    files.sort_by(|a, b| natural_order(a, b));
    let mut tree = Tree::new(root, files, packages, archives);
    tree.inputs = inputs::of(&tree);
    let named = tree.files.iter().filter_map(|file| tree.inputs.get(file));
    let strays = named.filter(|input| !input.is_test && input.proof() == Proof::Series);
    let strays: Vec<_> = strays.map(|input| paths::join(root, &input.path)).collect();
    if !strays.is_empty() {
        events.advise(passed_over(&strays));
    }
    tree
}

/// The config that the paths of the problems under `root` start from. It lies beside an archive.
pub fn config_file_for(root: &Path) -> PathBuf {
    paths::join(archive::outermost(root).map_or(root, paths::folder_of), DEFAULT_FILE)
}

/// For `grade`, which uses what is found with nobody looking it over, `class` is the real path of the contestants'
/// folder. Then that folder is skipped, an unreadable file fails the command, and no guess overrules settings.
pub fn problems_under(
    root: &Path,
    class: Option<&Path>,
    events: &dyn EventSink,
) -> Result<Vec<DiscoveredProblem>> {
    let problems = search(root, class, events);
    interrupt::check()?;
    if problems.is_empty() {
        fail!("no input (*.inp, *.in, input.txt…) found under {root}", root);
    }
    Ok(problems)
}

/// As [`problems_under`], but there may be none.
pub fn any_problems_under(root: &Path, events: &dyn EventSink) -> Result<Vec<DiscoveredProblem>> {
    let problems = search(root, None, events);
    interrupt::check()?;
    Ok(problems)
}

fn search(root: &Path, class: Option<&Path>, events: &dyn EventSink) -> Vec<DiscoveredProblem> {
    let tree = read_tree(root, class, events);
    let groups = grouping::groups(&tree);
    let matcher = matching::Matcher::new(&tree, &groups);
    let describe = |group: &InputGroup| {
        let dir = paths::tidy(&tree.root.join(&group.dir));
        let default_name = default_name(&paths::tidy(&group.dir), &paths::real(&dir));
        let declared = declared_checker::of(&tree, group);
        let is_guessed = declared.is_none();
        let (checkers, protocol) = match declared {
            Some((file, protocol)) => (vec![file], protocol),
            None if class.is_some() && tree.has_settings(&group.dir) => (Vec::new(), None),
            None => (matcher.checkers(group), None),
        };
        let name = match (&group.title, &group.files) {
            (Some(title), Some(_)) => title.clone(),
            _ => name_above(&tree, group, &default_name).unwrap_or_else(|| default_name.clone()),
        };
        DiscoveredProblem {
            group: group.clone(),
            name,
            default_name,
            recognition: recognition::of(&tree, &group.inputs),
            solution: matcher.solution(group, is_guessed && !checkers.is_empty()),
            grader: grader::of(&tree, group),
            checkers,
            protocol,
            subtasks: subtasks::of(&tree, group),
        }
    };
    let groups = groups.par_iter().filter(|_| !interrupt::requested());
    let mut problems: Vec<_> = groups.map(describe).collect();
    for problem in problems.iter().filter(|problem| class.is_none() && !problem.has_solver()) {
        if problem.candidates().is_empty()
            && let Some(source) = matcher.looping_source(&problem.group)
        {
            events.advise(say!(
                "{file} loops over all tests, so it is not a solution of {name}\n\
                 Change it to solve only one test.",
                file = paths::join(tree.root, source),
                name = problem.name
            ));
        }
    }
    problems.extend(tree.packages.iter().map(|dir| packages::problem(&tree, dir, events)));
    make_names_unique(&mut problems);
    problems
}

/// `SUM/testcase` is the problem `SUM`.
fn name_above(tree: &Tree, group: &InputGroup, name: &str) -> Option<String> {
    let home = paths::real(&tree.root.join(group.home(tree)));
    if stems::is_folder_of_tests(&folded(name)) { home.file_stem().map(unicode) } else { None }
}

/// Puts the names of folders in front of a name that several share, the nearest first.
fn make_names_unique(problems: &mut [DiscoveredProblem]) {
    let deepest = problems.iter().map(|problem| problem.group.dir.iter().count()).max().unwrap_or(0);
    for level in 0..deepest {
        let mut owners = HashMap::<_, Vec<_>>::new();
        for problem in problems.iter_mut() {
            owners.entry(folded(&problem.name)).or_default().push(problem);
        }
        for problem in owners.into_values().filter(|owners| owners.len() > 1).flatten() {
            let folder = problem.group.dir.iter().nth_back(level).map(unicode);
            if let Some(folder) = folder.filter(|folder| folded(folder) != folded(&problem.name)) {
                problem.name = format!("{folder}-{}", problem.name);
            }
        }
    }
    let mut names = FreeNames::default();
    for problem in problems {
        problem.name = names.take(&problem.name.replace(['\\', ':'], "-"));
    }
}
