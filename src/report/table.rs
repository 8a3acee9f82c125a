//! Lines up cells in columns, and keeps text within the width of a terminal.

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub const WIDTH: usize = 80;
const GAP: &str = "  ";

pub type Row = Vec<(String, Style)>;

/// The first column is aligned left, the others right.
pub fn table(rows: &[Row]) -> String {
    aligned(rows, 1)
}

/// So many columns are aligned `left`.
pub fn aligned(rows: &[Row], left: usize) -> String {
    let widths = widths(rows);
    let line = |row: &Row| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, ((text, style), width))| {
            let (padding, text) = (" ".repeat(width - text.width()), format!("{style}{text}{style:#}"));
            if column < left { text + &padding } else { padding + &text }
        });
        cells.collect::<Vec<_>>().join(GAP) + "\n"
    };
    rows.iter().map(line).collect()
}

fn widths(rows: &[Row]) -> Vec<usize> {
    let width =
        |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.0.width())).max().unwrap_or(0);
    (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect()
}

/// As [`aligned`], in as many parts as it takes to fit. Each repeats the `left` columns. Rows are of one length.
pub fn fitted(rows: &[Row], left: usize) -> String {
    let (widths, mut parts, mut start) = (widths(rows), Vec::new(), left);
    let span = |widths: &[usize]| widths.iter().map(|width| width + GAP.len()).sum::<usize>();
    while start < widths.len() {
        let fits = |&end: &usize| span(&widths[..left]) + span(&widths[start..end]) <= WIDTH + GAP.len();
        let end = (start + 2..=widths.len()).take_while(fits).last().unwrap_or(start + 1);
        parts.push(aligned(
            &Vec::from_iter(rows.iter().map(|row| [&row[..left], &row[start..end]].concat())),
            left,
        ));
        start = end;
    }
    parts.join("\n")
}

/// Keeps the end, which tells one path or one Vietnamese name from another.
pub fn clipped(text: String, width: usize) -> String {
    if text.width() <= width {
        return text;
    }
    let mut used = 1;
    let fits = |&(_, letter): &(usize, char)| {
        used += letter.width().unwrap_or(0);
        used <= width
    };
    let start = text.char_indices().rev().take_while(fits).last().map_or(text.len(), |(start, _)| start);
    format!("…{}", &text[start..])
}

/// Breaks long lines at spaces.
pub fn wrapped(text: &str) -> String {
    let options = textwrap::Options::new(WIDTH)
        .subsequent_indent("    ")
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    text.lines().map(|line| textwrap::fill(line, &options) + "\n").collect()
}
