//! What `grade` found.

use std::path::Path;

use anstyle::Style;

use super::results::jury_faults;
use crate::base::wording::{counted, printable};
use crate::model::{CheckerSpec, IoRule, Problem, Summary};
use crate::report::marks::{Mark, Marks, Tally, is_final};
use crate::report::style::{BAD, FAINT, GOOD, HEADING, NOTABLE};
use crate::report::table::{Row, clipped, fitted, wrapped};

const WIDEST_NAME: usize = 32;
const WIDEST_TITLE: usize = 16;

pub fn text(marks: Marks, summary: &Summary, reports: &Path) -> String {
    if summary.not_run > 0 {
        let tests = counted(summary.not_run, "test");
        return format!("Interrupted: {tests} not run; the same command goes on from here\n");
    }
    let closing = match is_final(summary) {
        true => format!("{} {}", marks.phrases.reports_in, printable(reports)),
        false => marks.phrases.partial.into(),
    };
    let rules: String = marks.ranking.problems.iter().map(|problem| rules(problem)).collect();
    let legend: String = marks.legend().iter().map(|entry| format!("{FAINT}{entry}{FAINT:#}\n")).collect();
    format!(
        "{}{legend}\n{}\n{}",
        ranking(marks),
        tallies(marks),
        wrapped(&(rules + &jury_faults(&summary.results) + &closing))
    )
}

/// What a problem was graded by, since much of that may be a default or a guess.
fn rules(problem: &Problem) -> String {
    let [input, output] = IoRule::of(problem);
    let way = |rule: IoRule, stream: &str| {
        Vec::from_iter(
            rule.names.first().map(printable).into_iter().chain(rule.allows_stream.then(|| stream.into())),
        )
        .join("|")
    };
    let judge = match (&problem.interactor, &*problem.checker) {
        (Some(interactor), _) => printable(&interactor.program.file),
        (_, CheckerSpec::Program(checker, _)) => printable(&checker.file),
        (_, CheckerSpec::Comparer(comparer)) => comparer.to_string(),
        (_, CheckerSpec::Builtin(kind)) => kind.to_string(),
        (_, CheckerSpec::Unavailable(_)) => "?".into(),
    };
    let ways = problem
        .interactor
        .is_none()
        .then(|| format!("{} > {}, ", way(input, "stdin"), way(output, "stdout")));
    let (name, seconds, mebibytes) =
        (printable(&problem.name), problem.time_limit.as_secs_f64(), *problem.memory_limit >> 20);
    format!("{name}: {seconds} s, {mebibytes} MiB, {}{judge}\n", ways.unwrap_or_default())
}

fn ranking(marks: Marks) -> String {
    let phrases = marks.phrases;
    let problems =
        marks.ranking.problems.iter().map(|problem| clipped(printable(&problem.name), WIDEST_TITLE));
    let headings = [phrases.rank.into(), phrases.contestant.into()]
        .into_iter()
        .chain(problems)
        .chain([phrases.total.into()]);
    let mut rows: Vec<Row> = vec![headings.map(|heading| (heading, HEADING)).collect()];
    for standing in &marks.ranking.standings {
        let cells = marks.works(standing).map(|(_, work)| {
            let mark = Mark::of(work, standing);
            let style = match mark {
                Mark::Missing => FAINT,
                Mark::CompileError => BAD,
                Mark::Ungraded | Mark::PartlyUngraded(_) => NOTABLE,
                Mark::Points(_) if work.is_some_and(|work| work.is_solved()) => GOOD,
                Mark::Points(_) => Style::new(),
            };
            (mark.sign(phrases), style)
        });
        let start = [standing.rank.to_string(), clipped(printable(&standing.contestant.name), WIDEST_NAME)];
        let total = (marks.total(standing).sign(phrases), HEADING);
        rows.push(start.map(|cell| (cell, Style::new())).into_iter().chain(cells).chain([total]).collect());
    }
    fitted(&rows, 2)
}

fn tallies(marks: Marks) -> String {
    let phrases = marks.phrases;
    let headings = [phrases.problem, phrases.out_of, phrases.handed_in, phrases.solved]
        .map(|heading| (heading.into(), HEADING));
    let row = |Tally { name, is_subtask, max_points, handed_in, solved }| {
        let (indent, handed_in) =
            if is_subtask { ("  ", String::new()) } else { ("", handed_in.to_string()) };
        let cells = [
            format!("{indent}{}", clipped(name, WIDEST_NAME)),
            format!("{max_points:.2}"),
            handed_in,
            solved.to_string(),
        ];
        cells.map(|cell| (cell, Style::new())).to_vec()
    };
    fitted(&Vec::from_iter([headings.to_vec()].into_iter().chain(marks.tallies().into_iter().map(row))), 1)
}
