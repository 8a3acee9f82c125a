//! Tells which problem a file is for, by its name and by the folders that it lies in.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::words::Words;
use crate::base::names::{folded, unicode};
use crate::base::paths;
use crate::load::config::default_name;
use crate::model::Problem;

/// A problem's day is looked for in this many folders above it.
const NEAR: usize = 3;

pub struct ProblemNames {
    problems: Vec<Place>,
    /// By the folded names that a source may have.
    by_stem: HashMap<String, BTreeSet<usize>>,
}

/// Where a problem lies among the others.
struct Place {
    name: String,
    day: Option<Words>,
    /// Its day, and the folders above it.
    labels: BTreeSet<Words>,
    /// The other days and classes that have a problem of this name, whether or not it is graded now.
    elsewhere: BTreeSet<Words>,
}

impl Place {
    fn of(problem: &Problem) -> Self {
        let above = problem.folder.real_dir.iter().rev().skip(1).take(NEAR);
        let above: Vec<_> = above.map(Words::of).collect();
        let day = Words::of(&problem.name).day().or_else(|| above.iter().find_map(Words::day));
        let mut elsewhere = BTreeSet::new();
        let dir = paths::real(&problem.dir);
        for folder in dir.ancestors().skip(1).take(NEAR) {
            let is_group = |words: &Words| words.day().is_some() || words.is_room();
            if !is_group(&Words::of(folder.file_name().unwrap_or_default())) {
                continue;
            }
            let rest = dir.strip_prefix(folder).unwrap_or(&dir);
            for entry in paths::folder_of(folder).read_dir().into_iter().flatten().flatten() {
                let words = Words::of(entry.file_name());
                if is_group(&words) && paths::find(&entry.path(), rest).is_dir() {
                    elsewhere.insert(words.label());
                }
            }
        }
        let labels: BTreeSet<_> = above.iter().map(Words::label).chain(day.clone()).collect();
        Self { name: problem.name.clone(), day, elsewhere: &elsewhere - &labels, labels }
    }
}

impl ProblemNames {
    /// Besides its own name, a problem goes by those of its input file and of its folder.
    pub fn of(problems: &[Problem]) -> Self {
        let mut by_stem = HashMap::<_, BTreeSet<_>>::new();
        for (index, problem) in problems.iter().enumerate() {
            let input = folded(Path::new(&problem.io.input_files[0]).file_stem().unwrap_or_default());
            for name in [input, folded(default_name(&problem.dir, &problem.folder.real_dir))] {
                if name != "input" {
                    by_stem.entry(name).or_default().insert(index);
                }
            }
            by_stem.entry(folded(&problem.name)).or_default().insert(index);
        }
        Self { problems: problems.iter().map(Place::of).collect(), by_stem }
    }

    pub fn all(&self) -> BTreeSet<usize> {
        (0..self.problems.len()).collect()
    }

    pub fn name(&self, problem: usize) -> &str {
        &self.problems[problem].name
    }

    pub fn day(&self, problem: usize) -> Option<&Words> {
        self.problems[problem].day.as_ref()
    }

    pub fn has(&self, stem: &str) -> bool {
        self.by_stem.contains_key(stem)
    }

    /// Tells whether only some of the problems lie in a folder of this name.
    pub fn is_group(&self, folder: &Words) -> bool {
        let label = folder.label();
        let count = self.problems.iter().filter(|place| place.labels.contains(&label)).count();
        0 < count && count < self.problems.len()
            || self
                .problems
                .iter()
                .any(|place| place.day.as_ref() == Some(&label) || place.elsewhere.contains(&label))
    }

    /// The problems that a file with this `stem` may be for, if it lies in `folders`.
    pub fn problems_for(&self, stem: &str, folders: &[Words]) -> BTreeSet<usize> {
        let labels: BTreeSet<_> = folders.iter().map(Words::label).collect();
        let fit = |&problem: &usize| {
            let place = &self.problems[problem];
            (place.labels.intersection(&labels).count(), folded(&place.name) == stem)
        };
        let mut problems = self.by_stem.get(stem).cloned().unwrap_or_default();
        problems.retain(|&problem| self.problems[problem].elsewhere.is_disjoint(&labels));
        let best = problems.iter().map(fit).max();
        problems.retain(|problem| Some(fit(problem)) == best);
        problems
    }
}

/// The folded name that a file gives its problem.
pub fn stem_of(file: &Path) -> String {
    match online_name(file) {
        Some((_, problem)) => folded(problem),
        None => folded(file.file_stem().unwrap_or_default()),
    }
}

/// The contestant and the problem in `anything[contestant][problem].ext`.
pub fn online_name(file: &Path) -> Option<(String, String)> {
    let stem = unicode(file.file_stem()?);
    let (start, problem) = stem.strip_suffix(']')?.rsplit_once("][")?;
    let contestant = start.rsplit_once('[')?.1.trim();
    (!contestant.is_empty()).then(|| (contestant.to_owned(), problem.trim().to_owned()))
}
