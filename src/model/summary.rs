//! What a command concludes from its results.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Failure, Place, Points, Ranking, TestResult};
use crate::base::Message;

/// How one submission did on one problem.
pub struct Score {
    /// The submission's part of the command's results. Never empty.
    pub results: Range<usize>,
    pub points: Points,
    pub max_points: Points,
    /// Those that it was run on.
    pub subtasks: Vec<SubtaskScore>,
    /// The first of the command's results that goes against what was expected of the submission.
    pub surprise: Option<usize>,
    pub is_as_expected: bool,
    /// With its version and its width. Only `grade` asks for it.
    pub compiler: Option<Message>,
}

pub struct SubtaskScore {
    /// An index into the problem's subtasks.
    pub index: usize,
    pub points: Points,
    pub max_points: Points,
    /// A subtask that this subtask needs, and that was not passed in full.
    pub lacks: Option<usize>,
}

/// The time limits under which a problem's submissions do as is expected of them.
pub struct TimeLimits {
    /// The result with the longest time that must pass, as an index into the command's results.
    pub slowest_passing: usize,
    /// Of each program or subtask that must be too slow, take the slowest test: this is the quickest of those.
    pub quickest_slow: Option<usize>,
    /// A round limit that is well clear of both.
    pub proposed: Option<Duration>,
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
    /// There is an audit for each problem among the results.
    Check {
        audits: Vec<Audit>,
    },
    Gen {
        dry_run: bool,
    },
    Tidy {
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
