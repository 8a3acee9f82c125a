//! What `judge` found.

use super::results::failures;
use crate::base::ToMessage;
use crate::base::resources::Usage;
use crate::base::say;
use crate::base::wording::{duration, printable};
use crate::model::{Outcome, Score, TestResult, TimeLimits, Verdict};
use crate::report::scores::{Work, cost, subtasks, test_rows, works_by_problem};
use crate::report::style::{BAD, FAINT, GOOD, style_of};
use crate::report::table::{Cell, Row, cell, clipped, fitted, heading, line, plain};

/// With more programs than this, each gets a row and not a column.
pub const MOST_COLUMNS: usize = 6;
/// Two cells of this width fit side by side.
const WIDEST: usize = 39;

pub fn tables(scores: &[Score], results: &[TestResult]) -> String {
    let mut text = String::new();
    for works in works_by_problem(scores, results) {
        let mut rows = match works.len() {
            ..=2 => by_test(&works, |outcome| format!("{:>18}", cost(outcome))),
            3..=MOST_COLUMNS => by_test(&works, |outcome| format!("{:>7}", cpu_time(outcome.usage))),
            _ => by_program(&works),
        };
        for cell in rows.iter_mut().flatten() {
            cell.text = clipped(&cell.text, WIDEST);
        }
        text += &line(fitted(&rows, 1));
    }
    text
}

fn cpu_time(usage: Option<Usage>) -> String {
    usage.map(|usage| duration(usage.cpu)).unwrap_or_default()
}

fn by_test(works: &[Work], cost: fn(&Outcome) -> String) -> Vec<Row> {
    let row = |first: Cell, cell_of: &dyn Fn(Work) -> Cell| -> Row {
        [first].into_iter().chain(works.iter().copied().map(cell_of)).collect()
    };
    let result =
        |outcome: &Outcome| cell(format!("{} {}", outcome.verdict, cost(outcome)), style_of(outcome.verdict));
    let mut rows =
        vec![row(heading(printable(&works[0].results[0].problem.name)), &|work| heading(work.name()))];
    for test_row in test_rows(works) {
        let mut cells = vec![plain(printable(&test_row.test.relative))];
        cells.extend(test_row.outcomes.into_iter().map(|outcome| outcome.map(result).unwrap_or_default()));
        rows.push(cells);
    }
    for (index, subtask) in subtasks(works) {
        let name = plain(say!("subtask {name}", name = subtask.name));
        rows.push(row(name, &|work| plain(work.subtask_points(index))));
    }
    rows.push(row(heading(say!("score")), &|work| heading(work.points())));
    rows.push(row(cell(say!("as expected"), FAINT), &expectation));
    rows
}

fn by_program(works: &[Work]) -> Vec<Row> {
    let subtasks = subtasks(works);
    let mut headings = vec![heading(printable(&works[0].results[0].problem.name))];
    headings
        .extend([say!("score"), say!("first failure"), say!("slowest"), say!("as expected")].map(heading));
    headings.extend(subtasks.values().map(|subtask| heading(printable(&subtask.name))));
    let mut rows = vec![headings];
    for &work in works {
        let failure = work.results.iter().find(|result| result.outcome.verdict.is_failure());
        let slowest =
            work.results.iter().filter_map(|result| result.outcome.usage).max_by_key(|usage| usage.cpu);
        let mut row = vec![
            plain(work.name()),
            heading(work.points()),
            failure.map(|result| cell(result.outcome.verdict, BAD)).unwrap_or_default(),
            plain(cpu_time(slowest)),
            expectation(work),
        ];
        row.extend(subtasks.keys().map(|&index| plain(work.subtask_points(index))));
        rows.push(row);
    }
    rows
}

fn expectation(work: Work) -> Cell {
    let style = if work.score.is_as_expected { GOOD } else { BAD };
    cell(format!("{}: {}", work.submission.expected.to_message(), work.is_as_expected()), style)
}

/// For each submission, the first failure that was not expected of it.
pub fn surprises(scores: &[Score], results: &[TestResult]) -> String {
    let entry = |score: &Score| {
        let result = &results[score.surprise?];
        Some(format!("{}: {}", printable(result.submission()?.name()), failures([result])))
    };
    scores.iter().filter_map(entry).collect()
}

/// Proposes a time limit for a problem's programs. A program that was stopped would have taken longer.
pub fn time_limits(limits: &TimeLimits, results: &[TestResult]) -> String {
    let cpu = |result: &TestResult| result.outcome.usage.unwrap_or_default().cpu;
    let is_stopped = |result: &TestResult| result.outcome.verdict == Verdict::TimeLimit;
    let name =
        |result: &TestResult| result.submission().map(|submission| submission.name()).unwrap_or_default();
    let timing = |result: &TestResult| {
        let program = name(result);
        let time = duration(cpu(result));
        let test = &result.test().relative;
        if is_stopped(result) {
            say!("{program} takes at least {time} on {test}", program, time, test)
        } else {
            say!("{program} takes {time} on {test}", program, time, test)
        }
    };
    let passing = &results[limits.slowest_passing];
    let from = duration(cpu(passing));
    let limit = limits.proposed.unwrap_or_default().as_secs_f64();
    let finding = match limits.quickest_slow.map(|index| &results[index]) {
        Some(slow) if !is_stopped(slow) && cpu(slow) <= cpu(passing) => say!(
            "no time limit fits: {passing}, and must pass; {program} takes {time} on {test} at most, and must not",
            passing = timing(passing),
            program = name(slow),
            time = duration(cpu(slow)),
            test = slow.test().relative
        ),
        _ if is_stopped(passing) => {
            say!("{timing}; raise --time-limit to see which limits fit", timing = timing(passing))
        }
        None => say!("a time limit of {limit} s is safe: {timing}", limit, timing = timing(passing)),
        Some(slow) => {
            let from = format!("{from} ({})", name(passing));
            let to = format!("{} ({})", duration(cpu(slow)), name(slow));
            let range = if is_stopped(slow) {
                say!("time limits from {from} to at least {to} fit", from, to)
            } else {
                say!("time limits from {from} to {to} fit", from, to)
            };
            match limits.proposed {
                Some(_) => say!("a time limit of {limit} s is safe: {range}", limit, range),
                None => say!("no time limit has a safe margin: {range}", range),
            }
        }
    };
    format!("{}: {finding}\n", printable(&passing.problem.name))
}
