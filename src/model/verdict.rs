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
            || say!("unknown verdict `{name}`; {hint}", name, hint = suggestion(name, &all.map(Self::name)));
        all.into_iter().find(|verdict| verdict.name() == name).ok_or_else(unknown)
    }
}

impl ToMessage for Verdict {
    fn to_message(&self) -> Message {
        self.name().to_message()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
