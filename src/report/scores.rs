//! Submissions against tests, laid out for the terminal and for the page.

use std::collections::BTreeMap;

use crate::base::wording::{duration, memory, printable};
use crate::model::Points;
use crate::model::{Outcome, Score, Submission, Subtask, Test, TestResult, TimeLimits, Verdict};

/// How one submission did on one problem.
pub struct Column<'a> {
    pub submission: &'a Submission,
    pub score: &'a Score,
    pub results: &'a [TestResult],
}

/// The columns of each problem.
pub fn columns<'a>(scores: &'a [Score], results: &'a [TestResult]) -> Vec<Vec<Column<'a>>> {
    let problem = |score: &Score| results[score.results.start].job.problem;
    let column = |score: &'a Score| {
        let results = &results[score.results.clone()];
        Some(Column { submission: results[0].submission()?, score, results })
    };
    scores
        .chunk_by(|a, b| problem(a) == problem(b))
        .map(|own| own.iter().filter_map(column).collect())
        .collect()
}

/// Each test that ran, with its outcome in each column.
pub fn rows<'a>(columns: &[Column<'a>]) -> Vec<(&'a Test, Vec<Option<&'a Outcome>>)> {
    let mut rows = BTreeMap::new();
    for (index, column) in columns.iter().enumerate() {
        for result in column.results {
            let row =
                rows.entry(result.job.test).or_insert_with(|| (result.test(), vec![None; columns.len()]));
            row.1[index] = Some(&result.outcome);
        }
    }
    rows.into_values().collect()
}

impl Column<'_> {
    /// `7.5 / 10`.
    pub fn points(&self) -> String {
        out_of(self.score.points, self.score.max_points)
    }

    /// `0 / 70 (needs small)`. Empty if no test of it ran.
    pub fn subtask_points(&self, index: usize) -> String {
        let Some(own) = self.score.subtasks.iter().find(|subtask| subtask.index == index) else {
            return String::new();
        };
        let lack = own
            .lacks
            .map(|needed| format!(" (needs {})", printable(&self.results[0].problem.subtasks[needed].name)));
        out_of(own.points, own.max_points) + &lack.unwrap_or_default()
    }
}

/// Those of which some test ran, with their indices.
pub fn subtasks<'a>(columns: &[Column<'a>]) -> Vec<(usize, &'a Subtask)> {
    let has_run =
        |index: usize| columns.iter().flat_map(|column| &column.score.subtasks).any(|own| own.index == index);
    columns[0].results[0].problem.subtasks.iter().enumerate().filter(|&(index, _)| has_run(index)).collect()
}

fn out_of(points: Points, max_points: Points) -> String {
    format!("{} / {}", points.rounded(3), max_points.rounded(3))
}

/// A sentence on which time limits fit a problem's programs. One that was stopped would have taken longer.
pub fn time_limits(limits: &TimeLimits, results: &[TestResult]) -> String {
    let time = |result: &TestResult| result.outcome.usage.unwrap_or_default().cpu;
    let is_stopped = |result: &TestResult| result.outcome.verdict == Verdict::TimeLimit;
    let name = |result: &TestResult| result.submission().map(|own| printable(own.name())).unwrap_or_default();
    let takes = |result: &TestResult| {
        let least = if is_stopped(result) { "at least " } else { "" };
        format!(
            "{} takes {least}{} on {}",
            name(result),
            duration(time(result)),
            printable(&result.test().relative)
        )
    };
    let (passing, slow) =
        (&results[limits.slowest_passing], limits.quickest_slow.map(|place| &results[place]));
    let from = duration(time(passing));
    let finding = match slow {
        Some(slow) if !is_stopped(slow) && time(slow) <= time(passing) => {
            format!(
                "no time limit fits: {}, and must pass; {} at most, and must not",
                takes(passing),
                takes(slow)
            )
        }
        _ if is_stopped(passing) => format!("{}; raise --time-limit to see which limits fit", takes(passing)),
        None => format!("time limits from {from} fit: {}", takes(passing)),
        Some(slow) => {
            let least = if is_stopped(slow) { "at least " } else { "" };
            format!(
                "time limits from {from} ({}) to {least}{} ({}) fit",
                name(passing),
                duration(time(slow)),
                name(slow)
            )
        }
    };
    format!("{}: {finding}", printable(&passing.problem.name))
}

/// `12 ms, 3.0 MiB`.
pub fn cost(outcome: &Outcome) -> String {
    outcome
        .usage
        .map(|usage| format!("{}, {}", duration(usage.cpu), memory(usage.memory)))
        .unwrap_or_default()
}
