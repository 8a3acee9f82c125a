//! From flags, the config and folders to resolved problems. No other folder reads a raw key.

mod archives;
pub mod config;
pub mod discovery;
mod folder;
mod index;
pub mod overwrites;
mod problem_config;
mod resolve;
mod select;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use self::config::{Config, Keys, MOST_TESTS, ProgramKey};
use self::folder::{Folder, Listings};
use self::problem_config::ProblemConfig;
use self::resolve::subtasks;
use crate::base::interrupt;
use crate::base::wording::printable;
use crate::model::{EventSink, Problem, TestGroup, Unheard};
use crate::store::{Manifest, archive};

const DEFAULT_COUNT: usize = 20;

/// What the command line asks for.
pub struct Request {
    pub config: Config,
    pub paths: Vec<PathBuf>,
    pub flags: Keys,
    /// Programs to judge, in place of those in the config.
    pub submissions: Vec<ProgramKey>,
    /// Only the tests of the subtask of this name.
    pub subtask: Option<String>,
}

/// The flags that make a plan for a problem that has none.
pub struct PlanFlags {
    pub count: Option<usize>,
    pub args: Vec<String>,
}

impl Request {
    /// The problems that have tests. It is an error if none has.
    pub fn problems(&self, events: &dyn EventSink) -> Result<Vec<Problem>> {
        let (mut problems, mut lacks) = (Vec::new(), Vec::new());
        let configs = self.readable(self.config.select(&self.paths, &self.flags)?, events)?;
        let listings = Listings::new(&configs, &self.config.out, false);
        for config in &configs {
            let mut problem = self.resolve(config, Folder::read(config, &listings, events)?);
            interrupt::check()?;
            if problem.tests.is_empty() {
                lacks.push(folder::explain_no_input(config) + &archives::advice(&config.dir));
                continue;
            }
            let needs_whole = !config.selects("".as_ref())
                && (config.keys.shares_points() || !problem.candidates.is_empty());
            let mut whole = needs_whole.then(|| self.whole(config)).transpose()?;
            subtasks::assign(whole.as_mut().unwrap_or(&mut problem), &config.keys, true)?;
            if let Some(whole) = whole {
                problem.tests =
                    whole.tests.iter().filter(|test| config.selects(&test.relative)).cloned().collect();
                (problem.subtasks, problem.points) = (whole.subtasks.clone(), whole.points);
                problem.whole = Some(whole.into());
            }
            problems.push(problem);
        }
        ensure!(!problems.is_empty(), lacks.join("\n"));
        lacks.into_iter().for_each(|lack| events.warn(lack));
        self.of_subtask(problems)
    }

    /// The problems that have a plan, each with the tests that it is to have.
    pub fn planned_problems(&self, flags: &PlanFlags, events: &dyn EventSink) -> Result<Vec<Problem>> {
        let (mut problems, manifest) = (Vec::new(), Manifest::load(&self.config.state));
        let configs = self.readable(self.config.select_even_missing(&self.paths, &self.flags)?, events)?;
        let listings = Listings::new(&configs, &self.config.out, true);
        for config in &configs {
            let Some(plan) = self.plan(config, flags, events) else { continue };
            ensure!(
                !archive::holds(&config.dir),
                "{} is read from an archive, which is never changed; unpack it, or give `gen` a folder",
                printable(&config.dir)
            );
            let count = plan.iter().fold(0, |count: usize, group| count.saturating_add(group.count));
            let name = printable(&config.name);
            ensure!(
                (1..=MOST_TESTS).contains(&count),
                "expected a plan of 1 to {MOST_TESTS} tests for {name}"
            );
            let mut folder =
                Folder::planned(&config.with_every_test(), &listings, (count, &manifest), events)?;
            interrupt::check()?;
            folder.unplanned.retain(|_| config.selects("".as_ref()) && self.subtask.is_none());
            let mut problem = Problem { plan, ..self.resolve(config, folder) };
            subtasks::assign(&mut problem, &config.keys, false)?;
            problem.tests.retain(|test| config.selects(&test.relative));
            problem.whole =
                (!problem.candidates.is_empty()).then(|| self.whole(config).ok()).flatten().map(Into::into);
            problems.push(problem);
        }
        if problems.is_empty() {
            bail!("no tests are planned; add [[problem.tests]] to the config, or say how many with --count");
        }
        self.of_subtask(problems)
    }

    /// The one problem of a stress test, which needs no folder and no tests.
    pub fn one_problem(&self, events: &dyn EventSink) -> Result<Problem> {
        let Self { config, paths, flags, .. } = self;
        if paths.is_empty() && (flags.builtin.is_some() || config.problems.is_empty()) {
            let only = self.readable(vec![ProblemConfig::of_flags(flags)], events)?;
            return Ok(self.resolve(&only[0], Folder::default()));
        }
        match &self.readable(config.select(paths, flags)?, events)?[..] {
            [only] if only.dir.is_dir() => {
                Ok(self.resolve(only, Folder::read(only, &Listings::new(&[], &config.out, false), events)?))
            }
            [only] => Ok(self.resolve(only, Folder::default())),
            several => {
                bail!("`stress` takes one problem, and there are {}; name the folder of one", several.len())
            }
        }
    }

    /// For `solve`, which has no folder.
    pub fn bare_problem(flags: &Keys) -> Problem {
        resolve::problem(&ProblemConfig::of_flags(flags), "".as_ref(), Folder::default(), &[])
    }

    /// With every test that it has on disk, whichever were asked for.
    fn whole(&self, config: &ProblemConfig) -> Result<Problem> {
        let (config, listings) = (config.with_every_test(), Listings::new(&[], &self.config.out, false));
        Ok(self.resolve(&config, Folder::read(&config, &listings, &Unheard)?))
    }

    /// Keeps only the subtask that was asked for. It is an error if no problem has tests of it.
    fn of_subtask(&self, mut problems: Vec<Problem>) -> Result<Vec<Problem>> {
        let Some(name) = &self.subtask else { return Ok(problems) };
        let all: Vec<_> = problems.iter().flat_map(|problem| problem.subtasks.clone()).collect();
        subtasks::index_of(&all, name)?;
        for problem in &mut problems {
            let index = subtasks::index_of(&problem.subtasks, name).ok();
            if problem.whole.is_none() && !problem.candidates.is_empty() {
                problem.whole = Some(problem.clone().into());
            }
            problem.tests.retain(|test| test.membership.subtasks().any(|own| Some(own) == index));
            problem.folder.is_whole = false;
        }
        problems.retain(|problem| !problem.tests.is_empty());
        ensure!(!problems.is_empty(), "none of these tests is in the subtask {}", printable(name));
        Ok(problems)
    }

    fn readable(&self, configs: Vec<ProblemConfig>, events: &dyn EventSink) -> Result<Vec<ProblemConfig>> {
        archives::readable(configs, &self.submissions, events)
    }

    fn resolve(&self, config: &ProblemConfig, folder: Folder) -> Problem {
        resolve::problem(config, &self.config.out, folder, &self.submissions)
    }

    fn plan(
        &self,
        config: &ProblemConfig,
        flags: &PlanFlags,
        events: &dyn EventSink,
    ) -> Option<Vec<TestGroup>> {
        let has_flags = flags.count.is_some() || !flags.args.is_empty();
        if config.keys.tests.is_empty() {
            let is_asked = has_flags || self.flags.builtin.is_some() || self.flags.generator.is_some();
            let group = TestGroup {
                count: flags.count.unwrap_or(DEFAULT_COUNT),
                args: flags.args.clone(),
                ..TestGroup::default()
            };
            return is_asked.then(|| vec![group]);
        }
        if has_flags {
            let name = printable(&config.name);
            events.warn(format!(
                "{name} has a plan in the config, so --count, --size and --shape do not apply to it"
            ));
        }
        Some(config.keys.plan())
    }
}
