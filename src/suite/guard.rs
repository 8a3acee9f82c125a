//! Refuses, before anything runs, a plan that would write over an input or mix answers up.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::naming::{Family, twin_key};
use super::{Place, TestSet};
use crate::config::paths::{folder_of, real, real_entry};
use crate::config::{Config, Keys, Problem};
use crate::text::names::{folded, printable};

/// `log_name` is the file that each problem gets under `out`.
pub fn check_writes(sets: &[TestSet], place: Place, config: &Config, log_name: &str) -> Result<()> {
    match place {
        Place::Out => sets.iter().try_for_each(|set| check_no_input_nearby(set, log_name))?,
        Place::Beside => check_answers_are_distinct(sets)?,
    }
    let inputs = Inputs::of(sets, config);
    for set in sets {
        let log = set.out.join(log_name);
        let answers = set.tests.iter().map(|test| test.answer(place).path.as_path());
        if let Some(path) = answers.chain([log.as_path()]).find(|path| inputs.would_include(path)) {
            bail!(
                "{} counts as an input, and is never written to; change `output_ext`, `input_ext` or `out`",
                printable(path)
            );
        }
    }
    Ok(())
}

/// A page or a picture may replace an older one, but nothing else.
pub fn check_report_path(path: &Path, extension: &str) -> Result<()> {
    let is_named_so = path.extension().is_some_and(|found| folded(found).starts_with(&extension[..3]));
    let is_input = Family::allowed(&Keys::default()).iter().any(|family| family.includes(path));
    if path.is_dir() || is_input || !is_named_so && path.symlink_metadata().is_ok() {
        bail!("--{extension} will not write to {}; name a file that ends in .{extension}", printable(path));
    }
    Ok(())
}

/// A package replaces all that is at `destination`, so nothing that the tool works from may be there.
pub fn check_holds_no_source(destination: &Path, sets: &[TestSet], config: &Config) -> Result<()> {
    let tests = sets.iter().flat_map(|set| set.tests.iter().map(move |test| (set, test)));
    let files =
        tests.flat_map(|(set, test)| [&test.input, &test.beside.path, &test.answer(set.answers).path]);
    let settings = sets.iter().filter_map(|set| Some(&set.themis.as_ref()?.file));
    let problems = || sets.iter().map(|set| &set.problem).chain(&config.problems);
    let programs = problems().flat_map(|problem| problem.keys.programs()).map(|program| &program.file);
    let own = [PathBuf::from("."), config.state.clone()];
    let mut sources = (files.chain(problems().map(|problem| &problem.dir)))
        .chain(settings.chain(programs).chain(&config.file).chain(&own));
    let places = [real(destination), real_entry(destination)];
    let is_there = |path: PathBuf| places.iter().any(|place| path.starts_with(place));
    if let Some(source) = sources.find(|source| link_chain(source).chain([real(source)]).any(is_there)) {
        bail!(
            "{} holds {}, and is never replaced; choose another --to",
            printable(destination),
            printable(source)
        );
    }
    let inputs = Inputs::of(sets, config);
    let mut old = walkdir::WalkDir::new(destination).into_iter().flatten().map(|entry| entry.into_path());
    if let Some(input) = old.find(|path| inputs.would_include(path)) {
        bail!("{} counts as an input, and is never replaced; choose another --to", printable(input));
    }
    Ok(())
}

fn check_no_input_nearby(set: &TestSet, log_name: &str) -> Result<()> {
    let log_stem = log_name.split('.').next().unwrap_or_default().as_bytes();
    let is_log = |path: &&PathBuf| {
        path.extension().is_some_and(|extension| extension == "csv")
            && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(log_stem))
    };
    let taken: HashSet<_> =
        set.inputs_in_out.iter().filter(|path| !is_log(path)).map(|path| folder_of(path)).collect();
    match set.tests.iter().map(|test| folder_of(&test.in_out.path)).find(|folder| taken.contains(folder)) {
        Some(folder) => bail!(
            "the answers would go into {}, which holds inputs; choose another --out, or ask for that with --in-place",
            printable(folder)
        ),
        None => Ok(()),
    }
}

/// Problems that share a folder must not both write one answer.
fn check_answers_are_distinct(sets: &[TestSet]) -> Result<()> {
    let mut owners = HashMap::new();
    let overlaps = |set: &&TestSet| {
        let related = |a: &Path, b: &Path| a.starts_with(b) || b.starts_with(a);
        sets.iter().filter(|other| related(&set.problem.real_dir, &other.problem.real_dir)).count() > 1
    };
    for set in sets.iter().filter(overlaps) {
        for test in &set.tests {
            let name = &set.problem.name;
            if let Some(other) =
                owners.insert(twin_key(&real_entry(&test.beside.path)), name).filter(|other| *other != name)
            {
                bail!(
                    "the problems {} and {} would both write {}; keep them apart with `files`",
                    printable(other),
                    printable(name),
                    printable(&test.beside.path)
                );
            }
        }
    }
    Ok(())
}

/// Every input that the tool knows of, whether it was asked for or not.
struct Inputs<'a> {
    problems: Vec<(&'a Problem, Vec<Family>)>,
    /// Those of all the problems, to rule most paths out quickly.
    families: Vec<Family>,
    real_out: PathBuf,
    link_targets: HashSet<PathBuf>,
}

impl<'a> Inputs<'a> {
    fn of(sets: &'a [TestSet], config: &'a Config) -> Self {
        let problems = sets.iter().map(|set| &set.problem).chain(&config.problems);
        let protected = |problem: &Problem| [Family::allowed(&problem.keys), vec![Family::inp()]].concat();
        let problems: Vec<_> = problems.map(|problem| (problem, protected(problem))).collect();
        let mut families = Vec::new();
        for family in problems.iter().flat_map(|(_, families)| families) {
            if !families.contains(family) {
                families.push(family.clone());
            }
        }
        let links = sets.iter().flat_map(|set| &set.tests).filter(|test| test.is_link);
        let link_targets = links.flat_map(|test| link_chain(&test.input)).collect();
        Self { problems, families, real_out: real(&config.out), link_targets }
    }

    fn would_include(&self, path: &Path) -> bool {
        if self.link_targets.is_empty() && !self.families.iter().any(|family| family.includes(path)) {
            return false;
        }
        let path = real_entry(path);
        self.link_targets.contains(&path)
            || self.problems.iter().any(|(problem, families)| {
                let out_is_skipped =
                    self.real_out != problem.real_dir && self.real_out.starts_with(&problem.real_dir);
                path.starts_with(&problem.real_dir)
                    && !(out_is_skipped && path.starts_with(&self.real_out))
                    && families.iter().any(|family| family.includes(&path))
            })
    }
}

/// Each name that a link leads through.
fn link_chain(link: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    const LONGEST: usize = 40;
    let next = |path: &PathBuf| Some(real_entry(&folder_of(path).join(path.read_link().ok()?)));
    std::iter::successors(Some(real_entry(link)), next).take(LONGEST)
}
