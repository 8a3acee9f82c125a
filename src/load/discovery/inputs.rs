//! Finds the inputs of a tree, in every known layout, and their answers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Tree, parent, stems};
use crate::base::interrupt;
use crate::base::names::folded;
use crate::load::folder::{are_tests, path_key, shape};
use crate::model::{Layout, Proof, is_in_input_folder};

/// A file that is named as an input.
pub struct Input {
    pub path: PathBuf,
    /// Its place among the known layouts.
    pub layout: usize,
    pub answer: Option<PathBuf>,
    /// Otherwise it is a stray.
    pub is_test: bool,
    /// Its folded name without what the layout adds; `input` if that leaves nothing.
    pub stem: String,
}

impl Input {
    pub fn proof(&self) -> Proof {
        Layout::known()[self.layout].proof
    }

    /// Tells whether it lies in an `in` whose answers are, or will be, in an `out`.
    pub fn is_apart(&self) -> bool {
        let is_elsewhere = |answer: &PathBuf| parent(answer) != parent(&self.path);
        is_in_input_folder(&self.path)
            && self.answer.as_ref().map_or(self.proof() != Proof::Name, is_elsewhere)
    }
}

pub fn layout_of(file: &Path) -> Option<usize> {
    Layout::known().iter().position(|layout| layout.includes(file))
}

/// By their paths.
pub fn of(tree: &Tree) -> HashMap<PathBuf, Input> {
    let present: HashMap<_, _> = tree.files.iter().map(|file| (path_key(file), file)).collect();
    let mut named = vec![Vec::new(); Layout::known().len()];
    for file in tree.files.iter().take_while(|_| !interrupt::requested()) {
        layout_of(file).into_iter().for_each(|place| named[place].push(file.as_path()));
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
            inputs.insert(
                file.to_owned(),
                Input { path: file.to_owned(), layout: place, answer, is_test, stem },
            );
        }
    }
    inputs
}

/// `tc1/input.txt` and `tc2/input.txt` make one; those of `bai1` and `bai2` do not.
fn series(tree: &Tree, file: &Path) -> (PathBuf, String, String) {
    let (folder, name) = (parent(file), tree.folder_name(parent(file)));
    let is_problem = stems::is_numbered_problem(&name) || !tree.sources_in(folder).is_empty();
    (
        parent(folder).to_owned(),
        if is_problem { name } else { shape(&name) },
        shape(&folded(file.file_name().unwrap_or_default())),
    )
}

/// `Makefile.in` is no test.
fn is_template(tree: &Tree, file: &Path, stem: &str) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
        && stems::before_number(stem).is_none()
        && !stems::is_about_tests(stem)
        && !tree.sources.contains_key(stem)
}
