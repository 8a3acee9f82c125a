//! The page or the sheet that a flag asks for.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::marks::Marks;
use super::{Reporter, html, sheet};
use crate::base::names::folded;
use crate::base::{fail, hash_of, say};
use crate::model::{Conclusion, Event, EventSink, Standing, Summary, by_problem};
use crate::os::Audience;
use crate::store::{Writer, privacy};

pub struct ReportFile {
    pub path: PathBuf,
    pub format: ReportFormat,
    pub writer: Arc<Writer>,
}

#[derive(Clone, Copy)]
pub enum ReportFormat {
    Html,
    Workbook,
    Csv,
}

impl ReportFormat {
    pub fn of_sheet(path: &Path) -> Result<Self> {
        match folded(path.extension().unwrap_or_default()).as_str() {
            "xlsx" if !path.is_dir() => Ok(Self::Workbook),
            "csv" if !path.is_dir() => Ok(Self::Csv),
            _ => fail!("--sheet will not write to {path}\nName a file that ends in .xlsx or .csv.", path),
        }
    }
}

impl Reporter for ReportFile {
    fn render(&self, event: &Event, events: &dyn EventSink) -> io::Result<()> {
        let Event::Finished(summary) = event else { return Ok(()) };
        let is_grade = matches!(summary.conclusion, Conclusion::Grade { .. });
        let bytes = match (self.format, Marks::of_final(summary)) {
            (ReportFormat::Html, _) if !is_grade => {
                let dry_run = summary.results.iter().any(|result| result.outcome.is_dry_run);
                let changes = html::changes::section(&self.writer.review, dry_run)?;
                html::results::page(summary, changes).into_string().into_bytes()
            }
            (ReportFormat::Html, Some(marks)) => html::scoreboard::page(marks).into_string().into_bytes(),
            (ReportFormat::Workbook, Some(marks)) => sheet::workbook::of(marks).map_err(io::Error::other)?,
            (ReportFormat::Csv, Some(marks)) => sheet::csv(marks)?,
            (_, None) => {
                events
                    .advise(say!("{file} is not written, because not every test was run", file = self.path));
                return Ok(());
            }
        };
        let audience = match self.format {
            ReportFormat::Html | ReportFormat::Workbook => audience_of(summary, &self.path),
            ReportFormat::Csv => Audience::EVERYONE, // It has only marks.
        };
        let subject = match Marks::of(summary) {
            Some(marks) => subject_of_marks(marks, &marks.ranking.standings),
            None => subject_of_tests(summary),
        };
        self.writer.write(&self.path, &bytes, subject, audience)
    }
}

/// Who may read a report at `path`, which may quote the tests.
pub fn audience_of(summary: &Summary, path: &Path) -> Audience {
    privacy::of_problems(by_problem(&summary.results).map(|(problem, _)| problem), path)
}

/// Who earned what, with which source. Marks that differ in any of this are not lost to a later run.
pub fn subject_of_marks(marks: Marks, standings: &[Standing]) -> u128 {
    let mut facts = Vec::new();
    for standing in standings {
        for entry in marks.entries(standing) {
            let work = entry.work.map(|work| (work.name(), work.score.points, work.score.max_points));
            facts.push((
                &standing.contestant.name,
                &entry.problem.name,
                &entry.problem.folder.real_dir,
                work,
            ));
        }
    }
    hash_of(facts)
}

fn subject_of_tests(summary: &Summary) -> u128 {
    let inputs: Vec<_> = summary.results.iter().map(|result| &result.test().input).collect();
    hash_of(inputs)
}
