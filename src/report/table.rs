//! Lines up cells in columns.

use std::fmt::Display;

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::style::{HEADING, styled};

pub const WIDTH: usize = 80;
const GAP: &str = "  ";

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    style: Style,
}

pub type Row = Vec<Cell>;

pub fn cell(text: impl Display, style: Style) -> Cell {
    Cell { text: text.to_string(), style }
}

pub fn plain(text: impl Display) -> Cell {
    cell(text, Style::new())
}

pub fn heading(text: impl Display) -> Cell {
    cell(text, HEADING)
}

/// The first `left` columns are aligned left, and the others right.
pub fn aligned(rows: &[Row], left: usize) -> String {
    let widths = widths(rows);
    let mut table = String::new();
    for row in rows {
        let mut cells = Vec::new();
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[column] - cell.text.width());
            let text = styled(cell.style, &cell.text);
            cells.push(if column < left { text + &padding } else { padding + &text });
        }
        table += &line(cells.join(GAP));
    }
    table
}

/// All rows are of one length.
fn widths(rows: &[Row]) -> Vec<usize> {
    let width = |column: usize| rows.iter().map(|row| row[column].text.width()).max().unwrap_or(0);
    (0..rows.first().map_or(0, Vec::len)).map(width).collect()
}

/// Splits a wide table into parts that fit. Each part repeats the first `left` columns.
pub fn fitted(rows: &[Row], left: usize) -> String {
    let widths = widths(rows);
    let span = |widths: &[usize]| widths.iter().map(|width| width + GAP.len()).sum::<usize>();
    let mut parts = Vec::new();
    let mut start = left;
    while start < widths.len() {
        let mut end = start + 1;
        while end < widths.len() && span(&widths[..left]) + span(&widths[start..=end]) <= WIDTH + GAP.len() {
            end += 1;
        }
        let part: Vec<_> = rows.iter().map(|row| [&row[..left], &row[start..end]].concat()).collect();
        parts.push(aligned(&part, left));
        start = end;
    }
    parts.join("\n")
}

/// Keeps the end, which tells one path or one Vietnamese name from another.
pub fn clipped(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut used = 1;
    let cut = text.rsplit_once(|letter: char| {
        used += letter.width().unwrap_or(0);
        used > width
    });
    format!("…{}", cut.map_or(text, |(_, end)| end))
}

pub fn line(text: impl Display) -> String {
    format!("{text}\n")
}
