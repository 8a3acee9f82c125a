//! The last lines of each command.

use super::{ranking, results, scores};
use crate::base::interrupt;
use crate::base::wording::{counted, duration, listed, printable};
use crate::model::{Audit, Conclusion, Place, Problem, Summary, TestResult, Verdict, by_problem};
use crate::report::marks::Marks;
use crate::report::scores::time_limits;
use crate::report::style::{BAD, GOOD};
use crate::report::table::wrapped;
use crate::report::{Phrases, Verbosity, audit};

const STORED: [Verdict; 3] = [Verdict::Created, Verdict::Updated, Verdict::Unchanged];
const DRY_RUN: &str = "Dry run: nothing was stored\n";

/// Only what failed.
pub fn brief(summary: &Summary) -> String {
    match &summary.conclusion {
        Conclusion::Judge { scores, .. } => scores::surprises(scores, &summary.results),
        Conclusion::Grade { .. } => results::jury_faults(&summary.results),
        _ => results::failures(&summary.results),
    }
}

pub fn full(summary: &Summary, verbosity: Verbosity, phrases: &'static Phrases) -> String {
    let line = |(problem, _): (&Problem, _)| {
        Some(format!("{}: {}\n", printable(&problem.name), audit::evidence(problem)?))
    };
    let chosen: String = by_problem(&summary.results).filter_map(line).collect();
    format!(
        "{chosen}{}{}",
        if chosen.is_empty() { "" } else { "\n" },
        conclusion(summary, verbosity, phrases)
    )
}

fn conclusion(summary: &Summary, verbosity: Verbosity, phrases: &'static Phrases) -> String {
    let results = &summary.results[..];
    // With -v, each updated answer was named as it came.
    let counts = |verdicts: &[Verdict]| results::counts(results, verdicts, verbosity != Verbosity::Verbose);
    match &summary.conclusion {
        Conclusion::Run { dry_run: true, .. } | Conclusion::Gen { dry_run: true } => {
            counts(&STORED) + DRY_RUN + &totals(summary)
        }
        Conclusion::Run { place, log_name, .. } => {
            counts(&STORED) + &written_places(results, *place, log_name) + &totals(summary)
        }
        Conclusion::Gen { .. } => {
            let dirs = listed(by_problem(results).map(|(problem, _)| printable(&problem.dir)));
            let place = if results.is_empty() { String::new() } else { format!("The tests are in {dirs}\n") };
            counts(&STORED) + &place + &totals(summary)
        }
        Conclusion::Check { audits } => {
            counts(&[Verdict::Ok, Verdict::Unverified])
                + &read_places(results)
                + &totals(summary)
                + &audited(audits)
        }
        Conclusion::Judge { scores, time_limits: limits, .. } => {
            let limits: String = limits.iter().map(|own| time_limits(own, results) + "\n").collect();
            let closing = match scores.iter().filter(|score| !score.is_as_expected).count() {
                0 => "Every program did as expected\n".into(),
                count => format!("{} did not do as expected\n", counted(count, "program")),
            };
            let remarks = brief(summary) + &limits + &read_places(results) + &closing;
            scores::tables(scores, results)
                + &if scores.len() > scores::MOST_COLUMNS { wrapped(&remarks) } else { remarks }
        }
        Conclusion::Grade { reports, .. } => Marks::of(summary, phrases)
            .map(|marks| ranking::text(marks, summary, reports))
            .unwrap_or_default(),
        Conclusion::Stress { searched_for, passed_over } => {
            let verdict = if summary.failed > 0 { "" } else { ", and no failure found" };
            let others = match passed_over {
                0 => String::new(),
                &count => format!(
                    "{} passed over, as too large for the trusted solution\n",
                    counted(count, "input")
                ),
            };
            format!(
                "{others}{} tried in {}{verdict}\n",
                counted(summary.total, "input"),
                duration(*searched_for)
            )
        }
        Conclusion::Pack { destination, dry_run } => {
            let (verb, shown) = (if *dry_run { "Would pack" } else { "Packed" }, printable(destination));
            let (tests, problems) =
                (counted(summary.total, "test"), counted(by_problem(results).count(), "problem"));
            let old = summary
                .backups
                .as_ref()
                .map(|folder| format!("The old {shown} is in {}\n", printable(folder)));
            format!(
                "{}{}{verb} {tests} of {problems} into {shown}\n",
                read_places(results),
                old.unwrap_or_default()
            )
        }
    }
}

/// One problem needs no summing up.
fn audited(audits: &[Audit]) -> String {
    let line = |(audit, count)| format!("{count:>6} {}\n", audit::name(audit));
    match audits.len() {
        ..2 => String::new(),
        all => format!(
            "\nOf {all} problems:\n{}",
            audit::counts(audits).into_iter().map(line).collect::<String>()
        ),
    }
}

fn written_places(results: &[TestResult], place: Place, log_name: &str) -> String {
    if results.iter().all(|result| result.outcome.verdict.is_failure()) {
        return String::new();
    }
    let first = &results[0].problem.out;
    let out =
        if by_problem(results).count() == 1 { first.clone() } else { first.with_file_name("<problem>") };
    let answers =
        if place == Place::Out { format!("in {}", printable(&out)) } else { "beside the inputs".into() };
    format!("The answers are {answers}, the times in {}\n", printable(out.join(log_name)))
}

fn read_places(results: &[TestResult]) -> String {
    let problems = || by_problem(results).map(|(problem, _)| problem);
    let in_out: Vec<_> = problems()
        .filter(|problem| problem.answers == Place::Out)
        .map(|problem| printable(&problem.out))
        .collect();
    let places = match in_out.len() {
        0 => "beside the inputs".into(),
        count if count == problems().count() => listed(in_out).to_string(),
        _ => format!("{}, and the others from beside the inputs", listed(in_out)),
    };
    format!("The answers were read from {places}\n")
}

fn totals(summary: &Summary) -> String {
    let mut text = String::new();
    if let Some(folder) = &summary.backups {
        text += &format!("The files that were replaced are kept in {}\n", printable(folder));
    }
    if summary.not_run > 0 {
        let cause = if interrupt::requested() { "Interrupted" } else { "Stopped at the first failure" };
        text += &format!("{cause}: {} not run\n", counted(summary.not_run, "test"));
    }
    let verdict = match summary.failed {
        0 => format!("{GOOD}none failed{GOOD:#}"),
        failed => format!("{BAD}{failed} failed{BAD:#}"),
    };
    let cached = match summary.results.iter().filter(|result| result.outcome.cached).count() {
        0 => String::new(),
        count => format!(" ({count} cached)"),
    };
    text + &format!("{}{cached} in {}, {verdict}\n", counted(summary.total, "test"), duration(summary.wall))
}
