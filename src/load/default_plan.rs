//! The plan of a problem that has a description, and neither a generator nor a plan of its own.

use anyhow::Result;

use super::config::{Keys, SubtaskTable};
use super::resolve::subtasks::is_named_as_sample;
use crate::base::fail;
use crate::model::{Points, Problem, TestGroup};
use crate::store::{Manifest, group_keys};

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
                "`gen` cannot tell which tests of {name} the subtask {subtask} should get; plan them with \
                 [[problem.tests]], or take `range` and `files` out of the subtasks",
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
            "the ranges of the subtasks of {name} have {planned} tests, so --count cannot be another number",
            name,
            planned
        );
    }
    Ok(plan)
}

/// The plan that `gen` followed, where nothing else sorts the tests into subtasks. With no record, the tests on disk give its count.
pub fn recall(problem: &mut Problem, subtasks: &[SubtaskTable], manifest: &Manifest) {
    if subtasks.is_empty() || subtasks.iter().any(names_tests) {
        return;
    }
    let recorded: Vec<_> = problem.tests.iter().filter_map(|test| manifest.group_of(problem, test)).collect();
    let found = match recorded.len() {
        0 => problem.tests.iter().filter(|test| !is_named_as_sample(&test.relative)).count(),
        count => count,
    };
    // The key of each group holds the count of the whole plan.
    if let Some(first) = recorded.first() {
        for count in
            (found..found + MOST_LOST).chain((1..found).rev()).filter(|&count| count >= subtasks.len())
        {
            problem.plan = by_points(subtasks, count);
            if group_keys(problem).contains(&first.key) {
                return;
            }
        }
    }
    problem.plan = by_points(subtasks, found.max(subtasks.len()));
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
