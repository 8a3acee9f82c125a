//! Tests as lines, and problems as a table.

use std::collections::HashSet;
use std::path::Path;

use anstyle::Style;

use crate::base::wording::{duration, memory, printable};
use crate::model::{TestResult, Verdict, by_problem};
use crate::report::style::{BAD, FAINT, HEADING, style_of};
use crate::report::table::table;

/// The answer where the verdict is about that, and else the input.
fn path_of(result: &TestResult) -> &Path {
    let verdict = result.outcome.verdict;
    result
        .outcome
        .answer
        .as_ref()
        .filter(|_| !verdict.is_failure() || verdict == Verdict::WrongAnswer)
        .unwrap_or(&result.test().input)
}

/// A test as it ends. Why it failed is left for the summary.
pub fn test_line(result: &TestResult) -> String {
    let outcome = &result.outcome;
    let (verdict, style) = (outcome.verdict, style_of(outcome.verdict));
    let cost = match outcome.usage {
        _ if outcome.cached => "cached".into(),
        Some(usage) => {
            format!("{}, {} of CPU, {}", duration(outcome.wall), duration(usage.cpu), memory(usage.memory))
        }
        None => duration(outcome.wall),
    };
    let program =
        result.submission().map(|submission| printable(submission.name()) + ": ").unwrap_or_default();
    format!("{program}{style}{verdict}{style:#} {} {FAINT}({cost}){FAINT:#}\n", printable(path_of(result)))
}

/// What a submission that failed printed on standard error.
pub fn errors(result: &TestResult) -> String {
    match &result.outcome.stderr[..] {
        text if text.is_empty() || result.submission().is_none() => String::new(),
        text => format!("  {FAINT}its standard error:{FAINT:#}\n    {}\n", indented(text)),
    }
}

/// Tests that failed for a common cause share one entry.
fn lines_where(results: &[TestResult], wanted: impl Fn(Verdict) -> bool) -> String {
    let results: Vec<_> = results.iter().filter(|result| wanted(result.outcome.verdict)).collect();
    let cause = |result: &TestResult| result.outcome.shared_cause.map(|cause| (result.job.problem, cause));
    let entry = |group: &[&TestResult]| {
        let TestResult { problem, outcome, .. } = group[0];
        let Some(message) = &outcome.message().map(|message| message.to_string()) else {
            return test_line(group[0]);
        };
        let what = match group.len() {
            1 => printable(path_of(group[0])),
            count => format!("{count} tests of {}", printable(&problem.name)),
        };
        let (verdict, style) = (outcome.verdict, style_of(outcome.verdict));
        format!("{style}{verdict}{style:#} {what}: {}\n", indented(message))
    };
    results.chunk_by(|a, b| cause(a).is_some() && cause(a) == cause(b)).map(entry).collect()
}

/// Each fault of the jury once, however many contestants it has met.
pub fn jury_faults(results: &[TestResult]) -> String {
    let mut told = HashSet::new();
    let faults = results.iter().filter(|result| result.is_ungraded());
    let mut faults: Vec<_> = faults
        .filter(|result| told.insert((result.job.problem, result.job.test, result.outcome.shared_cause)))
        .cloned()
        .collect();
    faults.sort_by_key(|result| result.job.problem);
    failures(&faults)
}

pub fn indented(message: &str) -> String {
    message.lines().map(printable).collect::<Vec<_>>().join("\n    ")
}

pub fn failures(results: &[TestResult]) -> String {
    lines_where(results, Verdict::is_failure)
}

/// A row per problem that counts each of `verdicts`, then each updated answer and each failure.
pub fn counts(results: &[TestResult], verdicts: &[Verdict], names_updated: bool) -> String {
    if results.is_empty() {
        return String::new();
    }
    let headings = [
        &["problem", "tests"][..],
        &verdicts.iter().map(|verdict| verdict.name()).collect::<Vec<_>>(),
        &["failed", "total", "slowest"],
    ];
    let mut rows = vec![headings.concat().into_iter().map(|heading| (heading.to_owned(), HEADING)).collect()];
    for (problem, results) in by_problem(results) {
        let plain = |text: String| (text, Style::new());
        let count = |wanted: &dyn Fn(Verdict) -> bool, style| {
            let count = results.iter().filter(|result| wanted(result.outcome.verdict)).count();
            (count.to_string(), if count == 0 { FAINT } else { style })
        };
        let times = || results.iter().map(|result| result.outcome.wall);
        let mut row = vec![plain(printable(&problem.name)), plain(results.len().to_string())];
        row.extend(verdicts.iter().map(|&verdict| count(&|other| other == verdict, style_of(verdict))));
        row.push(count(&Verdict::is_failure, BAD));
        row.extend([times().sum(), times().max().unwrap_or_default()].map(|time| plain(duration(time))));
        rows.push(row);
    }
    let updated = lines_where(results, |verdict| names_updated && verdict == Verdict::Updated);
    let named = updated + &failures(results);
    format!("{}\n{named}{}", table(&rows), if named.is_empty() { "" } else { "\n" })
}
