//! Finds the inputs of a tree, in every known or inferred layout, and their answers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stems;
use super::tree::{Input, Tree, parent};
use crate::base::interrupt;
use crate::base::names::{folded, path_key};
use crate::load::folder::{are_tests, infer, shape, with_inferred};
use crate::model::{Layout, answer_words};

/// The layout of each file that is named as an input, with its place in the order of preference.
///
/// What a folder shows of its names holds only there, so that the folder alone shows the same to `check`.
pub fn layouts_of(files: &[PathBuf]) -> HashMap<&Path, (usize, Arc<Layout>)> {
    let files: Vec<_> = files.iter().map(PathBuf::as_path).collect();
    let mut inferences = BTreeMap::<_, Vec<_>>::new();
    let mut answers = HashSet::new();
    for inference in infer(&files) {
        answers.extend(inference.pairs.iter().map(|pair| pair.answer));
        inferences.entry(parent(inference.pairs[0].input)).or_default().push(inference);
    }
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for file in files.into_iter().filter(|file| !answers.contains(file)) {
        by_folder.entry(parent(file)).or_default().push(file);
    }
    let mut patterns: Vec<_> = Layout::known().iter().map(|layout| layout.inputs.clone()).collect();
    let mut placed = |layout: Layout| {
        let place = patterns.iter().position(|known| *known == layout.inputs).unwrap_or(patterns.len());
        if place == patterns.len() {
            patterns.push(layout.inputs.clone());
        }
        (place, Arc::new(layout))
    };
    let known: Vec<_> = Layout::known().iter().cloned().map(&mut placed).collect();
    let mut found = HashMap::new();
    for (folder, files) in by_folder.into_iter().take_while(|_| !interrupt::requested()) {
        let own: Option<Vec<_>> = inferences
            .get(folder)
            .map(|all| with_inferred(all, &files).into_iter().map(&mut placed).collect());
        for file in files {
            if let Some(layout) =
                own.as_ref().unwrap_or(&known).iter().find(|(_, layout)| layout.includes(file))
            {
                found.insert(file, layout.clone());
            }
        }
    }
    found
}

/// The files that are named as inputs, by their paths.
pub fn of(tree: &Tree) -> HashMap<PathBuf, Input> {
    let present: HashMap<_, _> = tree.files.iter().map(|file| (path_key(file), file)).collect();
    let layouts = layouts_of(&tree.files);
    let answer = |file: &Path| {
        let answers =
            layouts[file].1.answers(file).filter_map(|(_, name)| present.get_key_value(&path_key(&name)));
        answers.min_by_key(|(key, _)| Reverse(answer_words(key))).map(|(_, &answer)| answer)
    };
    let mut named = HashMap::<_, Vec<_>>::new();
    for (&file, (place, _)) in &layouts {
        named.entry(*place).or_default().push(file);
    }
    let mut inputs = HashMap::new();
    for (place, files) in named {
        let proofs =
            are_tests(&layouts[files[0]].1, &files, |file| answer(file).is_some(), |file| series(tree, file));
        for (file, is_proven) in files.into_iter().zip(proofs) {
            let names = Arc::clone(&layouts[file].1);
            let stem = names.inputs.start_of(file).map_or("input".into(), folded);
            let answer = answer(file).cloned();
            let is_test = answer.is_some() || is_proven && !is_template(tree, file, &stem);
            let input = Input { path: file.to_owned(), layout: place, names, answer, is_test, stem };
            inputs.insert(file.to_owned(), input);
        }
    }
    inputs
}

/// `tc1/input.txt` and `tc2/input.txt` make a series. The inputs of `bai1` and `bai2` do not.
fn series(tree: &Tree, file: &Path) -> (PathBuf, String, String) {
    let folder = parent(file);
    let name = tree.folder_name(folder);
    let is_problem = stems::is_numbered_problem(&name) || !tree.sources_in(folder).is_empty();
    let folder_shape = if is_problem { name } else { shape(&name) };
    (parent(folder).to_owned(), folder_shape, shape(&folded(file.file_name().unwrap_or_default())))
}

/// `Makefile.in` is no test.
fn is_template(tree: &Tree, file: &Path, stem: &str) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
        && !stem.rsplit('.').next().is_some_and(|end| end.contains(|digit: char| digit.is_ascii_digit()))
        && !stems::is_about_tests(stem)
        && !tree.sources.contains_key(stem)
}
