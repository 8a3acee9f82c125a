//! The keys of `init.yml`.

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::base::{fail, say};
use crate::formats::read::commands::{harmful_flag, with_flags};
use crate::formats::read::root::{Root, shown};
use crate::formats::yaml::{List, Table, Text, Value, present, switch};
use crate::model::{PointScale, ProgramSpec};
use crate::program::is_source;

pub const UNSUPPORTED: [&str; 4] = ["custom_judge", "communication", "output_only", "symlinks"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct InitKeys {
    pub archive: Option<Text>,
    /// The shorthand is a list of cases.
    pub test_cases: Table<NamingKeys>,
    pub pretest_test_cases: Option<Vec<Table<CaseKeys>>>,
    pub case_points: List,
    pub file_io: Table<FileIoKeys>,
    pub output_limit_length: Text,
    /// The shorthand is the name.
    pub checker: Table<CheckerKeys>,
    pub interactive: Option<Table<ProgramKeys>>,
    pub signature_grader: Table<SignatureKeys>,
    #[serde(deserialize_with = "switch")]
    pub binary_data: bool,
    #[serde(deserialize_with = "switch")]
    pub unbuffered: bool,
}

/// A case inherits these keys from its batch, and a batch from the top of the file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CaseKeys {
    #[serde(rename = "in", deserialize_with = "present")]
    pub input: Option<Text>,
    #[serde(deserialize_with = "present")]
    pub out: Option<Text>,
    pub points: Text,
    /// The shorthand is the source.
    #[serde(deserialize_with = "present")]
    pub generator: Option<Table<ProgramKeys>>,
    pub generator_args: Option<List>,
    pub generator_in: Option<Text>,
    pub batched: Option<Vec<Table<CaseKeys>>>,
    pub dependencies: List,
}

/// How the names in the archive give the cases.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NamingKeys {
    pub input_format: Option<Text>,
    pub output_format: Option<Text>,
    pub case_points: Option<List>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FileIoKeys {
    pub input: Text,
    pub output: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CheckerKeys {
    pub name: Text,
    pub args: Table<ProgramKeys>,
}

/// The keys of a checker, an interactor or a generator.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProgramKeys {
    pub files: List,
    pub source: List,
    pub flags: List,
    pub args: List,
    #[serde(rename = "type")]
    pub kind: Text,
    pub error_mode: Text,
    pub precision: Text,
    #[serde(deserialize_with = "switch")]
    treat_checker_points_as_percentage: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SignatureKeys {
    pub entry: Text,
    pub header: Text,
    #[serde(deserialize_with = "switch")]
    pub allow_main: bool,
}

impl Table<ProgramKeys> {
    /// `files` is the value of `key`.
    pub fn program(&self, root: &Root, files: &List, key: &str) -> Result<ProgramSpec> {
        let List(files) = if self.is_present { files.clone() } else { self.shorthand.clone().into() };
        if let Some(flag) = harmful_flag(&self.flags.0) {
            fail!("the compiler flag `{flag}` is not supported", flag);
        }
        let main = files.iter().find(|file| is_source(file.as_ref())).or(files.first());
        let main = main.with_context(|| say!("a program needs `{key}`", key))?;
        Ok(with_flags(root.program(main)?, &self.flags.0))
    }

    pub fn point_scale(&self) -> PointScale {
        if self.treat_checker_points_as_percentage { PointScale::Percent } else { PointScale::OfTest }
    }
}

/// The judge takes `-` for `_` in a key, and runs the value of a key that ends in `+` as Python.
pub fn with_plain_keys(value: Value) -> Result<Value> {
    let entry = |(key, value): (String, Value)| {
        if key.ends_with('+') {
            fail!("the Python code in `{key}` is not supported", key = shown(&key));
        }
        Ok((key.replace('-', "_"), with_plain_keys(value)?))
    };
    Ok(match value {
        Value::Object(table) => Value::Object(table.into_iter().map(entry).collect::<Result<_>>()?),
        Value::Array(items) => Value::Array(items.into_iter().map(with_plain_keys).collect::<Result<_>>()?),
        plain => plain,
    })
}
