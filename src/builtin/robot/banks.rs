//! Floods the walls from the edges of the maze, 64 cells at a time.

use std::io;
use std::ops::Range;

use crate::base::interrupt;
use crate::builtin::bit_grid::BitGrid;
use crate::text::Size;

/// The cells, free or not, that touch the lower-left bank and the upper-right bank.
pub struct Shores {
    pub lower: Shore,
    pub upper: Shore,
}

/// Only the parts of a shore that are searched are ever worked out.
pub struct Shore {
    /// The bank, a cell wider to the left and to the right. The spare row beyond its edge is a part of it.
    widened: BitGrid,
    /// Where each row of the maze starts in `widened`, with one more row above and one below.
    starts: Vec<usize>,
}

impl Shore {
    /// The rows whose words, joined, are the shore in `rows`. A row that repeats comes once.
    #[inline(always)]
    pub fn sources(&self, rows: Range<usize>) -> &[u64] {
        &self.widened.words[self.starts[rows.start]..self.starts[rows.end + 1] + self.widened.stride]
    }

    /// Tells whether the walls and the shores are the same in `row`, which is not the first, as in the row above.
    #[inline(always)]
    pub fn repeats(&self, row: usize) -> bool {
        self.starts[row - 1] == self.starts[row + 2]
    }

    /// Fills in `marks` with the words of `row` from `first` on.
    #[inline(always)]
    pub fn copy_row(&self, row: usize, first: usize, marks: &mut [u64]) {
        let words_of = |row: usize| &self.widened.words[self.starts[row] + first..][..marks.len()];
        let near = words_of(row).iter().zip(words_of(row + 1)).zip(words_of(row + 2));
        for (marks, ((above, own), below)) in marks.iter_mut().zip(near) {
            *marks = above | own | below;
        }
    }
}

/// `None` if the robot is cut off already.
#[inline(always)]
pub fn shores(all_walls: &BitGrid) -> io::Result<Option<Shores>> {
    let BitGrid { width, height, .. } = *all_walls;
    if all_walls.get(0, 0) || all_walls.get(height - 1, width - 1) {
        return Ok(None);
    }
    // A row that repeats the row above it has the same banks, so it is left out of the flood.
    let mut walls = BitGrid::expecting(Size { width, height });
    let mut starts = vec![walls.start_of(0) - walls.stride];
    for row in 0..height {
        if row == 0 || all_walls.row(row) != all_walls.row(row - 1) {
            walls.push_row().copy_from_slice(all_walls.row(row));
        }
        starts.push(walls.start_of(walls.height - 1));
    }
    starts.push(walls.start_of(walls.height));
    let lower = Edges { row: walls.height - 1, column: 0 };
    let upper = Edges { row: 0, column: width - 1 };

    let on_upper_edges = upper.count(&walls);
    let mut lower = flood(&mut walls, lower)?;
    if upper.count(&walls) != on_upper_edges {
        return Ok(None);
    }
    let mut upper = flood(&mut walls, upper)?;
    lower.words[starts[height + 1]..].fill(u64::MAX);
    upper.words[..starts[1]].fill(u64::MAX);
    let lower = Shore { widened: lower, starts: starts.clone() };
    Ok(Some(Shores { lower, upper: Shore { widened: upper, starts } }))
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

/// Removes the walls that are joined to `edges`, and returns them a cell wider, with the column of `edges`.
///
/// It goes in waves, since the steps of a wave do not wait for each other and the CPU overlaps them.
#[inline(always)]
fn flood(walls: &mut BitGrid, edges: Edges) -> io::Result<BitGrid> {
    let stride = walls.stride;
    let mut widened = walls.blank();
    for row in 0..walls.height {
        widened.set(row, edges.column, true);
    }
    let mut wave: Vec<_> =
        edges.words(walls).filter(|&(index, cells)| walls.words[index] & cells != 0).collect();
    let mut length = wave.len();
    let mut next = Vec::new();
    while length > 0 {
        interrupt::check()?;
        next.resize(next.len().max(length * NEIGHBOURS), (0, 0));
        // Slices of one length share their bounds checks.
        let widened = &mut widened.words[..walls.words.len()];
        let mut front = Front { walls: &mut walls.words, widened, next: &mut next, length: 0 };
        for &(index, cells) in &wave[..length] {
            front.remove(index, cells, stride);
        }
        length = front.length;
        std::mem::swap(&mut wave, &mut next);
    }
    widened.clear_spare_bits();
    Ok(widened)
}

/// The words around a word.
const NEIGHBOURS: usize = 8;

struct Front<'a> {
    walls: &'a mut [u64],
    widened: &'a mut [u64],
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
        self.widened[index] |= widened;
        self.touch(index - stride, widened);
        self.touch(index + stride, widened);
        for (touches, side, cell) in [(runs & 1, index - 1, 1 << 63), (runs >> 63, index + 1, 1)] {
            if touches != 0 {
                self.widened[side] |= cell;
                self.touch(side - stride, cell);
                self.touch(side + stride, cell);
                self.touch(side, cell);
            }
        }
    }

    /// Has no branch: in a maze, no CPU could predict whether the wall goes on.
    #[inline(always)]
    fn touch(&mut self, index: usize, cells: u64) {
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
