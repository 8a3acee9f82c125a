//! The word for what became of a test.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::wording::suggestion;
use crate::base::{Message, ToMessage, say};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Created,
    Updated,
    Unchanged,
    Ok,
    Unverified,
    WrongAnswer,
    MissingAnswer,
    InvalidInput,
    CompileError,
    Crashed,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    NoOutput,
    CheckerError,
    IoError,
}

impl Verdict {
    /// The word in JSON, timing logs and the config, which is never translated.
    pub fn name(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Updated => "updated",
            Self::Unchanged => "unchanged",
            Self::Ok => "ok",
            Self::Unverified => "unverified",
            Self::WrongAnswer => "wrong-answer",
            Self::MissingAnswer => "missing-answer",
            Self::InvalidInput => "invalid-input",
            Self::CompileError => "compile-error",
            Self::Crashed => "crashed",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::NoOutput => "no-output",
            Self::CheckerError => "checker-error",
            Self::IoError => "io-error",
        }
    }

    /// Tells whether the fault lies with the test or its checker, and not with a submission.
    pub fn is_jury_fault(self) -> bool {
        matches!(self, Self::MissingAnswer | Self::InvalidInput | Self::CheckerError | Self::IoError)
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Created | Self::Updated | Self::Unchanged | Self::Ok | Self::Unverified)
    }
}

/// Takes the verdicts that a submission can get.
impl FromStr for Verdict {
    type Err = Message;

    fn from_str(name: &str) -> Result<Self, Message> {
        use Verdict::*;
        let all = [
            Ok,
            WrongAnswer,
            CompileError,
            Crashed,
            TimeLimit,
            MemoryLimit,
            OutputLimit,
            NoOutput,
            MissingAnswer,
            InvalidInput,
            CheckerError,
            IoError,
        ];
        let unknown =
            || say!("unknown verdict `{name}`\n{hint}", name, hint = suggestion(name, &all.map(Self::name)));
        all.into_iter().find(|verdict| verdict.name() == name).ok_or_else(unknown)
    }
}

/// The words for a person. In English they are the [name](Verdict::name).
impl ToMessage for Verdict {
    fn to_message(&self) -> Message {
        match self {
            Self::Created => say!("created"),
            Self::Updated => say!("updated"),
            Self::Unchanged => say!("unchanged"),
            Self::Ok => say!("ok"),
            Self::Unverified => say!("unverified"),
            Self::WrongAnswer => say!("wrong-answer"),
            Self::MissingAnswer => say!("missing-answer"),
            Self::InvalidInput => say!("invalid-input"),
            Self::CompileError => say!("compile-error"),
            Self::Crashed => say!("crashed"),
            Self::TimeLimit => say!("time-limit"),
            Self::MemoryLimit => say!("memory-limit"),
            Self::OutputLimit => say!("output-limit"),
            Self::NoOutput => say!("no-output"),
            Self::CheckerError => say!("checker-error"),
            Self::IoError => say!("io-error"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
