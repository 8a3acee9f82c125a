//! `robot`: the smallest square that cuts a maze's top-left cell off from its bottom-right one.
//!
//! The robot is cut off exactly when a chain of walls, touching at least at corners, joins the left
//! or bottom edge to the top or right edge. Call the walls joined to each of those a *bank*. A new
//! square blocks exactly when it touches both banks, that is, when it covers a free cell on the
//! *shore* of each. O(wh) in all.

mod banks;
mod draw;
mod generate;
mod search;
#[cfg(test)]
mod tests;
mod tiles;

use std::io;
use std::ops::RangeInclusive;

use super::bit_grid::BitGrid;
use super::{BuiltinProblem, CppSource, is_numbers};
use crate::base::{Message, say};
use crate::text::simd::Simd;
use crate::text::{Cell, Error, LineFormat, Scanner, Size, Words};

const ENGINE_SIDE: RangeInclusive<u32> = 1..=20_000;
const CONTEST_SIDE: RangeInclusive<u32> = 2..=1_500;

/// A picture takes a byte per cell, and more per step of a path.
const DRAWN_SIDE: RangeInclusive<u32> = 1..=5_000;

const WALL: Cell =
    Cell { symbol: b'#', columns: u64::MAX, expected: || say!("expected `#` (wall) or `.` (free)") };
const CELLS: [Cell; 2] = [WALL, Cell { symbol: b'.', ..WALL }];

pub(super) static ROBOT: BuiltinProblem = BuiltinProblem {
    name: "robot",
    resembles: |header, second_line| is_numbers(header, 2) && second_line.starts_with(['.', '#']),
    solve: |input, answer| Ok(answer.write_all((answer_to(input)? + "\n").as_bytes())?),
    validate: |input| parse(input, CONTEST_SIDE).map(drop),
    verify,
    pictures: |input| Ok(vec![draw::picture(parse(input, DRAWN_SIDE)?, input.simd())?]),
    simpler: generate::simpler,
    generator: &generate::GENERATOR,
    line_format: LineFormat { letters: b"", is_spaced: false },
    cpp_source: CppSource { text: include_str!("problem.cpp"), has_many_answers: false },
};

fn verify(input: &mut Scanner, answer: &mut Words) -> Result<Option<Message>, Error> {
    let text = answer_to(input)?;
    Ok(match answer.take_line()? {
        None => Some(say!("the answer is empty, but should be `{text}`", text)),
        Some(line) if line.text != text => Some(line.unexpected(say!("expected `{text}`", text))),
        Some(_) => answer.take_line()?.map(|line| line.unexpected(say!("expected nothing after the answer"))),
    })
}

fn answer_to(input: &mut Scanner) -> Result<String, Error> {
    let square = smallest_block(parse(input, ENGINE_SIDE)?, input.simd())?;
    Ok(square.map_or_else(|| "Impossible".into(), |square| square.side.to_string()))
}

fn parse(input: &mut Scanner, sides: RangeInclusive<u32>) -> Result<BitGrid, Error> {
    input.start_file(|| say!("expected the width"))?;
    let expected =
        |least: u32, most: u32| say!("expected the width, a number from {least} to {most}", least, most);
    let width = input.number(sides.clone(), expected)? as usize;
    let expected =
        |least: u32, most: u32| say!("expected the height, a number from {least} to {most}", least, most);
    let height = input.number(sides, expected)? as usize;
    input.end_line(|| say!("expected the end of the line after the height"))?;
    let size = Size { width, height };
    let mut walls = BitGrid::expecting(size);
    for row in 0..height {
        input.row(size, row, &CELLS, [walls.push_row()])?;
    }
    input.end_file(|| say!("expected the end of the file after row {row}, the last", row = height))?;
    Ok(walls)
}

#[derive(Clone, Copy, Debug)]
struct Block {
    top: usize,
    left: usize,
    side: usize,
}

impl Block {
    fn single((top, left): (usize, usize)) -> Self {
        Self { top, left, side: 1 }
    }
}

fn smallest_block(walls: BitGrid, simd: Simd) -> io::Result<Option<Block>> {
    simd.run(
        #[inline(always)]
        |simd| {
            let shores = banks::shores(&walls)?;
            let obstacles = obstacles(walls);
            match shores {
                Some(shores) => search::smallest_square(&obstacles, &shores, simd),
                None => Ok(obstacles.inverted().first().map(Block::single)),
            }
        },
    )
}

/// The cells that no square may cover: the walls, the start, the goal, and what lies right of the maze.
#[inline(always)]
fn obstacles(mut grid: BitGrid) -> BitGrid {
    grid.set(0, 0, true);
    grid.set(grid.height - 1, grid.width - 1, true);
    let last_word = grid.stride - 1;
    let spare_bits = u64::MAX << (grid.width % 64);
    for row in 0..grid.height {
        grid.row_mut(row)[last_word] |= spare_bits;
    }
    grid
}
