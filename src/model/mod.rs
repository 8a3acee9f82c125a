//! Problems, tests, verdicts and events, as plain data.

mod advice;
mod affix;
mod class;
mod event;
mod expectation;
mod in_out;
mod io_rules;
mod judge_rules;
mod language;
mod layout;
mod outcome;
mod pattern;
mod plan;
mod points;
mod problem;
mod program;
mod reason;
mod renumbering;
mod scale;
mod selection;
mod setting;
mod subtask;
mod summary;
mod test;
mod test_result;
mod times;
mod verdict;

pub use advice::{Advice, Doubt};
pub use affix::{Affix, Hint, InferredNaming, answer_words, cuts};
pub use class::{Author, Contestant, Ranking, Remark, Standing};
#[cfg(test)]
pub use event::Recorder;
pub use event::{Event, EventSink, Silent};
pub use expectation::{Expectation, Rule};
pub use in_out::InOut;
pub use io_rules::{IoRule, is_same_on_windows};
pub use judge_rules::{Acceptance, JudgeBuild, JudgeMacro, JudgeRules, SharedChecker, TestRules};
pub use judge_rules::{ValidatorRun, ValidatorSpec};
pub use language::Language;
pub use layout::{Layout, Proof, answer_folder, is_answer_folder, is_in_input_folder};
pub use outcome::{Failure, Outcome};
pub use pattern::Pattern;
pub use plan::{InputSource, TestGroup};
pub use points::Points;
pub use problem::{Evidence, FilesUsed, FolderContents, Io, Problem, Streams};
pub use program::{
    CheckerSpec, Grader, InteractorSpec, Platform, PointScale, ProgramSpec, Protocol, Submission,
};
pub use reason::{Ending, Mismatch, Reason};
pub use renumbering::Renumbering;
pub use scale::Scale;
pub use selection::Selection;
pub use setting::{Origin, Setting, Timing};
pub use subtask::{Membership, Scoring, Share, Subtask};
pub use summary::{Audit, Conclusion, Counterexample, Score, SubtaskScore, Summary, TimeLimits};
pub use test::{Answer, Entrant, Job, Place, Test};
pub use test_result::{TestResult, by_problem};
pub use times::{ProblemTimes, TestTime};
pub use verdict::Verdict;
