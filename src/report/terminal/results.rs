//! Tests as lines, and problems as a table.

use std::collections::HashSet;
use std::path::Path;

use crate::base::wording::{duration, memory, printable};
use crate::base::{ToMessage, say};
use crate::model::{TestResult, Verdict, by_problem};
use crate::report::prose::about;
use crate::report::style::{BAD, FAINT, status, style_of, styled, styled_status};
use crate::report::table::{aligned, cell, heading, plain};

/// The file that the verdict is about.
fn path_of(result: &TestResult) -> &Path {
    let verdict = result.outcome.verdict;
    match &result.outcome.answer {
        Some(answer) if !verdict.is_failure() || verdict == Verdict::WrongAnswer => answer,
        _ => &result.test().input,
    }
}

/// A test as it ends. Why it failed is left for the summary.
pub fn test_line(result: &TestResult) -> String {
    let outcome = &result.outcome;
    let wall = duration(outcome.wall);
    let cost = match outcome.usage {
        _ if outcome.cached => say!("cached"),
        Some(usage) => {
            say!("{wall}, {cpu} of CPU, {size}", wall, cpu = duration(usage.cpu), size = memory(usage.memory))
        }
        None => wall.to_message(),
    };
    let program =
        result.submission().map(|submission| printable(submission.name()) + ": ").unwrap_or_default();
    let cost = styled(FAINT, format!("({cost})"));
    format!("{program}{} {} {cost}\n", styled_status(outcome), printable(path_of(result)))
}

/// What a submission that failed printed on standard error.
pub fn errors(result: &TestResult) -> String {
    if result.outcome.stderr.is_empty() || result.submission().is_none() {
        return String::new();
    }
    let mut text = format!("  {}\n", styled(FAINT, say!("Its error messages:")));
    for line in result.outcome.stderr.lines() {
        text += &format!("    {}\n", printable(line));
    }
    text
}

/// Tests that failed for a common cause share one entry. Each entry starts with `lead`.
pub fn entries<'a>(lead: &str, results: impl IntoIterator<Item = &'a TestResult>) -> String {
    let results: Vec<_> = results.into_iter().collect();
    let cause = |result: &TestResult| result.outcome.shared_cause.map(|cause| (result.job.problem, cause));
    let mut text = String::new();
    for group in results.chunk_by(|a, b| cause(a).is_some() && cause(a) == cause(b)) {
        let TestResult { problem, outcome, .. } = group[0];
        let subject = match group.len() {
            1 => path_of(group[0]).to_message(),
            count => say!("{count} tests of {problem}", count, problem = problem.name),
        };
        text += &match outcome.message() {
            Some(why) => about(&format!("{lead}{} {subject}", styled_status(outcome)), &why),
            None => test_line(group[0]),
        };
    }
    text
}

/// Each fault of the jury once, however many contestants it has met.
pub fn jury_faults(results: &[TestResult]) -> String {
    let mut seen = HashSet::new();
    let mut faults: Vec<_> = results.iter().filter(|result| result.is_ungraded()).collect();
    faults.retain(|result| seen.insert((result.job.problem, result.job.test, result.outcome.shared_cause)));
    faults.sort_by_key(|result| result.job.problem);
    entries("", faults)
}

pub fn failures<'a>(results: impl IntoIterator<Item = &'a TestResult>) -> String {
    entries("", results.into_iter().filter(|result| result.outcome.verdict.is_failure()))
}

/// A row per problem that counts each of `verdicts`, then each updated answer and each failure.
pub fn counts(results: &[TestResult], verdicts: &[Verdict], names_updated: bool) -> String {
    if results.is_empty() {
        return String::new();
    }
    let mut headings = vec![heading(say!("problem")), heading(say!("tests"))];
    headings.extend(verdicts.iter().map(|&verdict| heading(status(verdict, results[0].outcome.is_dry_run))));
    headings.extend([say!("failed"), say!("time"), say!("slowest")].map(heading));
    let mut rows = vec![headings];
    for (problem, results) in by_problem(results) {
        let count = |wanted: &dyn Fn(Verdict) -> bool, style| {
            let count = results.iter().filter(|result| wanted(result.outcome.verdict)).count();
            cell(count, if count == 0 { FAINT } else { style })
        };
        let times = results.iter().map(|result| result.outcome.wall);
        let mut row = vec![plain(printable(&problem.name)), plain(results.len())];
        row.extend(verdicts.iter().map(|&verdict| count(&|other| other == verdict, style_of(verdict))));
        row.push(count(&Verdict::is_failure, BAD));
        row.push(plain(duration(times.clone().sum())));
        row.push(plain(duration(times.max().unwrap_or_default())));
        rows.push(row);
    }
    let mut named = String::new();
    if names_updated {
        named += &entries("", results.iter().filter(|result| result.outcome.verdict == Verdict::Updated));
    }
    named += &failures(results);
    aligned(&rows, 1) + "\n" + &paragraph(named)
}

/// Puts an empty line after text that is not empty.
pub fn paragraph(text: String) -> String {
    if text.is_empty() { text } else { text + "\n" }
}
