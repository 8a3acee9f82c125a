//! The lists inside a problem: `[[problem.tests]]` and `[[problem.program]]`.

use std::path::Path;

use serde::{Deserialize, Deserializer};

use super::ProgramKey;
use super::values::parsed;
use crate::model::Verdict;

pub const MOST_TESTS: usize = 1_000_000;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem.tests]] table")]
pub struct GroupTable {
    #[serde(default = "one")]
    pub count: usize,
    #[serde(default, deserialize_with = "words")]
    pub args: Vec<String>,
}

fn one() -> usize {
    1
}

/// A number may stand without quotes.
fn words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a whole number")]
    enum Word {
        Text(String),
        Number(i64),
    }
    let text = |word| match word {
        Word::Text(text) => text,
        Word::Number(number) => number.to_string(),
    };
    Ok(Vec::deserialize(deserializer)?.into_iter().map(text).collect())
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem.program]] table")]
pub struct ProgramTable {
    pub file: ProgramKey,
    flags: Option<Vec<String>>,
    #[serde(default, deserialize_with = "parsed")]
    pub expect: Option<Verdict>,
}

impl ProgramTable {
    pub(super) fn resolve(&mut self, base: &Path) -> Result<(), String> {
        if let Some(flags) = self.flags.take() {
            self.file.flags = Some(flags.into_iter().map(Into::into).collect());
        }
        self.file.resolve(base)
    }
}
