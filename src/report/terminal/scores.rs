//! What `judge` found.

use anstyle::Style;

use super::results::failures;
use crate::base::resources::Usage;
use crate::base::wording::{duration, printable};
use crate::model::{Outcome, Score, TestResult};
use crate::report::scores::{Column, columns, cost, rows, subtasks};
use crate::report::style::{BAD, FAINT, GOOD, HEADING, style_of};
use crate::report::table::{Row, clipped, fitted};

/// With more programs than this, each gets a row and not a column.
pub const MOST_COLUMNS: usize = 6;
/// Two such cells fit side by side.
const WIDEST: usize = 39;

pub fn tables(scores: &[Score], results: &[TestResult]) -> String {
    let table = |columns: Vec<Column>| {
        let mut rows = match columns.len() {
            ..=2 => by_test(&columns, |outcome| format!("{:>18}", cost(outcome))),
            3..=MOST_COLUMNS => by_test(&columns, |outcome| format!("{:>7}", time(outcome.usage))),
            _ => by_program(&columns),
        };
        rows.iter_mut().flatten().for_each(|(text, _)| *text = clipped(std::mem::take(text), WIDEST));
        fitted(&rows, 1) + "\n"
    };
    columns(scores, results).into_iter().map(table).collect()
}

fn time(usage: Option<Usage>) -> String {
    usage.map(|usage| duration(usage.cpu)).unwrap_or_default()
}

fn by_test(columns: &[Column], cost: fn(&Outcome) -> String) -> Vec<Row> {
    let row = |first: String, style, cells: Row| [vec![(first, style)], cells].concat();
    let each = |cell: &dyn Fn(&Column) -> (String, Style)| columns.iter().map(cell).collect();
    let names = each(&|column| (printable(column.submission.name()), HEADING));
    let mut lines = vec![row(printable(&columns[0].results[0].problem.name), HEADING, names)];
    for (test, outcomes) in rows(columns) {
        let cell =
            |outcome: &Outcome| (format!("{} {}", outcome.verdict, cost(outcome)), style_of(outcome.verdict));
        let cells = outcomes.into_iter().map(|outcome| outcome.map(cell).unwrap_or_default());
        lines.push(row(printable(&test.relative), Style::new(), cells.collect()));
    }
    for (index, subtask) in subtasks(columns) {
        let cells = each(&|column| (column.subtask_points(index), Style::new()));
        lines.push(row(format!("subtask {}", printable(&subtask.name)), Style::new(), cells));
    }
    lines.push(row("score".into(), HEADING, each(&|column| (column.points(), HEADING))));
    lines.push(row("as expected".into(), FAINT, each(&expectation)));
    lines
}

fn by_program(columns: &[Column]) -> Vec<Row> {
    let subtasks = subtasks(columns);
    let first =
        [&printable(&columns[0].results[0].problem.name), "score", "first failure", "slowest", "as expected"];
    let headings = first
        .map(String::from)
        .into_iter()
        .chain(subtasks.iter().map(|(_, subtask)| printable(&subtask.name)));
    let row = |column: &Column| {
        let outcomes = || column.results.iter().map(|result| &result.outcome);
        let failure = outcomes().map(|outcome| outcome.verdict).find(|verdict| verdict.is_failure());
        let slowest = outcomes().filter_map(|outcome| outcome.usage).max_by_key(|usage| usage.cpu);
        let first = [
            (printable(column.submission.name()), Style::new()),
            (column.points(), HEADING),
            (failure.map(|verdict| verdict.to_string()).unwrap_or_default(), BAD),
            (time(slowest), Style::new()),
            expectation(column),
        ];
        first
            .into_iter()
            .chain(subtasks.iter().map(|&(index, _)| (column.subtask_points(index), Style::new())))
            .collect()
    };
    [headings.map(|heading| (heading, HEADING)).collect()]
        .into_iter()
        .chain(columns.iter().map(row))
        .collect()
}

fn expectation(column: &Column) -> (String, Style) {
    match column.score.is_as_expected {
        true => (format!("{}: yes", column.submission.expected), GOOD),
        false => (format!("{}: no", column.submission.expected), BAD),
    }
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
