//! Refuses, before anything runs, a plan that would write over an input or mix answers up.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::Config;
use super::folder::twin_key;
use crate::base::names::folded;
use crate::base::paths::{folder_of, real, real_entry};
use crate::base::{fail, unpacked};
use crate::model::{Layout, Place, Problem};
use crate::store::archive;

/// `log_name` is the file that each problem gets under `out`.
pub fn check_writes(problems: &[Problem], place: Place, config: &Config, log_name: &str) -> Result<()> {
    if place == Place::Out {
        for problem in problems {
            check_no_input_nearby(problem, log_name)?;
        }
    } else {
        check_none_is_archived(problems)?;
        check_answers_are_distinct(problems)?;
    }
    let inputs = KnownInputs::of(problems, config);
    for problem in problems {
        let log = problem.out.join(log_name);
        let answers = problem.tests.iter().map(|test| test.answer(place).path.as_path());
        if let Some(path) = answers.chain([log.as_path()]).find(|path| inputs.would_include(path)) {
            let has_patterns = problem.folder.layouts.iter().any(|layout| layout.inputs.is_path);
            let keys =
                if has_patterns { "`output_pattern`, `input_pattern`" } else { "`output_ext`, `input_ext`" };
            fail!(
                "{path} is not written, because it counts as an input\n\
                 Change one of these keys or its flag: {keys}, `out`.",
                path,
                keys
            );
        }
    }
    Ok(())
}

/// A page or a picture may replace an older page or picture, but nothing else.
pub fn check_report_path(path: &Path, extension: &str) -> Result<()> {
    let is_named_so = path.extension().is_some_and(|found| folded(found).starts_with(&extension[..3]));
    let is_input = Layout::known().iter().any(|layout| layout.includes(path));
    if path.is_dir() || is_input || !is_named_so && path.symlink_metadata().is_ok() {
        fail!(
            "--{extension} will not write to {path}\nName a file that ends in .{extension}.",
            extension,
            path
        );
    }
    Ok(())
}

/// A package replaces all that is at `destination`, so nothing that the tool works from may be there.
pub fn check_holds_no_source(destination: &Path, problems: &[Problem], config: &Config) -> Result<()> {
    let folders = [PathBuf::from("."), config.state.clone()];
    let tests = problems.iter().flat_map(|problem| problem.tests.iter().map(move |test| (problem, test)));
    let files = tests
        .flat_map(|(problem, test)| [&test.input, &test.beside.path, &test.answer(problem.answers).path]);
    let problem_files = problems.iter().flat_map(|problem| {
        let programs = problem.programs().map(|program| &program.file);
        programs.chain([&problem.dir]).chain(&problem.folder.package_file)
    });
    let configured = config
        .problems
        .iter()
        .flat_map(|problem| problem.keys.programs().map(|program| &program.file).chain([&problem.dir]));
    let mut sources = files.chain(problem_files).chain(configured).chain(&config.file).chain(&folders);
    let places = [real(destination), real_entry(destination)];
    let is_there = |path: PathBuf| places.iter().any(|place| path.starts_with(place));
    if let Some(source) =
        sources.find(|source| link_chain(source).chain([real(&unpacked::shown(source))]).any(is_there))
    {
        fail!(
            "{destination} is not replaced, because it holds {source}\nChoose another --to.",
            destination,
            source
        );
    }
    let inputs = KnownInputs::of(problems, config);
    let mut old = walkdir::WalkDir::new(destination).into_iter().flatten().map(|entry| entry.into_path());
    if let Some(input) = old.find(|path| inputs.would_include(path)) {
        fail!("{input} is not replaced, because it counts as an input\nChoose another --to.", input);
    }
    Ok(())
}

pub fn is_archived(problem: &Problem) -> bool {
    archive::holds(&problem.dir) || problem.tests.iter().any(|test| unpacked::root_of(&test.input).is_some())
}

fn check_none_is_archived(problems: &[Problem]) -> Result<()> {
    match problems.iter().find(|problem| is_archived(problem)) {
        Some(Problem { dir, out, .. }) => fail!(
            "{dir} is read from an archive, which is never changed\n\
             Unpack the archive first, or get the answers in {out}.\n\
             For that, leave out --in-place, and give --no-in-place if the config sets it.",
            dir,
            out
        ),
        None => Ok(()),
    }
}

fn check_no_input_nearby(problem: &Problem, log_name: &str) -> Result<()> {
    let log_stem = log_name.split('.').next().unwrap_or_default().as_bytes();
    let is_log = |path: &&PathBuf| {
        path.extension().is_some_and(|extension| extension == "csv")
            && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(log_stem))
    };
    let taken: HashSet<_> = problem
        .folder
        .inputs_in_out
        .iter()
        .filter(|path| !is_log(path))
        .map(|path| folder_of(path))
        .collect();
    match problem.tests.iter().map(|test| folder_of(&test.in_out.path)).find(|folder| taken.contains(folder))
    {
        Some(folder) => fail!(
            "the answers would go into {folder}, which holds inputs\n\
             Choose another --out. To put answers beside their inputs, use --in-place.",
            folder
        ),
        None => Ok(()),
    }
}

/// Problems that share a folder must not both write one answer.
fn check_answers_are_distinct(problems: &[Problem]) -> Result<()> {
    let mut owners = HashMap::new();
    // How many problems each folder holds, at any depth.
    let mut held = HashMap::<_, usize>::new();
    let dirs: HashSet<_> = problems.iter().map(|problem| problem.folder.real_dir.as_path()).collect();
    for folder in problems.iter().flat_map(|problem| problem.folder.real_dir.ancestors()) {
        *held.entry(folder).or_default() += 1;
    }
    let overlaps = |problem: &&Problem| {
        problem.folder.real_dir.ancestors().any(|folder| dirs.contains(folder) && held[folder] > 1)
    };
    for problem in problems.iter().filter(overlaps) {
        for test in &problem.tests {
            let name = &problem.name;
            if let Some(other) =
                owners.insert(twin_key(&real_entry(&test.beside.path)), name).filter(|other| *other != name)
            {
                fail!(
                    "the problems {other} and {name} would both write {answer}\n\
                     Use `files` in the config to give each problem its own inputs.",
                    other,
                    name,
                    answer = test.beside.path
                );
            }
        }
    }
    Ok(())
}

/// Refuses a folder for a package where later commands would look for tests.
pub fn check_outside_tests(destination: &Path, problems: &[Problem], config: &Config) -> Result<()> {
    let place = real(destination);
    let loaded = problems.iter().filter(|problem| problem.folder.has_every_input);
    let configured = config.problems.iter().filter(|problem| problem.keys.files.is_none());
    let loaded = loaded.map(|problem| (&problem.dir, &problem.folder.real_dir));
    for (dir, real_dir) in loaded.chain(configured.map(|problem| (&problem.dir, &problem.real_dir))) {
        let Ok(relative) = place.strip_prefix(real_dir) else { continue };
        let is_hidden = relative.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        if !is_hidden && !place.starts_with(real(&config.out)) {
            fail!(
                "{destination} is inside {dir}, so it would be taken for more tests\n\
                 Give --to a folder somewhere else, or a .zip file.",
                destination,
                dir
            );
        }
    }
    Ok(())
}

/// Every input that the tool knows of, whether it was asked for or not.
struct KnownInputs<'a> {
    /// Each problem's real folder, and the names of its inputs.
    folders: HashMap<&'a Path, Patterns>,
    /// The patterns of all the problems, to rule most paths out quickly.
    patterns: Patterns,
    real_out: PathBuf,
    link_targets: HashSet<PathBuf>,
}

impl<'a> KnownInputs<'a> {
    fn of(problems: &'a [Problem], config: &'a Config) -> Self {
        let loaded =
            problems.iter().map(|problem| (&problem.folder.real_dir, problem.folder.layouts.clone()));
        let configured =
            config.problems.iter().map(|problem| (&problem.real_dir, problem.keys.sure_layouts()));
        let mut folders = HashMap::<_, Patterns>::new();
        let mut patterns = Patterns::default();
        for (dir, layouts) in loaded.chain(configured) {
            for pattern in layouts.into_iter().chain([Layout::inp().clone()]) {
                folders.entry(dir.as_path()).or_default().add(pattern.clone());
                patterns.add(pattern);
            }
        }
        let links = problems.iter().flat_map(|problem| &problem.tests).filter(|test| test.is_link);
        let link_targets = links.flat_map(|test| link_chain(&test.input)).collect();
        Self { folders, patterns, real_out: real(&config.out), link_targets }
    }

    fn would_include(&self, path: &Path) -> bool {
        if self.link_targets.is_empty() && !self.patterns.include(path, Layout::may_include) {
            return false;
        }
        let path = real_entry(path);
        self.link_targets.contains(&path)
            || path.ancestors().filter_map(|dir| self.folders.get_key_value(dir)).any(|(dir, patterns)| {
                let out_is_skipped = self.real_out != *dir && self.real_out.starts_with(dir);
                !(out_is_skipped && path.starts_with(&self.real_out))
                    && path
                        .strip_prefix(dir)
                        .is_ok_and(|relative| patterns.include(relative, Layout::includes))
            })
    }
}

/// Each package may name its inputs in its own way, so those names are looked up and not tried in turn.
#[derive(Default)]
struct Patterns {
    file_names: HashSet<String>,
    others: Vec<Layout>,
}

impl Patterns {
    fn add(&mut self, pattern: Layout) {
        if let Some(name) = pattern.inputs.only_name() {
            self.file_names.insert(folded(name));
        } else if !self.others.contains(&pattern) {
            self.others.push(pattern);
        }
    }

    fn include(&self, path: &Path, test: fn(&Layout, &Path) -> bool) -> bool {
        self.others.iter().any(|layout| test(layout, path))
            || !self.file_names.is_empty()
                && path.file_name().is_some_and(|name| self.file_names.contains(&folded(name)))
    }
}

/// Each name that a link leads through.
fn link_chain(link: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    const LONGEST: usize = 40;
    let next = |path: &PathBuf| Some(real_entry(&folder_of(path).join(path.read_link().ok()?)));
    std::iter::successors(Some(real_entry(link)), next).take(LONGEST)
}
