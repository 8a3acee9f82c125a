//! Finds out which group of the plan each test on disk came from, where that decides its points.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::config::MOST_TESTS;
use super::folder::{Folder, Listings};
use super::planned::test_count;
use super::resolve::subtasks;
use super::{ProblemConfig, Request};
use crate::base::wording::{counted, listed, printable};
use crate::model::{EventSink, Problem, Silent, Test, TestGroup};
use crate::store::{Manifest, PlanRecord};

/// What `gen` has noted.
pub struct Records {
    plans: PlanRecord,
    manifest: Manifest,
}

impl Request {
    pub(super) fn records(&self) -> Records {
        Records { plans: PlanRecord::load(&self.config.state), manifest: Manifest::load(&self.config.state) }
    }

    /// `problem` must have all of its tests. One that is left with no group is hand-made.
    pub(super) fn find_groups(
        &self,
        problem: &mut Problem,
        config: &ProblemConfig,
        records: &Records,
        events: &dyn EventSink,
    ) -> Result<()> {
        match problem.tests.iter().any(|test| records.plans.get(problem, test).is_some()) {
            true => by_record(problem, records)?,
            false => self.by_number(problem, config, &records.manifest)?,
        }
        let lacking = lacking(problem);
        if lacking > 0 && self.subtask.is_none() {
            let (name, tests) = (printable(&problem.name), counted(lacking, "test"));
            events.advise(format!("{name} lacks {tests} of its plan; `inp2out gen` writes what is planned"));
        }
        Ok(())
    }

    /// With no record, as in a fresh checkout, the names that `gen` would give must fit the plan exactly.
    fn by_number(&self, problem: &mut Problem, config: &ProblemConfig, manifest: &Manifest) -> Result<()> {
        let (count, name) = (test_count(&problem.plan), printable(&problem.name));
        ensure!(count <= MOST_TESTS, "expected a plan of 1 to {MOST_TESTS} tests for {name}");
        let (config, listings) = (config.with_every_test(), Listings::new(&[], &self.config.out, true));
        let named =
            |count| Folder::planned(&config, &listings, (count, manifest), &Silent).map(|own| own.tests);
        let mut planned = named(count)?;
        subtasks::follow_plan(&mut planned, &problem.plan);
        let groups: HashMap<_, _> =
            planned.iter().map(|test| (&test.relative, test.membership.group)).collect();
        let is_planned = |test: &&Test| groups.contains_key(&test.relative);
        let found = problem.tests.iter().filter(is_planned).count();

        // A run that gave many tests makes the series longer than the plan.
        let has_program = |group: &TestGroup| {
            group.is_generated() && (problem.generator.is_some() || group.own_generator().is_some())
        };
        let longer = named(count + 1)?;
        let next = problem.tests.iter().filter(|test| !is_planned(test));
        let mut next = next.filter(|test| longer.last().is_some_and(|own| own.relative == test.relative));
        let is_generated = |test: &Test| manifest.has(&test.relative, test);
        let may_go_on = next.any(|next| {
            is_generated(next)
                || problem.plan.iter().any(has_program) && !problem.tests.iter().any(is_generated)
        });
        ensure!(
            found == 0 || found == count && !may_go_on,
            "{name}: its plan has {}, the folder has {}, and nothing records which group each came from; \
             `inp2out gen` records that",
            counted(count, "run"),
            if may_go_on { "more tests".into() } else { counted(found, "such test") }
        );
        for test in &mut problem.tests {
            test.membership.group = groups.get(&test.relative).copied().flatten();
        }
        Ok(())
    }
}

fn by_record(problem: &mut Problem, records: &Records) -> Result<()> {
    let places: HashMap<_, _> = PlanRecord::keys(problem).into_iter().zip(0..).collect();
    let (mut homeless, mut counts) = (Vec::new(), vec![0; problem.plan.len()]);
    for index in 0..problem.tests.len() {
        let Some(known) = records.plans.get(problem, &problem.tests[index]) else { continue };
        // A group whose `count` was lowered has no room for its last tests.
        let group = places.get(&known.group).copied().filter(|&group: &usize| {
            counts[group] += 1;
            known.is_of_many || counts[group] <= problem.plan[group].count
        });
        problem.tests[index].membership.group = group;
        homeless.extend(group.is_none().then_some(index));
    }
    // One that was edited stays behind when `gen` has written the whole plan, and is then hand-made.
    let is_written = lacking(problem) == 0;
    let homeless = homeless.into_iter().map(|index| &problem.tests[index]);
    let outdated = homeless.filter(|test| !is_written || records.manifest.has_test(test));
    let outdated: Vec<_> = outdated.map(|test| printable(&test.input)).collect();
    if !outdated.is_empty() {
        let (name, tests) = (printable(&problem.name), counted(outdated.len(), "test"));
        bail!(
            "{name}: its plan has changed since `gen` wrote {tests}: {}; run `inp2out gen`",
            listed(outdated)
        );
    }
    Ok(())
}

/// Part of a plan whose numbering has moved would be written over the tests of other groups.
pub fn require_own_places(problem: &Problem, records: &Records) -> Result<()> {
    let keys = PlanRecord::keys(problem);
    let is_taken = |test: &&Test| {
        let known = records
            .plans
            .get(problem, test)
            .filter(|known| test.size.is_some() && keys.contains(&known.group));
        known.zip(test.membership.group).is_some_and(|(known, group)| known.group != keys[group])
    };
    match problem.tests.iter().find(is_taken) {
        Some(test) => bail!(
            "{}: its plan has changed, and {} belongs to another group; run `inp2out gen` on the whole problem",
            printable(&problem.name),
            printable(&test.input)
        ),
        None => Ok(()),
    }
}

/// At least so many planned tests are not there.
fn lacking(problem: &Problem) -> usize {
    let mut lacking: Vec<_> = problem.plan.iter().map(|group| group.count).collect();
    for group in problem.tests.iter().filter_map(|test| test.membership.group) {
        lacking[group] = lacking[group].saturating_sub(1);
    }
    lacking.into_iter().fold(0, usize::saturating_add)
}
