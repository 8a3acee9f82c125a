//! `[[problem.subtask]]`.

use std::sync::Arc;

use serde::{Deserialize, Deserializer};

use super::glob::Glob;
use super::mistakes::refused;
use super::values::{one_or_more, parsed, points, word, words};
use crate::base::say;
use crate::description::Description;
use crate::model::{Points, Scoring};

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "[[problem.subtask]]")]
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
#[derive(Clone, Copy)]
pub struct TestRange {
    pub first: usize,
    pub last: usize,
}

impl<'de> Deserialize<'de> for TestRange {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Read as a pair, `[1, 2, 3]` would lose its last number in silence.
        match Vec::<usize>::deserialize(deserializer).as_deref() {
            Ok(&[first, last]) => Ok(Self { first, last }),
            _ => Err(refused(say!("`range` must be the first and the last test, such as [1, 5]"))),
        }
    }
}
