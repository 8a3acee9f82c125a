//! Puts samples with the set that they stand beside.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::stems;
use super::tree::{Input, Tree, parent};
use crate::base::names::{folded, natural_order};

/// What the inputs of one problem in a folder share. The name may be empty.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProblemKey {
    pub name: String,
    pub layout: usize,
}

pub type Problems<'a> = BTreeMap<ProblemKey, Vec<&'a Input>>;

/// For a file that is named as a sample, the name of its problem: `d` for `D_dummy_1.in`.
pub fn problem_of<'a>(tree: &Tree, input: &'a Input) -> Option<&'a str> {
    let has_own_source = || {
        let sources = tree.sources.get(&input.stem);
        sources.is_some_and(|sources| sources.iter().any(|source| parent(source) == parent(&input.path)))
    };
    let name = stems::before_sample(&input.stem)?;
    if has_own_source() { None } else { Some(name) }
}

pub fn join<'a>(tree: &Tree, by_dir: &mut BTreeMap<&'a Path, Problems<'a>>) {
    for (dir, problems) in by_dir.iter_mut() {
        join_in_folder(tree, dir, problems);
    }

    // `P/sample` and `P/tests` make one problem, in `P`.
    let mut sets = HashMap::<_, Vec<_>>::new();
    for &dir in by_dir.keys() {
        if dir.parent().is_some() && stems::is_about_tests(&tree.folder_name(dir)) {
            sets.entry(parent(dir)).or_default().push(dir);
        }
    }
    for (home, dirs) in sets {
        let only = |dir| by_dir.get(dir).filter(|all| all.len() == 1).and_then(Problems::first_key_value);
        let (Some((key, samples)), &[dir]) = (only(home), &dirs[..]) else { continue };
        if are_samples(tree, home, samples) && only(dir).is_some_and(|(main, _)| belongs(key, main)) {
            let samples = samples.clone();
            let mut main = by_dir.remove(dir).unwrap_or_default();
            for inputs in main.values_mut() {
                add(inputs, &samples);
            }
            by_dir.insert(home, main);
        }
    }
}

fn join_in_folder(tree: &Tree, dir: &Path, problems: &mut Problems) {
    let (samples, main): (Vec<_>, Vec<_>) =
        problems.keys().cloned().partition(|key| are_samples(tree, dir, &problems[key]));
    for key in samples {
        let mut owners = main.iter().filter(|main| belongs(&key, main));
        if let (Some(owner), None) = (owners.next(), owners.next()) {
            let samples = problems.remove(&key).unwrap_or_default();
            add(problems.entry(owner.clone()).or_default(), &samples);
        }
    }
}

fn belongs(samples: &ProblemKey, main: &ProblemKey) -> bool {
    samples.layout == main.layout
        && (samples.name == main.name || samples.name.is_empty() || main.name.is_empty())
}

fn are_samples(tree: &Tree, dir: &Path, inputs: &[&Input]) -> bool {
    inputs.iter().all(|input| {
        let mut folders = parent(&input.path).strip_prefix(dir).into_iter().flatten();
        problem_of(tree, input).is_some() || folders.any(|folder| stems::is_of_samples(&folded(folder)))
    })
}

fn add<'a>(inputs: &mut Vec<&'a Input>, samples: &[&'a Input]) {
    inputs.extend(samples);
    inputs.sort_by(|a, b| natural_order(&a.path, &b.path));
}
