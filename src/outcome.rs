//! What became of one test.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use crate::os::Usage;
use crate::text::{
    self,
    names::{printable, suggestion},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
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

impl Status {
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

    /// Tells whether the fault lies with the test or its checker, and not with a program on trial.
    pub fn is_no_verdict(self) -> bool {
        matches!(self, Self::MissingAnswer | Self::InvalidInput | Self::CheckerError | Self::IoError)
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Created | Self::Updated | Self::Unchanged | Self::Ok | Self::Unverified)
    }
}

/// Takes the statuses that a judged program can get.
impl FromStr for Status {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        use Status::*;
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
            || format!("unknown verdict `{}`; {}", printable(name), suggestion(name, &all.map(Self::name)));
        all.into_iter().find(|status| status.name() == name).ok_or_else(unknown)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
    pub usage: Option<Usage>,
    /// The cause lies in the problem, not in this test, and is told only once.
    pub is_common: bool,
}

impl Failure {
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), usage: None, is_common: false }
    }

    pub fn having_used(self, usage: Usage) -> Self {
        Self { usage: Some(usage), ..self }
    }

    pub fn of_every_test(self) -> Self {
        Self { is_common: true, ..self }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(Status::IoError, error.to_string())
    }
}

impl From<text::Error> for Failure {
    fn from(error: text::Error) -> Self {
        match error {
            text::Error::Invalid(invalid) => Self::new(Status::InvalidInput, invalid.to_string()),
            text::Error::Io(error) => error.into(),
        }
    }
}

/// Makes an I/O error say what was being done, and to which file.
pub fn cannot<'a>(verb: &'a str, path: &'a Path) -> impl FnOnce(io::Error) -> io::Error + 'a {
    move |error| io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", printable(path)))
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub status: Status,
    pub message: Option<String>,
    /// The answer that the status speaks of.
    pub output: Option<PathBuf>,
    pub wall: Duration,
    /// Of the user's program, if one ran.
    pub usage: Option<Usage>,
    pub cached: bool,
    /// The points that a judged program earned.
    pub score: Option<f64>,
    /// As in [`Failure`].
    pub is_common: bool,
}

impl Outcome {
    pub fn new(status: Status) -> Self {
        Self {
            status,
            message: None,
            output: None,
            wall: Duration::ZERO,
            usage: None,
            cached: false,
            score: None,
            is_common: false,
        }
    }

    pub fn about(self, answer: impl AsRef<Path>) -> Self {
        Self { output: Some(answer.as_ref().to_owned()), ..self }
    }
}

impl From<Failure> for Outcome {
    fn from(Failure { status, message, usage, is_common }: Failure) -> Self {
        Self { message: Some(message), usage, is_common, ..Self::new(status) }
    }
}
