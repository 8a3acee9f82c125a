//! The keys of `init.yml`.

use anyhow::Result;
use serde::Deserialize;

use crate::base::{fail, say};
use crate::formats::read::commands::{harmful_flag, in_standard, with_flags, with_sources};
use crate::formats::read::root::{Root, shown, unsupported};
use crate::formats::yaml::{List, Table, Text, Value, present, switch};
use crate::model::{PointScale, ProgramSpec};
use crate::program::is_source;

pub const UNSUPPORTED: [&str; 4] = ["custom_judge", "communication", "output_only", "symlinks"];
/// These keys change no verdict on a case. The judge takes a solution's limits from its site.
pub const HARMLESS: &str =
    "output_prefix_length wall_time_factor short_circuit symlinks time_limit memory_limit is_pretest";
/// The keys of a case that the top of the file may have.
pub const INHERITED: &str = "in out points generator generator_args generator_in";
/// These keys give the limits of the jury's program, its feedback, or the names under which it finds its files.
const HARMLESS_IN_PROGRAM: &str = "time_limit memory_limit compiler_time_limit preprocessing_time cached feedback \
    pe_allowed input_name output_name";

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
    pub hints: List,
    pub validator: Value,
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
    #[serde(alias = "language")]
    lang: Text,
    pub args_format_string: Text,
    pub unbuffered: Option<Value>,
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
    pub java: Table<JavaKeys>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct JavaKeys {
    pub entry: Text,
}

impl Table<InitKeys> {
    /// `templates` are the keys that only hold what aliases repeat.
    pub fn require_known(&self, templates: &[String]) -> Result<()> {
        self.refuse(&UNSUPPORTED)?;
        self.allow(&[HARMLESS, INHERITED, "test_size_limit", &templates.join(" ").replace('-', "_")])?;
        self.test_cases.allow(&[])?;
        self.file_io.allow_in("file_io", &[])?;
        self.checker.allow(&[])?;
        self.checker.args.allow_in("args", &[HARMLESS_IN_PROGRAM])?;
        self.signature_grader.refuse(&["flags"])?;
        self.signature_grader.allow_in("signature_grader", &["flags"])?;
        self.signature_grader.java.allow_in("java", &[])
    }

    /// Tells whether it has a key or a value that only VNOJ knows.
    pub fn is_for_vnoj(&self) -> bool {
        let args = &self.checker.args;
        self.file_io.is_present
            || self.unused.contains_key("test_size_limit")
            || self.signature_grader.java.is_present
            || args.treat_checker_points_as_percentage
            || ["cms", "themis"].contains(&&*args.kind)
    }
}

impl Table<ProgramKeys> {
    /// `files` is the value of `key`.
    pub fn program(&self, root: &Root, files: &List, key: &str) -> Result<ProgramSpec> {
        let List(files) = if self.is_present { files.clone() } else { self.shorthand.clone().into() };
        self.require_known()?;
        if ["PY2", "PYPY"].contains(&&*self.lang) {
            return Err(unsupported("lang", &self.lang));
        }
        if let Some(flag) = harmful_flag(&self.flags.0) {
            fail!("the compiler flag `{flag}` is not supported", flag);
        }
        let main = files.iter().find(|file| is_source(file.as_ref())).or(files.first());
        let main = main.ok_or_else(|| say!("a program has no `{key}`", key))?;
        let sources = files.iter().filter(|file| is_source(file.as_ref())).map(|file| root.existing(file));
        let program = with_sources(root.program(main)?, sources.collect::<Result<Vec<_>>>()?);
        Ok(with_flags(in_standard(program, &self.lang), &self.flags.0))
    }

    pub fn require_known(&self) -> Result<()> {
        self.allow(&[HARMLESS_IN_PROGRAM])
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
