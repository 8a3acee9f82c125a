//! The lists inside a problem: `[[problem.tests]]` and `[[problem.program]]`.

use std::path::Path;

use serde::{Deserialize, Deserializer};

use super::ProgramKey;
use super::values::parsed;
use crate::outcome::Status;

pub const MOST_TESTS: usize = 1_000_000;

/// Tests that the generator makes from the same arguments.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem.tests]] table")]
pub struct Group {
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

/// A program for `judge`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem.program]] table")]
pub struct Contestant {
    pub file: ProgramKey,
    flags: Option<Vec<String>>,
    #[serde(default, deserialize_with = "parsed")]
    pub expect: Option<Status>,
}

impl Contestant {
    pub fn expected_to_pass(file: ProgramKey) -> Self {
        Self { file, flags: None, expect: None }
    }

    pub(super) fn settle(&mut self, base: &Path) -> Result<(), String> {
        if let Some(flags) = self.flags.take() {
            self.file.flags = Some(flags.into_iter().map(Into::into).collect());
        }
        self.file.settle(base)
    }
}
