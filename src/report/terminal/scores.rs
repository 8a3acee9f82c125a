//! What `judge` found.

use anstyle::Style;

use super::results::failures;
use super::table::table;
use crate::base::wording::printable;
use crate::model::{Outcome, Score, TestResult};
use crate::report::scores::{Column, columns, cost, rows, subtasks};
use crate::report::style::{BAD, FAINT, GOOD, HEADING, style_of};

pub fn tables(scores: &[Score], results: &[TestResult]) -> String {
    let mut text = String::new();
    for columns in columns(scores, results) {
        let problem = &columns[0].results[0].problem;
        let row = |first: String, style, cells: Vec<(String, Style)>| [vec![(first, style)], cells].concat();
        let each = |cell: &dyn Fn(&Column) -> (String, Style)| columns.iter().map(cell).collect();
        let mut lines = vec![row(
            printable(&problem.name),
            HEADING,
            each(&|column| (printable(column.submission.name()), HEADING)),
        )];
        for (test, outcomes) in rows(&columns) {
            let cell = |outcome: &Outcome| {
                (format!("{} {:>18}", outcome.verdict, cost(outcome)), style_of(outcome.verdict))
            };
            lines.push(row(
                printable(&test.relative),
                Style::new(),
                outcomes.into_iter().map(|outcome| outcome.map(cell).unwrap_or_default()).collect(),
            ));
        }
        for (index, subtask) in subtasks(&columns) {
            let cells = each(&|column| (column.subtask_points(index), Style::new()));
            lines.push(row(format!("subtask {}", printable(&subtask.name)), Style::new(), cells));
        }
        lines.push(row("score".into(), HEADING, each(&|column| (column.points(), HEADING))));
        let expectation = |column: &Column| match column.score.is_as_expected {
            true => (format!("{}: yes", column.submission.expected), GOOD),
            false => (format!("{}: no", column.submission.expected), BAD),
        };
        lines.push(row("as expected".into(), FAINT, each(&expectation)));
        text += &(table(&lines) + "\n");
    }
    text
}

/// For each submission, the first failure that was not expected of it.
pub fn surprises(scores: &[Score], results: &[TestResult]) -> String {
    let line = |score: &Score| {
        let result = &results[score.surprise?];
        Some(format!(
            "{}: {}",
            printable(result.submission()?.name()),
            failures(std::slice::from_ref(result))
        ))
    };
    scores.iter().filter_map(line).collect()
}
