//! Problems, tests, verdicts and events, as plain data.

mod class;
mod event;
mod expectation;
mod io_rules;
mod layout;
mod outcome;
mod pattern;
mod plan;
mod problem;
mod program;
mod reason;
mod setting;
mod subtask;
mod test;
mod verdict;

pub use class::{Author, Contestant, Ranking, Remark, Standing};
#[cfg(test)]
pub use event::Recorder;
pub use event::{
    Audit, Conclusion, Counterexample, Event, EventSink, Score, SubtaskScore, Summary, TestResult,
    TimeLimits, Unheard, by_problem,
};
pub use expectation::{Expectation, Rule};
pub use io_rules::{IoRule, is_same_on_windows};
pub use layout::{Layout, Proof, answer_folder, is_answer_folder, is_in_input_folder};
pub use outcome::{Failure, Outcome};
pub use pattern::Pattern;
pub use plan::{InputSource, TestGroup};
pub use problem::{Evidence, FilesUsed, FolderContents, Io, Problem, Streams};
pub use program::{CheckerSpec, Grader, InteractorSpec, PointScale, ProgramSpec, Protocol, Submission};
pub use reason::{Mismatch, Reason};
pub use setting::{Origin, Setting};
pub use subtask::{Membership, Scoring, Share, Subtask};
pub use test::{Answer, Job, Place, Test};
pub use verdict::Verdict;
