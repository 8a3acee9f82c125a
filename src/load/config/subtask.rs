//! `[[problem.subtask]]`.

use serde::Deserialize;

use super::Glob;
use super::plan::{word, words};
use super::values::{PointsKey, number, parsed};
use crate::model::Scoring;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem.subtask]] table")]
pub struct SubtaskTable {
    #[serde(deserialize_with = "word")]
    pub name: String,
    #[serde(default, deserialize_with = "number")]
    pub points: Option<PointsKey>,
    #[serde(default)]
    pub scoring: Scoring,
    /// The first and the last of its tests, counted from 1.
    pub range: Option<[usize; 2]>,
    #[serde(default, deserialize_with = "parsed")]
    pub files: Option<Glob>,
    #[serde(default, deserialize_with = "words")]
    pub needs: Vec<String>,
    #[serde(default, deserialize_with = "words")]
    pub validator_args: Vec<String>,
}
