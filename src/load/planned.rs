//! The problems of `gen` and `stress`, whose inputs come from a plan.

use std::collections::HashSet;

use anyhow::Result;

use super::config::{MOST_TESTS, ProblemConfig, test_count};
use super::default_plan::{self, DEFAULT_COUNT};
use super::folder::{Folder, Listings};
use super::resolve::subtasks;
use super::{Loaded, Request, groups};
use crate::base::names::natural_order;
use crate::base::{fail, interrupt, say};
use crate::model::{EventSink, InputSource, Problem, Selection, Silent, Test, TestGroup};
use crate::store::{Manifest, archive};

/// The flags that make a plan.
pub struct PlanFlags {
    /// `count` and `builtin_args` are for a problem that has no plan.
    pub count: Option<usize>,
    pub builtin_args: Vec<String>,
    /// These arguments replace any plan.
    pub args: Option<Vec<String>>,
}

/// The problems of `gen`.
pub struct Planned {
    /// Each problem has the tests that it is to have.
    pub loaded: Loaded,
    /// The problems that have candidates, with the tests that they have now.
    pub on_disk: Vec<Problem>,
}

impl Request {
    /// The problems that have a plan, each with the tests that it is to have.
    ///
    /// `count_tests` fills in how many tests each run of a generator gives.
    pub fn planned_problems(
        &self,
        flags: &PlanFlags,
        count_tests: impl FnOnce(&mut [Problem]) -> Result<()>,
        events: &dyn EventSink,
    ) -> Result<Planned> {
        let manifest = Manifest::load_and_follow(&self.config.state);
        let configs = self.readable(self.config.select_even_missing(&self.paths, &self.flags)?, events)?;
        let listings = Listings::new(&configs, &self.config.out, true);
        let lay_out = |config: &ProblemConfig, plan: Vec<_>, events: &dyn EventSink| -> Result<Problem> {
            let count = test_count(&plan);
            if !(1..=MOST_TESTS).contains(&count) {
                fail!(
                    "the plan of {name} must have 1 to {most} tests",
                    most = MOST_TESTS,
                    name = config.name
                );
            }
            let mut folder = Folder::planned(&config.with_every_test(), &listings, count, &manifest, events)?;
            interrupt::check()?;
            if !config.selects_all() || self.subtask.is_some() {
                folder.unplanned.clear();
            }
            let mut problem = Problem { plan, ..self.resolve(config, folder) };
            if problem.description.is_some() {
                subtasks::declare(&mut problem, &config.keys)?;
            }
            Ok(problem)
        };
        let mut problems = Vec::new();
        let mut planned = Vec::new();
        for config in &configs {
            let Some(plan) = self.plan(config, flags, events)? else { continue };
            if archive::holds(&config.dir) {
                fail!(
                    "{dir} is read from an archive, which is never changed\n\
                     Unpack the archive, and give `gen` the folder.",
                    dir = config.dir
                );
            }
            problems.push(lay_out(config, plan, events)?);
            planned.push(config);
        }
        if problems.is_empty() {
            self.end_if_for_changes()?;
            fail!(
                "no tests are planned\n\
                 Add [[problem.tests]] to the config, or say how many with --count."
            );
        }
        count_tests(&mut problems)?;
        let mut selection = Selection::default();
        let mut on_disk = Vec::new();
        for (problem, config) in problems.iter_mut().zip(planned) {
            if test_count(&problem.plan) != problem.tests.len() {
                *problem = lay_out(config, std::mem::take(&mut problem.plan), &Silent)?;
            }
            subtasks::follow_plan(&mut problem.tests, &problem.plan);
            self.assign_planned(problem, config, &manifest)?;
            selection.retain(problem, |test| config.selects(&test.relative));
            if !problem.candidates.is_empty() {
                on_disk.push(self.whole(config).unwrap_or_else(|_| problem.clone()));
            }
        }
        let loaded = self.of_subtask(Loaded { problems, selection })?;
        for part in loaded.selection.cut_out(&loaded.problems).iter() {
            if part.tests.len() < test_count(&part.plan) {
                groups::require_own_places(part, &manifest)?;
            }
        }
        Ok(Planned { loaded, on_disk })
    }

    /// A `range` counts the hand-made tests too, as it does in every other command.
    fn assign_planned(
        &self,
        problem: &mut Problem,
        config: &ProblemConfig,
        manifest: &Manifest,
    ) -> Result<()> {
        if config.keys.subtask.iter().any(|table| table.range.is_some()) && config.dir.is_dir() {
            let planned: HashSet<_> = problem.tests.iter().map(|test| test.relative.clone()).collect();
            let is_hand_made = |test: &Test| !planned.contains(&test.relative) && !manifest.has_test(test);
            problem.tests.extend(self.whole(config)?.tests.into_iter().filter(is_hand_made));
            problem.tests.sort_by(|a, b| natural_order(&a.relative, &b.relative));
        }
        subtasks::assign(problem, &config.keys, false)?;
        problem.tests.retain(|test| test.membership.group.is_some());
        Ok(())
    }

    /// The one problem of a stress test, which needs no folder and no tests. Its plan has only generators.
    pub fn one_problem(&self, args: Option<Vec<String>>, events: &dyn EventSink) -> Result<Problem> {
        let Self { config, paths, flags, .. } = self;
        let has_folder = !paths.is_empty() || flags.builtin.is_none() && !config.problems.is_empty();
        let configs =
            if has_folder { config.select(paths, flags)? } else { vec![ProblemConfig::of_flags(flags)] };
        let configs = self.readable(configs, events)?;
        let [only] = &configs[..] else {
            fail!(
                "`stress` takes one problem, but there are {count}\nName the folder of one problem.",
                count = configs.len()
            )
        };
        let folder = if has_folder && only.dir.is_dir() {
            Folder::read(only, &Listings::new(&[], &config.out, false), events)?
        } else {
            Folder::default()
        };
        let mut problem = self.resolve(only, folder);
        subtasks::declare(&mut problem, &only.keys)?;
        problem.plan = self.stress_plan(&problem, args)?;
        Ok(problem)
    }

    fn stress_plan(&self, problem: &Problem, args: Option<Vec<String>>) -> Result<Vec<TestGroup>> {
        let mut plan = problem.plan.clone();
        plan.retain(|group| {
            group.is_generated() && (self.subtask.is_none() || group.subtask == self.subtask)
        });
        // The description has small inputs of its own for a stress test, so one group stands for all that use it.
        let described = TestGroup { subtask: self.subtask.clone(), ..TestGroup::runs(1, Vec::new()) };
        if problem.is_described(&described) && args.is_none() {
            plan.retain(|group| !problem.is_described(group));
            plan.insert(0, described);
        }
        if let Some(name) = &self.subtask {
            subtasks::index_of(&problem.subtasks, name)?;
            if args.is_none() && plan.is_empty() {
                fail!(
                    "the plan runs no generator for the subtask {name}\n\
                     Give the generator's arguments with --args.",
                    name
                );
            }
        }
        if let Some(args) = args {
            return Ok(vec![self.in_place_of(&plan, args)]);
        }
        // A built-in generator has small inputs of its own for a stress test.
        if problem.generator.is_none() && self.subtask.is_none() {
            for group in plan.iter_mut().filter(|group| group.own_generator().is_none()) {
                group.args.clear();
            }
        }
        Ok(if plan.is_empty() { vec![TestGroup::runs(1, Vec::new())] } else { plan })
    }

    /// The group of `--args`. It runs the problem's generator, unless `plan` never runs that generator.
    fn in_place_of(&self, plan: &[TestGroup], args: Vec<String>) -> TestGroup {
        let generated = || plan.iter().filter(|group| group.is_generated());
        let common = generated().find(|group| group.own_generator().is_none());
        let source = match common.or(generated().next()) {
            Some(group) if self.flags.generator.is_none() => group.source.clone(),
            _ => InputSource::Generator(None),
        };
        TestGroup { source, subtask: self.subtask.clone(), ..TestGroup::runs(1, args) }
    }

    fn plan(
        &self,
        config: &ProblemConfig,
        flags: &PlanFlags,
        events: &dyn EventSink,
    ) -> Result<Option<Vec<TestGroup>>> {
        let plan = config.keys.plan();
        let name = &config.name;
        let has_flags = flags.count.is_some() || !flags.builtin_args.is_empty() || flags.args.is_some();
        if let Some(package) = config.listing() {
            if has_flags || self.flags.generator.is_some() {
                fail!(
                    "the package {name} lists its own tests, so flags cannot plan others\n\
                     Leave out the flags, or give `gen` another folder.",
                    name
                );
            }
            return Ok(Some(package.generating_plan()).filter(|plan| !plan.is_empty()));
        }
        if !plan.is_empty() && flags.args.is_none() {
            if has_flags {
                events.advise(say!(
                    "{name} has a plan in the config\n\
                     So --count, --size and --shape do not apply to it.",
                    name
                ));
            }
            return Ok(Some(plan));
        }
        if plan.iter().any(TestGroup::affects_points) {
            fail!(
                "--args cannot replace the plan of {name}\n\
                 The plan decides its samples or subtasks. Change `args` in the config.",
                name
            );
        }
        if config.keys.has_default_plan() && flags.args.is_none() && flags.builtin_args.is_empty() {
            return default_plan::for_gen(name, &config.keys.subtask, flags.count).map(Some);
        }
        if !has_flags && self.flags.builtin.is_none() && self.flags.generator.is_none() {
            return Ok(None);
        }
        let args = [&flags.builtin_args[..], flags.args.as_deref().unwrap_or_default()].concat();
        let group = TestGroup {
            count: flags.count.unwrap_or(DEFAULT_COUNT),
            has_default_count: flags.count.is_none(),
            subtask: None,
            ..self.in_place_of(&plan, args)
        };
        Ok(Some(vec![group]))
    }
}
