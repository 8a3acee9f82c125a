//! The files that a Themis checker may read in a test's folder, besides the input and the answer.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::base::names::{folded, unicode};
use crate::base::paths::folder_of;
use crate::model::{Problem, Test};
use crate::program::{Program, is_answer_like, is_input_like, is_source};

/// By their folders.
pub struct ExtraFiles(HashMap<PathBuf, Vec<PathBuf>>);

impl ExtraFiles {
    pub fn find(problem: &Problem, checker: &Program) -> Self {
        let mut folders = HashMap::<_, Vec<_>>::new();
        problem.tests.iter().for_each(|test| folders.entry(folder_of(&test.input)).or_default().push(test));
        let listed = |(folder, tests): (&Path, Vec<_>)| {
            (folder.to_owned(), in_folder(folder, &tests, problem, checker))
        };
        Self(folders.into_iter().map(listed).collect())
    }

    /// `folder` is that of a test's input.
    pub fn of(&self, folder: Option<&Path>) -> &[PathBuf] {
        folder.and_then(|folder| self.0.get(folder)).map_or(&[], Vec::as_slice)
    }
}

/// A test's own folder gives all but programs. One that tests share gives only the files that are named.
fn in_folder(folder: &Path, tests: &[&Test], problem: &Problem, checker: &Program) -> Vec<PathBuf> {
    let is_own = matches!(tests, [only] if only.relative.iter().count() > 1);
    let declared = problem.io.declared_names();
    let files =
        tests.iter().flat_map(|test| [&test.input, &test.beside.path]).filter_map(|path| path.file_name());
    let firsts =
        [&declared.input, &declared.output].into_iter().filter_map(|names| names.first()).map(folded);
    let taken: std::collections::HashSet<_> = files.map(folded).chain(firsts).collect();
    let is_extra = |file: &PathBuf| {
        let name = unicode(file.file_name().unwrap_or_default());
        let is_declared = [&declared.input, &declared.output]
            .into_iter()
            .flatten()
            .any(|known| folded(known) == folded(&name));
        let is_program = is_source(file) || folded(&name).ends_with(".exe");
        let is_named =
            || !is_input_like(&name) && !is_answer_like(&name) && !checker.spellings_of(&name).is_empty();
        !taken.contains(&folded(&name))
            && (is_declared || is_own && !is_program && !name.starts_with('.') || is_named())
            && file.is_file()
    };
    let mut extras: Vec<_> = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(is_extra)
        .collect();
    extras.sort();
    extras.dedup_by_key(|file| folded(file));
    extras
}
