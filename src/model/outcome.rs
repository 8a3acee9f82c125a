//! What became of one job.

use std::hash::Hash;
use std::io;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Advice, Doubt, Points, Reason, Verdict};
use crate::base::resources::Usage;
use crate::base::{Message, ToMessage, hash_of};
use crate::text;

/// The result of a job. The cache stores this very type.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    pub reason: Option<Box<Reason>>,
    /// The lines that follow the reason.
    pub notes: Vec<Message>,
    /// The stored answer that the verdict is about.
    #[serde(skip)]
    pub answer: Option<PathBuf>,
    #[serde(skip)]
    pub wall: Duration,
    /// The time that validating, solving and checking took, when they were last done.
    pub wall_of_steps: Duration,
    /// The CPU time of a built-in solver, which has no `usage` of its own.
    pub builtin_cpu: Option<Duration>,
    /// What the user's program used, if a program ran.
    pub usage: Option<Usage>,
    /// An earlier command found this outcome.
    #[serde(skip)]
    pub cached: bool,
    /// The verdict tells what would be stored.
    #[serde(skip)]
    pub is_dry_run: bool,
    /// `check` has found that `tidy` has work to do on the test.
    #[serde(skip)]
    pub is_untidy: bool,
    /// Equal advice is shown once, however many jobs have it.
    pub advice: Vec<Advice>,
    /// The part of the test's points that a submission earned, from 0 to 1.
    pub score: Option<Points>,
    /// Equal for tests that fail for one reason, such as a compile error, which is then told once.
    pub shared_cause: Option<u64>,
    /// An earlier test has told the shared cause in full.
    #[serde(skip)]
    pub is_repeated: bool,
    /// The end of what the program printed on standard error.
    pub stderr: String,
    /// How a wrong stored answer is still like the solver's.
    pub likeness: Option<text::Likeness>,
}

impl Outcome {
    pub fn new(verdict: Verdict) -> Self {
        Self {
            verdict,
            reason: None,
            notes: Vec::new(),
            answer: None,
            wall: Duration::ZERO,
            wall_of_steps: Duration::ZERO,
            builtin_cpu: None,
            usage: None,
            cached: false,
            is_dry_run: false,
            is_untidy: false,
            advice: Vec::new(),
            score: None,
            shared_cause: None,
            is_repeated: false,
            stderr: String::new(),
            likeness: None,
        }
    }

    /// The CPU time of whatever solved the test.
    pub fn cpu(&self) -> Option<Duration> {
        self.usage.map(|usage| usage.cpu).or(self.builtin_cpu)
    }

    /// The reason and the notes, each on its own line. A repeated cause keeps only its first line.
    pub fn message(&self) -> Option<Message> {
        let mut lines = vec![self.reason.as_ref()?.to_message()];
        lines.extend(self.notes.iter().cloned());
        let message = Message::lines(lines);
        Some(if self.is_repeated { message.first_line() } else { message })
    }

    /// Tells whether the test was refused, and nothing has failed. Scripts know both as `io-error`.
    pub fn is_refused(&self) -> bool {
        self.verdict == Verdict::IoError && matches!(self.reason.as_deref(), Some(Reason::Doubt(_)))
    }

    /// Gives the outcome a deeper reason. The reason that it had becomes the first note.
    pub fn blame(&mut self, reason: Reason) {
        if matches!(reason, Reason::Hindered(_)) {
            self.verdict = Verdict::IoError;
        }
        if let Some(symptom) = self.reason.replace(Box::new(reason)) {
            self.notes.insert(0, symptom.to_message());
        }
    }

    /// `None` if nothing failed.
    pub fn failure(self) -> Option<Failure> {
        if self.verdict.is_failure() { Some(Failure(Box::new(self))) } else { None }
    }

    pub fn about(self, answer: impl AsRef<Path>) -> Self {
        Self { answer: Some(answer.as_ref().to_owned()), ..self }
    }
}

/// An outcome that has a reason, as the error of a step.
#[derive(Clone, Debug)]
pub struct Failure(Box<Outcome>);

impl Failure {
    pub fn new(verdict: Verdict, reason: impl Into<Reason>) -> Self {
        Self(Box::new(Outcome { reason: Some(Box::new(reason.into())), ..Outcome::new(verdict) }))
    }

    /// See [`Outcome::blame`].
    pub fn because(mut self, reason: impl Into<Reason>) -> Self {
        self.blame(reason.into());
        self
    }

    pub fn with_verdict(mut self, verdict: Verdict) -> Self {
        self.verdict = verdict;
        self
    }

    pub fn having_used(mut self, usage: impl Into<Option<Usage>>) -> Self {
        self.usage = usage.into();
        self
    }

    pub fn with_stderr(mut self, stderr: String) -> Self {
        self.stderr = stderr;
        self
    }

    /// `culprit` is the program or the file that fails many tests in this way.
    pub fn caused_by(mut self, culprit: impl Hash) -> Self {
        self.shared_cause = Some(hash_of(culprit) as u64);
        self
    }

    pub fn noting(mut self, line: impl Into<Message>) -> Self {
        self.notes.push(line.into());
        self
    }

    /// Puts the reason into the sentence that `explain` makes of it.
    pub fn explained(mut self, explain: impl FnOnce(Message) -> Message) -> Self {
        self.reason = self.reason.take().map(|reason| Box::new(Reason::Other(explain(reason.to_message()))));
        self
    }

    /// Says which program it was that ended badly, such as "the generator".
    pub fn of_program(mut self, name: Message) -> Self {
        if let Some(Reason::Ended { program, .. }) = self.reason.as_deref_mut() {
            *program = Some(name);
            return self;
        }
        self.explained(|cause| Message::joined(": ", [name, cause]))
    }
}

impl Deref for Failure {
    type Target = Outcome;

    fn deref(&self) -> &Outcome {
        &self.0
    }
}

impl DerefMut for Failure {
    fn deref_mut(&mut self) -> &mut Outcome {
        &mut self.0
    }
}

impl ToMessage for Failure {
    fn to_message(&self) -> Message {
        self.message().unwrap_or_else(|| self.verdict.to_message())
    }
}

impl From<Failure> for Outcome {
    fn from(failure: Failure) -> Self {
        *failure.0
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.downcast::<Doubt>() {
            Ok(doubt) => Self::new(Verdict::IoError, doubt),
            Err(error) => Self::new(Verdict::IoError, error.to_message()),
        }
    }
}

impl From<text::Error> for Failure {
    fn from(error: text::Error) -> Self {
        match error {
            text::Error::Invalid(invalid) => Self::new(Verdict::InvalidInput, invalid.to_message()),
            text::Error::Io(error) => error.into(),
        }
    }
}
