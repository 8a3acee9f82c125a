//! The score sheet: a workbook, or CSV.

mod workbook;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Reporter;
use super::marks::{Entry, Mark, Marks, warn_unwritten};
use super::scores::rounded;
use crate::base::names::folded;
use crate::base::wording::printable;
use crate::base::{Locale, fail, say};
use crate::model::{Event, EventSink};
use crate::store::Writer;

pub struct Sheet {
    path: PathBuf,
    writer: Arc<Writer>,
    locale: Locale,
    write: fn(Marks) -> io::Result<Vec<u8>>,
}

impl Sheet {
    pub fn new(path: PathBuf, writer: Arc<Writer>, locale: Locale) -> Result<Self> {
        let write = match folded(path.extension().unwrap_or_default()).as_str() {
            "xlsx" if !path.is_dir() => |marks: Marks| workbook::of(marks).map_err(io::Error::other),
            "csv" if !path.is_dir() => csv,
            _ => fail!("--sheet will not write to {path}; name a file that ends in .xlsx or .csv", path),
        };
        Ok(Self { path, writer, locale, write })
    }
}

impl Reporter for Sheet {
    fn render(&self, event: &Event, events: &dyn EventSink) -> io::Result<()> {
        let Event::Finished(summary) = event else { return Ok(()) };
        match Marks::of_final(summary, self.locale) {
            Some(marks) => self.writer.write(&self.path, &(self.write)(marks)?),
            None => {
                warn_unwritten(&self.path, events);
                Ok(())
            }
        }
    }
}

fn csv(marks: Marks) -> io::Result<Vec<u8>> {
    // Without a byte order mark, Excel takes the file for one in the system's code page.
    let mut sheet = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{FEFF}".as_bytes().to_vec());
    let mut headings = vec![marks.translate(say!("rank")), marks.translate(say!("contestant"))];
    headings.extend(marks.ranking.problems.iter().map(|problem| as_text(&problem.name)));
    headings.push(marks.translate(say!("total")));
    sheet.write_record(headings)?;
    for standing in &marks.ranking.standings {
        let mut row = vec![standing.rank.to_string(), as_text(&standing.contestant.name)];
        row.extend(marks.entries(standing).map(|Entry { mark, .. }| match mark {
            Mark::Missing => String::new(),
            Mark::Ungraded => mark.sign(marks.locale),
            Mark::CompileError => "0".into(),
            Mark::PartlyUngraded(points) | Mark::Points(points) => rounded(points).to_string(),
        }));
        row.push(rounded(standing.total).to_string());
        sheet.write_record(row)?;
    }
    sheet.into_inner().map_err(|failed| failed.into_error())
}

/// A spreadsheet would run a name that starts with one of these signs as a formula.
fn as_text(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(name))
}
