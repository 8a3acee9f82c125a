//! One bit per cell of a grid.

use crate::text::Size;

/// Rows of 64-bit words, the leftmost cell in the lowest bit.
///
/// Every row ends in at least one spare bit, and two spare rows lie above and below the grid. All these
/// bits are zero, so code may look at a cell's neighbours without minding the edges.
#[derive(Clone)]
pub struct BitGrid {
    pub width: usize,
    pub height: usize,
    /// Words per row.
    pub stride: usize,
    pub words: Vec<u64>,
}

const SPARE_ROWS: usize = 2;

impl BitGrid {
    /// A grid with no rows yet. Beyond a first MiB it grows only as rows arrive, whatever `size` claims.
    pub fn expecting(size: Size) -> Self {
        let stride = size.width / 64 + 1;
        let mut words = Vec::with_capacity((stride * (size.height + 2 * SPARE_ROWS)).min(1 << 17));
        words.resize(stride * 2 * SPARE_ROWS, 0);
        Self { width: size.width, height: 0, stride, words }
    }

    /// An empty grid of the same shape.
    pub fn blank(&self) -> Self {
        Self { words: vec![0; self.words.len()], ..*self }
    }

    /// The cells that are not set here.
    #[inline(always)]
    pub fn inverted(&self) -> Self {
        let mut inverted = Self { words: self.words.iter().map(|word| !word).collect(), ..*self };
        inverted.clear_spare_bits();
        inverted
    }

    pub fn clear_spare_bits(&mut self) {
        let start = self.start_of(0);
        let end = self.start_of(self.height);
        let last_cells = (1 << (self.width % 64)) - 1;
        self.words[..start].fill(0);
        self.words[end..].fill(0);
        for row in self.words[start..end].chunks_exact_mut(self.stride) {
            row[self.stride - 1] &= last_cells;
        }
    }

    /// Appends an empty row, to be filled in.
    pub fn push_row(&mut self) -> &mut [u64] {
        self.words.resize(self.words.len() + self.stride, 0);
        self.height += 1;
        self.row_mut(self.height - 1)
    }

    /// The index in `words` at which `row` starts.
    #[inline(always)]
    pub fn start_of(&self, row: usize) -> usize {
        (row + SPARE_ROWS) * self.stride
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[self.start_of(row)..][..self.stride]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let start = self.start_of(row);
        &mut self.words[start..][..self.stride]
    }

    #[inline(always)]
    pub fn get(&self, row: usize, column: usize) -> bool {
        self.row(row)[column / 64] >> (column % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, column: usize, value: bool) {
        let word = &mut self.row_mut(row)[column / 64];
        *word = *word & !(1 << (column % 64)) | u64::from(value) << (column % 64);
    }

    /// The row and column of the lowest of `bits`, taken as `words[index]`.
    pub fn locate(&self, index: usize, bits: u64) -> (usize, usize) {
        (index / self.stride - SPARE_ROWS, index % self.stride * 64 + bits.trailing_zeros() as usize)
    }

    /// The first set cell in reading order.
    pub fn first(&self) -> Option<(usize, usize)> {
        let index = self.words.iter().position(|&word| word != 0)?;
        Some(self.locate(index, self.words[index]))
    }
}
