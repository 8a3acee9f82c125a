//! The score sheet: a workbook, or CSV.

pub mod workbook;

use std::io;

use super::marks::{Entry, Mark, Marks};
use super::scores::rounded;
use crate::base::say;
use crate::base::wording::printable;

pub fn csv(marks: Marks) -> io::Result<Vec<u8>> {
    // Without a byte order mark, Excel takes the file for one in the system's code page.
    let mut sheet = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{FEFF}".as_bytes().to_vec());
    let mut headings = vec![say!("rank").to_string(), say!("contestant").to_string()];
    headings.extend(marks.ranking.problems.iter().map(|problem| as_text(&problem.name)));
    headings.push(say!("total").to_string());
    sheet.write_record(headings)?;
    for standing in &marks.ranking.standings {
        let mut row = vec![standing.rank.to_string(), as_text(&standing.contestant.name)];
        row.extend(marks.entries(standing).map(|Entry { mark, .. }| match mark {
            Mark::Missing => String::new(),
            Mark::Ungraded => mark.sign(),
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
