//! Groups of tests that are scored together.

use std::sync::Arc;

use serde::Deserialize;

use super::{Points, TestRules};
use crate::description::Description;

#[derive(Clone, Debug)]
pub struct Subtask {
    pub name: String,
    pub points: Points,
    pub scoring: Scoring,
    /// Earlier subtasks that must be passed in full, by their indices.
    pub needs: Vec<usize>,
    /// These arguments follow the problem's `validator_args`.
    pub validator_args: Vec<String>,
    /// If the subtask has constraints: the problem's description, with them.
    pub description: Option<Arc<Description>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// Each test earns its share.
    #[default]
    Sum,
    /// The worst test decides.
    Min,
}

/// A test's place in the contest.
#[derive(Clone, Debug, Default)]
pub struct Membership {
    /// There is a share for each subtask that the test is in. The test's points are their sum.
    pub shares: Box<[Share]>,
    /// A sample is worth nothing, and is in no subtask.
    pub is_sample: bool,
    /// The group of the plan that it belongs to.
    pub group: Option<usize>,
    pub rules: TestRules,
}

/// A test's part of a subtask's points.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub subtask: usize,
    pub points: Points,
}

impl Membership {
    pub fn subtasks(&self) -> impl Iterator<Item = usize> {
        self.shares.iter().map(|share| share.subtask)
    }
}
