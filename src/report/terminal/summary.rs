//! The last lines of each command.

use super::findings::Findings;
use super::results::{self, paragraph};
use super::{ranking, scores};
use crate::base::wording::{duration, listed, printable};
use crate::base::{interrupt, say};
use crate::model::{Audit, Conclusion, Place, Score, Summary, TestResult, Verdict, by_problem};
use crate::os;
use crate::report::audit;
use crate::report::marks::Marks;
use crate::report::prose::{about, wrapped};
use crate::report::style::{BAD, GOOD, NOTABLE, styled};
use crate::report::table::{WIDTH, line};

const STORED: [Verdict; 3] = [Verdict::Created, Verdict::Updated, Verdict::Unchanged];

/// Tells only what failed.
pub fn brief(summary: &Summary) -> String {
    match &summary.conclusion {
        Conclusion::Judge { scores, .. } => scores::surprises(scores, &summary.results),
        Conclusion::Grade { .. } => results::jury_faults(&summary.results),
        _ => results::failures(summary.results.iter()),
    }
}

pub fn full(summary: &Summary, is_verbose: bool) -> String {
    let results = &summary.results[..];
    let findings = Findings::of(summary, is_verbose);
    let shown = findings.results();
    let mut text = paragraph(candidates(&shown));
    // With -v, each updated answer was named as it came.
    let counts =
        |verdicts: &[Verdict]| results::counts(&shown, verdicts, !is_verbose) + &findings.others(verdicts);
    match &summary.conclusion {
        Conclusion::Run { dry_run: true, .. } | Conclusion::Gen { dry_run: true } => {
            text + &counts(&STORED) + &line(say!("Dry run: nothing was stored")) + &totals(summary)
        }
        Conclusion::Run { place, log_name, .. } => {
            text + &counts(&STORED) + &written_places(results, *place, log_name) + &totals(summary)
        }
        Conclusion::Gen { .. } => {
            text += &counts(&STORED);
            if !results.is_empty() {
                let folders = listed(by_problem(results).map(|(problem, _)| &problem.dir));
                text += &line(say!("The tests are in {folders}", folders));
            }
            text + &totals(summary)
        }
        Conclusion::Tidy { dry_run } => {
            text += &counts(&[Verdict::Updated, Verdict::Unchanged]);
            if *dry_run {
                text += &line(say!("Dry run: nothing was stored"));
            }
            text + &totals(summary)
        }
        Conclusion::Check { audits } => {
            text += &counts(&[Verdict::Ok, Verdict::Unverified]);
            text + &read_places(results) + &untidy(results) + &totals(summary) + &audited(audits)
        }
        Conclusion::Judge { scores, time_limits, .. } => {
            let mut notes = brief(summary);
            for limits in time_limits.iter().filter(|limits| findings.shows(limits.slowest_passing)) {
                notes += &scores::time_limits(limits, results);
            }
            notes += &findings.others(&[]);
            notes += &read_places(results);
            notes += &backups(summary);
            notes += &line(match scores.iter().filter(|score| !score.is_as_expected).count() {
                0 => say!("Every program did as expected"),
                count => say!("{count} {count|program|programs} did not do as expected", count),
            });
            if scores.len() > scores::MOST_COLUMNS {
                notes = wrapped(&notes, WIDTH);
            }
            let problem = |score: &Score| results[score.results.start].job.problem;
            for scores in scores.chunk_by(|a, b| problem(a) == problem(b)) {
                if findings.shows(scores[0].results.start) {
                    text += &scores::tables(scores, results);
                }
            }
            text + &notes
        }
        Conclusion::Grade { reports, .. } => match Marks::of(summary) {
            Some(marks) => text + &ranking::text(marks, summary, reports) + &backups(summary),
            None => text,
        },
        Conclusion::Stress { searched_for, passed_over } => {
            if *passed_over > 0 {
                text += &line(say!(
                    "{count} {count|input was|inputs were} too large for the trusted solution",
                    count = passed_over
                ));
            }
            text += &backups(summary);
            let count = summary.total;
            let time = duration(*searched_for);
            text + &line(match summary.failed {
                0 => say!("{count} {count|input|inputs} tried in {time}, and no failure found", count, time),
                _ => say!("{count} {count|input|inputs} tried in {time}", count, time),
            })
        }
        Conclusion::Pack { destination: to, dry_run } => {
            text += &read_places(results);
            if let Some(folder) = &summary.backups {
                text += &line(say!("The old {file} is in {folder}", file = to, folder));
            }
            let tests = summary.total;
            let count = by_problem(results).count();
            text + &line(if *dry_run {
                say!(
                    "Would pack {tests} {tests|test|tests} of {count} {count|problem|problems} into {to}",
                    tests,
                    count,
                    to
                )
            } else {
                say!(
                    "Packed {tests} {tests|test|tests} of {count} {count|problem|problems} into {to}",
                    tests,
                    count,
                    to
                )
            })
        }
    }
}

fn candidates(results: &[TestResult]) -> String {
    let mut text = String::new();
    for (problem, _) in by_problem(results) {
        if let Some(evidence) = audit::evidence(problem) {
            text += &about(&printable(&problem.name), &evidence);
        }
    }
    text
}

fn audited(audits: &[Audit]) -> String {
    if audits.len() < 2 {
        return String::new();
    }
    let mut text = format!("\n{}\n", say!("Of {count} problems:", count = audits.len()));
    for (audit, count) in audit::counts(audits) {
        text += &format!("{count:>6} {}\n", audit::label(audit));
    }
    text
}

fn untidy(results: &[TestResult]) -> String {
    let untidy: Vec<_> = results.iter().filter(|result| result.outcome.is_untidy).collect();
    let Some(first) = untidy.first() else { return String::new() };
    // Several problems mostly come from a config, which `tidy` finds by itself.
    let mut command = String::from("inp2out tidy --diff");
    if by_problem(results).count() == 1 {
        command += &format!(" {}", os::shell_word(&printable(&first.problem.dir)));
    }
    line(say!(
        "{count} {count|test needs|tests need} tidying. Run `{command}` to see how.",
        count = untidy.len(),
        command
    ))
}

fn written_places(results: &[TestResult], place: Place, log_name: &str) -> String {
    if results.iter().all(|result| result.outcome.verdict.is_failure()) {
        return String::new();
    }
    let mut out = results[0].problem.out.clone();
    if by_problem(results).count() > 1 {
        out.set_file_name(say!("<problem>").to_string());
    }
    let log = out.join(log_name);
    line(match place {
        Place::Out => say!("The answers are in {out}, and the times in {log}", out, log),
        Place::Beside => say!("The answers are beside the inputs, and the times in {log}", log),
    })
}

fn read_places(results: &[TestResult]) -> String {
    let in_out = by_problem(results).filter(|(problem, _)| problem.answers == Place::Out);
    let in_out: Vec<_> = in_out.map(|(problem, _)| &problem.out).collect();
    let folders = listed(&in_out);
    line(if in_out.is_empty() {
        say!("The answers were read from beside the inputs")
    } else if in_out.len() == by_problem(results).count() {
        say!("The answers were read from {folders}", folders)
    } else {
        say!("Some answers were read from {folders}, the rest from beside the inputs", folders)
    })
}

fn backups(summary: &Summary) -> String {
    let Some(folder) = &summary.backups else { return String::new() };
    line(say!("The files that were replaced are kept in {folder}", folder))
}

fn totals(summary: &Summary) -> String {
    let Summary { total, not_run, .. } = *summary;
    let mut text = backups(summary);
    if not_run > 0 && interrupt::requested() {
        text += &line(say!("Interrupted: {not_run} {not_run|test|tests} not run", not_run));
    } else if not_run > 0 {
        text += &line(say!("Stopped at the first failure: {not_run} {not_run|test|tests} not run", not_run));
    }
    let unverified =
        summary.results.iter().filter(|result| result.outcome.verdict == Verdict::Unverified).count();
    if unverified > 0 && unverified == total {
        let none =
            say!("{total} {total|test|tests}, 0 verified: there is no solution to compare with", total);
        return text + &line(styled(NOTABLE, none));
    }
    let time = duration(summary.wall);
    let ran = match summary.results.iter().filter(|result| result.outcome.cached).count() {
        0 => say!("{total} {total|test|tests} in {time}", total, time),
        cached => say!("{total} {total|test|tests} ({cached} cached) in {time}", total, cached, time),
    };
    let failed = match summary.failed {
        0 => styled(GOOD, say!("none failed")),
        count => styled(BAD, say!("{count} failed", count)),
    };
    text += &format!("{ran}, {failed}");
    if unverified > 0 {
        text += &format!(", {}", styled(NOTABLE, say!("{count} unverified", count = unverified)));
    }
    line(text)
}
