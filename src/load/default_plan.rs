//! The plan of a problem that has a description, and neither a generator nor a plan of its own.

use anyhow::Result;
use rayon::prelude::*;

use super::ProblemConfig;
use super::config::{Keys, SubtaskTable};
use super::resolve::subtasks::is_named_as_sample;
use crate::base::{Message, ToMessage, fail, say};
use crate::description::Fault;
use crate::model::{Doubt, Points, Problem, Test, TestGroup};
use crate::store::{Manifest, group_keys};
use crate::text::Readable;

pub const DEFAULT_COUNT: usize = 20;
/// Up to so many tests may be gone, and the count that `gen` was given is still found.
const MOST_LOST: usize = 1000;

impl Keys {
    pub(super) fn has_default_plan(&self) -> bool {
        self.description.is_some() && self.tests.is_empty() && self.generator.is_none() && !self.has_type()
    }
}

fn names_tests(subtask: &SubtaskTable) -> bool {
    subtask.range.is_some() || subtask.files.is_some()
}

/// A group for each subtask, in their order.
pub fn for_gen(name: &str, subtasks: &[SubtaskTable], count: Option<usize>) -> Result<Vec<TestGroup>> {
    if !subtasks.iter().any(names_tests) {
        let count = count.unwrap_or(DEFAULT_COUNT.max(subtasks.len()));
        if count < subtasks.len() {
            fail!(
                "{name} has {least} subtasks, so --count must be at least {least}",
                name,
                least = subtasks.len()
            );
        }
        return Ok(by_points(subtasks, count));
    }
    let mut plan = Vec::new();
    let mut planned = 0;
    for subtask in subtasks {
        let Some(range) = subtask.range.filter(|range| range.first <= planned + 1 && range.last > planned)
        else {
            fail!(
                "`gen` cannot tell which tests of {name} go to the subtask {subtask}\n\
                 Plan the tests with [[problem.tests]].\n\
                 Or take `range` and `files` out of the subtasks.",
                name,
                subtask = subtask.name
            );
        };
        plan.push(TestGroup {
            subtask: Some(subtask.name.clone()),
            ..TestGroup::runs(range.last - planned, Vec::new())
        });
        planned = range.last;
    }
    if count.is_some_and(|count| count != planned) {
        fail!(
            "the ranges of the subtasks of {name} have {planned} tests\n\
             Leave out --count, or change each `range`.",
            name,
            planned
        );
    }
    Ok(plan)
}

/// Finds the plan that `gen` followed, where nothing else sorts the tests into subtasks. With no record of that, it
/// sorts them by their constraints, and returns true.
pub fn recall(problem: &mut Problem, config: &ProblemConfig, manifest: &Manifest) -> Result<bool> {
    let subtasks = &config.keys.subtask[..];
    if subtasks.is_empty() || subtasks.iter().any(names_tests) {
        return Ok(false);
    }
    let recorded: Vec<_> = problem.tests.iter().filter_map(|test| manifest.group_of(problem, test)).collect();
    let Some(first) = recorded.first() else {
        return sort_by_constraints(problem, config).map(|()| true);
    };
    // The key of each group holds the count of the whole plan.
    let found = recorded.len();
    for count in (found..found + MOST_LOST).chain((1..found).rev()).filter(|&count| count >= subtasks.len()) {
        problem.plan = by_points(subtasks, count);
        if group_keys(problem).contains(&first.key) {
            return Ok(false);
        }
    }
    problem.plan = by_points(subtasks, found.max(subtasks.len()));
    Ok(false)
}

/// A test is in the first subtask that it fits, which is where `gen` puts it. The last subtask takes all the others.
///
/// All tests are sorted even if one is asked for, since its points depend on how many share its subtask.
fn sort_by_constraints(problem: &mut Problem, config: &ProblemConfig) -> Result<()> {
    let subtasks = &config.keys.subtask[..];
    let found: Vec<_> = problem.tests.par_iter().map(|test| first_fitting(problem, test, subtasks)).collect();
    for (test, found) in problem.tests.iter_mut().zip(found) {
        if is_named_as_sample(&test.relative) {
            continue;
        }
        // The commands that give no marks report the test as invalid.
        if config.is_for_marks
            && let Err(fault) = &found
        {
            let finding =
                say!("nothing shows which subtask {input} is in\n{fault}", input = test.input, fault);
            let remedy = say!("Mend the test, or give each subtask a `range`.");
            problem.folder.doubts.push(Doubt { finding, remedy }.to_message());
        }
        test.membership.group = Some(found.unwrap_or(subtasks.len() - 1));
    }
    problem.plan.clear();
    for (index, subtask) in subtasks.iter().enumerate() {
        let count = problem.tests.iter().filter(|test| test.membership.group == Some(index)).count();
        if count == 0 {
            fail!(
                "{name}: it is not known which tests are in the subtask {subtask}\n\
                 Nothing is recorded, and its constraints pick out no test.\n\
                 Give each subtask a `range`, or run `inp2out gen`.",
                name = problem.name,
                subtask = subtask.name
            );
        }
        problem
            .plan
            .push(TestGroup { subtask: Some(subtask.name.clone()), ..TestGroup::runs(count, Vec::new()) });
    }
    Ok(())
}

/// Each reading ends at the first value that a subtask forbids, and the last subtask needs none.
///
/// The error is a fault that the problem itself forbids, which leaves open whether the rest would fit the subtask.
fn first_fitting(problem: &Problem, test: &Test, subtasks: &[SubtaskTable]) -> Result<usize, Message> {
    let shared = problem.description.as_ref().map_or(0, |description| description.constraints.len());
    let last = subtasks.len() - 1;
    for (index, subtask) in subtasks[..last].iter().enumerate() {
        let Some(description) = &subtask.description else { return Ok(index) };
        match test.reader().map_err(Fault::Io).and_then(|input| description.validate(input)) {
            Ok(()) => return Ok(index),
            Err(Fault::Invalid { constraint: Some(constraint), .. }) if constraint >= shared => {}
            Err(fault) => return Err(fault.to_message()),
        }
    }
    Ok(last)
}

/// Each subtask gets a test, and otherwise as nearly its share as can be. A tie goes to the later subtask.
fn by_points(subtasks: &[SubtaskTable], count: usize) -> Vec<TestGroup> {
    if subtasks.is_empty() {
        return vec![TestGroup::runs(count, Vec::new())];
    }
    let mut points: Vec<_> = subtasks.iter().map(|subtask| subtask.points.unwrap_or(Points::ZERO)).collect();
    if points.iter().all(|&points| points == Points::ZERO) {
        points.fill(Points::ONE);
    }
    let total: Points = points.iter().copied().sum();
    let shares: Vec<_> = points.iter().map(|&points| points / total * Points::from(count)).collect();
    let mut counts: Vec<_> = shares.iter().map(|share| (share.to_f64() as usize).max(1)).collect();
    loop {
        let lack = |&index: &usize| shares[index] - Points::from(counts[index]);
        let planned: usize = counts.iter().sum();
        if planned < count
            && let Some(index) = (0..counts.len()).max_by_key(lack)
        {
            counts[index] += 1;
        } else if planned > count
            && let Some(index) = (0..counts.len()).filter(|&index| counts[index] > 1).min_by_key(lack)
        {
            counts[index] -= 1;
        } else {
            break;
        }
    }
    let group = |(subtask, own): (&SubtaskTable, usize)| TestGroup {
        subtask: Some(subtask.name.clone()),
        share_of: Some(count),
        ..TestGroup::runs(own, Vec::new())
    };
    subtasks.iter().zip(counts).map(group).collect()
}
