//! What `grade` found.

use std::path::Path;

use anstyle::Style;

use super::results::jury_faults;
use crate::base::wording::printable;
use crate::base::{Message, ToMessage, say};
use crate::model::{CheckerSpec, InOut, IoRule, Problem, Summary};
use crate::report::marks::{Entry, Mark, Marks, is_final};
use crate::report::prose::{indented, wrapped};
use crate::report::scores::all_pass;
use crate::report::style::{BAD, FAINT, GOOD, NOTABLE, styled};
use crate::report::table::{WIDTH, cell, clipped, fitted, heading, line, plain};

const WIDEST_NAME: usize = 32;
const WIDEST_TITLE: usize = 16;

pub fn text(marks: Marks, summary: &Summary, reports: &Path) -> String {
    if summary.not_run > 0 {
        return line(say!(
            "Interrupted: {count} {count|test|tests} not run\n\
             Run the same command again to go on from here.",
            count = summary.not_run
        ));
    }
    let mut notes: String =
        marks.ranking.problems.iter().map(|problem| line(indented(rules(problem)))).collect();
    notes += &jury_faults(&summary.results);
    notes += &line(if is_final(summary) {
        say!("The reports are in {folder}", folder = reports)
    } else {
        say!(
            "These marks are for only some of the tests.\n\
             Grade on all the tests to get the whole marks."
        )
    });
    let legend: String = marks.legend().iter().map(|entry| line(styled(FAINT, entry))).collect();
    format!("{}{legend}\n{}\n{}", ranking(marks), tallies(marks), wrapped(&notes, WIDTH))
}

/// What a problem was graded by, since much of that may be a default or a guess.
fn rules(problem: &Problem) -> Message {
    let name = &problem.name;
    let seconds = problem.time_limit.as_secs_f64();
    let size = *problem.memory_limit >> 20;
    if let Some(interactor) = &problem.interactor {
        let file = &interactor.program.file;
        return say!(
            "{name}: {seconds} s, {size} MiB, with the interactor {file}",
            name,
            seconds,
            size,
            file
        );
    }
    let checker = match &*problem.checker {
        CheckerSpec::Program(checker, _) => printable(&checker.file),
        CheckerSpec::Comparer(comparer) => comparer.to_string(),
        CheckerSpec::Builtin(kind) => kind.to_string(),
        CheckerSpec::Unavailable(_) => "?".into(),
    };
    let InOut { input, output } = IoRule::of(problem);
    say!(
        "{name}: {seconds} s, {size} MiB, with the checker `{checker}`\nPrograms read {input}, and write {output}.",
        name,
        seconds,
        size,
        checker,
        input = allowed(&input, "stdin"),
        output = allowed(&output, "stdout")
    )
}

fn allowed(rule: &IoRule, stream: &str) -> Message {
    match (rule.names.first(), rule.allows_stream) {
        (Some(name), true) => say!("{some} or {next}", some = name, next = stream),
        (Some(name), false) => name.to_message(),
        (None, _) => stream.to_message(),
    }
}

fn ranking(marks: Marks) -> String {
    let mut headings = vec![heading(say!("Rank")), heading(say!("Contestant"))];
    for problem in &marks.ranking.problems {
        headings.push(heading(clipped(&printable(&problem.name), WIDEST_TITLE)));
    }
    headings.push(heading(say!("Total")));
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
            row.push(cell(mark.sign(), style));
        }
        row.push(heading(marks.total(standing).sign()));
        rows.push(row);
    }
    fitted(&rows, 2)
}

fn tallies(marks: Marks) -> String {
    let headings = [say!("Problem"), say!("Out of"), say!("Handed in"), say!("Solved")];
    let mut rows = vec![headings.map(heading).to_vec()];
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
