//! Rules out the parts of a maze that no blocking square can reach, in tiles of 64×64 cells.
//!
//! A large free square holds whole free tiles, so the tiles bound the side of any square. Only a
//! tile within that distance of both shores can lie under one that blocks.

use std::ops::Range;

use super::banks::Shores;
use crate::builtin::bit_grid::BitGrid;

pub const TILE: usize = 64;

/// For each band of `TILE` rows, the words of a row that are worth searching.
#[inline(always)]
pub fn spans_to_search(obstacles: &BitGrid, shores: &Shores) -> Vec<Range<usize>> {
    let free = Tiles::counting(obstacles, |rows| {
        &obstacles.words[obstacles.start_of(rows.start)..obstacles.start_of(rows.end)]
    });
    let lower = Tiles::counting(obstacles, |rows| shores.lower.sources(rows));
    let upper = Tiles::counting(obstacles, |rows| shores.upper.sources(rows));
    let shores = [lower, upper];
    // Without (t + 1)² whole tiles a side is under 64(t + 2), and overlaps at most t + 3 tiles.
    let reach = free.largest_unmarked_square() + 2;
    let around = |middle: usize| middle.saturating_sub(reach)..middle + reach + 1;
    let span = |band| {
        let near_both =
            |&word: &usize| shores.iter().all(|shore| shore.marked(around(band), around(word)) > 0);
        let mut words = (0..obstacles.stride).filter(near_both);
        words.next().map_or(0..0, |first| first..words.next_back().unwrap_or(first) + 1)
    };
    (0..free.bands).map(span).collect()
}

/// Counts marked tiles in any rectangle, from the counts above and left of each corner.
struct Tiles {
    bands: usize,
    columns: usize,
    before: Vec<u32>,
}

impl Tiles {
    /// Marks the tiles that have a set cell in the `words_of` their rows.
    #[inline(always)]
    fn counting<'a>(grid: &BitGrid, words_of: impl Fn(Range<usize>) -> &'a [u64]) -> Self {
        let bands = grid.height.div_ceil(TILE);
        let columns = grid.stride;
        let mut before = vec![0; (bands + 1) * (columns + 1)];
        let mut merged = vec![0; columns];
        for band in 0..bands {
            merged.fill(0);
            for row in words_of(band * TILE..grid.height.min((band + 1) * TILE)).chunks_exact(columns) {
                for (all, word) in merged.iter_mut().zip(row) {
                    *all |= word;
                }
            }
            let mut in_band = 0;
            for (column, &all) in merged.iter().enumerate() {
                in_band += u32::from(all != 0);
                let above = band * (columns + 1) + column + 1;
                before[above + columns + 1] = before[above] + in_band;
            }
        }
        Self { bands, columns, before }
    }

    fn marked(&self, bands: Range<usize>, columns: Range<usize>) -> u32 {
        let at = |band: usize, column: usize| {
            self.before[band.min(self.bands) * (self.columns + 1) + column.min(self.columns)]
        };
        at(bands.end, columns.end) + at(bands.start, columns.start)
            - at(bands.start, columns.end)
            - at(bands.end, columns.start)
    }

    fn largest_unmarked_square(&self) -> usize {
        let mut side = 0;
        for band in 0..self.bands {
            for column in 0..self.columns {
                // A square that ends here is at most one larger than the best so far.
                let fits = side <= band.min(column);
                if fits && self.marked(band - side..band + 1, column - side..column + 1) == 0 {
                    side += 1;
                }
            }
        }
        side
    }
}
