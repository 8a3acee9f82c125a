//! One pass down the rows finds the smallest usable square that covers a cell of each shore.
//!
//! For the squares whose bottom-right corner is a given cell, keep the smallest side that covers an
//! obstacle, and the smallest that covers each shore. The larger of the last two blocks if it is
//! below the first. Blocking is not monotone in the side, so bisecting on it would be wrong.

use std::io;
use std::ops::Range;

use super::Block;
use super::banks::Shores;
use super::tiles::{TILE, spans_to_search};
use crate::base::interrupt;
use crate::builtin::bit_grid::BitGrid;

/// Signed, since every CPU has a vector minimum for that.
type Side = i16;
/// The cells left of the maze in a row of sides: one cache line.
const MARGIN: usize = 32;

#[inline(always)]
pub fn smallest_square(usable: &BitGrid, shores: &Shores) -> io::Result<Option<Block>> {
    let Shores { lower, upper } = shores;
    if let Some(cell) = first_on_both(usable, shores) {
        return Ok(Some(Block::single(cell)));
    }

    // Every row of sides starts at a cache line, so that vectors do not straddle two.
    let length = MARGIN + usable.stride * 64;
    let mut sides: Vec<Side> = vec![1; 6 * length + MARGIN];
    let skipped = sides.as_ptr().align_offset(64).min(MARGIN);
    let mut rest = &mut sides[skipped..];
    let mut new_row = || rest.split_off_mut(..length).unwrap_or_default();
    let mut to_obstacle = Reach { above: new_row(), current: new_row() };
    let mut to_lower = Reach { above: new_row(), current: new_row() };
    let mut to_upper = Reach { above: new_row(), current: new_row() };
    let mut best = None;
    let mut best_side = Side::MAX;
    for (band, words) in spans_to_search(usable, shores).into_iter().enumerate() {
        interrupt::check()?;
        let columns = words.start * 64..words.end * 64;
        to_obstacle.mark_all_outside(columns.clone());
        // With an `if` before the loop in place of the filter, an open maze takes a tenth longer.
        for row in (band * TILE..usable.height.min((band + 1) * TILE)).filter(|_| !words.is_empty()) {
            let obstacle = to_obstacle.next_row(usable.row(row), u64::MAX, words.clone());
            let lower = to_lower.next_row(lower.row(row), 0, words.clone());
            let upper = to_upper.next_row(upper.row(row), 0, words.clone());
            let cells = || obstacle.iter().zip(lower).zip(upper);
            let mut side = Side::MAX;
            for cell in cells() {
                side = side.min(blocking_side(cell));
            }
            if side < best_side {
                best_side = side;
                let right = columns.start + cells().take_while(|&cell| blocking_side(cell) != side).count();
                let side = side as usize;
                best = Some(Block { top: row + 1 - side, left: right + 1 - side, side });
                if side == 2 {
                    return Ok(best); // Side 1 was ruled out above.
                }
            }
        }
    }
    Ok(best)
}

#[inline(always)]
fn first_on_both(usable: &BitGrid, Shores { lower, upper }: &Shores) -> Option<(usize, usize)> {
    let on_both = || usable.words.iter().zip(&lower.words).zip(&upper.words).map(|((a, b), c)| a & b & c);
    // A loop that cannot stop early is vectorised, and most mazes have no such cell.
    let mut any = 0;
    for cells in on_both() {
        any |= cells;
    }
    if any == 0 {
        return None;
    }
    on_both().enumerate().find(|&(_, cells)| cells != 0).map(|(index, cells)| usable.locate(index, cells))
}

#[inline(always)]
fn blocking_side(((&obstacle, &lower), &upper): ((&Side, &Side), &Side)) -> Side {
    let side = lower.max(upper);
    // `Side::MAX` unless `side < obstacle`. With an `if`, the compiler does not always use vectors.
    side | (((obstacle - side - 1) >> 15) & Side::MAX)
}

/// For each cell of a row, the side of the smallest square that ends there and covers a marked cell.
///
/// Whatever lies outside the maze or the searched span counts as an obstacle. A square that reaches
/// it is unusable, so it does not matter what the shores make of those cells.
struct Reach<'a> {
    above: &'a mut [Side],
    current: &'a mut [Side],
}

impl Reach<'_> {
    fn mark_all_outside(&mut self, columns: Range<usize>) {
        for row in [&mut self.above, &mut self.current] {
            row[..MARGIN + columns.start].fill(1);
            row[MARGIN + columns.end..].fill(1);
        }
    }

    /// Moves down to a row whose marks are `row ^ flip`, and returns its sides within `words`.
    #[inline(always)]
    fn next_row(&mut self, row: &[u64], flip: u64, words: Range<usize>) -> &[Side] {
        std::mem::swap(&mut self.above, &mut self.current);
        let start = MARGIN + words.start * 64;
        let end = MARGIN + words.end * 64;
        let above_left = self.above[start - 1..end - 1].as_chunks::<64>().0;
        let above = self.above[start..end].as_chunks::<64>().0;
        let current = self.current[start..end].as_chunks_mut::<64>().0;
        // Along this row alone, at the cell before the word.
        let mut carried: Side = 1;
        for (((word, current), above), above_left) in
            row[words].iter().zip(current).zip(above).zip(above_left)
        {
            carried = next_word(word ^ flip, carried, above_left, above, current);
        }
        &self.current[start..end]
    }
}

/// Fills in `current`, and returns what to carry to the next word.
#[inline(always)]
fn next_word(
    marks: u64,
    carried: Side,
    above_left: &[Side; 64],
    above: &[Side; 64],
    current: &mut [Side; 64],
) -> Side {
    let from_above = |i: usize| above[i].min(above_left[i]) + 1;
    if marks == 0 {
        for i in 0..64 {
            current[i] = from_above(i).min(carried + STEPS[i]);
        }
        return carried + 64;
    }
    let mut before = carried;
    for (start, byte) in (0..64).step_by(8).zip(marks.to_le_bytes()) {
        let within = &WITHIN_BYTE[usize::from(byte)];
        for i in 0..8 {
            current[start + i] = from_above(start + i).min(within[i]).min(before + STEPS[i]);
        }
        before = within[7].min(before + 8);
    }
    marks.leading_zeros() as Side + 1
}

/// 1, 2, 3…
const STEPS: [Side; 64] = {
    let mut steps = [0; 64];
    let mut i = 0;
    while i < 64 {
        steps[i] = i as Side + 1;
        i += 1;
    }
    steps
};

/// For each of eight cells, how many cells ending there it takes to cover a mark among the eight.
static WITHIN_BYTE: [[Side; 8]; 256] = {
    let mut table = [[Side::MAX; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (byte, cell) = (entry / 8, entry % 8);
        let up_to_cell = (byte as u8) << (7 - cell);
        if up_to_cell != 0 {
            table[byte][cell] = up_to_cell.leading_zeros() as Side + 1;
        }
        entry += 1;
    }
    table
};
