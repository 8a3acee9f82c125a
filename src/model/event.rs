//! All that a command tells the outside. Each reporter renders these in its own way.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{
    Advice, Contestant, Failure, Job, Outcome, Place, Points, Problem, Ranking, Submission, Subtask, Test,
};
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
    /// Text that is itself the command's result, such as a picture.
    Text(String),
    /// What a program printed on standard error.
    ProgramErrors(Vec<u8>),
    Advice(Advice),
    /// A problem is left out since its files cannot be read. The others go on, and the command fails.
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

/// For a second look at what is reported elsewhere.
pub struct Silent;

impl EventSink for Silent {
    fn emit(&self, _: Event) {}
}

#[derive(Clone)]
pub struct TestResult {
    pub problem: Arc<Problem>,
    pub job: Job,
    pub outcome: Outcome,
}

impl TestResult {
    pub fn test(&self) -> &Test {
        &self.problem.tests[self.job.test]
    }

    pub fn submission(&self) -> Option<&Submission> {
        self.job.entrant.submission().map(|index| &self.problem.submissions[index])
    }

    pub fn contestant(&self) -> Option<&Arc<Contestant>> {
        self.submission()?.author.as_ref().map(|author| &author.contestant)
    }

    /// A contestant's test that the jury has failed on counts neither for them nor against them.
    pub fn is_ungraded(&self) -> bool {
        self.outcome.verdict.is_jury_fault() && self.contestant().is_some()
    }

    /// What a submission earned on this test alone. A subtask's rules may give it less.
    pub fn points(&self) -> Option<Points> {
        self.outcome.score.map(|score| score * self.test().points)
    }

    pub fn subtasks(&self) -> impl Iterator<Item = &Subtask> {
        self.test().membership.subtasks().map(|index| &self.problem.subtasks[index])
    }
}

/// The results of each problem.
pub fn by_problem(results: &[TestResult]) -> impl Iterator<Item = (&Problem, &[TestResult])> {
    results.chunk_by(|a, b| a.job.problem == b.job.problem).map(|own| (&*own[0].problem, own))
}

/// How one submission did on one problem.
pub struct Score {
    /// Its part of the command's results. Never empty.
    pub results: Range<usize>,
    pub points: Points,
    pub max_points: Points,
    /// Those that it was run on.
    pub subtasks: Vec<SubtaskScore>,
    /// The first of the command's results that goes against what was expected of it.
    pub surprise: Option<usize>,
    pub is_as_expected: bool,
}

pub struct SubtaskScore {
    /// Into the problem's subtasks.
    pub index: usize,
    pub points: Points,
    pub max_points: Points,
    /// A subtask that it needs, and that was not passed in full.
    pub lacks: Option<usize>,
}

/// The time limits under which a problem's submissions do as is expected of them.
pub struct TimeLimits {
    /// The result with the longest time that must pass, as an index into the command's results.
    pub slowest_passing: usize,
    /// Of each program or subtask that must be too slow, take the slowest test: this is the quickest of those.
    pub quickest_slow: Option<usize>,
}

/// An input on which a stress test failed.
pub struct Counterexample {
    pub input: Vec<u8>,
    pub failure: Failure,
    /// The right answer and the submission's output. `None` if another program failed.
    pub answer_and_output: Option<[Vec<u8>; 2]>,
}

pub struct Summary {
    pub conclusion: Conclusion,
    pub results: Arc<Vec<TestResult>>,
    /// The jobs that ran to an end, and those of them that failed.
    pub total: usize,
    pub failed: usize,
    /// The jobs that an interruption or `--fail-fast` kept from running.
    pub not_run: usize,
    pub wall: Duration,
    /// Where the files that were replaced are kept.
    pub backups: Option<PathBuf>,
}

/// What `check` made of a problem.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audit {
    WrongAnswers,
    /// Some test failed in another way.
    Failed,
    NoCandidateFits,
    NoSolution,
    Verified,
}

/// What each command adds to its summary.
pub enum Conclusion {
    Run {
        place: Place,
        dry_run: bool,
        log_name: String,
    },
    /// With one for each problem among the results.
    Check {
        audits: Vec<Audit>,
    },
    Gen {
        dry_run: bool,
    },
    Judge {
        scores: Vec<Score>,
        time_limits: Vec<TimeLimits>,
        ranking: Ranking,
    },
    Grade {
        scores: Vec<Score>,
        ranking: Ranking,
        /// Every test was run, so the marks are final.
        is_whole: bool,
        /// The folder for each contestant's report.
        reports: PathBuf,
    },
    Stress {
        searched_for: Duration,
        /// The inputs that were too large for the trusted solution.
        passed_over: usize,
    },
    Pack {
        destination: PathBuf,
        dry_run: bool,
    },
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
