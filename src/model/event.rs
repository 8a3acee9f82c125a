//! All that a command tells the outside. Each reporter renders these in its own way.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Advice, Counterexample, Problem, ProblemTimes, Summary, TestResult};
use crate::base::Message;

pub enum Event {
    /// Jobs begin. A stress test may not know how many.
    Started {
        jobs: Option<usize>,
    },
    /// The build of a program begins, or is over.
    Building {
        file: PathBuf,
        is_over: bool,
    },
    /// One more job has ended, whichever it was.
    Progress,
    /// The result of a job. These come in the order of the jobs.
    Test(TestResult),
    /// The jobs are over, and these are all their results. A trial of programs has none.
    Ended(Arc<Vec<TestResult>>),
    /// What a stress test found.
    Counterexample {
        problem: Arc<Problem>,
        found: Counterexample,
        saved_as: Option<PathBuf>,
        command_line: String,
    },
    /// `init` wrote this config. `undecided` counts the problems that have only candidates.
    ConfigWritten {
        file: PathBuf,
        is_default: bool,
        problems: usize,
        solved: usize,
        undecided: usize,
    },
    /// `tidy` has given a test another number, or would.
    Moved {
        input: PathBuf,
        to: PathBuf,
        dry_run: bool,
    },
    /// What `describe` inferred for a problem. `toml` says the same as the other fields.
    Described {
        problem: String,
        input_format: String,
        constraints: Vec<String>,
        toml: String,
    },
    /// All that `times` found.
    Times(Vec<ProblemTimes>),
    /// `init --update` added the problems of these names, which may be none.
    ConfigUpdated {
        file: PathBuf,
        added: Vec<String>,
    },
    /// Text that is itself the command's result, such as a picture.
    Text(String),
    /// What a command that goes through no tests has done.
    Done(Message),
    /// The rows of a list that is the command's result.
    Listed(Vec<Message>),
    /// What a program printed on standard error.
    ProgramErrors(Vec<u8>),
    /// A line that only says what was done, or what to do next. It never fails a command.
    Note(Message),
    /// The user's answer is read next, on the same line.
    Question(Message),
    Advice(Advice),
    /// A warning that fails the command, and so is shown even to a quiet user.
    FailingAdvice(Message),
    /// A problem is left out since its files cannot be read, or its solution is in doubt. The others go on, and the command fails.
    Unreadable(Message),
    Error(Message),
    /// The last event of a command on tests.
    Finished(Summary),
}

pub trait EventSink: Sync {
    fn emit(&self, event: Event);
}

impl dyn EventSink + '_ {
    pub fn advise(&self, advice: impl Into<Advice>) {
        self.emit(Event::Advice(advice.into()));
    }
}

/// Drops every event, for work that is reported elsewhere.
pub struct Silent;

impl EventSink for Silent {
    fn emit(&self, _: Event) {}
}

/// Keeps the warnings, for a unit test to look at.
#[cfg(test)]
#[derive(Default)]
pub struct Recorder(pub std::sync::Mutex<Vec<String>>);

#[cfg(test)]
impl EventSink for Recorder {
    fn emit(&self, event: Event) {
        if let Event::Advice(advice) = event {
            self.0.lock().unwrap().push(crate::base::ToMessage::to_message(&advice).to_string());
        }
    }
}
