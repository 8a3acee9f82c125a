//! Works out, from names and contents alone, which problems a tree holds. Runs no program.

mod archives;
mod candidates;
mod config_text;
mod declared_checker;
mod files_key;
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
mod stems;
mod subtasks;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

pub use config_text::config_text;

use self::grouping::InputGroup;
use self::matching::Solution;
use self::recognition::Recognition;
use crate::base::names::{folded, natural_order, unicode};
use crate::base::{Message, fail, interrupt, paths, say};
use crate::load::config::{DEFAULT_FILE, default_name};
use crate::load::folder::passed_over;
use crate::model::{Event, EventSink, Proof, Protocol};
use crate::store::archive;

/// Its paths start from the root of the tree.
pub struct DiscoveredProblem {
    group: InputGroup,
    name: String,
    /// Its name if the config has no `name` for it.
    default_name: String,
    recognition: Option<Recognition>,
    solution: Solution,
    checkers: Vec<PathBuf>,
    /// That of a lone checker, if a package declares it.
    protocol: Option<Protocol>,
    subtasks: Vec<subtasks::ProposedSubtask>,
}

impl DiscoveredProblem {
    pub fn has_solver(&self) -> bool {
        matches!(self.solution, Solution::Sure(_) | Solution::InPackage)
            || self.recognition.is_some_and(|recognition| recognition.answers_agree)
    }

    pub fn checkers(&self) -> &[PathBuf] {
        &self.checkers
    }

    /// None if it has a solver.
    pub fn candidates(&self) -> &[PathBuf] {
        match &self.solution {
            Solution::Candidates(candidates) if !self.has_solver() => candidates,
            _ => &[],
        }
    }
}

/// The files of a tree.
struct Tree<'a> {
    root: &'a Path,
    root_name: String,
    files: Vec<PathBuf>,
    /// The folders of those that describe themselves. Nothing in them is among `files`.
    packages: Vec<PathBuf>,
    /// Those that files were taken from.
    archives: HashSet<PathBuf>,
    /// The same files, with those of each folder together. Empty if there are no `settings`.
    by_folder: BTreeSet<PathBuf>,
    /// Those that may make a folder a package.
    settings: BTreeSet<PathBuf>,
    /// By their folded stems.
    sources: HashMap<String, Vec<PathBuf>>,
    /// By their folders.
    sources_in: HashMap<PathBuf, Vec<PathBuf>>,
    /// The files that are named as inputs.
    inputs: HashMap<PathBuf, inputs::Input>,
}

impl<'a> Tree<'a> {
    fn under(dir: &'a Path, class: Option<&Path>, events: &dyn EventSink) -> Self {
        let (root, mut listing) = archives::listing(dir);
        let skipped = class.and_then(|class| class.strip_prefix(paths::real(root)).ok());
        listing.files.retain(|file| skipped.is_none_or(|class| !file.relative.starts_with(class)));
        let unreadable = |message: Message| {
            events.emit(if class.is_some() {
                Event::Unreadable(message)
            } else {
                Event::Advice(message.into())
            })
        };
        for (relative, error) in &listing.unreadable {
            unreadable(say!("cannot look in {folder}: {error}", folder = paths::join(root, relative), error));
        }
        let (mut files, garbled): (Vec<_>, Vec<_>) = listing
            .files
            .into_iter()
            .map(|file| file.relative)
            .partition(|path| parent(path).to_str().is_some());
        if let Some(path) = garbled.iter().find(|path| inputs::layout_of(path).is_some()) {
            events.advise(say!(
                "a config cannot name {folder}, which is not UTF-8; rename it",
                folder = parent(path)
            ));
        }
        let archives = archives::expand(root, dir, &mut files, &unreadable);
        crate::load::archives::report_warnings(events);
        let packages = packages::take(root, &mut files);
        files.sort_by(|a, b| natural_order(a, b));
        let root_name = unicode(paths::real(root).file_name().unwrap_or_default());
        let (sources, sources_in, inputs) = Default::default();
        let settings: BTreeSet<_> =
            files.iter().filter(|file| crate::formats::is_settings_file(file)).cloned().collect();
        let by_folder = files.iter().take_while(|_| !settings.is_empty()).cloned().collect();
        let mut tree = Self {
            root,
            root_name,
            files,
            packages,
            archives,
            by_folder,
            settings,
            sources,
            sources_in,
            inputs,
        };
        for file in tree.files.iter().take_while(|_| !interrupt::requested()) {
            if crate::program::is_source(file) && file.to_str().is_some() {
                tree.sources.entry(stems::of(file)).or_default().push(file.clone());
                tree.sources_in.entry(parent(file).to_owned()).or_default().push(file.clone());
            }
        }
        tree.inputs = inputs::of(&tree);
        let named = tree.files.iter().filter_map(|file| tree.inputs.get(file));
        let strays = named.filter(|input| !input.is_test && input.proof() == Proof::Series);
        let strays: Vec<_> = strays.map(|input| paths::join(root, &input.path)).collect();
        if !strays.is_empty() {
            events.advise(passed_over(&strays));
        }
        tree
    }

    /// Where to read a file or a folder of the tree, which may be in an archive.
    fn path(&self, relative: &Path) -> PathBuf {
        let path = self.root.join(relative);
        archive::open(&path).unwrap_or(path)
    }

    fn has_settings(&self, folder: &Path) -> bool {
        self.settings.range(folder.to_owned()..).next().is_some_and(|file| file.starts_with(folder))
    }

    fn answer_of(&self, input: &Path) -> Option<&PathBuf> {
        self.inputs.get(input)?.answer.as_ref()
    }

    fn folder_name(&self, folder: &Path) -> String {
        let name = if self.archives.contains(folder) { folder.file_stem() } else { folder.file_name() };
        folded(name.map_or_else(|| self.root_name.clone(), unicode))
    }

    fn sources_in(&self, folder: &Path) -> &[PathBuf] {
        self.sources_in.get(folder).map_or(&[], Vec::as_slice)
    }
}

/// Empty at the root.
fn parent(relative: &Path) -> &Path {
    relative.parent().unwrap_or(Path::new(""))
}

/// The config that the paths of the problems under `root` start from. It lies beside an archive.
pub fn config_file_for(root: &Path) -> PathBuf {
    paths::join(archive::outermost(root).map_or(root, paths::folder_of), DEFAULT_FILE)
}

/// For `grade`, which uses what is found with nobody looking it over, `class` is the real path of the contestants'
/// folder. Then nothing in that is looked at, what cannot be read fails the command, and no guess overrules settings.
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

fn search(root: &Path, class: Option<&Path>, events: &dyn EventSink) -> Vec<DiscoveredProblem> {
    let tree = Tree::under(root, class, events);
    let groups = archives::confined(grouping::groups(&tree), &tree.archives);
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
        DiscoveredProblem {
            group: group.clone(),
            name: group
                .title
                .clone()
                .filter(|_| group.files.is_some())
                .or_else(|| name_above(group, &default_name, &dir))
                .unwrap_or_else(|| default_name.clone()),
            default_name,
            recognition: recognition::of(&tree, &group.inputs),
            solution: matcher.solution(group, checkers.first().filter(|_| is_guessed)),
            checkers,
            protocol,
            subtasks: subtasks::of(&tree, group),
        }
    };
    let mut problems: Vec<_> = groups.par_iter().filter(|_| !interrupt::requested()).map(describe).collect();
    problems.extend(tree.packages.iter().map(|dir| packages::problem(&tree, dir, events)));
    make_names_unique(&mut problems);
    problems
}

/// `SUM/testcase` is the problem `SUM`.
fn name_above(group: &InputGroup, name: &str, dir: &Path) -> Option<String> {
    let is_plain = group.title.is_none() && matches!(&folded(name)[..], "testcase" | "testcases");
    is_plain.then(|| paths::real(dir).parent()?.file_name().map(unicode))?
}

/// Puts the names of folders in front of a name that several share, the nearest first.
fn make_names_unique(problems: &mut [DiscoveredProblem]) {
    let deepest = problems.iter().map(|problem| problem.group.dir.iter().count()).max().unwrap_or(0);
    for level in 0..deepest {
        let mut owners = HashMap::<_, Vec<&mut DiscoveredProblem>>::new();
        problems
            .iter_mut()
            .for_each(|problem| owners.entry(folded(&problem.name)).or_default().push(problem));
        for problem in owners.into_values().filter(|owners| owners.len() > 1).flatten() {
            let folder = problem.group.dir.iter().nth_back(level).map(unicode);
            if let Some(folder) = folder.filter(|folder| folded(folder) != folded(&problem.name)) {
                problem.name = format!("{folder}-{}", problem.name);
            }
        }
    }
    let (mut taken, mut counts) = (HashSet::new(), HashMap::new());
    for problem in problems {
        let plain = problem.name.replace(['\\', ':'], "-");
        let names = counts
            .entry(folded(&plain))
            .or_insert(1..)
            .map(|count| if count == 1 { plain.clone() } else { format!("{plain}-{count}") });
        problem.name = names.into_iter().find(|name| taken.insert(folded(name))).unwrap_or_default();
    }
}
