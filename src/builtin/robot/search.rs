//! One pass down the rows finds the smallest usable square that covers a cell of each shore.
//!
//! For the squares whose bottom-right corner is a given cell, keep the top row of the smallest one that covers an
//! obstacle, and of the smallest that covers each shore. The larger of the last two blocks if it is smaller than the
//! first. Blocking is not monotone in the side, so bisecting on it would be wrong.
//!
//! A cell has the same top row as the cell up and to its left, unless it is marked itself, or the top row has changed
//! at the cell above it or at the cell to its left. Where nothing changes the squares only grow, so those words of a
//! row are skipped.

use std::io;
use std::ops::Range;

use super::Block;
use super::banks::Shores;
use super::tiles::{TILE, spans_to_search};
use crate::base::interrupt;
use crate::builtin::bit_grid::BitGrid;
use crate::text::simd::{Lanes, Simd};

/// Signed, since every CPU has a vector maximum for that. The row above the maze is -1.
type Row = i16;

#[inline(always)]
pub fn smallest_square(obstacles: &BitGrid, shores: &Shores, simd: Simd) -> io::Result<Option<Block>> {
    let spans = spans_to_search(obstacles, shores);
    let height = obstacles.height;
    let mut obstacle = Tops::new(obstacles);
    let mut lower = Tops::new(obstacles);
    let mut upper = Tops::new(obstacles);
    let mut searched = 0..0;
    let mut best: Option<Block> = None;
    for (band, words) in spans.into_iter().enumerate() {
        interrupt::check()?;
        if words.is_empty() {
            searched = 0..0;
            continue;
        }
        for tops in [&mut obstacle, &mut lower, &mut upper] {
            tops.start_band(band * TILE, searched.clone(), words.clone());
        }
        for row in band * TILE..height.min((band + 1) * TILE) {
            let is_new = row == band * TILE || !shores.lower.repeats(row);
            if is_new {
                shores.lower.copy_row(row, words.start, &mut lower.marks);
                shores.upper.copy_row(row, words.start, &mut upper.marks);
                obstacle.marks.copy_from_slice(&obstacles.row(row)[words.clone()]);
                if let Some(column) = first_on_both(&obstacle.marks, &lower.marks, &upper.marks) {
                    return Ok(Some(Block::single((row, words.start * 64 + column))));
                }
            }
            if best.is_some_and(|best| best.side == 2) {
                continue;
            }
            obstacle.move_to(row, is_new, simd);
            lower.move_to(row, is_new, simd);
            upper.move_to(row, is_new, simd);
            // A square can only become better where it covers a shore sooner.
            for group in 0..lower.groups.len() {
                let mut changed = lower.groups[group].changed | upper.groups[group].changed;
                while changed != 0 {
                    let word = group * 64 + changed.trailing_zeros() as usize;
                    changed &= changed - 1;
                    let tops = Corners {
                        obstacle: obstacle.word(word),
                        lower: lower.word(word),
                        upper: upper.word(word),
                    };
                    let longest = best.map_or(height, |best| best.side - 1);
                    if let Some((cell, top)) = tops.best_below(row as Row - longest as Row, simd) {
                        let side = row + 1 - top;
                        best = Some(Block { top, left: (words.start + word) * 64 + cell + 1 - side, side });
                    }
                }
            }
        }
        searched = words;
    }
    Ok(best)
}

/// The first usable cell of a row that lies on both shores.
#[inline(always)]
fn first_on_both(obstacles: &[u64], lower: &[u64], upper: &[u64]) -> Option<usize> {
    let on_both = || obstacles.iter().zip(lower).zip(upper).map(|((a, b), c)| !a & b & c);
    // A loop that cannot stop early is vectorised, and most rows have no such cell.
    let mut any = 0;
    for cells in on_both() {
        any |= cells;
    }
    if any == 0 {
        return None;
    }
    let (word, cells) = on_both().enumerate().find(|&(_, cells)| cells != 0)?;
    Some(word * 64 + cells.trailing_zeros() as usize)
}

/// The top rows of the cells of one word.
struct Corners<'a> {
    obstacle: &'a [Row; 64],
    lower: &'a [Row; 64],
    upper: &'a [Row; 64],
}

impl Corners<'_> {
    /// The first cell with the smallest blocking square, and the top row of that, which must lie below `limit`.
    #[inline(always)]
    fn best_below(&self, mut limit: Row, simd: Simd) -> Option<(usize, usize)> {
        let mut room = [0; 16];
        for start in [0, 16, 32, 48] {
            let top = simd.min(lanes(self.lower, start), lanes(self.upper, start));
            room = simd.max(room, simd.sub(top, simd.max(lanes(self.obstacle, start), [limit; 16])));
        }
        if room == [0; 16] {
            return None;
        }
        let mut best = None;
        for cell in 0..64 {
            let top = self.lower[cell].min(self.upper[cell]);
            if top > self.obstacle[cell].max(limit) {
                limit = top;
                best = Some((cell, top as usize));
            }
        }
        best
    }
}

/// For each cell of a row, the top row of the smallest square that ends there and covers a marked cell.
///
/// Whatever lies outside the maze or the searched span counts as marked. A square that reaches it is unusable, so it
/// does not matter what the shores make of those cells.
struct Tops {
    /// A cell takes the place of the cell up and to its left, so a word that does not change needs no work.
    by_diagonal: Vec<Row>,
    /// The place of the cell left of the span, in the first row of the maze and in the current row.
    first_start: usize,
    start: usize,
    height: usize,
    /// The marks of the next row. Words are counted from the start of the span.
    marks: Vec<u64>,
    groups: Vec<Group>,
}

/// A bit for each of 64 words.
struct Group {
    marked: u64,
    /// A top row has changed in the word.
    changed: u64,
}

impl Tops {
    fn new(grid: &BitGrid) -> Self {
        let by_diagonal = vec![0; grid.height + grid.stride * 64 + 2];
        Self {
            by_diagonal,
            first_start: 0,
            start: 0,
            height: grid.height,
            marks: Vec::new(),
            groups: Vec::new(),
        }
    }

    /// Prepares for the span `words` from `row` on. In the row above, only the words `searched` are known.
    fn start_band(&mut self, row: usize, searched: Range<usize>, words: Range<usize>) {
        let above = &mut self.by_diagonal[self.height - row + 1..];
        above[..=searched.start * 64].fill(row as Row - 1);
        if words.end > searched.end {
            above[searched.end * 64 + 1..=words.end * 64].fill(row as Row - 1);
        }
        self.first_start = self.height + words.start * 64;
        self.marks.resize(words.len(), 0);
        self.groups.clear();
        for first in (0..words.len()).step_by(64) {
            self.groups
                .push(Group { marked: 0, changed: u64::MAX >> 64usize.saturating_sub(words.len() - first) });
        }
    }

    #[inline(always)]
    fn word(&self, word: usize) -> &[Row; 64] {
        &self.by_diagonal[self.start + 1 + word * 64..].as_chunks().0[0]
    }

    #[inline(always)]
    fn move_to(&mut self, row: usize, has_new_marks: bool, simd: Simd) {
        self.start = self.first_start - row;
        let tops = &mut self.by_diagonal[self.start..];
        tops[0] = row as Row;
        let mut has_left_changed = false;
        for (group, marks) in self.marks.chunks(64).enumerate() {
            let Group { marked, changed } = &mut self.groups[group];
            if has_new_marks {
                *marked = 0;
                for (word, &marks) in marks.iter().enumerate() {
                    *marked |= u64::from(marks != 0) << word;
                }
            }
            let mut waiting = *marked | std::mem::take(changed) | u64::from(has_left_changed);
            has_left_changed = false;
            while let word = waiting.trailing_zeros() as usize
                && word < marks.len()
            {
                waiting &= waiting - 1;
                let tops = &mut tops[(group * 64 + word) * 64..].as_chunks_mut().0[0];
                let last = tops[64];
                *changed |= u64::from(move_word(tops, row as Row, marks[word], simd)) << word;
                has_left_changed = tops[64] != last;
                waiting |= u64::from(has_left_changed) << word << 1;
            }
        }
    }
}

/// Moves a word down to `row`, and tells whether it has changed. `tops` has one more place on each side.
#[inline(always)]
fn move_word(tops: &mut [Row; 66], row: Row, marks: u64, simd: Simd) -> bool {
    let left = [tops[0]; 16];
    let mut change = [0; 16];
    for start in [0, 16, 32, 48] {
        let above_left = lanes(tops, start + 1);
        let mut new =
            simd.max(simd.max(above_left, lanes(tops, start + 2)), simd.sub(left, lanes(&STEPS, start)));
        if marks != 0 {
            let low = lanes(&PAST_MARK[usize::from((marks >> start) as u8)], 8);
            let high = lanes(&PAST_MARK[usize::from((marks >> (start + 8)) as u8)], 0);
            new = simd.max(new, simd.sub([row; 16], simd.min(low, high)));
            let earlier = marks & ((1 << start) - 1);
            let before = if earlier == 0 { -1 } else { row + earlier.ilog2() as Row + 1 };
            new = simd.max(new, simd.sub([before; 16], lanes(&STEPS, start)));
        }
        change = simd.max(change, simd.sub(new, above_left));
        tops[start + 1..][..16].copy_from_slice(&new);
    }
    change != [0; 16]
}

#[inline(always)]
fn lanes(numbers: &[Row], start: usize) -> Lanes {
    numbers[start..].as_chunks().0[0]
}

/// 1, 2, 3…
const STEPS: [Row; 64] = {
    let mut steps = [0; 64];
    let mut i = 0;
    while i < 64 {
        steps[i] = i as Row + 1;
        i += 1;
    }
    steps
};

/// For each byte of marks, how far a cell lies to the right of the nearest one. The cells start eight before the byte.
static PAST_MARK: [[Row; 24]; 256] = {
    let mut table = [[Row::MAX; 24]; 256];
    let mut entry = 0;
    while entry < 256 * 16 {
        let byte = entry / 16;
        let cell = entry % 16;
        let up_to_cell = (byte as u16) << (15 - cell);
        if up_to_cell != 0 {
            table[byte][8 + cell] = up_to_cell.leading_zeros() as Row;
        }
        entry += 1;
    }
    table
};
