//! The report as one page that needs no other file, no script and no network.

mod plot;

use std::ffi::OsStr;

use super::scores::{self, Column};
use super::terminal::duration;
use super::{Record, Summary, by_problem, pictures};
use crate::outcome::Outcome;
use crate::text::Readable;
use crate::text::names::{counted, printable};

/// Beyond these the page would be slow to open. Every test is still in a table.
const MOST_FAILURES: usize = 200;
const MOST_PICTURES: usize = 12;
const SMALL_INPUT: u64 = 2000;
/// A longer table starts folded.
const SHORT_TABLE: usize = 100;

/// The only way by which a name or a program's output gets into the page.
fn text(raw: impl AsRef<OsStr>) -> String {
    quick_xml::escape::escape(printable(raw)).into_owned()
}

pub fn page(command: &str, summary: &Summary) -> String {
    let title =
        format!("inp2out {command}: {}, {} failed", counted(summary.records.len(), "test"), summary.failed());
    let not_run = if summary.not_run > 0 {
        format!(" {} did not run.", counted(summary.not_run, "test"))
    } else {
        String::new()
    };
    let problems: String =
        by_problem(summary.records).map(|(set, records)| problem(&set.problem.name, records)).collect();
    format!(
        "<!doctype html>\n<html lang='en'><head><meta charset='utf-8'><meta name='viewport' content='width=device-width'>\n\
         <meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
         <title>{title}</title><style>\n{}</style></head><body>\n<h1>{title}</h1><p>Took {}.{not_run}</p>\n{}{problems}</body></html>\n",
        include_str!("style.css"),
        duration(summary.wall),
        failures(summary.records),
    )
}

fn status(outcome: &Outcome) -> String {
    format!(
        "<span class='{}'>{}</span>",
        if outcome.status.is_failure() { "bad" } else { "good" },
        outcome.status
    )
}

fn message(outcome: &Outcome) -> Vec<String> {
    outcome.message.iter().flat_map(|message| message.lines()).map(text).collect()
}

fn failures(records: &[Record]) -> String {
    let failed: Vec<_> = records.iter().filter(|record| record.outcome.status.is_failure()).collect();
    let mut html = if failed.is_empty() { String::new() } else { "<h2>Failures</h2>\n".to_owned() };
    for (index, record) in failed.iter().take(MOST_FAILURES).enumerate() {
        let Record { subject, outcome } = record;
        let program = subject
            .entry
            .map(|entry| format!(" <small>by</small> {}", text(&entry.name)))
            .unwrap_or_default();
        html += &format!(
            "<h3>{} {}{program}</h3><pre>{}</pre>\n",
            status(outcome),
            text(&subject.test.input),
            message(outcome).join("\n")
        );
        html.extend((index < MOST_PICTURES).then(|| figure(record)).flatten());
    }
    if failed.len() > MOST_FAILURES {
        html += &format!("<p>The other {} are in the tables below.</p>\n", failed.len() - MOST_FAILURES);
    }
    html
}

fn figure(Record { subject, .. }: &Record) -> Option<String> {
    let kind = subject
        .set
        .problem
        .keys
        .kind
        .filter(|_| subject.test.size.is_some_and(|size| size <= SMALL_INPUT))?;
    let drawn = kind.pictures(subject.test.reader().ok()?).ok()?;
    let svg = pictures::svg(&drawn[..drawn.len().min(4)]).replace(" xmlns='http://www.w3.org/2000/svg'", "");
    Some(format!("<figure>{svg}<figcaption>{}</figcaption></figure>\n", text(&subject.test.below)))
}

fn problem(name: &str, records: &[Record]) -> String {
    let columns = scores::columns(records);
    let mut html = format!("<h2>{}</h2>\n", text(name));
    if columns.is_empty() {
        let row = |Record { subject, outcome }: &Record| {
            let time = if outcome.cached { "cached".into() } else { duration(outcome.wall) };
            let note = message(outcome).into_iter().next().unwrap_or_default();
            [text(&subject.test.below), status(outcome), time, scores::cost(outcome), note].to_vec()
        };
        let headings = ["Test", "Status", "Wall time", "CPU, memory", ""].map(String::from);
        html += &(plot::times(records) + &table(&headings, records.iter().map(row).collect()));
    } else {
        html += &judged(&columns);
    }
    html.extend(
        columns
            .first()
            .map_or(records, |column| column.records)
            .iter()
            .filter_map(figure)
            .take(MOST_PICTURES),
    );
    html
}

fn judged(columns: &[Column]) -> String {
    let standing = |column: &Column| {
        let (class, answer) = if column.is_as_expected() { ("good", "yes") } else { ("bad", "no") };
        vec![
            text(&column.entry.name),
            column.score(),
            format!("{}: <span class='{class}'>{answer}</span>", column.entry.expected),
        ]
    };
    let standings =
        table(&["Program", "Score", "As expected"].map(String::from), columns.iter().map(standing).collect());
    let headings: Vec<_> =
        ["Test".into()].into_iter().chain(columns.iter().map(|column| text(&column.entry.name))).collect();
    let cell = |outcome: &Outcome| format!("{} <small>{}</small>", status(outcome), scores::cost(outcome));
    let rows = scores::rows(columns).into_iter().map(|(test, outcomes)| {
        [text(&test.below)]
            .into_iter()
            .chain(outcomes.into_iter().map(|outcome| outcome.map(cell).unwrap_or_default()))
            .collect()
    });
    let plots = columns
        .iter()
        .map(|column| format!("<h3>{}</h3>{}", text(&column.entry.name), plot::times(column.records)));
    standings + &table(&headings, rows.collect()) + &plots.collect::<String>()
}

/// The cells are HTML already.
fn table(headings: &[String], rows: Vec<Vec<String>>) -> String {
    let body: String =
        rows.iter().map(|row| format!("<tr><td>{}</td></tr>\n", row.join("</td><td>"))).collect();
    let table = format!("<table><tr><th>{}</th></tr>\n{body}</table>\n", headings.join("</th><th>"));
    match rows.len() {
        ..=SHORT_TABLE => table,
        count => format!("<details><summary>All {count} tests</summary>{table}</details>\n"),
    }
}
