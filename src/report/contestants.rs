//! A short report for each contestant, which says nothing of the others.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use super::Reporter;
use super::file::{audience_of, subject_of_marks};
use super::marks::{Entry, Marks, explanation, out_of, subtask_line, test_points, verdict};
use super::prose::indented;
use super::scores::{Work, cost};
use super::table::{aligned, plain};
use crate::base::names::folded;
use crate::base::wording::printable;
use crate::base::{ToMessage, say};
use crate::model::{Conclusion, Event, EventSink, Problem, Standing, TestResult};
use crate::store::Writer;

/// A failure is explained in at most this many lines, since the first line tells most.
const MOST_LINES: usize = 3;

pub struct ContestantReports {
    pub writer: Arc<Writer>,
}

impl Reporter for ContestantReports {
    fn render(&self, event: &Event, _: &dyn EventSink) -> io::Result<()> {
        let Event::Finished(summary) = event else { return Ok(()) };
        let Conclusion::Grade { reports, .. } = &summary.conclusion else { return Ok(()) };
        let Some(marks) = Marks::of_final(summary) else { return Ok(()) };
        let mut standings: Vec<_> = marks.ranking.standings.iter().collect();
        standings.sort_by_key(|standing| &standing.contestant.name);
        let audience = audience_of(summary, reports);
        let mut taken = HashSet::new();
        let mut written = Ok(());
        for standing in standings {
            // A name may start with a room, and two names may be one file on Windows.
            let name = standing.contestant.name.replace('/', "-");
            let mut files = (1..)
                .map(|count| if count == 1 { format!("{name}.txt") } else { format!("{name}-{count}.txt") });
            let file = files.find(|file| taken.insert(folded(file))).unwrap_or_default();
            let subject = subject_of_marks(marks, std::slice::from_ref(standing));
            let text = report(marks, standing);
            // A report that cannot be written does not hold up the others.
            written = written.and(self.writer.write(&reports.join(file), text.as_bytes(), subject, audience));
        }
        written
    }
}

fn report(marks: Marks, standing: &Standing) -> String {
    let max_total = marks.ranking.max_points.iter().copied().sum();
    let mut text = printable(&standing.contestant.name);
    text += &format!("\n{}: {}\n", say!("Total"), out_of(standing.total, max_total));
    for remark in &standing.contestant.remarks {
        text += &format!("{}: {}\n", say!("Note"), indented(remark.to_message()));
    }
    for Entry { problem, work, mark } in marks.entries(standing) {
        let points = work.map(|work| out_of(work.score.points, work.score.max_points));
        let heading: Vec<_> = points.into_iter().chain(mark.meaning()).collect();
        text += &format!("\n{}: {}\n", printable(&problem.name), heading.join(", "));
        let Some(work) = work else { continue };
        for line in details(problem, work) {
            text += &format!("  {}\n", line.trim_end());
        }
    }
    text
}

fn details(problem: &Problem, work: Work) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", say!("Source"), work.name())];
    if let Some(compiler) = &work.score.compiler {
        lines.push(say!("Compiler: {compiler}", compiler).to_string());
    }
    if let Some(result) = work.compile_error() {
        return [lines, explanation(result)].concat();
    }
    lines.extend(work.score.subtasks.iter().map(|score| subtask_line(problem, score)));
    let row = |result: &TestResult| {
        vec![
            plain(printable(&result.test().relative)),
            plain(verdict(result)),
            plain(test_points(result).map(|points| format!("{points:.2}")).unwrap_or_default()),
            plain(cost(&result.outcome)),
        ]
    };
    let rows: Vec<_> = work.results.iter().map(row).collect();
    let mut previous = Vec::new();
    for (line, result) in aligned(&rows, 2).lines().zip(work.results) {
        lines.push(line.to_owned());
        // A wrong file name is the same on every test, and is told once.
        let why = explanation(result);
        if why != previous {
            lines.extend(why.iter().take(MOST_LINES).map(|line| format!("    {line}")));
        }
        previous = why;
    }
    lines
}
