//! From flags, the config and folders to resolved problems. No other folder reads a raw key.

mod aliases;
mod archives;
mod by_rule;
mod changes;
pub mod class;
pub mod config;
mod default_plan;
pub mod discovery;
mod folder;
mod groups;
pub mod overwrites;
mod packages;
mod planned;
mod resolve;
mod select;
mod tasks;
mod untaken;
mod unused_checker;

use std::cell::LazyCell;
use std::path::PathBuf;

use anyhow::Result;

pub use self::changes::{AffectedFor, NothingAffected, Watched};
use self::config::{Config, Keys, ProblemConfig, ProgramKey};
use self::folder::{Folder, Listings};
pub use self::planned::{PlanFlags, Planned};
use self::resolve::subtasks;
use crate::base::{Message, ToMessage, fail, interrupt};
use crate::model::{Event, EventSink, Problem, Selection, Silent, TestGroup};
use crate::store::Manifest;

/// What the command line asks for.
pub struct Request {
    pub config: Config,
    pub paths: Vec<PathBuf>,
    pub flags: Keys,
    /// Programs to judge, in place of the programs in the config.
    pub submissions: Vec<ProgramKey>,
    /// Only the tests of the subtask of this name.
    pub subtask: Option<String>,
    pub scope: Scope,
    /// The command writes tests or answers, which are only right if their solution has seen them.
    pub needs_solutions: bool,
}

/// What selects tests besides `paths`. Such tests are marked in the config already.
#[derive(PartialEq)]
pub enum Scope {
    Paths,
    /// Some problems were given by their names.
    Names,
    /// The real paths of changed files. It is no error if they leave nothing to do.
    Changes(Vec<PathBuf>),
}

/// Problems, and which of their tests were asked for.
pub struct Loaded {
    pub problems: Vec<Problem>,
    pub selection: Selection,
}

/// Reports why some problems are left out. It is an error if no problem is `kept`.
fn report_left_out(faults: Vec<Message>, kept: &[ProblemConfig], events: &dyn EventSink) -> Result<()> {
    if kept.is_empty() && !faults.is_empty() {
        return Err(Message::lines(faults).into());
    }
    for fault in faults {
        events.emit(Event::Unreadable(fault));
    }
    Ok(())
}

impl Request {
    fn names_nothing(&self) -> bool {
        self.paths.is_empty() && self.scope == Scope::Paths
    }

    /// The problems that have tests. It is an error if no problem has any.
    pub fn problems(&self, events: &dyn EventSink) -> Result<Loaded> {
        self.load(false, events)
    }

    /// As [`Self::problems`], without copies and strays, and with the doubts that stop a problem.
    pub fn problems_for_marks(&self, events: &dyn EventSink) -> Result<Loaded> {
        self.load(true, events)
    }

    fn load(&self, is_for_marks: bool, events: &dyn EventSink) -> Result<Loaded> {
        if self.is_for_changes() && !self.config.has_selection() {
            return Ok(Loaded { problems: Vec::new(), selection: Selection::default() });
        }
        if self.names_nothing() {
            self.config.review_patterns(events)?;
        }
        let mut configs = self.readable(self.config.select(&self.paths, &self.flags)?, events)?;
        for config in &mut configs {
            config.is_for_marks = is_for_marks;
        }
        let listings = Listings::new(&configs, &self.config.out, false);
        let manifest = LazyCell::new(|| Manifest::load(&self.config.state));
        let load_one = |config: &ProblemConfig| -> Result<Option<Problem>> {
            let asked = self.resolve(config, Folder::read(config, &listings, events)?);
            if asked.tests.is_empty() {
                return Ok(None);
            }
            let mut problem = self.completed(config, asked)?;
            let is_sorted = config.keys.has_default_plan()
                && config.listing().is_none()
                && default_plan::recall(&mut problem, config, &manifest)?;
            if !is_sorted && problem.plan.iter().any(TestGroup::affects_points) {
                self.find_groups(&mut problem, config, &manifest, events)?;
            } else if is_for_marks && !config.keys.tests.is_empty() && !problem.is_stopped() {
                problem.folder.doubts.extend(self.doubt_of_plan(config, &manifest));
            }
            groups::find_constrained(&mut problem, &manifest);
            subtasks::assign(&mut problem, &config.keys, true)?;
            if is_for_marks {
                let unused = unused_checker::doubt(config, &problem);
                problem.folder.doubts.extend(unused.map(|doubt| doubt.to_message()));
            }
            Ok(Some(problem))
        };
        let mut problems = Vec::new();
        let mut selection = Selection::default();
        let mut lacks = Vec::new();
        let mut faults = Vec::new();
        for config in &configs {
            let loaded = load_one(config);
            interrupt::check()?;
            let fault = match loaded {
                Ok(Some(problem)) => {
                    selection.retain(&problem, |test| config.selects(&test.relative));
                    problems.push(problem);
                    continue;
                }
                Ok(None) if is_for_marks && config.selects_all() && self.flags.files.is_none() => {
                    folder::explain_no_input(config)
                }
                Ok(None) => {
                    lacks.push(folder::explain_no_input(config));
                    continue;
                }
                Err(error) if is_for_marks => error.to_message(),
                Err(error) => return Err(error),
            };
            let mut stopped = self.resolve(config, Folder::default());
            stopped.folder.doubts = vec![fault.clone()];
            problems.push(stopped);
            faults.push(fault);
        }
        if problems.len() == faults.len() {
            return Err(Message::lines([faults, lacks].concat()).into());
        }
        for lack in lacks {
            events.advise(lack);
        }
        self.of_subtask(Loaded { problems, selection })
    }

    /// Adds the tests that were not asked for, so that points and trials are the same in a part as in the whole.
    ///
    /// A file outside every configured problem may lie in any large folder, which is not read without need. A built-in
    /// solver has no trial, so a script that solves one file at a time need not pay for the rest either.
    fn completed(&self, config: &ProblemConfig, mut asked: Problem) -> Result<Problem> {
        let is_configured = || self.config.problems.iter().any(|known| known.real_dir == config.real_dir);
        // In a plain folder `--files` says what the problem is. A config or a package has said so already.
        let is_package = asked.folder.package_file.is_some();
        let is_cut_by_flag = self.flags.files.is_some() && (is_package || is_configured());
        asked.folder.is_read_in_part = is_cut_by_flag;
        if config.selects_all() {
            return Ok(asked);
        }
        let is_needed =
            config.keys.shares_points() || config.listing().is_some() || !asked.candidates.is_empty();
        let is_only_builtin = asked.builtin.is_some() && asked.programs().next().is_none();
        let whole = if is_needed {
            Some(self.whole(config)?)
        } else if is_only_builtin || !is_configured() {
            None
        } else {
            let has_all_asked = |whole: &Problem| {
                whole.tests.iter().filter(|test| config.selects(&test.relative)).count() == asked.tests.len()
            };
            self.whole(config).ok().filter(has_all_asked)
        };
        let Some(mut whole) = whole else {
            asked.folder.is_read_in_part = true;
            return Ok(asked);
        };
        whole.folder.is_read_in_part = is_cut_by_flag;
        whole.folder.lints = asked.folder.lints;
        // Other tests count only if they change what these tests are worth.
        if !config.keys.shares_points() {
            whole.folder.doubts = asked.folder.doubts;
        }
        Ok(whole)
    }

    /// For `solve`, which has no folder.
    pub fn bare_problem(flags: &Keys) -> Problem {
        resolve::problem(&ProblemConfig::of_flags(flags), "".as_ref(), Folder::default(), &[])
    }

    /// The problem with every test that it has on disk, whichever were asked for.
    fn whole(&self, config: &ProblemConfig) -> Result<Problem> {
        let config = config.with_every_test();
        let listings = Listings::new(&[], &self.config.out, false);
        Ok(self.resolve(&config, Folder::read(&config, &listings, &Silent)?))
    }

    /// Keeps only the subtask that was asked for. It is an error if no problem has tests of it.
    fn of_subtask(&self, mut loaded: Loaded) -> Result<Loaded> {
        let Some(name) = &self.subtask else { return Ok(loaded) };
        let all: Vec<_> = loaded.problems.iter().flat_map(|problem| problem.subtasks.clone()).collect();
        subtasks::index_of(&all, name)?;
        for problem in &loaded.problems {
            let wanted = subtasks::index_of(&problem.subtasks, name).ok();
            loaded
                .selection
                .retain(problem, |test| test.membership.subtasks().any(|index| Some(index) == wanted));
        }
        loaded
            .problems
            .retain(|problem| problem.tests.is_empty() || !loaded.selection.positions(problem).is_empty());
        if loaded.problems.is_empty() {
            fail!("none of these tests is in the subtask {name}", name);
        }
        Ok(loaded)
    }

    fn readable(&self, configs: Vec<ProblemConfig>, events: &dyn EventSink) -> Result<Vec<ProblemConfig>> {
        let configs = self.config.apply_rules(configs, &self.flags, self.needs_solutions, events)?;
        archives::readable(configs, &self.submissions, events)
    }

    fn resolve(&self, config: &ProblemConfig, folder: Folder) -> Problem {
        resolve::problem(config, &self.config.out, folder, &self.submissions)
    }
}
