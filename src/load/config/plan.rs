//! The lists inside a problem: `[[problem.tests]]` and `[[problem.program]]`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};

use super::ProgramKey;
use super::expect::ExpectKey;
use super::written_path::WrittenPath;
use crate::model::{InputSource, TestGroup};

pub const MOST_TESTS: usize = 1_000_000;

#[derive(Clone, Deserialize)]
#[serde(try_from = "GroupKeys")]
pub struct GroupTable(GroupKeys);

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [[problem.tests]] table")]
struct GroupKeys {
    input: Option<String>,
    file: Option<PathBuf>,
    generator: Option<ProgramKey>,
    count: Option<usize>,
    #[serde(deserialize_with = "words")]
    args: Vec<String>,
    seed: Option<bool>,
    #[serde(deserialize_with = "word")]
    subtask: Option<String>,
    sample: bool,
}

impl TryFrom<GroupKeys> for GroupTable {
    type Error = String;

    fn try_from(keys: GroupKeys) -> Result<Self, String> {
        let given = [
            ("input", keys.input.is_some()),
            ("file", keys.file.is_some()),
            ("generator", keys.generator.is_some()),
            ("count", keys.count.is_some()),
            ("args", !keys.args.is_empty()),
            ("seed", keys.seed.is_some()),
        ];
        let mut given = given.into_iter().filter_map(|(key, is_given)| is_given.then_some(key));
        if let (Some(first @ ("input" | "file")), Some(other)) = (given.next(), given.next()) {
            return Err(format!(
                "a [[problem.tests]] with `{first}` is that one test, and takes no `{other}`"
            ));
        }
        if keys.generator.as_ref().is_some_and(|program| program.protocol.is_some()) {
            return Err("only a checker or an interactor has a `protocol`".into());
        }
        Ok(Self(keys))
    }
}

impl GroupTable {
    pub(super) fn resolve(&mut self, base: &Path) -> Result<(), String> {
        if let Some(file) = &mut self.0.file {
            *file = WrittenPath::try_from(file.to_string_lossy().into_owned())?.under(base)?;
        }
        self.0.generator.as_mut().map_or(Ok(()), |program| program.resolve(base))
    }

    pub(super) fn generator(&self) -> Option<&ProgramKey> {
        self.0.generator.as_ref()
    }

    pub(super) fn is_sample(&self) -> bool {
        self.0.sample
    }

    pub(super) fn group(&self) -> TestGroup {
        let GroupKeys { input, file, generator, count, args, seed, subtask, sample } = self.0.clone();
        let source = input.map(InputSource::Text).or(file.map(InputSource::File));
        TestGroup {
            source: source.unwrap_or(InputSource::Generator(generator.map(|key| key.spec()))),
            adds_seed: seed.unwrap_or(true),
            subtask,
            is_sample: sample,
            ..TestGroup::runs(count.unwrap_or(1), args)
        }
    }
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
