//! Problems, tests, verdicts and events, as plain data.

mod event;
mod layout;
mod outcome;
mod problem;
mod program;
mod setting;
mod test;
mod verdict;

#[cfg(test)]
pub use event::Recorder;
pub use event::{
    Audit, Conclusion, Counterexample, Event, EventSink, Score, Summary, TestResult, Unheard, by_problem,
};
pub use layout::{InputPattern, number_after};
pub use outcome::{Failure, Outcome};
pub use problem::{Evidence, FilesUsed, FolderContents, Io, Problem, Streams};
pub use program::{CheckerSpec, ProgramSpec, Protocol, Submission, TestGroup};
pub use setting::{Origin, Setting};
pub use test::{Answer, Job, Place, Test};
pub use verdict::Verdict;
