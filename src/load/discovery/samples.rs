//! Puts samples with the set that they stand beside.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::inputs::Input;
use super::{Tree, parent, stems};
use crate::base::names::{folded, natural_order};

/// What the inputs of one problem in a folder share: a name, which may be empty, and a layout.
pub type Key = (String, usize);
pub type Problems<'a> = BTreeMap<Key, Vec<&'a Input>>;

/// For a file that is named as a sample, the name of its problem: `d` for `D_dummy_1.in`.
pub fn problem_of<'a>(tree: &Tree, input: &'a Input) -> Option<&'a str> {
    let has_own_source = || {
        let sources = tree.sources.get(&input.stem);
        sources.is_some_and(|sources| sources.iter().any(|source| parent(source) == parent(&input.path)))
    };
    stems::before_sample(&input.stem).filter(|_| !has_own_source())
}

pub fn join<'a>(tree: &Tree, by_dir: &mut BTreeMap<&'a Path, Problems<'a>>) {
    by_dir.iter_mut().for_each(|(dir, problems)| join_in_folder(tree, dir, problems));

    // `P/sample` and `P/tests` make one problem, in `P`.
    let mut sets = HashMap::<_, Vec<_>>::new();
    for &dir in
        by_dir.keys().filter(|dir| dir.parent().is_some() && stems::is_about_tests(&tree.folder_name(dir)))
    {
        sets.entry(parent(dir)).or_default().push(dir);
    }
    for (home, dirs) in sets {
        let only = |dir| by_dir.get(dir).filter(|all| all.len() == 1).and_then(Problems::first_key_value);
        let (Some((key, samples)), &[dir]) = (only(home), &dirs[..]) else { continue };
        if are_samples(tree, home, samples) && only(dir).is_some_and(|(main, _)| belongs(key, main)) {
            let (samples, mut main) = (samples.clone(), by_dir.remove(dir).unwrap_or_default());
            main.values_mut().for_each(|inputs| add(inputs, &samples));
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

fn belongs((name, layout): &Key, (main_name, main_layout): &Key) -> bool {
    layout == main_layout && (name == main_name || name.is_empty() || main_name.is_empty())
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
