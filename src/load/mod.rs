//! From flags, the config and folders to resolved problems. No other folder reads a raw key.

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
use crate::base::interrupt;
use crate::base::wording::printable;
use crate::model::{EventSink, Problem, TestGroup, Unheard};
use crate::store::Manifest;

const DEFAULT_COUNT: usize = 20;

/// What the command line asks for.
pub struct Request {
    pub config: Config,
    pub paths: Vec<PathBuf>,
    pub flags: Keys,
    /// Programs to judge, in place of those in the config.
    pub submissions: Vec<ProgramKey>,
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
        let configs = self.config.select(&self.paths, &self.flags)?;
        let listings = Listings::new(&configs, &self.config.out, false);
        for config in &configs {
            let problem = self.resolve(config, Folder::read(config, &listings, events)?);
            interrupt::check()?;
            match problem.tests.is_empty() {
                true => lacks.push(folder::explain_no_input(config)),
                false if config.selects("".as_ref()) => problems.push(problem),
                false => problems.push(self.with_whole(config, problem)),
            }
        }
        ensure!(!problems.is_empty(), lacks.join("\n"));
        lacks.into_iter().for_each(|lack| events.warn(lack));
        Ok(problems)
    }

    /// The problems that have a plan, each with the tests that it is to have.
    pub fn planned_problems(&self, flags: &PlanFlags, events: &dyn EventSink) -> Result<Vec<Problem>> {
        let (mut problems, manifest) = (Vec::new(), Manifest::load(&self.config.state));
        let configs = self.config.select_even_missing(&self.paths, &self.flags)?;
        let listings = Listings::new(&configs, &self.config.out, true);
        for config in &configs {
            let Some(plan) = self.plan(config, flags, events) else { continue };
            let count = plan.iter().fold(0, |count: usize, group| count.saturating_add(group.count));
            let name = printable(&config.name);
            ensure!(
                (1..=MOST_TESTS).contains(&count),
                "expected a plan of 1 to {MOST_TESTS} tests for {name}"
            );
            let folder = Folder::planned(config, &listings, (count, &manifest), events)?;
            interrupt::check()?;
            problems.push(self.with_whole(config, Problem { plan, ..self.resolve(config, folder) }));
        }
        if problems.is_empty() {
            bail!("no tests are planned; add [[problem.tests]] to the config, or say how many with --count");
        }
        Ok(problems)
    }

    /// The one problem of a stress test, which needs no folder and no tests.
    pub fn one_problem(&self, events: &dyn EventSink) -> Result<Problem> {
        let Self { config, paths, flags, .. } = self;
        if paths.is_empty() && (flags.builtin.is_some() || config.problems.is_empty()) {
            return Ok(self.resolve(&ProblemConfig::of_flags(flags), Folder::default()));
        }
        match &config.select(paths, flags)?[..] {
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

    /// Candidates are held to every stored answer, whichever tests were asked for.
    fn with_whole(&self, config: &ProblemConfig, problem: Problem) -> Problem {
        let whole = || {
            let mut config = config.clone();
            config.selected.0 = [PathBuf::new()].into();
            let listings = Listings::new(&[], &self.config.out, false);
            Some(self.resolve(&config, Folder::read(&config, &listings, &Unheard).ok()?).into())
        };
        Problem { whole: (!problem.candidates.is_empty()).then(whole).flatten(), ..problem }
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
            let group = TestGroup { count: flags.count.unwrap_or(DEFAULT_COUNT), args: flags.args.clone() };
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
