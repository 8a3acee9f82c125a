//! Floods the walls from the edges of the maze, 64 cells at a time.

use std::io;

use crate::base::interrupt;
use crate::builtin::bit_grid::BitGrid;

/// The free cells that touch the lower-left bank, and those that touch the upper-right one.
/// `None` if the robot is cut off already.
#[inline(always)]
pub fn shores(walls: &BitGrid) -> io::Result<Option<[BitGrid; 2]>> {
    let (last_row, last_column) = (walls.height - 1, walls.width - 1);
    if walls.get(0, 0) || walls.get(last_row, last_column) {
        return Ok(None);
    }
    let (lower, upper) = (Edges { row: last_row, column: 0 }, Edges { row: 0, column: last_column });

    let mut unreached = walls.clone();
    flood(&mut unreached, lower)?;
    if upper.words(walls).any(|(index, cells)| (walls.words[index] ^ unreached.words[index]) & cells != 0) {
        return Ok(None);
    }
    let lower_shore = shore(walls, &unreached, lower);

    unreached.words.copy_from_slice(&walls.words);
    flood(&mut unreached, upper)?;
    Ok(Some([lower_shore, shore(walls, &unreached, upper)]))
}

/// The row and the column of the maze from which a bank grows.
#[derive(Clone, Copy)]
struct Edges {
    row: usize,
    column: usize,
}

impl Edges {
    /// Their cells, as indices and bits of the grid's words.
    #[inline(always)]
    fn words(self, grid: &BitGrid) -> impl Iterator<Item = (usize, u64)> + use<> {
        let (stride, last_cells) = (grid.stride, grid.last_word_mask());
        let (row_start, column_start) = (grid.start_of(self.row), grid.start_of(0) + self.column / 64);
        let along = (0..stride)
            .map(move |word| (row_start + word, if word + 1 < stride { u64::MAX } else { last_cells }));
        let down = (0..grid.height).map(move |row| (column_start + row * stride, 1 << (self.column % 64)));
        along.chain(down)
    }
}

/// Removes the walls that are joined to `edges`. Each step removes at least one.
#[inline(always)]
fn flood(walls: &mut BitGrid, edges: Edges) -> io::Result<()> {
    let stride = walls.stride;
    let seeds = edges.words(walls);
    let mut front = Front { walls: &mut walls.words, reached: Vec::new() };
    for (index, cells) in seeds {
        front.reach(index, cells);
    }
    while let Some((index, runs)) = front.reached.pop() {
        interrupt::check()?;
        for (touches, side, cell) in [(runs & 1, index - 1, 1 << 63), (runs >> 63, index + 1, 1)] {
            if touches != 0 {
                front.reach(side - stride, cell);
                front.reach(side + stride, cell);
                front.reach(side, cell);
            }
        }
        let widened = runs | runs << 1 | runs >> 1;
        front.reach(index - stride, widened);
        front.reach(index + stride, widened);
    }
    Ok(())
}

struct Front<'a> {
    walls: &'a mut [u64],
    /// Walls just removed, whose neighbours are still to be looked at.
    reached: Vec<(usize, u64)>,
}

impl Front<'_> {
    #[inline(always)]
    fn reach(&mut self, index: usize, cells: u64) {
        let word = &mut self.walls[index];
        if *word & cells != 0 {
            let runs = whole_runs(*word, *word & cells);
            *word ^= runs;
            self.reached.push((index, runs));
        }
    }
}

/// The runs of set bits in `word` that hold one of `seeds`.
#[inline(always)]
fn whole_runs(word: u64, seeds: u64) -> u64 {
    // A carry ripples up through a run. Going down takes doubling steps.
    let mut runs = (word.wrapping_add(seeds) ^ word) & word | seeds;
    if runs >> 1 & word & !runs != 0 {
        let mut unbroken = word;
        for step in [1, 2, 4, 8, 16, 32] {
            runs |= runs >> step & unbroken;
            unbroken &= unbroken >> step;
        }
    }
    runs
}

/// The free cells on `edges` or next to a wall that the flood removed.
#[inline(always)]
fn shore(walls: &BitGrid, unreached: &BitGrid, edges: Edges) -> BitGrid {
    let mut shore = walls.blank();
    let stride = walls.stride;
    // The bank in a row and its two neighbours, with a zero word at each end.
    let mut bank = vec![0; stride + 2];
    for row in 0..walls.height {
        let start = walls.start_of(row);
        let row_at = |start: usize| (&walls.words[start..][..stride], &unreached.words[start..][..stride]);
        let (above, level, relative) = (row_at(start - stride), row_at(start), row_at(start + stride));
        for (i, word) in bank[1..=stride].iter_mut().enumerate() {
            *word = (above.0[i] ^ above.1[i]) | (level.0[i] ^ level.1[i]) | (relative.0[i] ^ relative.1[i]);
        }
        let (before, middle, after) = (&bank[..stride], &bank[1..][..stride], &bank[2..][..stride]);
        for (i, word) in shore.row_mut(row).iter_mut().enumerate() {
            *word = (middle[i] | middle[i] << 1 | middle[i] >> 1 | before[i] >> 63 | after[i] << 63)
                & !level.0[i];
        }
        shore.row_mut(row)[stride - 1] &= walls.last_word_mask();
    }
    for (index, cells) in edges.words(walls) {
        shore.words[index] |= cells & !walls.words[index];
    }
    shore
}
