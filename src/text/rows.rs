//! Rows of a grid, checked and packed into bits.
//!
//! A clean row is classified 64 cells at a time, straight from the buffer. Any other row is read
//! again cell by cell, which takes the untidy forms and explains the mistakes.

use super::{Error, Scanner};
use crate::base::{Message, say};

/// A kind of cell.
#[derive(Clone, Copy)]
pub struct Cell {
    pub symbol: u8,
    /// Bit `i` is set if the cell may stand in columns `i`, `i + 64`, `i + 128`…
    pub columns: u64,
    /// Names every kind of cell that may stand in these columns.
    pub expected: fn() -> Message,
}

/// The shape of a grid, as its header gave it.
#[derive(Clone, Copy)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Scanner<'_> {
    /// Reads row `row` (from 0) of a grid. `planes[i]`, all zero before, gets a bit for each `cells[i]`.
    pub fn row<const CELLS: usize, const PLANES: usize>(
        &mut self,
        size: Size,
        row: usize,
        cells: &[Cell; CELLS],
        mut planes: [&mut [u64]; PLANES],
    ) -> Result<(), Error> {
        if !self.seek_text()? {
            let expected = say!("expected row {row} of {height}", row = row + 1, height = size.height);
            return Err(self.unexpected(expected));
        }
        let mut length = size.width;
        if self.upcoming(size.width)?.len() >= size.width && self.pack(size.width, cells, &mut planes) {
            self.buffer.consume(size.width);
        } else {
            for plane in &mut planes {
                plane.fill(0);
            }
            length = self.row_by_cells(size.width, cells, &mut planes)?;
        }
        if length < size.width || self.peek_in_line()?.is_some() {
            return Err(self.wrong_length(size, row, length, cells));
        }
        self.end_line(|| say!("expected the end of the line after the row"))
    }

    /// Tells whether the next `width` bytes are all cells, each in a column where it may stand.
    fn pack<const CELLS: usize, const PLANES: usize>(
        &self,
        width: usize,
        cells: &[Cell; CELLS],
        planes: &mut [&mut [u64]; PLANES],
    ) -> bool {
        let blocks = self.buffer.blocks(width);
        self.simd.run(
            #[inline(always)]
            |simd| {
                // Local copies, which the compiler can keep in registers.
                let cells = *cells;
                let mut rows: [&mut [u64]; PLANES] = std::array::from_fn(|_| Default::default());
                for (row, plane) in rows.iter_mut().zip(planes) {
                    *row = &mut plane[..blocks.len()];
                }
                let mut planes = rows;
                let mut unknown = 0;
                let mut last_unknown = 0;
                for word in 0..blocks.len() {
                    let mut known = 0;
                    for (index, cell) in cells.iter().enumerate() {
                        let found = simd.positions(&blocks[word], cell.symbol) & cell.columns;
                        known |= found;
                        if let Some(plane) = planes.get_mut(index) {
                            plane[word] = found;
                        }
                    }
                    unknown |= std::mem::replace(&mut last_unknown, !known);
                }
                // The last block runs on past the row.
                let last_columns = u64::MAX >> (width.wrapping_neg() % 64);
                for last in planes.iter_mut().filter_map(|plane| plane.last_mut()) {
                    *last &= last_columns;
                }
                unknown |= last_unknown & last_columns;
                unknown == 0
            },
        )
    }

    /// Reads up to `width` cells, and returns how many there were.
    fn row_by_cells(
        &mut self,
        width: usize,
        cells: &[Cell],
        planes: &mut [&mut [u64]],
    ) -> Result<usize, Error> {
        for column in 0..width {
            let Some(byte) = self.peek_in_line()? else { return Ok(column) };
            let bit = 1 << (column % 64);
            let Some(index) = cells.iter().position(|cell| cell.is(byte) && cell.columns & bit != 0) else {
                return Err(self.wrong_cell(byte, bit, cells));
            };
            if let Some(plane) = planes.get_mut(index) {
                plane[column / 64] |= bit;
            }
            self.buffer.consume(1);
        }
        Ok(width)
    }

    #[cold]
    fn wrong_cell(&mut self, byte: u8, column_bit: u64, cells: &[Cell]) -> Error {
        let allowed = cells.iter().find(|cell| cell.columns & column_bit != 0);
        let error = self.unexpected((allowed.expect("every column allows some cell").expected)());
        if cells.iter().any(|cell| cell.is(byte)) {
            error.hint(say!("The top-left square is light, and colours alternate."))
        } else if byte == b'0' && cells.iter().any(|cell| cell.is(b'o')) {
            error.hint(say!("Write the letter `o`, not the digit zero."))
        } else {
            error
        }
    }

    /// The error for a row that ends after `length` cells, or goes on past them.
    #[cold]
    fn wrong_length(&mut self, size: Size, row: usize, mut length: usize, cells: &[Cell]) -> Error {
        let start = self.position();
        while let Ok(Some(byte)) = self.peek_in_line()
            && cells.iter().any(|cell| cell.is(byte))
        {
            self.buffer.consume(1);
            length += 1;
        }
        let Size { width, height } = size;
        let row = row + 1;
        if length == width {
            let expected =
                say!("expected the end of the line after the {width} cells of row {row}", width, row);
            return self.unexpected(expected);
        }
        let error = start.error(if length < width {
            say!("row {row} is too short: expected {width} cells, found {length}", row, width, length)
        } else {
            say!("row {row} is too long: expected {width} cells, found {length}", row, width, length)
        });
        if row == 1 && length == height {
            let header = format!("{height} {width}");
            return error.hint(say!(
                "The width and the height may be swapped.\nThe width comes first: `{header}`.",
                header
            ));
        }
        error
    }
}

impl Cell {
    fn is(&self, byte: u8) -> bool {
        self.symbol.eq_ignore_ascii_case(&byte)
    }
}
