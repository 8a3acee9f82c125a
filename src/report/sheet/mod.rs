//! The score sheet: a workbook, or CSV.

mod workbook;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::marks::{Mark, Marks, is_final, warn_unwritten};
use super::{Phrases, Reporter};
use crate::base::names::folded;
use crate::base::wording::printable;
use crate::model::Points;
use crate::model::{Event, EventSink};
use crate::store::Writer;

pub struct Sheet {
    path: PathBuf,
    writer: Arc<Writer>,
    phrases: &'static Phrases,
    write: fn(Marks) -> io::Result<Vec<u8>>,
}

impl Sheet {
    pub fn new(path: PathBuf, writer: Arc<Writer>, phrases: &'static Phrases) -> Result<Self> {
        let write = match &folded(path.extension().filter(|_| !path.is_dir()).unwrap_or_default())[..] {
            "xlsx" => |marks: Marks| workbook::of(marks).map_err(io::Error::other),
            "csv" => csv,
            _ => bail!(
                "--sheet will not write to {}; name a file that ends in .xlsx or .csv",
                printable(&path)
            ),
        };
        Ok(Self { path, writer, phrases, write })
    }
}

impl Reporter for Sheet {
    fn render(&self, event: &Event, events: &dyn EventSink) -> io::Result<()> {
        let Event::Finished(summary) = event else { return Ok(()) };
        match Marks::of(summary, self.phrases).filter(|_| is_final(summary)) {
            Some(marks) => self.writer.write(&self.path, &(self.write)(marks)?),
            None => {
                warn_unwritten(&self.path, events);
                Ok(())
            }
        }
    }
}

fn csv(marks: Marks) -> io::Result<Vec<u8>> {
    // Without this mark, Excel takes the file for one in the system's code page.
    let mut sheet = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{FEFF}".as_bytes().to_vec());
    let Phrases { code, rank, contestant, total, .. } = marks.phrases;
    let [rank, contestant, total] = [rank, contestant, total]
        .map(|word| if *code == "en" { word.to_lowercase() } else { word.to_string() });
    let problems = marks.ranking.problems.iter().map(|problem| as_text(&problem.name));
    sheet.write_record([rank, contestant].into_iter().chain(problems).chain([total]))?;
    let number = |points: Points| points.rounded(2).to_string();
    for standing in &marks.ranking.standings {
        let cells = marks.works(standing).map(|(_, work)| match Mark::of(work, standing) {
            Mark::Missing => String::new(),
            Mark::Ungraded => Mark::Ungraded.sign(marks.phrases),
            Mark::CompileError => number(Points::ZERO),
            Mark::PartlyUngraded(points) | Mark::Points(points) => number(points),
        });
        let start = [standing.rank.to_string(), as_text(&standing.contestant.name)];
        sheet.write_record(start.into_iter().chain(cells).chain([number(standing.total)]))?;
    }
    sheet.into_inner().map_err(|failed| failed.into_error())
}

/// A spreadsheet would run a name that starts so as a formula.
fn as_text(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(name))
}
