//! Floods the walls from the edges of the maze, 64 cells at a time.

use std::io;

use crate::base::interrupt;
use crate::builtin::bit_grid::BitGrid;

/// The cells, free or not, that touch the lower-left bank and the upper-right bank.
pub struct Shores {
    pub lower: BitGrid,
    pub upper: BitGrid,
}

/// `None` if the robot is cut off already.
#[inline(always)]
pub fn shores(mut walls: BitGrid) -> io::Result<Option<Shores>> {
    let last_row = walls.height - 1;
    let last_column = walls.width - 1;
    if walls.get(0, 0) || walls.get(last_row, last_column) {
        return Ok(None);
    }
    let lower = Edges { row: last_row, column: 0 };
    let upper = Edges { row: 0, column: last_column };

    let on_upper_edges = upper.count(&walls);
    let lower_shore = flood(&mut walls, lower)?;
    if upper.count(&walls) != on_upper_edges {
        return Ok(None);
    }
    Ok(Some(Shores { lower: lower_shore, upper: flood(&mut walls, upper)? }))
}

/// The row and the column of the maze from which a bank grows.
#[derive(Clone, Copy)]
struct Edges {
    row: usize,
    column: usize,
}

impl Edges {
    /// The cells of both edges, as indices and bits of the grid's words.
    #[inline(always)]
    fn words(self, grid: &BitGrid) -> impl Iterator<Item = (usize, u64)> + use<> {
        let stride = grid.stride;
        let row_start = grid.start_of(self.row);
        let column_start = grid.start_of(0) + self.column / 64;
        let along = (0..stride).map(move |word| (row_start + word, u64::MAX));
        let down = (0..grid.height).map(move |row| (column_start + row * stride, 1 << (self.column % 64)));
        along.chain(down)
    }

    #[inline(always)]
    fn count(self, walls: &BitGrid) -> u32 {
        self.words(walls).map(|(index, cells)| (walls.words[index] & cells).count_ones()).sum()
    }
}

/// Removes the walls that are joined to `edges`, and returns the cells on `edges` or next to those walls.
///
/// It goes in waves, since the steps of a wave do not wait for each other and the CPU overlaps them.
#[inline(always)]
fn flood(walls: &mut BitGrid, edges: Edges) -> io::Result<BitGrid> {
    let stride = walls.stride;
    let mut shore = walls.blank();
    let mut wave: Vec<_> = edges.words(walls).collect();
    for &(index, cells) in &wave {
        shore.words[index] |= cells;
    }
    wave.retain(|&(index, cells)| walls.words[index] & cells != 0);
    let mut length = wave.len();
    let mut next = Vec::new();
    while length > 0 {
        interrupt::check()?;
        next.resize(next.len().max(length * NEIGHBOURS), (0, 0));
        // Slices of one length share their bounds checks.
        let shore = &mut shore.words[..walls.words.len()];
        let mut front = Front { walls: &mut walls.words, shore, next: &mut next, length: 0 };
        for &(index, cells) in &wave[..length] {
            front.remove(index, cells, stride);
        }
        length = front.length;
        std::mem::swap(&mut wave, &mut next);
    }
    shore.clear_spare_bits();
    Ok(shore)
}

/// The words around a word.
const NEIGHBOURS: usize = 8;

struct Front<'a> {
    walls: &'a mut [u64],
    shore: &'a mut [u64],
    /// The first `length` are the walls for the next wave.
    next: &'a mut [(usize, u64)],
    length: usize,
}

impl Front<'_> {
    #[inline(always)]
    fn remove(&mut self, index: usize, cells: u64, stride: usize) {
        let runs = whole_runs(self.walls[index], self.walls[index] & cells);
        self.walls[index] ^= runs;
        let widened = runs | runs << 1 | runs >> 1;
        self.shore[index] |= widened;
        self.touch(index - stride, widened);
        self.touch(index + stride, widened);
        for (touches, side, cell) in [(runs & 1, index - 1, 1 << 63), (runs >> 63, index + 1, 1)] {
            if touches != 0 {
                self.touch(side - stride, cell);
                self.touch(side + stride, cell);
                self.touch(side, cell);
            }
        }
    }

    /// Has no branch: in a maze, no CPU could predict whether the wall goes on.
    #[inline(always)]
    fn touch(&mut self, index: usize, cells: u64) {
        self.shore[index] |= cells;
        self.next[self.length] = (index, cells);
        self.length += usize::from(self.walls[index] & cells != 0);
    }
}

/// The runs of set bits in `word` that hold one of `seeds`.
#[inline(always)]
fn whole_runs(word: u64, seeds: u64) -> u64 {
    // A carry ripples up through a run. Going down takes doubling steps.
    let mut runs = (word.wrapping_add(seeds) ^ word) & word | seeds;
    let mut unbroken = word;
    for step in [1, 2, 4, 8, 16, 32] {
        if step == 8 && runs >> 1 & word & !runs == 0 {
            break; // Few runs are longer, so this test is predictable.
        }
        runs |= runs >> step & unbroken;
        unbroken &= unbroken >> step;
    }
    runs
}
