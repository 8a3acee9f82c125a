//! The report as one page that needs no other file, no script and no network.

mod overview;
mod plot;
mod scoreboard;

use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::marks::{Marks, is_final, warn_unwritten};
use super::scores::{self, Column};
use super::{Phrases, Reporter, pictures};
use crate::base::wording::{counted, duration, printable};
use crate::model::{Conclusion, Event, EventSink, Outcome, Summary, TestResult, by_problem};
use crate::store::Writer;
use crate::text::Readable;

/// Beyond these the page would be slow to open. Every test is still in a table.
const MOST_FAILURES: usize = 200;
const MOST_PICTURES: usize = 12;
const SMALL_INPUT: u64 = 2000;
/// A longer table starts folded.
const SHORT_TABLE: usize = 100;

pub struct Page {
    pub path: PathBuf,
    pub writer: Arc<Writer>,
    pub phrases: &'static Phrases,
}

impl Reporter for Page {
    fn render(&self, event: &Event, events: &dyn EventSink) -> io::Result<()> {
        let Event::Finished(summary) = event else { return Ok(()) };
        let html = match (&summary.conclusion, Marks::of(summary, self.phrases)) {
            (Conclusion::Grade { .. }, Some(marks)) if is_final(summary) => scoreboard::page(marks),
            (Conclusion::Grade { .. }, _) => {
                warn_unwritten(&self.path, events);
                return Ok(());
            }
            _ => page(summary),
        };
        self.writer.write(&self.path, html.as_bytes())
    }
}

/// The only way by which a name or a program's output gets into the page.
fn text(raw: impl AsRef<OsStr>) -> String {
    quick_xml::escape::escape(printable(raw)).into_owned()
}

fn page(summary: &Summary) -> String {
    let (command, columns) = match &summary.conclusion {
        Conclusion::Judge { scores, .. } => ("judge", scores::columns(scores, &summary.results)),
        Conclusion::Check { .. } => ("check", Vec::new()),
        _ => ("run", Vec::new()),
    };
    let title = format!("inp2out {command}: {}, {} failed", counted(summary.total, "test"), summary.failed);
    let not_run = if summary.not_run > 0 {
        format!(" {} did not run.", counted(summary.not_run, "test"))
    } else {
        String::new()
    };
    let problems: String = by_problem(&summary.results)
        .enumerate()
        .map(|(index, (_, results))| section(results, columns.get(index).map_or(&[], Vec::as_slice)))
        .collect();
    let (time, overview, failures) =
        (duration(summary.wall), overview::of(summary), failures(&summary.results));
    document("en", &title, &format!("<p>Took {time}.{not_run}</p>\n{overview}{failures}{problems}"))
}

/// Both `title` and `body` are HTML already.
fn document(language: &str, title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang='{language}'><head><meta charset='utf-8'><meta name='viewport' content='width=device-width'>\n\
         <meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
         <title>{title}</title><style>\n{}</style></head><body>\n<h1>{title}</h1>{body}</body></html>\n",
        include_str!("style.css"),
    )
}

/// Tells a result from every other on the page.
fn anchor(TestResult { job, .. }: &TestResult) -> String {
    format!("{}-{}-{}", job.problem, job.test, job.entrant.submission().unwrap_or(0))
}

fn verdict(outcome: &Outcome) -> String {
    format!(
        "<span class='{}'>{}</span>",
        if outcome.verdict.is_failure() { "bad" } else { "good" },
        outcome.verdict
    )
}

fn message(outcome: &Outcome) -> Vec<String> {
    let Some(message) = outcome.message() else { return Vec::new() };
    message.to_string().lines().map(text).collect()
}

fn failures(results: &[TestResult]) -> String {
    let failed: Vec<_> = results.iter().filter(|result| result.outcome.verdict.is_failure()).collect();
    let mut html = if failed.is_empty() { String::new() } else { "<h2>Failures</h2>\n".to_owned() };
    for (index, result) in failed.iter().take(MOST_FAILURES).enumerate() {
        let outcome = &result.outcome;
        let program = result
            .submission()
            .map(|submission| format!(" <small>by</small> {}", text(submission.name())))
            .unwrap_or_default();
        html += &format!(
            "<h3 id='f{}'>{} {}{program}</h3><pre>{}</pre>\n",
            anchor(result),
            verdict(outcome),
            text(&result.test().input),
            message(outcome).join("\n")
        );
        html.extend((index < MOST_PICTURES).then(|| figure(result)).flatten());
    }
    if failed.len() > MOST_FAILURES {
        html += &format!("<p>The other {} are in the tables below.</p>\n", failed.len() - MOST_FAILURES);
    }
    html
}

fn figure(result: &TestResult) -> Option<String> {
    let kind =
        result.problem.builtin.filter(|_| result.test().size.is_some_and(|size| size <= SMALL_INPUT))?;
    let drawn = kind.pictures(result.test().reader().ok()?).ok()?;
    let svg = pictures::svg(&drawn[..drawn.len().min(4)]).replace(" xmlns='http://www.w3.org/2000/svg'", "");
    Some(format!("<figure>{svg}<figcaption>{}</figcaption></figure>\n", text(&result.test().relative)))
}

fn section(results: &[TestResult], columns: &[Column]) -> String {
    let mut html = format!("<h2 id='p{}'>{}</h2>\n", results[0].job.problem, text(&results[0].problem.name));
    if columns.is_empty() {
        let row = |result: &TestResult| {
            let outcome = &result.outcome;
            let time = if outcome.cached { "cached".into() } else { duration(outcome.wall) };
            let note = message(outcome).into_iter().next().unwrap_or_default();
            let name = format!("<span id='t{}'>{}</span>", anchor(result), text(&result.test().relative));
            [name, verdict(outcome), time, scores::cost(outcome), note].to_vec()
        };
        let headings = ["Test", "Status", "Wall time", "CPU, memory", ""].map(String::from);
        html += &(plot::times(results) + &table(&headings, results.iter().map(row).collect()));
    } else {
        html += &judged(columns);
    }
    html.extend(
        columns
            .first()
            .map_or(results, |column| column.results)
            .iter()
            .filter_map(figure)
            .take(MOST_PICTURES),
    );
    html
}

fn judged(columns: &[Column]) -> String {
    let subtasks = scores::subtasks(columns);
    let standing = |column: &Column| {
        let (class, answer) = if column.score.is_as_expected { ("good", "yes") } else { ("bad", "no") };
        let parts = subtasks.iter().map(|&(index, _)| text(column.subtask_points(index)));
        let expected = format!("{}: <span class='{class}'>{answer}</span>", column.submission.expected);
        [text(column.submission.name()), column.points()].into_iter().chain(parts).chain([expected]).collect()
    };
    let names = subtasks.iter().map(|(_, subtask)| text(&subtask.name));
    let headings: Vec<_> =
        ["Program".into(), "Score".into()].into_iter().chain(names).chain(["As expected".into()]).collect();
    let standings = table(&headings, columns.iter().map(standing).collect());
    let headings: Vec<_> = ["Test".into()]
        .into_iter()
        .chain(columns.iter().map(|column| text(column.submission.name())))
        .collect();
    let cell = |outcome: &Outcome| format!("{} <small>{}</small>", verdict(outcome), scores::cost(outcome));
    let rows = scores::rows(columns).into_iter().map(|(test, outcomes)| {
        [text(&test.relative)]
            .into_iter()
            .chain(outcomes.into_iter().map(|outcome| outcome.map(cell).unwrap_or_default()))
            .collect()
    });
    let plots = columns
        .iter()
        .map(|column| format!("<h3>{}</h3>{}", text(column.submission.name()), plot::times(column.results)));
    standings + &table(&headings, rows.collect()) + &plots.collect::<String>()
}

/// The cells are HTML already.
fn open_table(headings: &[String], rows: &[Vec<String>]) -> String {
    let body: String =
        rows.iter().map(|row| format!("<tr><td>{}</td></tr>\n", row.join("</td><td>"))).collect();
    format!("<table><tr><th>{}</th></tr>\n{body}</table>\n", headings.join("</th><th>"))
}

fn table(headings: &[String], rows: Vec<Vec<String>>) -> String {
    let table = open_table(headings, &rows);
    match rows.len() {
        ..=SHORT_TABLE => table,
        count => format!("<details><summary>All {count} tests</summary>{table}</details>\n"),
    }
}
