//! From flags, the config and folders to resolved problems. No other folder reads a raw key.

mod archives;
pub mod class;
pub mod config;
pub mod discovery;
mod folder;
mod groups;
mod index;
pub mod overwrites;
mod packages;
mod planned;
mod problem_config;
mod resolve;
mod select;
mod tasks;

use std::cell::LazyCell;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use self::config::{Config, Keys, ProgramKey};
use self::folder::{Folder, Listings};
pub use self::planned::PlanFlags;
use self::problem_config::ProblemConfig;
use self::resolve::subtasks;
use crate::base::interrupt;
use crate::base::wording::printable;
use crate::model::{EventSink, Problem, Silent, TestGroup};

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

impl Request {
    /// The problems that have tests. It is an error if none has.
    pub fn problems(&self, events: &dyn EventSink) -> Result<Vec<Problem>> {
        let (mut problems, mut lacks) = (Vec::new(), Vec::new());
        let configs = self.readable(self.config.select(&self.paths, &self.flags)?, events)?;
        let listings = Listings::new(&configs, &self.config.out, false);
        let records = LazyCell::new(|| self.records());
        for config in &configs {
            let mut problem = self.resolve(config, Folder::read(config, &listings, events)?);
            interrupt::check()?;
            if problem.tests.is_empty() {
                lacks.push(folder::explain_no_input(config) + &archives::advice(&config.dir));
                continue;
            }
            let needs_whole = !config.selects("".as_ref())
                && (config.keys.shares_points()
                    || config.listing().is_some()
                    || !problem.candidates.is_empty());
            let mut whole = needs_whole.then(|| self.whole(config)).transpose()?;
            let complete = whole.as_mut().unwrap_or(&mut problem);
            if complete.plan.iter().any(TestGroup::affects_points) {
                self.find_groups(complete, config, &records, events)?;
            }
            subtasks::assign(complete, &config.keys, true)?;
            if let Some(whole) = whole {
                problem.tests =
                    whole.tests.iter().filter(|test| config.selects(&test.relative)).cloned().collect();
                (problem.subtasks, problem.points) = (whole.subtasks.clone(), whole.points);
                problem.whole = Some(whole.into());
            }
            problems.push(problem);
        }
        ensure!(!problems.is_empty(), lacks.join("\n"));
        lacks.into_iter().for_each(|lack| events.advise(lack));
        self.of_subtask(problems)
    }

    /// For `solve`, which has no folder.
    pub fn bare_problem(flags: &Keys) -> Problem {
        resolve::problem(&ProblemConfig::of_flags(flags), "".as_ref(), Folder::default(), &[])
    }

    /// With every test that it has on disk, whichever were asked for.
    fn whole(&self, config: &ProblemConfig) -> Result<Problem> {
        let (config, listings) = (config.with_every_test(), Listings::new(&[], &self.config.out, false));
        Ok(self.resolve(&config, Folder::read(&config, &listings, &Silent)?))
    }

    /// Keeps only the subtask that was asked for. It is an error if no problem has tests of it.
    fn of_subtask(&self, mut problems: Vec<Problem>) -> Result<Vec<Problem>> {
        let Some(name) = &self.subtask else { return Ok(problems) };
        let all: Vec<_> = problems.iter().flat_map(|problem| problem.subtasks.clone()).collect();
        subtasks::index_of(&all, name)?;
        for problem in &mut problems {
            let index = subtasks::index_of(&problem.subtasks, name).ok();
            if problem.whole.is_none() {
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
}
