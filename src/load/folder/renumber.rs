//! Plans the moves of `tidy --renumber`, and refuses them if a test's name is more than a number.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::inputs::folded_stem;
use super::series::{NewNumber, new_numbers};
use super::{Folder, Listings};
use crate::base::names::{folded, natural_order, path_key};
use crate::base::paths::{self, folder_of};
use crate::base::{fail, say};
use crate::formats::is_settings_file;
use crate::formats::themis::settings::ThemisSettings;
use crate::load::Request;
use crate::load::config::{Glob, MOST_TESTS, ProblemConfig, test_count};
use crate::model::{Answer, InputSource, Problem, Renumbering, Selection, Silent, Test};
use crate::os;
use crate::program::is_source;
use crate::store::Manifest;

/// Gathers the renames of one problem.
struct Planner<'a> {
    problem: &'a Problem,
    /// The keys of the paths that are free once the tests so far have moved.
    vacated: HashSet<String>,
    /// By a folder and a folded stem, the files in it that are no sources.
    namesakes: HashMap<PathBuf, HashMap<String, Vec<PathBuf>>>,
}

impl Request {
    /// The moves that close the gaps, in the order in which they must be made.
    pub fn renumbering(&self, problem: &Problem, selection: &Selection) -> Result<Vec<Renumbering>> {
        let planned = || {
            if !selection.is_whole(problem) {
                fail!("only some of its tests are selected\nName the whole folder of the problem.");
            }
            let mut planner = Planner { problem, vacated: HashSet::new(), namesakes: HashMap::new() };
            let numbers = new_numbers(problem);
            if numbers.is_empty() {
                return Ok(Vec::new());
            }
            require_unlisted(problem, &numbers)?;
            let changes = numbers.iter().map(|number| planner.plan(number)).collect::<Result<Vec<_>>>()?;
            require_nothing_else_moves(problem, &changes)?;
            self.require_same_config(problem, &changes)?;
            anyhow::Ok(changes)
        };
        planned()
            .with_context(|| say!("{name} is not renumbered, and nothing is changed", name = problem.name))
    }

    fn require_same_config(&self, problem: &Problem, changes: &[Renumbering]) -> Result<()> {
        let is_here = |config: &&ProblemConfig| config.real_dir == problem.folder.real_dir;
        let configs: Vec<_> = self.config.problems.iter().filter(is_here).collect();
        for Renumbering { test, new, renames, .. } in changes {
            let old = &problem.tests[*test];
            let input = &old.input;
            let differs = |glob: &Glob| glob.matches(&old.relative) != glob.matches(&new.relative);
            for table in configs.iter().flat_map(|config| &config.keys.subtask) {
                if table.files.as_ref().is_some_and(differs) {
                    fail!(
                        "as {to}, {input} would enter or leave the subtask {name}\n\
                         Give the subtasks a `range` in place of `files`.",
                        input,
                        name = table.name,
                        to = new.input
                    );
                }
            }
            if configs.iter().flat_map(|config| &config.keys.files).chain(&self.flags.files).any(differs) {
                fail!(
                    "{input} would become {to}, and leave the problem\n\
                     Change `files` so that it matches the new name too.",
                    input,
                    to = new.input
                );
            }
            for (folder, _) in renames.iter().filter(|(path, _)| path.is_dir()) {
                let real = paths::real(folder);
                if configs.len() > 1
                    || self.config.problems.iter().any(|other| other.real_dir.starts_with(&real))
                {
                    fail!(
                        "{folder} may hold the tests of another problem\n\
                         Give each problem its own folder.",
                        folder
                    );
                }
            }
        }
        require_same_order(problem, changes)?;
        match configs.iter().find(|config| !config.keys.tests.is_empty()) {
            Some(config) => self.require_unplanned(problem, config, changes),
            None => Ok(()),
        }
    }

    /// `gen` gives each planned test its number, and would write over whatever test had moved there.
    fn require_unplanned(
        &self,
        problem: &Problem,
        config: &ProblemConfig,
        changes: &[Renumbering],
    ) -> Result<()> {
        let manifest = Manifest::load(&self.config.state);
        let count = test_count(&config.keys.plan()).min(MOST_TESTS);
        let listings = Listings::new(&[], &self.config.out, true);
        let planned = Folder::planned(&config.with_every_test(), &listings, count, &manifest, &Silent)?;
        let planned: HashSet<_> = planned.tests.iter().map(|test| path_key(&test.relative)).collect();
        for change in changes {
            let old = &problem.tests[change.test];
            for test in [&change.new, old] {
                if planned.contains(&path_key(&test.relative)) || manifest.group_of(problem, test).is_some() {
                    fail!(
                        "the plan decides which test is {input}\n\
                         Run `inp2out gen`. It writes the planned tests with no gaps.",
                        input = test.input
                    );
                }
            }
        }
        Ok(())
    }
}

/// A package, or the settings of Themis, may know a test by its name.
fn require_unlisted(problem: &Problem, numbers: &[NewNumber]) -> Result<()> {
    if let Some(test) = problem.tests.iter().find(|test| test.fault.is_some()) {
        fail!(
            "{input} cannot be used\nRun `inp2out check` on the same folder to see why.",
            input = test.input
        );
    }
    let Some(file) = &problem.folder.package_file else { return Ok(()) };
    if !is_settings_file(file) {
        fail!(
            "it is a package, and {file} uses the names of the tests\n\
             Rename the tests by hand, and change that file too.",
            file
        );
    }
    let listed = ThemisSettings::read(os::open_regular(file)?)?.tests;
    let listed: HashSet<_> = listed.iter().map(|(name, _)| folded(name)).collect();
    for number in numbers {
        let old = &problem.tests[number.test].relative;
        for input in [old, &number.applied_to(old)] {
            if let Some(name) = folder_of(input).file_name()
                && listed.contains(&folded(name))
            {
                fail!(
                    "{file} lists the test {name}\n\
                     Move that file away. After renumbering, save the settings again in Themis.",
                    file,
                    name
                );
            }
        }
    }
    Ok(())
}

fn require_nothing_else_moves(problem: &Problem, changes: &[Renumbering]) -> Result<()> {
    let renames = changes.iter().flat_map(|change| &change.renames);
    let moved: HashSet<_> = renames.map(|(path, _)| paths::real_entry(path)).collect();
    let would_move = |file: &Path| paths::real(file).ancestors().any(|path| moved.contains(path));
    for test in problem.tests.iter().flat_map(Test::each_output) {
        for link in [&test.input, &test.beside.path] {
            if link.is_symlink() && would_move(link) {
                fail!(
                    "the link {link} leads to a file that would move\n\
                     Replace the link with a copy of the file.",
                    link
                );
            }
        }
    }
    let mut used: Vec<_> = problem.programs().map(|program| &program.file).chain(&problem.data).collect();
    for group in &problem.plan {
        if let InputSource::File(file) = &group.source {
            used.push(file);
        }
    }
    match used.into_iter().find(|file| would_move(file)) {
        Some(file) => {
            fail!(
                "{file} would move, but the problem's settings name it\n\
                 Keep this file apart from the tests.",
                file
            )
        }
        None => Ok(()),
    }
}

/// A `range` counts the tests in their order.
fn require_same_order(problem: &Problem, changes: &[Renumbering]) -> Result<()> {
    let mut tests: Vec<_> = problem.tests.iter().collect();
    for change in changes {
        tests[change.test] = &change.new;
    }
    if !problem.subtasks.is_empty()
        && let Some(pair) =
            tests.windows(2).find(|pair| natural_order(&pair[0].relative, &pair[1].relative).is_gt())
    {
        fail!(
            "{second} would come before {first}, and may change its subtask\n\
             Name all tests in the same way.",
            first = pair[0].input,
            second = pair[1].input
        );
    }
    Ok(())
}

impl Planner<'_> {
    fn plan(&mut self, number: &NewNumber) -> Result<Renumbering> {
        let problem = self.problem;
        let test = &problem.tests[number.test];
        if test.relative.to_str().is_none() {
            fail!("the name of {input} is not Unicode\nRename the file.", input = test.input);
        }
        let new = moved(problem, test, number);
        let mut files = vec![test.relative.clone()];
        files.extend(test.each_output().map(Test::relative_answer));
        let mut change = Renumbering { test: number.test, new, renames: Vec::new(), stale: Vec::new() };
        for old in &files {
            let new = number.applied_to(old);
            if new == *old {
                fail!(
                    "the name of {answer} does not have the number of its test\nRename the file.",
                    answer = problem.dir.join(old)
                );
            }
            self.add_renames(old, &new, &mut change.renames)?;
        }
        // `3.png` and `3.ans` go with `3.in`, and a `2.ans` that has lost its input must not join them.
        for old in &files {
            let new = number.applied_to(old);
            if new.file_stem() != old.file_stem() {
                for file in self.namesakes_of(old) {
                    let to = new.with_extension(file.extension().unwrap_or_default());
                    self.add_renames(&file, &to, &mut change.renames)?;
                }
                for file in self.namesakes_of(&old.with_file_name(new.file_name().unwrap_or_default())) {
                    self.require_free(&file)?;
                }
            }
        }
        for (old, new) in test.each_output().zip(change.new.each_output()) {
            let path = &old.in_out.path;
            let to = &new.in_out.path;
            if *path == old.beside.path {
                continue;
            }
            // An answer at the new path is left over from a test that is gone.
            let found = paths::find_at_start(Path::new(""), to);
            if found.is_file() && !self.vacated.contains(&path_key(&found)) {
                change.stale.push(found);
            }
            if old.in_out.exists {
                self.vacated.insert(path_key(path));
                change.renames.push((path.clone(), to.clone()));
            }
        }
        Ok(change)
    }

    /// Renames each folder on the way that has the number, and then the file.
    fn add_renames(&mut self, old: &Path, new: &Path, renames: &mut Vec<(PathBuf, PathBuf)>) -> Result<()> {
        let dir = &self.problem.dir;
        let mut before = PathBuf::new();
        let mut after = PathBuf::new();
        for (old_name, new_name) in old.iter().zip(new) {
            let now = paths::join(dir, before.join(old_name));
            let rename = (paths::join(dir, after.join(old_name)), paths::join(dir, after.join(new_name)));
            if old_name != new_name && !renames.contains(&rename) {
                self.require_free(&before.join(new_name))?;
                if now.symlink_metadata().is_ok() {
                    self.vacated.insert(path_key(&now));
                    renames.push(rename);
                }
            }
            before.push(old_name);
            after.push(new_name);
        }
        Ok(())
    }

    fn require_free(&self, relative: &Path) -> Result<()> {
        let path = paths::find_at_start(&self.problem.dir, relative);
        if path.symlink_metadata().is_ok() && !self.vacated.contains(&path_key(&path)) {
            fail!("{path} is in the way\nRemove it, or put its input back.", path);
        }
        Ok(())
    }

    fn namesakes_of(&mut self, relative: &Path) -> Vec<PathBuf> {
        let folder = relative.parent().unwrap_or(relative);
        let files = self.namesakes.entry(folder.to_owned()).or_insert_with(|| {
            let mut files = HashMap::<_, Vec<_>>::new();
            for entry in self.problem.dir.join(folder).read_dir().into_iter().flatten().flatten() {
                let file = folder.join(entry.file_name());
                if !is_source(&file) && entry.path().is_file() {
                    files.entry(folded_stem(&file)).or_default().push(file);
                }
            }
            files
        });
        files.get(&folded_stem(relative)).cloned().unwrap_or_default()
    }
}

fn moved(problem: &Problem, test: &Test, number: &NewNumber) -> Test {
    let relative = number.applied_to(&test.relative);
    let beside = paths::join(&problem.dir, number.applied_to(&test.relative_answer()));
    let in_out = paths::join(&problem.out, number.applied_to(&test.relative_in_out()));
    Test {
        input: paths::join(&problem.dir, &relative),
        relative,
        beside: Answer { path: beside, ..test.beside },
        in_out: Answer { path: in_out, ..test.in_out },
        other_outputs: test.other_outputs.iter().map(|other| moved(problem, other, number)).collect(),
        ..test.clone()
    }
}
