//! How submissions did on the tests of a problem, and the numbers that every report shows alike.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::base::wording::{duration, memory, printable};
use crate::base::{Message, say};
use crate::model::{Outcome, Points, Score, Submission, Subtask, Test, TestResult, Verdict};

/// One submission to one problem, with its results.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub submission: &'a Submission,
    pub score: &'a Score,
    pub results: &'a [TestResult],
}

/// A test, with its outcome for each submission that ran on it.
pub struct TestRow<'a> {
    pub test: &'a Test,
    pub outcomes: Vec<Option<&'a Outcome>>,
}

impl<'a> Work<'a> {
    pub fn of(score: &'a Score, all_results: &'a [TestResult]) -> Option<Self> {
        let results = &all_results[score.results.clone()];
        Some(Self { submission: results[0].submission()?, score, results })
    }

    pub fn name(self) -> String {
        printable(self.submission.name())
    }

    pub fn compile_error(self) -> Option<&'a TestResult> {
        self.results.iter().find(|result| result.outcome.verdict == Verdict::CompileError)
    }

    pub fn solves_subtask(self, index: usize) -> bool {
        let is_member =
            |result: &&TestResult| result.test().membership.subtasks().any(|other| other == index);
        self.score.subtasks.iter().any(|score| score.index == index && score.lacks.is_none())
            && all_pass(self.results.iter().filter(is_member))
    }

    pub fn points(self) -> String {
        short_out_of(self.score.points, self.score.max_points)
    }

    /// The text is empty if no test of the subtask ran.
    pub fn subtask_points(self, index: usize) -> String {
        let Some(score) = self.score.subtasks.iter().find(|score| score.index == index) else {
            return String::new();
        };
        let points = short_out_of(score.points, score.max_points);
        match score.lacks.map(|index| &self.results[0].problem.subtasks[index].name) {
            Some(needed) => say!("{points} (needs {needed})", points, needed).to_string(),
            None => points,
        }
    }

    pub fn is_as_expected(self) -> Message {
        if self.score.is_as_expected { say!("yes") } else { say!("no") }
    }
}

/// Samples do not count, and some other test must have run.
pub fn all_pass<'a>(results: impl IntoIterator<Item = &'a TestResult>) -> bool {
    let mut counted = results.into_iter().filter(|result| !result.test().membership.is_sample).peekable();
    counted.peek().is_some() && counted.all(|result| result.outcome.verdict == Verdict::Ok)
}

pub fn works_by_problem<'a>(scores: &'a [Score], results: &'a [TestResult]) -> Vec<Vec<Work<'a>>> {
    let works: Vec<_> = scores.iter().filter_map(|score| Work::of(score, results)).collect();
    works.chunk_by(|a, b| a.results[0].job.problem == b.results[0].job.problem).map(<[_]>::to_vec).collect()
}

pub fn test_rows<'a>(works: &[Work<'a>]) -> Vec<TestRow<'a>> {
    let mut rows = BTreeMap::new();
    for (column, work) in works.iter().enumerate() {
        for result in work.results {
            let empty = || TestRow { test: result.test(), outcomes: vec![None; works.len()] };
            rows.entry(result.job.test).or_insert_with(empty).outcomes[column] = Some(&result.outcome);
        }
    }
    rows.into_values().collect()
}

/// The subtasks of which some test ran, by their indices.
pub fn subtasks<'a>(works: &[Work<'a>]) -> BTreeMap<usize, &'a Subtask> {
    let problem = &works[0].results[0].problem;
    let scores = works.iter().flat_map(|work| &work.score.subtasks);
    scores.map(|score| (score.index, &problem.subtasks[score.index])).collect()
}

/// Every report gives a mark to two decimals, as `{points:.2}` does.
pub fn rounded(points: Points) -> Points {
    points.rounded(2)
}

fn short_out_of(points: Points, max_points: Points) -> String {
    format!("{} / {}", rounded(points), rounded(max_points))
}

/// Keeps whole microseconds.
pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// The time and the memory, as in `12 ms, 3.0 MiB`.
pub fn cost(outcome: &Outcome) -> String {
    let Some(usage) = outcome.usage else { return String::new() };
    format!("{}, {}", duration(usage.cpu), memory(usage.memory))
}
