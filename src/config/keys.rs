//! The keys of a `[[problem]]`. All the plain ones but `dir` are flags too.

use clap::builder::{PossibleValue, TypedValueParser};
use serde::Deserialize;

use super::paths::WrittenPath;
use super::values::{Extension, Glob, PlainName, parsed};
use crate::problems::ProblemType;

#[derive(Clone, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields, expecting = "a [[problem]] table")]
#[command(next_help_heading = "Problem (each overrides its key in the config)")]
pub struct Keys {
    #[arg(skip)]
    pub(super) dir: Option<WrittenPath>,

    /// The built-in problem type
    #[arg(short = 't', long = "type", value_name = "TYPE", value_parser = ProblemTypeParser)]
    #[serde(rename = "type", deserialize_with = "parsed")]
    pub kind: Option<ProblemType>,

    /// The problem's folder under OUT [default: the name of its folder]
    #[arg(long)]
    #[serde(deserialize_with = "parsed")]
    pub(super) name: Option<PlainName>,

    /// Take only the inputs that match, in any case: 'BAI1*'
    #[arg(long, value_name = "GLOB")]
    #[serde(deserialize_with = "parsed")]
    pub files: Option<Glob>,

    /// The extension of inputs [default: inp, else in, else in0, in1…]
    #[arg(long, value_name = "EXT")]
    #[serde(deserialize_with = "parsed")]
    pub input_ext: Option<Extension>,

    /// The extension of answers [default: out, in the case of the input's]
    #[arg(long, value_name = "EXT")]
    #[serde(deserialize_with = "parsed")]
    pub output_ext: Option<Extension>,
}

impl Keys {
    /// These keys, with each of `flags` that is set in its place.
    pub(super) fn overridden_by(self, flags: Self) -> Self {
        Self {
            dir: self.dir,
            kind: flags.kind.or(self.kind),
            name: flags.name.or(self.name),
            files: flags.files.or(self.files),
            input_ext: flags.input_ext.or(self.input_ext),
            output_ext: flags.output_ext.or(self.output_ext),
        }
    }
}

/// Lets help and shell completion list the types.
#[derive(Clone)]
pub struct ProblemTypeParser;

impl TypedValueParser for ProblemTypeParser {
    type Value = ProblemType;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<ProblemType, clap::Error> {
        str::parse::<ProblemType>.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(ProblemType::names().into_iter().map(PossibleValue::new)))
    }
}
