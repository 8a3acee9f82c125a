//! The tests that a judge is to score together, and marks that add up exactly as decimals.

use std::collections::BTreeSet;

use crate::formats::settings::TestShare;
use crate::model::{Points, Problem, Scoring, Subtask};

/// A package gets no more decimals than these.
pub const DECIMALS: u32 = 9;

/// A subtask or, where there are none, a run of tests that are worth the same. No sample is in a group.
pub struct Group<'a> {
    pub subtask: Option<&'a Subtask>,
    /// Indices into the problem's `tests`. Never empty.
    pub tests: Vec<usize>,
    /// Where only some of a subtask's tests are packed, their shares.
    pub points: Points,
    /// The earlier groups that it needs, also through others.
    pub needs: Vec<usize>,
}

/// Tests of which the worst decides.
pub struct MinGroup {
    pub points: Points,
    pub tests: Vec<usize>,
}

pub fn groups(problem: &Problem) -> Vec<Group<'_>> {
    let tests = &problem.tests;
    if problem.subtasks.is_empty() {
        let scored: Vec<_> = (0..tests.len()).filter(|&test| !tests[test].membership.is_sample).collect();
        let runs = scored.chunk_by(|&a, &b| tests[a].points == tests[b].points);
        return runs.map(|run| Group::new(None, run.to_vec(), tests[run[0]].points, Vec::new())).collect();
    }
    let mut members = vec![Vec::new(); problem.subtasks.len()];
    let mut shares = vec![Points::ZERO; problem.subtasks.len()];
    for (index, test) in tests.iter().enumerate() {
        for share in &test.membership.shares {
            members[share.subtask].push(index);
            shares[share.subtask] = share.points;
        }
    }
    let mut groups = Vec::new();
    // For each subtask, the groups that must be passed for it to count as passed.
    let mut required = Vec::<Vec<usize>>::new();
    for (index, tests) in members.into_iter().enumerate() {
        let subtask = &problem.subtasks[index];
        let mut needs = distinct(subtask.needs.iter().flat_map(|&needed| &required[needed]));
        if !tests.is_empty() {
            groups.push(Group::new(Some(subtask), tests, shares[index], needs.clone()));
            needs.push(groups.len() - 1);
        }
        required.push(needs);
    }
    groups
}

impl<'a> Group<'a> {
    fn new(subtask: Option<&'a Subtask>, tests: Vec<usize>, share: Points, needs: Vec<usize>) -> Self {
        Self { subtask, points: (share * tests.len().into()).rounded(DECIMALS), tests, needs }
    }

    pub fn name(&self) -> &str {
        self.subtask.map_or("", |subtask| &subtask.name)
    }

    pub fn is_min(&self) -> bool {
        self.subtask.is_some_and(|subtask| subtask.scoring == Scoring::Min)
    }

    pub fn is_worthless(&self) -> bool {
        self.points == Points::ZERO
    }

    /// Its parts for a judge that takes the worst test of each, and has no dependencies.
    pub fn as_min_groups(&self, groups: &[Group]) -> Vec<MinGroup> {
        let needed = distinct(self.needs.iter().flat_map(|&needed| &groups[needed].tests));
        let with_needed = |tests: &[usize]| distinct(needed.iter().chain(tests));
        if self.is_min() || self.is_worthless() {
            return vec![MinGroup { points: self.points, tests: with_needed(&self.tests) }];
        }
        self.shares()
            .map(|share| MinGroup { points: share.points, tests: with_needed(&[share.test]) })
            .collect()
    }

    /// Each share is a decimal. Three tests share 10 points as 3.333333, 3.333333 and 3.333334.
    pub fn shares(&self) -> impl Iterator<Item = TestShare> {
        let unit = f64::from(10_u32.pow(DECIMALS));
        let parts = (self.points.to_f64() * unit).round() as u128;
        let count = self.tests.len() as u128;
        let fits = |&step: &u128| {
            !parts.is_multiple_of(count) && parts.is_multiple_of(step) && parts / step >= count
        };
        let step = [1000, 100, 10].into_iter().find(fits).unwrap_or(1);
        let before = move |place: u128| parts / step * place / count * step;
        let share = move |place| Points::from_f64((before(place + 1) - before(place)) as f64 / unit);
        self.tests.iter().zip(0..).map(move |(&test, place)| TestShare { test, points: share(place) })
    }
}

pub fn samples(problem: &Problem) -> Vec<usize> {
    (0..problem.tests.len()).filter(|&test| problem.tests[test].membership.is_sample).collect()
}

/// Tells whether anything says what the tests are worth.
pub fn is_scored(problem: &Problem) -> bool {
    let mut scored = problem.tests.iter().filter(|test| !test.membership.is_sample);
    problem.points.declared().is_some() || scored.any(|test| test.points != *problem.points)
}

/// Each index once, from the least.
pub fn distinct<'a>(indices: impl IntoIterator<Item = &'a usize>) -> Vec<usize> {
    BTreeSet::from_iter(indices).into_iter().copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_add_up_as_decimals_and_none_is_zero() {
        let mut random = fastrand::Rng::with_seed(31);
        for _ in 0..2000 {
            let points = Points::whole(random.i64(1..10_000)) / Points::whole(10_i64.pow(random.u32(0..7)));
            let count = random.usize(1..300);
            let exact = points / count.into();
            let group = Group::new(None, (0..count).collect(), exact, Vec::new());
            let shares: Vec<_> = group.shares().map(|share| share.points).collect();
            assert_eq!(shares.iter().copied().sum::<Points>(), points, "{count}");
            for share in shares {
                assert_eq!(share, share.rounded(DECIMALS));
                assert!(share > Points::ZERO && (share - exact).to_f64().abs() < 1e-6);
            }
        }
    }
}
