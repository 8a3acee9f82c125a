//! The tests that a judge is to score together, and marks that add up exactly.

use crate::base::wording::printable;
use crate::model::{Problem, Scoring, Subtask};

/// Points are counted in parts of this size, so that their sums are exact.
const PARTS: f64 = 1e9;

/// A subtask or, where there are none, a run of tests that are worth the same. No sample is in one.
pub struct Group<'a> {
    pub subtask: Option<&'a Subtask>,
    /// Indices into the problem's `tests`. Never empty.
    pub tests: Vec<usize>,
    /// Where only some of a subtask's tests are packed, their shares.
    pub points: f64,
    /// The earlier groups that it needs, also through others.
    pub needs: Vec<usize>,
}

pub fn groups(problem: &Problem) -> Vec<Group<'_>> {
    let tests = &problem.tests;
    if problem.subtasks.is_empty() {
        let scored: Vec<_> = (0..tests.len()).filter(|&test| !tests[test].membership.is_sample).collect();
        let runs = scored.chunk_by(|&a, &b| tests[a].points == tests[b].points);
        return runs
            .map(|run| Group::new(None, run.to_vec(), tests[run[0]].points.to_f64(), Vec::new()))
            .collect();
    }
    let mut members = vec![(Vec::new(), 0.0); problem.subtasks.len()];
    for (index, test) in tests.iter().enumerate() {
        for share in &test.membership.shares {
            members[share.subtask].0.push(index);
            members[share.subtask].1 = share.points.to_f64();
        }
    }
    // For each subtask, the groups that must be passed for it to count as passed.
    let (mut groups, mut required) = (Vec::new(), Vec::<Vec<usize>>::new());
    for (subtask, (tests, share)) in problem.subtasks.iter().zip(members) {
        let mut needs = distinct(subtask.needs.iter().flat_map(|&needed| &required[needed]));
        if !tests.is_empty() {
            groups.push(Group::new(Some(subtask), tests, share, needs.clone()));
            needs.push(groups.len() - 1);
        }
        required.push(needs);
    }
    groups
}

impl<'a> Group<'a> {
    fn new(subtask: Option<&'a Subtask>, tests: Vec<usize>, share: f64, needs: Vec<usize>) -> Self {
        Self { subtask, points: exact(share * tests.len() as f64), tests, needs }
    }

    /// For a message.
    pub fn name(&self) -> String {
        self.subtask.map(|subtask| printable(&subtask.name)).unwrap_or_default()
    }

    pub fn is_min(&self) -> bool {
        self.subtask.is_some_and(|subtask| subtask.scoring == Scoring::Min)
    }

    /// Its tests and those of the groups that it needs, for a judge that has no dependencies.
    pub fn with_needed(&self, groups: &[Group]) -> Vec<usize> {
        distinct(self.needs.iter().flat_map(|&needed| &groups[needed].tests).chain(&self.tests))
    }

    /// Each test with its share, as a decimal. Those of 10 points are 3.333333, 3.333333 and 3.333334.
    pub fn shares(&self) -> impl Iterator<Item = (usize, f64)> {
        let (parts, count) = ((self.points * PARTS).round() as u128, self.tests.len() as u128);
        let fits = |&step: &u128| parts % count != 0 && parts % step == 0 && parts / step >= count;
        let step = [1000, 100, 10].into_iter().find(fits).unwrap_or(1);
        let before = move |place: u128| parts / step * place / count * step;
        let share = move |place| (before(place + 1) - before(place)) as f64 / PARTS;
        self.tests.iter().copied().zip((0..).map(share))
    }
}

/// What each test is worth in all of its groups.
pub fn marks(problem: &Problem) -> Vec<f64> {
    let mut marks = vec![0.0; problem.tests.len()];
    for group in groups(problem) {
        group.shares().for_each(|(test, share)| marks[test] = exact(marks[test] + share));
    }
    marks
}

pub fn samples(problem: &Problem) -> Vec<usize> {
    (0..problem.tests.len()).filter(|&test| problem.tests[test].membership.is_sample).collect()
}

pub fn total(groups: &[Group]) -> f64 {
    exact(groups.iter().map(|group| group.points).sum())
}

/// Tells whether anything says what the tests are worth.
pub fn is_scored(problem: &Problem) -> bool {
    let mut scored = problem.tests.iter().filter(|test| !test.membership.is_sample);
    problem.points.declared().is_some() || scored.any(|test| test.points != *problem.points)
}

/// Without the error of binary fractions: 0.3, and not 0.30000000000000004.
pub fn exact(points: f64) -> f64 {
    (points * PARTS).round() / PARTS + 0.0
}

/// In order.
pub fn distinct<'a>(indices: impl IntoIterator<Item = &'a usize>) -> Vec<usize> {
    indices.into_iter().copied().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In billionths, from the digits that a package gets.
    fn written(points: f64) -> u128 {
        let text = points.to_string();
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        assert!(fraction.len() <= 9, "{text}");
        format!("{whole}{fraction:0<9}").parse().unwrap()
    }

    #[test]
    fn shares_add_up_as_decimals_and_none_is_zero() {
        let mut random = fastrand::Rng::with_seed(31);
        for _ in 0..2000 {
            let points = f64::from(random.u32(1..10_000)) / 10_f64.powi(random.i32(0..7));
            let count = random.usize(1..300);
            let group = Group::new(None, (0..count).collect(), points / count as f64, Vec::new());
            let shares: Vec<_> = group.shares().map(|(_, share)| share).collect();
            assert_eq!(shares.iter().copied().map(written).sum::<u128>(), written(points), "{count}");
            assert!(shares.iter().all(|&share| share > 0.0 && (share - points / count as f64).abs() < 1e-6));
        }
    }
}
