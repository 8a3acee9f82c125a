//! Finds the inputs of a tree, in every known layout, and their answers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::stems;
use super::tree::{Input, Tree, parent};
use crate::base::interrupt;
use crate::base::names::folded;
use crate::load::folder::{are_tests, path_key, shape};
use crate::model::Layout;

pub fn layout_of(file: &Path) -> Option<usize> {
    Layout::known().iter().position(|layout| layout.includes(file))
}

/// The files that are named as inputs, by their paths.
pub fn of(tree: &Tree) -> HashMap<PathBuf, Input> {
    let present: HashMap<_, _> = tree.files.iter().map(|file| (path_key(file), file)).collect();
    let mut named = vec![Vec::new(); Layout::known().len()];
    for file in tree.files.iter().take_while(|_| !interrupt::requested()) {
        if let Some(place) = layout_of(file) {
            named[place].push(file.as_path());
        }
    }
    let mut inputs = HashMap::new();
    for (place, (layout, files)) in Layout::known().iter().zip(named).enumerate() {
        let answer =
            |file: &Path| layout.answers(file).find_map(|(_, name)| present.get(&path_key(&name)).copied());
        let proofs = are_tests(layout, &files, |file| answer(file).is_some(), |file| series(tree, file));
        for (file, is_proven) in files.into_iter().zip(proofs) {
            let stem = layout.inputs.start_of(file).map_or("input".into(), folded);
            let answer = answer(file).cloned();
            let is_test = is_proven && (answer.is_some() || !is_template(tree, file, &stem));
            let input = Input { path: file.to_owned(), layout: place, answer, is_test, stem };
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
        && stems::before_number(stem).is_none()
        && !stems::is_about_tests(stem)
        && !tree.sources.contains_key(stem)
}
