//! An input as a header and rows of text, for making and shrinking inputs.

use std::ops::Range;

pub type Rows = Vec<Vec<u8>>;
/// Simpler versions of an input, the boldest first. Some may be illegal.
pub type Candidates<'a> = Box<dyn Iterator<Item = Vec<u8>> + 'a>;

pub fn text(header: impl ToString, rows: &[Vec<u8>]) -> Vec<u8> {
    [header.to_string().as_bytes(), b"\n", &rows.join(&b'\n'), b"\n"].concat()
}

/// The lines after the header.
pub fn of(input: &[u8]) -> Rows {
    let lines = input.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    lines.skip(1).map(Vec::from).collect()
}

/// The halves of `0..length`, then its quarters, down to single items.
pub fn cuts(length: usize) -> impl Iterator<Item = Range<usize>> {
    let widths = std::iter::successors(Some(length.div_ceil(2).max(1)), |&width| {
        (width > 1).then(|| width.div_ceil(2))
    });
    widths
        .flat_map(move |width| (0..length).step_by(width).map(move |start| start..length.min(start + width)))
}

pub fn without<T: Clone>(items: &[T], cut: Range<usize>) -> Vec<T> {
    let kept = items.iter().enumerate().filter(|(index, _)| !cut.contains(index));
    kept.map(|(_, item)| item.clone()).collect()
}

/// Copies of `rows` in which runs of the cells that hold one of `symbols` have become `empty`.
pub fn thinned(rows: Rows, symbols: &[u8], empty: u8) -> impl Iterator<Item = Rows> + use<> {
    let cells =
        rows.iter().enumerate().flat_map(|(row, cells)| (0..cells.len()).map(move |column| (row, column)));
    let cells: Vec<_> = cells.filter(|&(row, column)| symbols.contains(&rows[row][column])).collect();
    cuts(cells.len()).map(move |cut| {
        let mut thinner = rows.clone();
        for &(row, column) in &cells[cut] {
            thinner[row][column] = empty;
        }
        thinner
    })
}
