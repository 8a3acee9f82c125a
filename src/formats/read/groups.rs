//! The groups that a package scores its tests in, and the subtasks that they become.

use std::collections::HashSet;

use anyhow::Result;

use super::draft::{Draft, check_group_count};
use super::root::shown;
use crate::base::fail;
use crate::formats::settings::TestShare;
use crate::formats::{ListedTest, PackageSettings};
use crate::model::{Points, Scoring, Share, Subtask};

/// Shares that differ by less were rounded from the same number, as 3.333333 and 3.333334 are.
const ROUNDING: f64 = 2e-6;

#[derive(Clone, Default)]
pub struct Group {
    pub name: String,
    pub scoring: Scoring,
    pub shares: Vec<TestShare>,
    /// Earlier groups.
    pub needs: Vec<usize>,
    pub validator_args: Vec<String>,
    /// The package has no such group, only its tests.
    pub is_loose: bool,
}

impl Group {
    pub fn sharing(name: impl Into<String>, scoring: Scoring, tests: &[usize], points: Points) -> Self {
        let points = points / tests.len().into();
        let shares = tests.iter().map(|&test| TestShare { test, points }).collect();
        Self { name: name.into(), scoring, shares, ..Self::default() }
    }

    pub fn tests(&self) -> impl Iterator<Item = usize> {
        self.shares.iter().map(|share| share.test)
    }

    /// Rounded, since a package may write a third of 100 as 33.333333333333336.
    pub fn points(&self) -> Points {
        self.shares.iter().map(|share| share.points).sum::<Points>().rounded(9)
    }

    pub fn has_only_samples(&self, tests: &[ListedTest]) -> bool {
        self.shares.iter().all(|share| tests[share.test].is_sample && share.points == Points::ZERO)
    }

    /// The tests of a subtask are worth the same, so a sum of unequal tests becomes several subtasks.
    fn parts(&self) -> Vec<Self> {
        let mut shares = self.shares.clone();
        shares.sort_by_key(|share| share.points);
        let runs =
            shares.chunk_by(|a, b| self.scoring == Scoring::Min || (b.points - a.points).to_f64() < ROUNDING);
        let mut runs: Vec<_> = runs.collect();
        runs.sort_by_key(|run| run.iter().map(|share| share.test).min());
        let mut parts = Vec::new();
        for (run, number) in runs.iter().zip(1..) {
            let name = if runs.len() == 1 { self.name.clone() } else { format!("{}.{number}", self.name) };
            parts.push(Self { name, shares: run.to_vec(), ..Self::default() });
        }
        parts
    }
}

impl Draft {
    /// Gives each test its points, and makes subtasks unless the tests are all that there is.
    pub(super) fn score(&mut self) -> Result<()> {
        let needed: HashSet<_> = self.groups.iter().flat_map(|group| &group.needs).collect();
        let mut is_idle = Vec::new();
        let mut has_subtasks = !needed.is_empty();
        for (index, group) in self.groups.iter().enumerate() {
            let has_rules = needed.contains(&index) || !group.validator_args.is_empty();
            is_idle.push(!has_rules && group.has_only_samples(&self.settings.listed));
            has_subtasks |=
                !is_idle[index] && (has_rules || !group.is_loose || group.scoring != Scoring::Sum);
        }
        if has_subtasks {
            self.make_subtasks(&is_idle)?;
        }
        let tests = &mut self.settings.listed;
        for share in self.groups.iter().flat_map(|group| &group.shares) {
            *tests[share.test].points.get_or_insert_default() += share.points;
        }
        for test in tests {
            if has_subtasks {
                test.points = Some(test.shares.iter().map(|share| share.points).sum());
            }
            test.is_sample &= test.points.is_none_or(|points| points == Points::ZERO);
        }
        Ok(())
    }

    /// An idle group has only samples, and becomes no subtask.
    fn make_subtasks(&mut self, is_idle: &[bool]) -> Result<()> {
        let PackageSettings { listed, subtasks, .. } = &mut self.settings;
        let mut subtasks_of = vec![Vec::new(); self.groups.len()];
        let mut names = HashSet::new();
        for (index, group) in self.groups.iter().enumerate().filter(|&(index, _)| !is_idle[index]) {
            for part in group.parts() {
                check_group_count(subtasks.len() + 1)?;
                if !names.insert(part.name.clone()) {
                    fail!("two groups are named `{name}`", name = shown(&part.name));
                }
                let share =
                    Share { subtask: subtasks.len(), points: part.points() / part.shares.len().into() };
                for test in part.tests() {
                    listed[test].shares.push(share);
                }
                subtasks.push(Subtask {
                    points: part.points(),
                    name: part.name,
                    scoring: group.scoring,
                    needs: group.needs.iter().flat_map(|&needed| subtasks_of[needed].clone()).collect(),
                    validator_args: group.validator_args.clone(),
                    description: None,
                });
                subtasks_of[index].push(share.subtask);
            }
        }
        Ok(())
    }
}
