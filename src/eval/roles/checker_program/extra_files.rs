//! The files that a Themis checker may read in a test's folder, besides the input and the answer.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::names::{folded, unicode};
use crate::base::paths::folder_of;
use crate::model::{InOut, Problem, Test};
use crate::program::{Program, is_answer_like, is_input_like, is_source};

/// By the folder of a test's input.
pub struct ExtraFiles(HashMap<PathBuf, Vec<PathBuf>>);

impl ExtraFiles {
    pub fn find(problem: &Problem, checker: &Program) -> Self {
        let mut folders = HashMap::<_, Vec<_>>::new();
        for test in &problem.tests {
            folders.entry(folder_of(&test.input)).or_default().push(test);
        }
        let declared = problem.io.declared_names();
        let mut extras = HashMap::new();
        for (folder, tests) in folders {
            extras.insert(folder.to_owned(), in_folder(folder, &tests, &declared, checker));
        }
        Self(extras)
    }

    pub fn of(&self, folder: Option<&Path>) -> &[PathBuf] {
        folder.and_then(|folder| self.0.get(folder)).map_or(&[], Vec::as_slice)
    }
}

/// A folder with a single test gives all but programs. A shared folder gives only the files that are named.
fn in_folder(
    folder: &Path,
    tests: &[&Test],
    declared: &InOut<Vec<String>>,
    checker: &Program,
) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else { return Vec::new() };
    let has_one_test = matches!(tests, [only] if only.relative.iter().count() > 1);
    let files = tests.iter().flat_map(|test| [&test.input, &test.beside.path]);
    let mut taken: HashSet<_> = files.filter_map(|path| path.file_name()).map(folded).collect();
    taken.extend(declared.input.first().map(folded));
    taken.extend(declared.output.first().map(folded));
    let mut extras = Vec::new();
    for entry in entries.flatten() {
        let file = entry.path();
        let name = unicode(entry.file_name());
        let key = folded(&name);
        if taken.contains(&key) {
            continue;
        }
        let is_declared = declared.input.iter().chain(&declared.output).any(|known| folded(known) == key);
        let is_data = !is_source(&file) && !key.ends_with(".exe") && !name.starts_with('.');
        let is_named =
            || !is_input_like(&name) && !is_answer_like(&name) && !checker.spellings_of(&name).is_empty();
        if (is_declared || has_one_test && is_data || is_named()) && file.is_file() {
            extras.push(file);
        }
    }
    extras.sort();
    extras.dedup_by_key(|file| folded(file));
    extras
}
