//! The page of `run`, `check` and `judge`: the failures first, and then every test of each problem.

use maud::{Markup, html};

use super::parts::{class_of, document, table};
use super::plot;
use crate::base::wording::{duration, printable};
use crate::base::{ToMessage, say};
use crate::model::{Audit, Conclusion, Outcome, Summary, TestResult, by_problem};
use crate::report::scores::{self, Work, cost};
use crate::report::style::status_of;
use crate::report::{audit, pictures};
use crate::text::Readable;

/// With more failures or pictures, the page would be slow to open. Every test is still in a table.
const MOST_FAILURES: usize = 200;
const MOST_PICTURES: usize = 12;
/// The overview links to this many failures of a problem.
const MOST_LINKS: usize = 30;
const SMALL_INPUT: u64 = 2000;
/// A longer table starts folded.
const SHORT_TABLE: usize = 100;

pub fn page(summary: &Summary, changes: Markup) -> Markup {
    let Summary { total, failed, not_run, results, .. } = summary;
    let (command, works) = match &summary.conclusion {
        Conclusion::Judge { scores, .. } => ("judge", scores::works_by_problem(scores, results)),
        Conclusion::Check { .. } => ("check", Vec::new()),
        Conclusion::Tidy { .. } => ("tidy", Vec::new()),
        Conclusion::Gen { .. } => ("gen", Vec::new()),
        _ => ("run", Vec::new()),
    };
    let title =
        say!("inp2out {command}: {total} {total|test|tests}, {failed} failed", command, total, failed);
    let body = html! {
        p {
            (say!("The command took {time}.", time = duration(summary.wall)))
            @if *not_run > 0 { " " (say!("{not_run} {not_run|test|tests} did not run.", not_run)) }
        } "\n"
        @if let Conclusion::Check { audits } = &summary.conclusion { (overview(results, audits)) }
        (failures(results))
        (changes)
        @for (index, (problem, results)) in by_problem(results).enumerate() {
            h2 id={ "p" (results[0].job.problem) } { (printable(&problem.name)) } "\n"
            @if let Some(works) = works.get(index) {
                (judged(works)) (figures(works[0].results))
            } @else {
                (plot::times(results)) (tests(results)) (figures(results))
            }
        }
    };
    document(title, body)
}

/// What `check` made of each problem, with links to its failures.
fn overview(results: &[TestResult], audits: &[Audit]) -> Markup {
    let mut rows = Vec::new();
    let mut earlier_failures = 0;
    for ((problem, results), &audit) in by_problem(results).zip(audits) {
        let failed = failed(results);
        let file = problem.solution.as_ref().map(|solution| solution.file.to_message());
        let row = html! {
            td { a href={ "#p" (results[0].job.problem) } { (printable(&problem.name)) } }
            td { (audit_label(audit)) }
            td { (results.len()) }
            td { @if let Some(solution) = audit::evidence(problem).or(file) { (solution) } }
            td {
                @for (index, result) in failed.iter().take(MOST_LINKS).enumerate() {
                    // A failure that is not shown in full has only its row in a table.
                    @let target = if earlier_failures + index < MOST_FAILURES { "#f" } else { "#t" };
                    @if index > 0 { ", " }
                    a href={ (target) (anchor(result)) } { (printable(&result.test().relative)) }
                }
                @if failed.len() > MOST_LINKS { " " (say!("… and {count} more", count = failed.len() - MOST_LINKS)) }
            }
        };
        rows.push((audit, row));
        earlier_failures += failed.len();
    }
    rows.sort_by_key(|(audit, _)| *audit);
    html! {
        (table([say!("Problems"), say!("Result")], html! {
            @for (audit, count) in audit::counts(audits) { tr { td { (count) } td { (audit_label(audit)) } } "\n" }
        }))
        (table([say!("Problem"), say!("Result"), say!("Tests"), say!("Solution"), say!("Failures")], html! {
            @for (_, row) in &rows { tr { (row) } "\n" }
        }))
    }
}

fn audit_label(audit: Audit) -> Markup {
    let class = match audit {
        Audit::Verified => "good",
        Audit::WrongAnswers | Audit::Failed => "bad",
        Audit::NoCandidateFits | Audit::NoSolution => "",
    };
    html! { span class=(class) { (audit::label(audit)) } }
}

fn failed(results: &[TestResult]) -> Vec<&TestResult> {
    results.iter().filter(|result| result.outcome.verdict.is_failure()).collect()
}

/// Tells a result from every other on the page.
fn anchor(TestResult { job, .. }: &TestResult) -> String {
    format!("{}-{}-{}", job.problem, job.test, job.entrant.submission().unwrap_or(0))
}

fn verdict(outcome: &Outcome) -> Markup {
    html! { span class=(class_of(outcome.verdict)) { (status_of(outcome)) } }
}

fn message_lines(outcome: &Outcome) -> Vec<String> {
    let Some(message) = outcome.message() else { return Vec::new() };
    message.to_string().lines().map(printable).collect()
}

fn failures(results: &[TestResult]) -> Markup {
    let failed = failed(results);
    html! {
        @if !failed.is_empty() { h2 { (say!("Failures")) } "\n" }
        @for (index, result) in failed.iter().take(MOST_FAILURES).enumerate() {
            h3 id={ "f" (anchor(result)) } {
                (verdict(&result.outcome)) " " (printable(&result.test().input))
                @if let Some(submission) = result.submission() {
                    " " small { "(" (printable(submission.name())) ")" }
                }
            }
            pre { (message_lines(&result.outcome).join("\n")) } "\n"
            @if index < MOST_PICTURES { (figure(result).unwrap_or_default()) }
        }
        @if failed.len() > MOST_FAILURES {
            p { (say!("The other {count} are in the tables below.", count = failed.len() - MOST_FAILURES)) } "\n"
        }
    }
}

fn figures(results: &[TestResult]) -> Markup {
    html! { @for figure in results.iter().filter_map(figure).take(MOST_PICTURES) { (figure) } }
}

fn figure(result: &TestResult) -> Option<Markup> {
    let test = result.test();
    if test.size? > SMALL_INPUT {
        return None;
    }
    let mut drawn = result.problem.builtin?.pictures(test.reader().ok()?).ok()?;
    drawn.truncate(4);
    Some(html! { figure { (pictures::inline_svg(&drawn)) figcaption { (printable(&test.relative)) } } "\n" })
}

fn tests(results: &[TestResult]) -> Markup {
    let headings =
        [say!("Test"), say!("Status"), say!("Time on the clock"), say!("CPU, memory"), "".to_message()];
    let rows = html! {
        @for result in results {
            @let outcome = &result.outcome;
            tr {
                td { span id={ "t" (anchor(result)) } { (printable(&result.test().relative)) } }
                td { (verdict(outcome)) }
                td { @if outcome.cached { (say!("cached")) } @else { (duration(outcome.wall)) } }
                td { (cost(outcome)) }
                td { @if let Some(line) = message_lines(outcome).first() { (line) } }
            } "\n"
        }
    };
    folded(results.len(), table(headings, rows))
}

fn judged(works: &[Work]) -> Markup {
    let subtasks = scores::subtasks(works);
    let mut score_headings = vec![say!("Program"), say!("Score")];
    score_headings.extend(subtasks.values().map(|subtask| subtask.name.to_message()));
    score_headings.push(say!("As expected"));
    let mut test_headings = vec![say!("Test")];
    test_headings.extend(works.iter().map(|work| work.name().to_message()));
    let rows = scores::test_rows(works);
    html! {
        (folded(works.len(), table(score_headings, html! {
            @for work in works {
                @let class = if work.score.is_as_expected { "good" } else { "bad" };
                tr {
                    td { (work.name()) }
                    td { (work.points()) }
                    @for &index in subtasks.keys() { td { (work.subtask_points(index)) } }
                    td { (work.submission.expected.to_message()) ": " span class=(class) { (work.is_as_expected()) } }
                } "\n"
            }
        })))
        (folded(rows.len(), table(test_headings, html! {
            @for row in &rows {
                tr {
                    td { (printable(&row.test.relative)) }
                    @for outcome in &row.outcomes {
                        td { @if let Some(outcome) = outcome { (verdict(outcome)) " " small { (cost(outcome)) } } }
                    }
                } "\n"
            }
        })))
        @for work in works { h3 { (work.name()) } (plot::times(work.results)) }
    }
}

fn folded(count: usize, table: Markup) -> Markup {
    if count <= SHORT_TABLE {
        return table;
    }
    html! { details { summary { (say!("All {count} tests", count)) } (table) } "\n" }
}
