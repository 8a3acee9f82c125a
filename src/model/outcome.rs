//! What became of one job.

use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Reason, Verdict};
use crate::base::hash_of;
use crate::base::resources::Usage;
use crate::text;

#[derive(Clone, Debug)]
pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
    pub usage: Option<Usage>,
    /// Equal for tests that fail for one reason, such as a compile error, which is then told once.
    pub shared_cause: Option<u64>,
    /// The end of what the program printed on standard error.
    pub stderr: String,
    pub reason: Option<Box<Reason>>,
    pub warning: Option<Box<str>>,
    /// An earlier command found it.
    pub cached: bool,
}

impl Failure {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        let (usage, shared_cause, stderr, reason, warning, cached) = Default::default();
        Self { verdict, message: message.into(), usage, shared_cause, stderr, reason, warning, cached }
    }

    pub fn because(self, reason: Reason) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    pub fn having_used(self, usage: Usage) -> Self {
        Self { usage: Some(usage), ..self }
    }

    /// `culprit` is the program or the file that fails many tests in this way.
    pub fn caused_by(self, culprit: impl Hash) -> Self {
        Self { shared_cause: Some(hash_of(culprit) as u64), ..self }
    }

    /// Adds a line to the message.
    pub fn noting(self, line: &str) -> Self {
        Self { message: format!("{}\n{line}", self.message), ..self }
    }

    /// Starts the message with the program that it is about: "the generator".
    pub fn blaming(self, subject: &str) -> Self {
        Self { message: format!("{subject} {}", self.message), ..self }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(Verdict::IoError, error.to_string())
    }
}

impl From<text::Error> for Failure {
    fn from(error: text::Error) -> Self {
        match error {
            text::Error::Invalid(invalid) => Self::new(Verdict::InvalidInput, invalid.to_string()),
            text::Error::Io(error) => error.into(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub message: Option<String>,
    /// The stored answer that the verdict is about.
    pub answer: Option<PathBuf>,
    pub wall: Duration,
    /// Of the user's program, if one ran.
    pub usage: Option<Usage>,
    pub cached: bool,
    /// Each is told once, however many jobs have it.
    pub warnings: Vec<String>,
    /// The part of the test's points that a submission earned, from 0 to 1.
    pub score: Option<f64>,
    /// These three are as in [`Failure`].
    pub shared_cause: Option<u64>,
    pub stderr: String,
    pub reason: Option<Box<Reason>>,
}

impl Outcome {
    pub fn new(verdict: Verdict) -> Self {
        let (message, answer, wall, usage, cached, warnings, score, shared_cause, stderr, reason) =
            Default::default();
        Self { verdict, message, answer, wall, usage, cached, warnings, score, shared_cause, stderr, reason }
    }

    /// `None` if nothing failed.
    pub fn failure(self) -> Option<Failure> {
        let Self { verdict, message, usage, shared_cause, stderr, reason, cached, .. } = self;
        verdict.is_failure().then(|| Failure {
            verdict,
            message: message.unwrap_or_default(),
            usage,
            shared_cause,
            stderr,
            reason,
            warning: None,
            cached,
        })
    }

    /// Starts the message of a wrong answer with its likely cause.
    pub fn suspecting(self, cause: Option<Reason>) -> Self {
        let Some(cause) = cause.filter(|_| self.verdict == Verdict::WrongAnswer) else { return self };
        let message = format!("{}\n{}", cause.message(), self.message.unwrap_or_default());
        Self { message: Some(message), reason: Some(cause.into()), ..self }
    }

    pub fn about(self, answer: impl AsRef<Path>) -> Self {
        Self { answer: Some(answer.as_ref().to_owned()), ..self }
    }
}

impl From<Failure> for Outcome {
    fn from(failure: Failure) -> Self {
        let Failure { verdict, message, usage, shared_cause, stderr, reason, warning, cached } = failure;
        let warnings = Vec::from_iter(warning.map(String::from));
        Self {
            message: Some(message),
            usage,
            shared_cause,
            stderr,
            reason,
            warnings,
            cached,
            ..Self::new(verdict)
        }
    }
}
