//! The maze, the two walks that keep a hand on a wall, and the square that covers a cell of each.

use std::io;

use super::smallest_block;
use crate::builtin::bit_grid::BitGrid;
use crate::builtin::picture::{Picture, Point, Tile};
use crate::text::simd::Simd;

/// Clockwise from the right.
const STEPS: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

pub fn picture(walls: BitGrid, simd: Simd) -> io::Result<Picture> {
    let tile = |(row, column)| if walls.get(row, column) { Tile::Wall } else { Tile::Free };
    let mut picture = Picture::new(walls.width, walls.height, tile);
    picture.paths =
        [(0, 3), (1, 1)].into_iter().filter_map(|(facing, hand)| walk(&walls, facing, hand)).collect();
    let state = if picture.paths.is_empty() { ", though the robot is cut off already" } else { "" };
    picture.caption = match smallest_block(walls, simd)? {
        None => "Impossible: no square can cut the robot off".into(),
        Some(square) => {
            let (top, left, side) = (square.top, square.left, square.side);
            (0..side * side)
                .for_each(|cell| picture.set((top + cell / side, left + cell % side), Tile::Block));
            format!("{side}: a {side}×{side} square at row {}, column {}{state}", top + 1, left + 1)
        }
    };
    Ok(picture)
}

/// `hand` is the turn towards the wall, in quarters. `None` if the goal is out of reach.
fn walk(walls: &BitGrid, mut facing: usize, hand: usize) -> Option<Vec<Point>> {
    let is_free =
        |&(row, column): &Point| row < walls.height && column < walls.width && !walls.get(row, column);
    let mut path = vec![Some((0, 0)).filter(is_free)?];
    while let Some(&(row, column)) = path.last().filter(|&&at| at != (walls.height - 1, walls.width - 1)) {
        let step = |way: usize| {
            Some((way, (row.wrapping_add_signed(STEPS[way].0), column.wrapping_add_signed(STEPS[way].1))))
        };
        let next;
        (facing, next) = [hand, 0, 4 - hand, 2]
            .into_iter()
            .find_map(|turn| step((facing + turn) % 4).filter(|(_, to)| is_free(to)))?;
        if path.len() > 1 && [(row, column), next] == path[..2] {
            return None;
        }
        path.push(next);
    }
    Some(path)
}
