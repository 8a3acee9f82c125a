//! The lists inside a problem: `[[problem.tests]]` and `[[problem.program]]`.

use std::path::Path;

use serde::{Deserialize, Deserializer};

use super::ProgramKey;
use super::expect::ExpectKey;

pub const MOST_TESTS: usize = 1_000_000;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem.tests]] table")]
pub struct GroupTable {
    #[serde(default = "one")]
    pub count: usize,
    #[serde(default, deserialize_with = "words")]
    pub args: Vec<String>,
    #[serde(default, deserialize_with = "word")]
    pub subtask: Option<String>,
    #[serde(default)]
    pub sample: bool,
}

fn one() -> usize {
    1
}

/// A number may stand without quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a whole number")]
enum Word {
    Text(String),
    Number(i64),
}

impl From<Word> for String {
    fn from(word: Word) -> Self {
        match word {
            Word::Text(text) => text,
            Word::Number(number) => number.to_string(),
        }
    }
}

pub fn word<'de, D: Deserializer<'de>, T: From<String>>(deserializer: D) -> Result<T, D::Error> {
    Ok(String::from(Word::deserialize(deserializer)?).into())
}

pub fn words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::<Word>::deserialize(deserializer)?.into_iter().map(String::from).collect())
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem.program]] table")]
pub struct ProgramTable {
    pub file: ProgramKey,
    flags: Option<Vec<String>>,
    pub expect: Option<ExpectKey>,
}

impl ProgramTable {
    pub(super) fn resolve(&mut self, base: &Path) -> Result<(), String> {
        if let Some(flags) = self.flags.take() {
            self.file.flags = Some(flags.into_iter().map(Into::into).collect());
        }
        self.file.resolve(base)
    }
}
