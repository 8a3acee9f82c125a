//! What `judge` found.

use std::time::Duration;

use super::results::entries;
use crate::base::resources::Usage;
use crate::base::wording::{duration, printable};
use crate::base::{Message, ToMessage, say};
use crate::model::{Outcome, Score, TestResult, TimeLimits, Verdict};
use crate::report::prose::about;
use crate::report::scores::{Work, cost, subtasks, test_rows, works_by_problem};
use crate::report::style::{BAD, FAINT, GOOD, status_of, style_of};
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
    let result = |outcome: &Outcome| {
        cell(format!("{} {}", status_of(outcome), cost(outcome)), style_of(outcome.verdict))
    };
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
            failure.map(|result| cell(status_of(&result.outcome), BAD)).unwrap_or_default(),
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
        Some(entries(&format!("{}: ", printable(result.submission()?.name())), [result]))
    };
    scores.iter().filter_map(entry).collect()
}

/// Proposes a time limit for a problem's programs. A program that was stopped would have taken longer.
pub fn time_limits(limits: &TimeLimits, results: &[TestResult]) -> String {
    let passing = &results[limits.slowest_passing];
    let slow = limits.quickest_slow.map(|index| &results[index]);
    let conclusion = match (slow, limits.proposed) {
        (Some(slow), _) if !is_stopped(slow) && cpu(slow) <= cpu(passing) => {
            say!("no time limit passes the right programs and stops the slow ones")
        }
        _ if is_stopped(passing) => say!("raise --time-limit to see which time limit is safe"),
        (_, Some(limit)) => say!("a time limit of {limit} s is safe", limit = limit.as_secs_f64()),
        (_, None) => say!("no time limit has a safe margin"),
    };
    let mut lines = vec![conclusion, say!("The slowest right program: {timing}.", timing = timing(passing))];
    if let Some(slow) = slow {
        lines.push(say!("The fastest slow program: {timing}.", timing = timing(slow)));
    }
    about(&printable(&passing.problem.name), &Message::lines(lines))
}

fn timing(result: &TestResult) -> Message {
    let program = result.submission().map(|submission| submission.name()).unwrap_or_default();
    let time = duration(cpu(result));
    let test = &result.test().relative;
    if is_stopped(result) {
        say!("{program} takes at least {time} on {test}", program, time, test)
    } else {
        say!("{program} takes {time} on {test}", program, time, test)
    }
}

fn cpu(result: &TestResult) -> Duration {
    result.outcome.usage.unwrap_or_default().cpu
}

fn is_stopped(result: &TestResult) -> bool {
    result.outcome.verdict == Verdict::TimeLimit
}
