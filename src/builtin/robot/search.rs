//! One pass down the rows finds the smallest usable square that covers a cell of each shore.
//!
//! For the squares whose bottom-right corner is a given cell, keep the smallest side that covers an
//! obstacle, and the smallest that covers each shore. The larger of the last two blocks if it is
//! below the first. Blocking is not monotone in the side, so bisecting on it would be wrong.

use std::io;
use std::ops::Range;

use super::Block;
use super::tiles::{TILE, spans_to_search};
use crate::base::interrupt;
use crate::builtin::bit_grid::BitGrid;

/// Signed, since every CPU has a vector minimum for that.
type Side = i16;

#[inline(always)]
pub fn smallest_square(usable: &BitGrid, shores: &[BitGrid; 2]) -> io::Result<Option<Block>> {
    let [lower, upper] = shores;
    let on_both = |row: usize| usable.row(row).iter().zip(lower.row(row)).zip(upper.row(row));
    for row in 0..usable.height {
        let mut any = 0;
        for ((usable, lower), upper) in on_both(row) {
            any |= usable & lower & upper;
        }
        if any != 0 {
            let mut words = (usable.start_of(row)..).zip(on_both(row).map(|((a, b), c)| a & b & c));
            return Ok(words
                .find(|&(_, cells)| cells != 0)
                .map(|(index, cells)| Block::single(usable.locate(index, cells))));
        }
    }

    let [mut to_obstacle, mut to_lower, mut to_upper] = [(); 3].map(|()| Reach::new(usable.stride));
    let mut best = None;
    let mut best_side = Side::MAX;
    for (band, words) in spans_to_search(usable, shores).into_iter().enumerate() {
        interrupt::check()?;
        let columns = words.start * 64..words.end * 64;
        to_obstacle.mark_all_outside(columns.clone());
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
fn blocking_side(((&obstacle, &lower), &upper): ((&Side, &Side), &Side)) -> Side {
    let side = lower.max(upper);
    if side < obstacle { side } else { Side::MAX }
}

/// For each cell of a row, the side of the smallest square that ends there and covers a marked cell.
///
/// Whatever lies outside the maze or the searched span counts as an obstacle. A square that reaches
/// it is unusable, so it does not matter what the shores make of those cells.
struct Reach {
    /// Both rows start with the column left of the maze.
    above: Vec<Side>,
    current: Vec<Side>,
}

impl Reach {
    fn new(words: usize) -> Self {
        Self { above: vec![1; words * 64 + 1], current: vec![1; words * 64 + 1] }
    }

    fn mark_all_outside(&mut self, columns: Range<usize>) {
        for row in [&mut self.above, &mut self.current] {
            row[..=columns.start].fill(1);
            row[columns.end + 1..].fill(1);
        }
    }

    /// Moves down to a row whose marks are `row ^ flip`, and returns its sides within `words`.
    #[inline(always)]
    fn next_row(&mut self, row: &[u64], flip: u64, words: Range<usize>) -> &[Side] {
        std::mem::swap(&mut self.above, &mut self.current);
        let (start, end) = (words.start * 64, words.end * 64);
        let above_left = self.above[start..end].as_chunks::<64>().0;
        let above = self.above[start + 1..=end].as_chunks::<64>().0;
        let current = self.current[start + 1..end + 1].as_chunks_mut::<64>().0;
        // Along this row alone, at the cell before the word.
        let mut carried: Side = 1;
        for (((word, current), above), above_left) in
            row[words].iter().zip(current).zip(above).zip(above_left)
        {
            let marks = word ^ flip;
            let from_above = |i: usize| above[i].min(above_left[i]) + 1;
            if marks == 0 {
                for i in 0..64 {
                    current[i] = from_above(i).min(carried + STEPS[i]);
                }
                carried += 64;
            } else {
                let along = along_row(marks, carried);
                for i in 0..64 {
                    current[i] = from_above(i).min(along[i]);
                }
                carried = marks.leading_zeros() as Side + 1;
            }
        }
        &self.current[start + 1..end + 1]
    }
}

/// For each of 64 cells, how many cells ending there it takes to cover a mark.
#[inline(always)]
fn along_row(marks: u64, mut carried: Side) -> [Side; 64] {
    let mut along = [0; 64];
    for (cells, byte) in along.as_chunks_mut::<8>().0.iter_mut().zip(marks.to_le_bytes()) {
        let within = &WITHIN_BYTE[usize::from(byte)];
        for i in 0..8 {
            cells[i] = within[i].min(carried + STEPS[i]);
        }
        carried = within[7].min(carried + 8);
    }
    along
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

/// [`along_row`] for eight cells with nothing before them.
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
