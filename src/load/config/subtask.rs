//! `[[problem.subtask]]`.

use std::sync::Arc;

use serde::Deserialize;

use super::glob::Glob;
use super::values::{one_or_more, parsed, points, word, words};
use crate::description::Description;
use crate::model::{Points, Scoring};

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem.subtask]] table")]
pub struct SubtaskTable {
    #[serde(deserialize_with = "word")]
    pub name: String,
    #[serde(default, deserialize_with = "points")]
    pub points: Option<Points>,
    #[serde(default)]
    pub scoring: Scoring,
    pub range: Option<TestRange>,
    #[serde(default, deserialize_with = "parsed")]
    pub files: Option<Glob>,
    #[serde(default, deserialize_with = "words")]
    pub needs: Vec<String>,
    #[serde(default, deserialize_with = "words")]
    pub validator_args: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub constraints: Vec<String>,
    #[serde(skip)]
    pub description: Option<Arc<Description>>,
}

/// The first and the last test of a subtask, counted from 1.
#[derive(Clone, Copy, Deserialize)]
#[serde(from = "[usize; 2]")]
pub struct TestRange {
    pub first: usize,
    pub last: usize,
}

impl From<[usize; 2]> for TestRange {
    fn from([first, last]: [usize; 2]) -> Self {
        Self { first, last }
    }
}
