//! The maze, the two walks that keep a hand on a wall, and the square that covers a cell of each.

use std::io;

use super::{Block, smallest_block};
use crate::base::say;
use crate::builtin::bit_grid::BitGrid;
use crate::builtin::picture::{Picture, Point, Tile};
use crate::text::simd::Simd;

/// Clockwise from the right.
const STEPS: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

pub fn picture(walls: BitGrid, simd: Simd) -> io::Result<Picture> {
    let paths: Vec<_> = [walk(&walls, 0, 3), walk(&walls, 1, 1)].into_iter().flatten().collect();
    let block = smallest_block(walls.clone(), simd)?;
    let caption = match block {
        None => say!("Impossible: no square can cut the robot off"),
        Some(Block { top, left, side }) => {
            let row = top + 1;
            let column = left + 1;
            if paths.is_empty() {
                say!("{side}: a square at row {row}, column {column} (no route exists)", side, row, column)
            } else {
                say!("{side}: a {side}×{side} square at row {row}, column {column}", side, row, column)
            }
        }
    };
    let tile = |(row, column)| if walls.get(row, column) { Tile::Wall } else { Tile::Free };
    let mut picture = Picture::new(walls.width, walls.height, caption, tile);
    picture.paths = paths;
    if let Some(Block { top, left, side }) = block {
        for cell in 0..side * side {
            picture.set((top + cell / side, left + cell % side), Tile::Block);
        }
    }
    Ok(picture)
}

/// `hand` is the turn towards the wall, in quarters. `None` if the goal is out of reach.
fn walk(walls: &BitGrid, mut facing: usize, hand: usize) -> Option<Vec<Point>> {
    let is_free =
        |(row, column): Point| row < walls.height && column < walls.width && !walls.get(row, column);
    let mut at: Point = (0, 0);
    if !is_free(at) {
        return None;
    }
    let mut path = vec![at];
    while at != (walls.height - 1, walls.width - 1) {
        let step =
            |way: usize| (at.0.wrapping_add_signed(STEPS[way].0), at.1.wrapping_add_signed(STEPS[way].1));
        let ways = [hand, 0, 4 - hand, 2].map(|turn| (facing + turn) % 4);
        facing = ways.into_iter().find(|&way| is_free(step(way)))?;
        let next = step(facing);
        if path.starts_with(&[at, next]) {
            return None;
        }
        path.push(next);
        at = next;
    }
    Some(path)
}
