//! The page or the sheet that a flag asks for.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::marks::Marks;
use super::{Reporter, html, sheet};
use crate::base::names::folded;
use crate::base::{Locale, fail, say};
use crate::model::{Conclusion, Event, EventSink};
use crate::store::Writer;

pub struct ReportFile {
    pub path: PathBuf,
    pub format: ReportFormat,
    pub writer: Arc<Writer>,
    pub locale: Locale,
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
            _ => fail!("--sheet will not write to {path}; name a file that ends in .xlsx or .csv", path),
        }
    }
}

impl Reporter for ReportFile {
    fn render(&self, event: &Event, events: &dyn EventSink) -> io::Result<()> {
        let Event::Finished(summary) = event else { return Ok(()) };
        let is_grade = matches!(summary.conclusion, Conclusion::Grade { .. });
        let bytes = match (self.format, Marks::of_final(summary, self.locale)) {
            (ReportFormat::Html, _) if !is_grade => html::results::page(summary).into_string().into_bytes(),
            (ReportFormat::Html, Some(marks)) => html::scoreboard::page(marks).into_string().into_bytes(),
            (ReportFormat::Workbook, Some(marks)) => sheet::workbook::of(marks).map_err(io::Error::other)?,
            (ReportFormat::Csv, Some(marks)) => sheet::csv(marks)?,
            (_, None) => {
                events.advise(say!("{file} is not written, since not every test was run", file = self.path));
                return Ok(());
            }
        };
        self.writer.write(&self.path, &bytes)
    }
}
