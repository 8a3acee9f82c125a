//! Lines up cells in columns.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

/// The first column is aligned left, the others right.
pub fn table(rows: &[Vec<(String, Style)>]) -> String {
    let width =
        |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.0.width())).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<(String, Style)>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, ((text, style), width))| {
            let (padding, text) = (" ".repeat(width - text.width()), format!("{style}{text}{style:#}"));
            if column == 0 { text + &padding } else { padding + &text }
        });
        cells.collect::<Vec<_>>().join("  ") + "\n"
    };
    rows.iter().map(line).collect()
}
