//! What `grade` found.

use std::path::Path;

use anstyle::Style;

use super::results::jury_faults;
use crate::base::say;
use crate::base::wording::printable;
use crate::model::{CheckerSpec, InOut, IoRule, Problem, Summary};
use crate::report::marks::{Entry, Mark, Marks, is_final};
use crate::report::scores::all_pass;
use crate::report::style::{BAD, FAINT, GOOD, NOTABLE, styled};
use crate::report::table::{cell, clipped, fitted, heading, line, plain, wrapped};

const WIDEST_NAME: usize = 32;
const WIDEST_TITLE: usize = 16;

pub fn text(marks: Marks, summary: &Summary, reports: &Path) -> String {
    if summary.not_run > 0 {
        return line(say!(
            "Interrupted: {count} {count|test|tests} not run; the same command goes on from here",
            count = summary.not_run
        ));
    }
    let mut notes: String = marks.ranking.problems.iter().map(|problem| line(rules(problem))).collect();
    notes += &jury_faults(&summary.results);
    notes += &marks.translate(if is_final(summary) {
        say!("The reports are in {folder}", folder = reports)
    } else {
        say!("These are the marks for only some of the tests; a run on all of them gathers the rest")
    });
    let legend: String = marks.legend().iter().map(|entry| line(styled(FAINT, entry))).collect();
    format!("{}{legend}\n{}\n{}", ranking(marks), tallies(marks), wrapped(&notes))
}

/// What a problem was graded by, since much of that may be a default or a guess.
fn rules(problem: &Problem) -> String {
    let judge = match (&problem.interactor, &*problem.checker) {
        (Some(interactor), _) => printable(&interactor.program.file),
        (_, CheckerSpec::Program(checker, _)) => printable(&checker.file),
        (_, CheckerSpec::Comparer(comparer)) => comparer.to_string(),
        (_, CheckerSpec::Builtin(kind)) => kind.to_string(),
        (_, CheckerSpec::Unavailable(_)) => "?".into(),
    };
    let seconds = problem.time_limit.as_secs_f64();
    let mut rules =
        format!("{}: {seconds} s, {} MiB, ", printable(&problem.name), *problem.memory_limit >> 20);
    if problem.interactor.is_none() {
        let InOut { input, output } = IoRule::of(problem);
        rules += &format!("{} > {}, ", allowed(&input, "stdin"), allowed(&output, "stdout"));
    }
    rules + &judge
}

fn allowed(rule: &IoRule, stream: &str) -> String {
    match (rule.names.first(), rule.allows_stream) {
        (Some(name), true) => format!("{}|{stream}", printable(name)),
        (Some(name), false) => printable(name),
        (None, _) => stream.to_owned(),
    }
}

fn ranking(marks: Marks) -> String {
    let mut headings =
        vec![heading(marks.translate(say!("Rank"))), heading(marks.translate(say!("Contestant")))];
    for problem in &marks.ranking.problems {
        headings.push(heading(clipped(&printable(&problem.name), WIDEST_TITLE)));
    }
    headings.push(heading(marks.translate(say!("Total"))));
    let mut rows = vec![headings];
    for standing in &marks.ranking.standings {
        let name = clipped(&printable(&standing.contestant.name), WIDEST_NAME);
        let mut row = vec![plain(standing.rank), plain(name)];
        for Entry { work, mark, .. } in marks.entries(standing) {
            let style = match mark {
                Mark::Missing => FAINT,
                Mark::CompileError => BAD,
                Mark::Ungraded | Mark::PartlyUngraded(_) => NOTABLE,
                Mark::Points(_) if work.is_some_and(|work| all_pass(work.results)) => GOOD,
                Mark::Points(_) => Style::new(),
            };
            row.push(cell(mark.sign(marks.locale), style));
        }
        row.push(heading(marks.total(standing).sign(marks.locale)));
        rows.push(row);
    }
    fitted(&rows, 2)
}

fn tallies(marks: Marks) -> String {
    let headings = [say!("Problem"), say!("Out of"), say!("Handed in"), say!("Solved")];
    let mut rows = vec![headings.map(|text| heading(marks.translate(text))).to_vec()];
    for tally in marks.tallies() {
        let indent = if tally.handed_in.is_some() { "" } else { "  " };
        rows.push(vec![
            plain(format!("{indent}{}", clipped(&tally.name, WIDEST_NAME))),
            plain(format!("{:.2}", tally.max_points)),
            tally.handed_in.map(plain).unwrap_or_default(),
            plain(tally.solved),
        ]);
    }
    fitted(&rows, 1)
}
