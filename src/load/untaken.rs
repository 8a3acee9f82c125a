//! The tests of a project that no problem takes, as when a new problem has come with `git pull`.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::{Config, DEFAULT_FILE, FolderIndex, Keys, ProblemConfig};
use super::discovery::{self, DiscoveredProblem, TestSet};
use super::folder::{Folder, bare_test};
use super::{Request, Scope, archives};
use crate::base::names::{FreeNames, unicode};
use crate::base::wording::listed;
use crate::base::{paths, say};
use crate::model::{Answer, EventSink, Problem, Test};
use crate::program::is_answer_like;
use crate::store::{Listing, archive, packed};

/// The files that some problem takes, if they are inputs.
struct Taken(FolderIndex);

impl Taken {
    fn by<'a>(problems: impl Iterator<Item = &'a ProblemConfig>) -> Self {
        Self(FolderIndex::new(problems.map(|problem| (&problem.real_dir, &problem.keys.files))))
    }

    fn has_file(&self, real: &Path) -> bool {
        // A folder does not reach into the archives that it holds.
        let inside = archive::outermost(real).and_then(|archive| real.strip_prefix(archive).ok());
        let longest_way = inside.map_or(usize::MAX, |inside| inside.iter().count());
        let mut above = self.0.above(real);
        above.any(|(problems, rest)| rest.iter().count() <= longest_way && !problems.of_file(rest).is_empty())
    }

    fn has_all_in(&self, real: &Path) -> bool {
        self.0.above(real).any(|(problems, _)| problems.take_everything)
    }
}

/// A folder with a config of its own is another project.
fn has_own_config(folder: &Path) -> bool {
    let file = folder.join(DEFAULT_FILE);
    file.is_file() && std::fs::read(file).is_ok_and(|text| text.windows(9).any(|word| word == b"[[problem"))
}

impl Request {
    /// Warns of the tests under the paths, or else in the project, that no problem takes. Returns them as problems
    /// that have no solver.
    pub fn untaken(&self, events: &dyn EventSink) -> Vec<Problem> {
        let config = &self.config;
        if config.problems.is_empty() && !self.is_for_changes() || self.subtask.is_some() {
            return Vec::new();
        }
        let mut roots = Vec::new();
        // Any other path is a problem of its own.
        let mut named = Vec::new();
        for path in &self.paths {
            let path = paths::find_at_start(Path::new(""), path);
            if path.is_dir() && config.covers(&path) {
                roots.push(path)
            } else {
                named.push(archives::real(&path))
            }
        }
        if self.is_for_changes() {
            roots.push(paths::tidy(config.base()));
        } else if self.names_nothing() {
            roots.push(if config.is_around_working_folder() {
                ".".into()
            } else {
                paths::tidy(config.base())
            });
        }
        let taken = Taken::by(config.problems.iter());
        let mut seen = packed::folders(&config.state);
        seen.extend(named);
        let mut names = FreeNames::besides(config.problems.iter().map(|problem| &problem.name));
        let mut problems = Vec::new();
        let mut places = Vec::new();
        for root in roots {
            for set in self.changed_among(&root, self.sets_under(&root, &taken, &seen)) {
                let mut problem = ProblemConfig::new(paths::tidy(&root.join(&set.dir)), Keys::default());
                if set.title.is_some() || config.covers(&problem.dir) {
                    places.extend(set.inputs.iter().map(|input| paths::join(&root, input)));
                } else {
                    places.push(problem.dir.clone());
                }
                problem.name = names.take(set.title.as_ref().unwrap_or(&problem.name));
                let folder =
                    Folder { tests: tests_of(&root, &set), has_answers_beside: true, ..Folder::default() };
                problems.push(self.resolve(&problem, folder));
            }
            seen.insert(paths::real(&root));
        }
        if !problems.is_empty() {
            events.advise(say!(
                "{count} {count|test is|tests are} in no problem of the config: {places}\n\
                 Run `inp2out init --update` to add what the config lacks.\n\
                 To leave a folder out on purpose, name it in `exclude`.",
                count = problems.iter().map(|problem| problem.tests.len()).sum::<usize>(),
                places = listed(places)
            ));
        }
        problems
    }

    /// Under `--affected`, keeps only the tests whose input, answer or folder has changed.
    fn changed_among(&self, root: &Path, mut sets: Vec<TestSet>) -> Vec<TestSet> {
        let Scope::Changes(changed) = &self.scope else { return sets };
        let real_root = paths::real(root);
        let whole: HashSet<_> = changed.iter().map(PathBuf::as_path).collect();
        let tests = changed.iter().filter(|path| is_answer_like(&unicode(path)));
        let stems: HashSet<_> = tests.map(|path| path.with_extension("")).collect();
        for set in &mut sets {
            set.inputs.retain(|input| {
                let real = real_root.join(input);
                stems.contains(&real.with_extension("")) || real.ancestors().any(|path| whole.contains(path))
            });
        }
        sets.retain(|set| !set.inputs.is_empty());
        sets
    }

    /// What lies in `seen` is dealt with elsewhere.
    fn sets_under(&self, root: &Path, taken: &Taken, seen: &BTreeSet<PathBuf>) -> Vec<TestSet> {
        let excluded = &self.config.excluded;
        let real_root = paths::real(root);
        let real_out = paths::real(&self.config.out);
        if taken.has_all_in(&real_root) {
            return Vec::new();
        }
        let enters = |relative: &Path| {
            let real = real_root.join(relative);
            !(taken.has_all_in(&real)
                || real == real_out
                || real.is_symlink()
                || excluded.has_folder(&real)
                || self.paths.is_empty() && has_own_config(&real))
        };
        let is_wanted = |relative: &Path| {
            let real = real_root.join(relative);
            !(taken.has_file(&real)
                || excluded.names(&real)
                || real.ancestors().any(|path| seen.contains(path)))
                && self.flags.files.as_ref().is_none_or(|glob| glob.matches(relative))
        };
        let files = Listing::of(root, enters).files.into_iter().map(|file| file.relative).collect();
        discovery::test_sets(root, files, is_wanted)
    }
}

impl Config {
    /// The problems under `dir` that `init` would find, and that the config lacks. Their paths start from its folder.
    pub fn lacking_problems(&self, dir: &Path, events: &dyn EventSink) -> Result<Vec<DiscoveredProblem>> {
        let base = paths::tidy(self.base());
        let real_base = &self.excluded.real_base;
        let wanted = paths::real(dir);
        let taken = Taken::by(self.problems.iter());
        let mut names = FreeNames::besides(self.problems.iter().map(|problem| &problem.name));
        let packages = packed::folders(&self.state);
        let mut lacking = Vec::new();
        for mut problem in discovery::any_problems_under(&base, events)? {
            let real_dir = real_base.join(problem.dir());
            let mut folders = real_dir.ancestors().take_while(|folder| folder != real_base);
            if folders.any(|folder| {
                self.excluded.has_folder(folder) || packages.contains(folder) || has_own_config(folder)
            }) {
                continue;
            }
            // A link may lead to the folder of a problem that is in the config.
            let linked = paths::real(&real_dir);
            let mut free = Vec::new();
            for input in problem.inputs() {
                let real = real_base.join(input);
                let through_link = linked.join(input.strip_prefix(problem.dir()).unwrap_or(input));
                if real.starts_with(&wanted)
                    && !(self.excluded.names(&real) || taken.has_file(&real) || taken.has_file(&through_link))
                {
                    free.push(paths::join(&base, input));
                }
            }
            let is_new_package =
                problem.inputs().is_empty() && real_dir.starts_with(&wanted) && !taken.has_all_in(&linked);
            if free.is_empty() && !is_new_package {
                continue;
            }
            if free.len() < problem.inputs().len() {
                events.advise(say!(
                    "these tests seem to belong to a problem in the config: {inputs}\n\
                     Add them to the `files` of that problem.",
                    inputs = listed(free)
                ));
                continue;
            }
            problem.name = names.take(&problem.name);
            let keys = problem.keys()?;
            let defaults = self.defaults_for(&base.join(problem.dir()), &keys)?;
            if defaults.solution.is_some_and(|solution| solution.file.exists()) {
                problem.leave_out_solution();
            }
            lacking.push(problem);
        }
        Ok(lacking)
    }
}

/// Nothing is run on these tests, so they have only their paths.
fn tests_of(root: &Path, set: &TestSet) -> Vec<Test> {
    let mut tests = Vec::new();
    for (index, input) in set.inputs.iter().enumerate() {
        let path = paths::join(root, input);
        let answer = Answer { path: path.with_extension("out"), exists: false, is_input: false };
        let relative = input.strip_prefix(&set.dir).unwrap_or(input).to_owned();
        let size = path.metadata().ok().map(|file| file.len());
        tests.push(Test { size, index, ..bare_test(path, relative, answer.clone(), answer) });
    }
    tests
}
