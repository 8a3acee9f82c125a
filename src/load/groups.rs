//! Finds out which group of the plan each test on disk came from, where that decides its points.

use std::cell::LazyCell;
use std::collections::HashMap;

use anyhow::Result;

use super::config::{MOST_TESTS, test_count};
use super::folder::{Folder, Listings};
use super::resolve::subtasks;
use super::{ProblemConfig, Request};
use crate::base::wording::listed;
use crate::base::{Message, ToMessage, fail, say};
use crate::model::{Doubt, EventSink, Problem, Silent, Test, TestGroup};
use crate::store::{Manifest, group_keys};

impl Request {
    /// `problem` must have all of its tests. A test that is left with no group is hand-made.
    pub(super) fn find_groups(
        &self,
        problem: &mut Problem,
        config: &ProblemConfig,
        manifest: &Manifest,
        events: &dyn EventSink,
    ) -> Result<()> {
        if problem.tests.iter().any(|test| manifest.group_of(problem, test).is_some()) {
            by_manifest(problem, manifest)?;
        } else {
            self.by_number(problem, config, manifest)?;
        }
        let lacking = lacking(problem, self.subtask.as_ref());
        if lacking > 0 && config.is_for_marks {
            problem.folder.doubts.push(lack_in_plan(lacking));
        } else if lacking > 0 {
            events.advise(say!("{name}: {lack}", name = problem.name, lack = lack_in_plan(lacking)));
        }
        Ok(())
    }

    /// For a plan that decides no points: are the tests that `gen` would write all there?
    pub(super) fn doubt_of_plan(&self, config: &ProblemConfig, manifest: &Manifest) -> Option<Message> {
        let count = test_count(&config.keys.plan());
        if count == 0 || count > MOST_TESTS {
            return None;
        }
        let listings = Listings::new(&[], &self.config.out, true);
        let planned = Folder::planned(&config.with_every_test(), &listings, count, manifest, &Silent).ok()?;
        let gone = planned.tests.iter().filter(|test| test.size.is_none() && config.selects(&test.relative));
        match gone.count() {
            0 => None,
            count => Some(lack_in_plan(count)),
        }
    }

    /// With no manifest, as in a fresh checkout, the names that `gen` would give must fit the plan exactly.
    fn by_number(&self, problem: &mut Problem, config: &ProblemConfig, manifest: &Manifest) -> Result<()> {
        let count = test_count(&problem.plan);
        let name = &problem.name;
        if count > MOST_TESTS {
            fail!("the plan of {name} must have 1 to {most} tests", most = MOST_TESTS, name);
        }
        let config = config.with_every_test();
        let listings = Listings::new(&[], &self.config.out, true);
        let named =
            |count| Folder::planned(&config, &listings, count, manifest, &Silent).map(|folder| folder.tests);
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
        let unplanned = problem.tests.iter().filter(|test| !is_planned(test));
        let mut next =
            unplanned.filter(|test| longer.last().is_some_and(|last| last.relative == test.relative));
        let is_generated = |test: &Test| manifest.has(&test.relative, test);
        let may_go_on = next.any(|next| {
            is_generated(next)
                || problem.plan.iter().any(has_program) && !problem.tests.iter().any(is_generated)
        });
        if found > 0 && (found != count || may_go_on) {
            let finding = if may_go_on {
                say!(
                    "{name}: the plan has {count} {count|run|runs}, but the folder has more tests\n\
                     It is not known which group of the plan each test came from.",
                    name,
                    count
                )
            } else {
                say!(
                    "{name}: the plan has {count} {count|run|runs}, but {found} {found|test is|tests are} found\n\
                     It is not known which group of the plan each test came from.",
                    name,
                    count,
                    found
                )
            };
            return Err(Doubt { finding, remedy: say!("Run `inp2out gen` to record the groups.") }.into());
        }
        for test in &mut problem.tests {
            test.membership.group = groups.get(&test.relative).copied().flatten();
        }
        Ok(())
    }
}

/// Where the plan decides no points, a test is held to a group's constraints only if `gen` made it for that group.
pub(super) fn find_constrained(
    problem: &mut Problem,
    manifest: &LazyCell<Manifest, impl FnOnce() -> Manifest>,
) {
    let plan = &problem.plan;
    if plan.iter().any(TestGroup::affects_points) || plan.iter().all(|group| group.description.is_none()) {
        return;
    }
    let keys = group_keys(problem);
    for index in 0..problem.tests.len() {
        let key = manifest.group_of(problem, &problem.tests[index]).map(|known| known.key);
        problem.tests[index].membership.group = keys.iter().position(|&own| Some(own) == key);
    }
}

fn by_manifest(problem: &mut Problem, manifest: &Manifest) -> Result<()> {
    let places: HashMap<_, usize> = group_keys(problem).into_iter().zip(0..).collect();
    let mut counts = vec![0; problem.plan.len()];
    let mut ungrouped = Vec::new();
    for index in 0..problem.tests.len() {
        let Some(known) = manifest.group_of(problem, &problem.tests[index]) else { continue };
        match places.get(&known.key) {
            // A group whose `count` was lowered has no room for its last tests.
            Some(&group) if known.has_series || counts[group] < problem.plan[group].count => {
                counts[group] += 1;
                problem.tests[index].membership.group = Some(group);
            }
            _ => {
                problem.tests[index].membership.group = None;
                ungrouped.push(index);
            }
        }
    }
    // An edited test stays behind when `gen` has written the whole plan, and is then hand-made.
    let is_written = lacking(problem, None) == 0;
    let ungrouped = ungrouped.into_iter().map(|index| &problem.tests[index]);
    let outdated: Vec<_> = ungrouped.filter(|test| !is_written || manifest.has_test(test)).collect();
    if outdated.is_empty() {
        return Ok(());
    }
    let finding = say!(
        "{name}: the plan has changed since `gen` wrote {count} {count|test|tests}\n\
         The inputs are {inputs}.",
        name = problem.name,
        count = outdated.len(),
        inputs = listed(outdated.iter().map(|test| &test.input))
    );
    Err(Doubt { finding, remedy: say!("Run `inp2out gen` again.") }.into())
}

/// Part of a plan whose numbering has moved would be written over the tests of other groups.
pub fn require_own_places(problem: &Problem, manifest: &Manifest) -> Result<()> {
    let keys = group_keys(problem);
    for test in problem.tests.iter().filter(|test| test.size.is_some()) {
        if let Some(group) = test.membership.group
            && let Some(known) = manifest.group_of(problem, test)
            && known.key != keys[group]
            // Another count changes every key of a default plan.
            && (keys.contains(&known.key) || problem.plan[group].share_of.is_some())
        {
            fail!(
                "{name}: the plan has changed, and {input} belongs to another group\n\
                 Run `inp2out gen` on the whole problem.",
                name = problem.name,
                input = test.input
            );
        }
    }
    Ok(())
}

fn lack_in_plan(count: usize) -> Message {
    let finding = say!("the folder lacks {count} {count|test|tests} of the plan", count);
    Doubt { finding, remedy: say!("Run `inp2out gen` to write the planned tests.") }.to_message()
}

/// At least so many planned tests, of the problem or of one subtask, are not there.
fn lacking(problem: &Problem, subtask: Option<&String>) -> usize {
    let wanted = |group: &TestGroup| {
        if subtask.is_none() || group.subtask.as_ref() == subtask { group.count } else { 0 }
    };
    let mut lacking: Vec<_> = problem.plan.iter().map(wanted).collect();
    for group in problem.tests.iter().filter_map(|test| test.membership.group) {
        lacking[group] = lacking[group].saturating_sub(1);
    }
    lacking.into_iter().fold(0, usize::saturating_add)
}
