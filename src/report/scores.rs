//! Programs against tests: what `judge` found.

use anstyle::Style;

use super::terminal::{self, BAD, FAINT, GOOD, HEADING, duration, memory, style_of};
use super::{Record, by_problem};
use crate::outcome::{Outcome, Status};
use crate::suite::Test;
use crate::text::names::printable;

/// A program that is judged.
pub struct Entry {
    pub name: String,
    /// `Ok` is for every test; any other status, for at least one.
    pub expected: Status,
}

/// How one program did on one problem.
pub struct Column<'a> {
    pub entry: &'a Entry,
    pub records: &'a [Record<'a>],
}

/// The columns of one problem's records.
pub fn columns<'a>(records: &'a [Record<'a>]) -> Vec<Column<'a>> {
    let entry = |record: &Record| record.subject.entry.map(std::ptr::from_ref);
    let groups = records.chunk_by(|a, b| entry(a) == entry(b));
    groups.filter_map(|records| Some(Column { entry: records[0].subject.entry?, records })).collect()
}

/// Each test that ran, with its outcome in each column.
pub fn rows<'a>(columns: &[Column<'a>]) -> Vec<(&'a Test, Vec<Option<&'a Outcome>>)> {
    let mut rows = std::collections::BTreeMap::new();
    for (index, column) in columns.iter().enumerate() {
        for Record { subject, outcome } in column.records {
            // The tests of a set lie in one vector, so their addresses are in their order.
            let row = rows
                .entry(std::ptr::from_ref(subject.test))
                .or_insert_with(|| (subject.test, vec![None; columns.len()]));
            row.1[index] = Some(outcome);
        }
    }
    rows.into_values().collect()
}

impl Column<'_> {
    /// `7.5 / 10`.
    pub fn score(&self) -> String {
        let round = |points: f64| (points * 1000.0).round() / 1000.0 + 0.0;
        let earned = self.records.iter().filter_map(|record| record.outcome.score).sum();
        let possible = self.records.iter().map(|record| record.subject.set.mark(record.subject.test)).sum();
        format!("{} / {}", round(earned), round(possible))
    }

    /// The first test whose verdict goes against what was expected, or that has none.
    pub fn surprise(&self) -> Option<&Record<'_>> {
        let expected = self.entry.expected;
        let is_surprise =
            |status: Status| status != expected && (expected == Status::Ok || status.is_no_verdict());
        self.records.iter().find(|record| is_surprise(record.outcome.status))
    }

    pub fn gets_expected(&self) -> bool {
        self.records.iter().any(|record| record.outcome.status == self.entry.expected)
    }

    pub fn is_as_expected(&self) -> bool {
        self.gets_expected() && self.surprise().is_none()
    }
}

/// `12 ms, 3.0 MiB`.
pub fn cost(outcome: &Outcome) -> String {
    outcome
        .usage
        .map(|usage| format!("{}, {}", duration(usage.cpu), memory(usage.memory)))
        .unwrap_or_default()
}

pub fn tables(records: &[Record]) -> String {
    let mut text = String::new();
    for (set, records) in by_problem(records) {
        let columns = columns(records);
        let row = |first: String, style, cells: Vec<(String, Style)>| [vec![(first, style)], cells].concat();
        let each = |cell: &dyn Fn(&Column) -> (String, Style)| columns.iter().map(cell).collect();
        let mut table = vec![row(
            printable(&set.problem.name),
            HEADING,
            each(&|column| (printable(&column.entry.name), HEADING)),
        )];
        for (test, outcomes) in rows(&columns) {
            let cell = |outcome: &Outcome| {
                (format!("{} {:>18}", outcome.status, cost(outcome)), style_of(outcome.status))
            };
            table.push(row(
                printable(&test.below),
                Style::new(),
                outcomes.into_iter().map(|outcome| outcome.map(cell).unwrap_or_default()).collect(),
            ));
        }
        table.push(row("score".into(), HEADING, each(&|column| (column.score(), HEADING))));
        let expectation = |column: &Column| match column.is_as_expected() {
            true => (format!("{}: yes", column.entry.expected), GOOD),
            false => (format!("{}: no", column.entry.expected), BAD),
        };
        table.push(row("as expected".into(), FAINT, each(&expectation)));
        text += &(terminal::table(&table) + "\n");
    }
    text + &surprises(records)
}

/// For each program, the first failure that was not expected of it.
pub fn surprises(records: &[Record]) -> String {
    let line = |column: Column| {
        let record = column.surprise()?;
        Some(format!(
            "{}: {}",
            printable(&column.entry.name),
            terminal::failures(std::slice::from_ref(record))
        ))
    };
    by_problem(records).flat_map(|(_, records)| columns(records)).filter_map(line).collect()
}
