//! What a command line means besides folders and inputs: the name of a problem, an answer, or no path at all.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::config::{Config, Keys, ProblemConfig};
use super::folder::{Folder, Listings};
use super::{archives, packages};
use crate::base::names::folded;
use crate::base::paths::{self, folder_of};
use crate::model::{Silent, is_answer_folder};
use crate::program::is_source;
use crate::store::{Listing, archive};

impl Config {
    pub(super) fn has_selection(&self) -> bool {
        self.problems.iter().any(|problem| !problem.selected.0.is_empty())
    }

    /// Selects the problems below the working folder and the nearest one around it, as Cargo does with packages.
    pub fn select_around_here(&mut self) {
        let here = paths::real(Path::new("."));
        if self.file.as_deref().is_none_or(|file| paths::real(folder_of(file)) == here) {
            return;
        }
        let has_problem = |folder: &&Path| self.problems.iter().any(|problem| problem.real_dir == *folder);
        let around = here.ancestors().find(has_problem);
        for problem in &mut self.problems {
            if problem.real_dir.starts_with(&here) || around == Some(&*problem.real_dir) {
                problem.selected.0.insert(PathBuf::new());
            }
        }
    }

    /// Selects each problem whose name is among `paths`, and takes the name out. A path that has tests stays a path.
    pub fn select_by_names(&mut self, paths: &mut Vec<PathBuf>, flags: &Keys) {
        let by_name: HashMap<_, _> =
            self.problems.iter().enumerate().map(|(place, problem)| (folded(&problem.name), place)).collect();
        paths.retain(|path| {
            let Some(&place) = by_name.get(&folded(path)) else { return true };
            let found = paths::find_at_start(Path::new(""), path);
            let is_input = |file: &Path| flags.layouts().iter().any(|layout| layout.may_include(file));
            let has_tests = if found.is_dir() {
                archives::real(&found) == self.problems[place].real_dir
                    || self.covers(&found)
                    || Listing::of(&found, |_| true).files.iter().any(|file| is_input(&file.relative))
            } else {
                found.exists() && (is_input(&found) || archive::holds(&found))
            };
            if !has_tests {
                self.problems[place].selected.0.insert(PathBuf::new());
            }
            has_tests
        });
    }

    /// Puts its input in the place of each answer among `paths`.
    pub(super) fn with_inputs_for_answers(&self, mut paths: Vec<PathBuf>, flags: &Keys) -> Vec<PathBuf> {
        let layouts = flags.layouts();
        let mut configured = None;
        let mut inputs = HashMap::new();
        for path in &mut paths {
            if layouts.iter().any(|layout| layout.may_include(path)) || is_source(path) || !path.is_file() {
                continue;
            }
            let real = paths::real_entry(path);
            let shown = archives::real(folder_of(path));
            let is_near = |problem: &&ProblemConfig| {
                shown.starts_with(&problem.real_dir)
                    || shown.starts_with(paths::real(&self.out).join(&problem.name))
            };
            let mut near: Vec<_> = configured
                .get_or_insert_with(|| self.each_whole(flags))
                .iter()
                .filter(is_near)
                .cloned()
                .collect();
            let folder = folder_of(path);
            let dir = if is_answer_folder(folder) { folder_of(folder) } else { folder };
            near.push(ProblemConfig::new(dir.to_owned(), flags.clone()).with_every_test());
            for problem in near {
                let key = (problem.name.clone(), problem.real_dir.clone());
                if let Some(input) =
                    inputs.entry(key).or_insert_with(|| self.inputs_by_answer(problem)).get(&real)
                {
                    path.clone_from(input);
                    break;
                }
            }
        }
        paths
    }

    fn inputs_by_answer(&self, mut problem: ProblemConfig) -> HashMap<PathBuf, PathBuf> {
        problem.dir = archives::opened(problem.dir);
        problem.package = packages::read(&problem, &mut HashSet::new(), &Silent).ok().flatten();
        let folder =
            Folder::read(&problem, &Listings::new(&[], &self.out, false), &Silent).unwrap_or_default();
        let mut inputs = HashMap::new();
        for test in &folder.tests {
            for answer in test.each_output().flat_map(|test| [&test.beside, &test.in_out]) {
                if answer.exists && !answer.is_input {
                    inputs.insert(paths::real_entry(&answer.path), test.input.clone());
                }
            }
        }
        inputs
    }
}
