//! What a person reads.

use std::path::Path;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Record, Subject, Summary, Verbosity, by_problem, console};
use crate::interrupt;
use crate::outcome::{Outcome, Status};
use crate::text::names::{counted, printable};

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const FAINT: Style = Style::new().dimmed();
pub const HEADING: Style = Style::new().bold();

pub fn style_of(status: Status) -> Style {
    match status {
        Status::Updated | Status::Unverified => NOTABLE,
        _ if status.is_failure() => BAD,
        _ => GOOD,
    }
}

fn path_of<'a>(subject: Subject<'a>, outcome: &'a Outcome) -> &'a Path {
    outcome
        .output
        .as_ref()
        .filter(|_| !outcome.status.is_failure() || outcome.status == Status::WrongAnswer)
        .unwrap_or(&subject.test.input)
}

/// A test as it ends. Why it failed is left for the summary.
pub fn test_line(subject: Subject, outcome: &Outcome) -> String {
    let (status, style) = (outcome.status, style_of(outcome.status));
    let cost = match outcome.usage {
        _ if outcome.cached => "cached".into(),
        Some(usage) => {
            format!("{}, {} of CPU, {}", duration(outcome.wall), duration(usage.cpu), memory(usage.memory))
        }
        None => duration(outcome.wall),
    };
    let program = subject.entry.map(|entry| printable(&entry.name) + ": ").unwrap_or_default();
    format!(
        "{program}{style}{status}{style:#} {} {FAINT}({cost}){FAINT:#}\n",
        printable(path_of(subject, outcome))
    )
}

/// Tests that failed for a common cause share one entry.
fn lines_where(records: &[Record], wanted: impl Fn(Status) -> bool) -> String {
    let records: Vec<_> = records.iter().filter(|record| wanted(record.outcome.status)).collect();
    let cause = |record: &Record| {
        let headline = record.outcome.message.as_ref()?.lines().next()?.to_owned();
        record.outcome.is_common.then_some((std::ptr::from_ref(record.subject.set), headline))
    };
    let entry = |group: &[&Record]| {
        let Record { subject, outcome } = group[0];
        let Some(message) = &outcome.message else { return test_line(*subject, outcome) };
        let what = match group.len() {
            1 => printable(path_of(*subject, outcome)),
            count => format!("{count} tests of {}", printable(&subject.set.problem.name)),
        };
        let (status, style) = (outcome.status, style_of(outcome.status));
        format!("{style}{status}{style:#} {what}: {}\n", indented(message))
    };
    records.chunk_by(|a, b| cause(a).is_some() && cause(a) == cause(b)).map(entry).collect()
}

pub fn indented(message: &str) -> String {
    message.lines().map(printable).collect::<Vec<_>>().join("\n    ")
}

pub fn failures(records: &[Record]) -> String {
    lines_where(records, Status::is_failure)
}

/// A row per problem that counts each of `statuses`, then each updated answer and each failure.
pub fn results(records: &[Record], statuses: &[Status]) -> String {
    if records.is_empty() {
        return String::new();
    }
    let headings = [
        &["problem", "tests"][..],
        &statuses.iter().map(|status| status.name()).collect::<Vec<_>>(),
        &["failed", "total", "slowest"],
    ];
    let mut rows = vec![headings.concat().into_iter().map(|heading| (heading.to_owned(), HEADING)).collect()];
    for (set, records) in by_problem(records) {
        let plain = |text: String| (text, Style::new());
        let count = |wanted: &dyn Fn(Status) -> bool, style| {
            let count = records.iter().filter(|record| wanted(record.outcome.status)).count();
            (count.to_string(), if count == 0 { FAINT } else { style })
        };
        let times = || records.iter().map(|record| record.outcome.wall);
        let mut row = vec![plain(printable(&set.problem.name)), plain(records.len().to_string())];
        row.extend(statuses.iter().map(|&status| count(&|other| other == status, style_of(status))));
        row.push(count(&Status::is_failure, BAD));
        row.extend([times().sum(), times().max().unwrap_or_default()].map(|time| plain(duration(time))));
        rows.push(row);
    }
    let updated = match console().verbosity {
        Verbosity::Verbose => String::new(), // Each was named as it came.
        _ => lines_where(records, |status| status == Status::Updated),
    };
    let named = updated + &failures(records);
    format!("{}\n{named}{}", table(&rows), if named.is_empty() { "" } else { "\n" })
}

/// The first column is aligned left, the others right.
pub fn table(rows: &[Vec<(String, Style)>]) -> String {
    let width =
        |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.0.width())).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<(String, Style)>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, ((text, style), width))| {
            let (padding, text) = (" ".repeat(width - text.width()), format!("{style}{text}{style:#}"));
            if column == 0 { text + &padding } else { padding + &text }
        });
        cells.collect::<Vec<_>>().join("  ") + "\n"
    };
    rows.iter().map(line).collect()
}

pub fn closing(summary: &Summary) -> String {
    let mut text = String::new();
    if let Some(folder) = &summary.backups {
        text += &format!("The files that were replaced are kept in {}\n", printable(folder));
    }
    if summary.not_run > 0 {
        let cause = if interrupt::requested() { "Interrupted" } else { "Stopped at the first failure" };
        text += &format!("{cause}: {} not run\n", counted(summary.not_run, "test"));
    }
    let verdict = match summary.failed() {
        0 => format!("{GOOD}none failed{GOOD:#}"),
        failed => format!("{BAD}{failed} failed{BAD:#}"),
    };
    let cached = match summary.records.iter().filter(|record| record.outcome.cached).count() {
        0 => String::new(),
        count => format!(" ({count} cached)"),
    };
    text + &format!(
        "{}{cached} in {}, {verdict}\n",
        counted(summary.records.len(), "test"),
        duration(summary.wall)
    )
}

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() * 1000.0 {
        ms @ ..10.0 => format!("{ms:.2} ms"),
        ms @ ..1000.0 => format!("{ms:.0} ms"),
        ms => format!("{:.2} s", ms / 1000.0),
    }
}

pub fn memory(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}
