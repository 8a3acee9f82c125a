//! A short report for each contestant, which says nothing of the others.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use anstyle::Style;

use super::marks::{Mark, Marks, Work, is_final, out_of};
use super::scores::cost;
use super::table::aligned;
use super::{Phrases, Reporter};
use crate::base::names::folded;
use crate::base::wording::printable;
use crate::model::{Conclusion, Event, EventSink, Problem, Standing, TestResult};
use crate::store::Writer;

/// Of a failed test. The first line tells most.
const MOST_LINES: usize = 3;

pub struct ContestantReports {
    pub writer: Arc<Writer>,
    pub phrases: &'static Phrases,
}

impl Reporter for ContestantReports {
    fn render(&self, event: &Event, _: &dyn EventSink) -> io::Result<()> {
        let Event::Finished(summary) = event else { return Ok(()) };
        let marks = Marks::of(summary, self.phrases).filter(|_| is_final(summary));
        let (Conclusion::Grade { reports, .. }, Some(marks)) = (&summary.conclusion, marks) else {
            return Ok(());
        };
        let mut standings: Vec<_> = marks.ranking.standings.iter().collect();
        standings.sort_by_key(|standing| &standing.contestant.name);
        let mut taken = HashSet::new();
        let write = |standing: &Standing| {
            // Two names may be one file on Windows.
            let name = &standing.contestant.name;
            let mut files = (1..)
                .map(|count| if count == 1 { format!("{name}.txt") } else { format!("{name}-{count}.txt") });
            let file = files.find(|file| taken.insert(folded(file))).unwrap_or_default();
            self.writer.write(&reports.join(file), report(marks, standing).as_bytes())
        };
        // One that cannot be written does not hold up the others.
        Vec::from_iter(standings.into_iter().map(write)).into_iter().collect()
    }
}

fn report(marks: Marks, standing: &Standing) -> String {
    let (phrases, name) = (marks.phrases, printable(&standing.contestant.name));
    let mut text = format!("{name}\n{}: {}\n", phrases.total, out_of(standing.total, marks.max_total()));
    text.extend(
        standing
            .contestant
            .remarks
            .iter()
            .map(|remark| format!("{}: {}\n", phrases.note, (phrases.remark)(remark))),
    );
    for (problem, work) in marks.works(standing) {
        let points = work.map(|work| out_of(work.score.points, work.score.max_points));
        let heading: Vec<_> =
            points.into_iter().chain(Mark::of(work, standing).meaning(phrases).map(String::from)).collect();
        text += &format!("\n{}: {}\n", printable(&problem.name), heading.join(", "));
        text.extend(
            work.iter()
                .flat_map(|&work| lines(marks, problem, work))
                .map(|line| format!("  {}\n", line.trim_end())),
        );
    }
    text
}

fn lines(marks: Marks, problem: &Problem, work: Work) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", marks.phrases.source, work.source())];
    if let Some(result) = work.compile_error() {
        return [lines, marks.explanation(result)].concat();
    }
    lines.extend(work.score.subtasks.iter().map(|score| marks.subtask_line(problem, score)));
    let row = |result: &TestResult| {
        let points = result.points().filter(|_| !result.is_ungraded()).map(|points| format!("{points:.2}"));
        let cells = [
            printable(&result.test().relative),
            marks.verdict(result).into(),
            points.unwrap_or_default(),
            cost(&result.outcome),
        ];
        cells.map(|cell| (cell, Style::new())).to_vec()
    };
    let table = aligned(&Vec::from_iter(work.results.iter().map(row)), 2);
    let mut told = Vec::new();
    for (line, result) in table.lines().zip(work.results) {
        lines.push(line.to_owned());
        // A wrong file name is the same on every test.
        let explanation = marks.explanation(result);
        if explanation != told {
            lines.extend(explanation.iter().take(MOST_LINES).map(|line| format!("    {line}")));
        }
        told = explanation;
    }
    lines
}
