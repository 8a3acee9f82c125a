//! The lists inside a problem: `[[problem.tests]]` and `[[problem.program]]`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Deserializer};

use super::expect::ExpectKey;
use super::mistakes::refused;
use super::program::ProgramKey;
use super::values::{one_or_more, word, words};
use super::written_path::resolve_path;
use crate::base::{Message, fail};
use crate::description::Description;
use crate::model::{InputSource, TestGroup};

pub const MOST_TESTS: usize = 1_000_000;

/// For each test of `plan` in turn, the index of its group.
pub fn group_of_each_test(plan: &[TestGroup]) -> impl Iterator<Item = usize> {
    plan.iter().enumerate().flat_map(|(index, group)| std::iter::repeat_n(index, group.tests()))
}

pub fn test_count(plan: &[TestGroup]) -> usize {
    plan.iter().fold(0, |count, group| count.saturating_add(group.tests()))
}

#[derive(Clone)]
pub struct GroupTable(pub(super) GroupKeys);

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "[[problem.tests]]")]
pub struct GroupKeys {
    input: Option<String>,
    file: Option<PathBuf>,
    pub generator: Option<ProgramKey>,
    count: Option<usize>,
    #[serde(deserialize_with = "words")]
    args: Vec<String>,
    seed: Option<bool>,
    #[serde(deserialize_with = "word")]
    pub subtask: Option<String>,
    pub sample: bool,
    #[serde(deserialize_with = "one_or_more")]
    pub constraints: Vec<String>,
    #[serde(skip)]
    pub description: Option<Arc<Description>>,
}

impl<'de> Deserialize<'de> for GroupTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::of(GroupKeys::deserialize(deserializer)?).map_err(refused)
    }
}

impl GroupTable {
    fn of(keys: GroupKeys) -> Result<Self, Message> {
        let given = [
            ("input", keys.input.is_some()),
            ("file", keys.file.is_some()),
            ("generator", keys.generator.is_some()),
            ("count", keys.count.is_some()),
            ("args", !keys.args.is_empty()),
            ("seed", keys.seed.is_some()),
        ];
        let given: Vec<_> = given.iter().filter(|(_, is_given)| *is_given).map(|(key, _)| *key).collect();
        if let [first @ ("input" | "file"), other, ..] = given[..] {
            fail!(
                "a [[problem.tests]] with `{first}` cannot have `{other}`\n\
                 Such a table is exactly one test. Take one of the two keys out.",
                first,
                other
            );
        }
        if let Some(generator) = &keys.generator {
            generator.check_has_no_protocol()?;
        }
        Ok(Self(keys))
    }

    pub(super) fn resolve(&mut self, base: &Path) -> Result<(), Message> {
        if let Some(file) = &mut self.0.file {
            resolve_path(file, base)?;
        }
        self.0.generator.as_mut().map_or(Ok(()), |program| program.resolve(base))
    }

    pub fn group(&self) -> TestGroup {
        let GroupKeys { input, file, generator, count, args, seed, subtask, sample, description, .. } =
            self.0.clone();
        let source = input.map(InputSource::Text).or(file.map(InputSource::File));
        TestGroup {
            source: source.unwrap_or(InputSource::Generator(generator.map(|key| key.spec()))),
            adds_seed: seed.unwrap_or(true),
            subtask,
            is_sample: sample,
            description,
            ..TestGroup::runs(count.unwrap_or(1), args)
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "[[problem.program]]")]
pub struct ProgramTable {
    pub file: ProgramKey,
    flags: Option<Vec<String>>,
    pub expect: Option<ExpectKey>,
}

impl ProgramTable {
    pub(super) fn resolve(&mut self, base: &Path) -> Result<(), Message> {
        if let Some(flags) = self.flags.take() {
            self.file.flags = Some(flags.into_iter().map(Into::into).collect());
        }
        self.file.resolve(base)
    }
}
