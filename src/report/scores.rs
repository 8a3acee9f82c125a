//! Submissions against tests, laid out for the terminal and for the page.

use std::collections::BTreeMap;

use crate::base::wording::{duration, memory};
use crate::model::{Outcome, Score, Submission, Test, TestResult};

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
        let round = |points: f64| (points * 1000.0).round() / 1000.0 + 0.0;
        format!("{} / {}", round(self.score.points), round(self.score.max_points))
    }
}

/// `12 ms, 3.0 MiB`.
pub fn cost(outcome: &Outcome) -> String {
    outcome
        .usage
        .map(|usage| format!("{}, {}", duration(usage.cpu), memory(usage.memory)))
        .unwrap_or_default()
}
