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

use std::io::{self, Write};
use std::ops::RangeInclusive;

use super::bit_grid::BitGrid;
use super::{BuiltinGenerator, BuiltinProblem, Candidates, CppSource, Picture, is_numbers};
use crate::text::simd::Simd;
use crate::text::{Cell, Error, LineFormat, Scanner, Size, Words};

const ENGINE_SIDE: RangeInclusive<u32> = 1..=20_000;
const CONTEST_SIDE: RangeInclusive<u32> = 2..=1_500;

/// A picture takes a byte per cell, and more per step of a path.
const DRAWN_SIDE: RangeInclusive<u32> = 1..=5_000;

const CELLS: [Cell; 2] = [
    Cell { symbol: b'#', meaning: "wall", columns: u64::MAX },
    Cell { symbol: b'.', meaning: "free", columns: u64::MAX },
];

pub struct Robot;

impl BuiltinProblem for Robot {
    fn name(&self) -> &'static str {
        "robot"
    }

    fn resembles(&self, header: &str, second_line: &str) -> bool {
        is_numbers(header, 2) && second_line.starts_with(['.', '#'])
    }

    fn solve(&self, input: &mut Scanner, answer: &mut dyn Write) -> Result<(), Error> {
        Ok(answer.write_all((answer_to(input)? + "\n").as_bytes())?)
    }

    fn validate(&self, input: &mut Scanner) -> Result<(), Error> {
        parse(input, CONTEST_SIDE).map(drop)
    }

    fn generator(&self) -> &'static BuiltinGenerator {
        &generate::GENERATOR
    }

    fn simpler<'a>(&self, input: &'a [u8]) -> Candidates<'a> {
        generate::simpler(input)
    }

    fn pictures(&self, input: &mut Scanner) -> Result<Vec<Picture>, Error> {
        Ok(vec![draw::picture(parse(input, DRAWN_SIDE)?, input.simd())?])
    }

    fn cpp_source(&self) -> CppSource {
        CppSource { text: include_str!("problem.cpp"), has_many_answers: false }
    }

    fn line_format(&self) -> LineFormat {
        LineFormat { letters: b"", is_spaced: false }
    }

    fn verify(&self, input: &mut Scanner, answer: &mut Words) -> Result<Option<String>, Error> {
        let expected = answer_to(input)?;
        Ok(match answer.take_line()? {
            None => Some(format!("the answer is empty, expected `{expected}`")),
            Some(line) if line.text != expected => Some(line.unlike(&format!("`{expected}`"))),
            Some(_) => answer.surplus_after("the answer")?,
        })
    }
}

fn answer_to(input: &mut Scanner) -> Result<String, Error> {
    let square = smallest_block(parse(input, ENGINE_SIDE)?, input.simd())?;
    Ok(square.map_or_else(|| "Impossible".into(), |square| square.side.to_string()))
}

fn parse(input: &mut Scanner, side: RangeInclusive<u32>) -> Result<BitGrid, Error> {
    let width = input.first_number("the width", side.clone())? as usize;
    let height = input.number("the height", side)? as usize;
    input.end_line("the height")?;
    let size = Size { width, height };
    let mut walls = BitGrid::expecting(size);
    for row in 0..height {
        input.row(size, row, &CELLS, [walls.push_row()])?;
    }
    input.end_file(&format!("row {height}, the last"))?;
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
        || {
            let usable = usable_cells(&walls);
            match banks::shores(walls)? {
                Some(shores) => search::smallest_square(&usable, &shores),
                None => Ok(usable.first().map(Block::single)),
            }
        },
    )
}

/// The cells that a square may cover: the free ones but the start and the goal.
#[inline(always)]
fn usable_cells(walls: &BitGrid) -> BitGrid {
    let mut grid = walls.inverted();
    grid.set(0, 0, false);
    grid.set(grid.height - 1, grid.width - 1, false);
    grid
}
