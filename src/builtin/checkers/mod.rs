//! `checkers`: one turn of jumps in which a king takes every opposing piece.
//!
//! A king only ever lands on its own *lattice*, the squares two steps apart along its diagonals, and
//! on that lattice each piece is an edge between two squares. So a winning turn is an Euler trail.
//! Only two lattices pass between the pieces, and on each only one king can matter, since a second
//! would block a landing. O(N²) in all, however many kings there are.

mod draw;
mod generate;
#[cfg(test)]
mod tests;
mod trail;
mod verify;

use std::fmt;
use std::io::{self, Write};
use std::ops::RangeInclusive;

use super::bit_grid::BitGrid;
use super::{BuiltinGenerator, BuiltinProblem, Candidates, CppSource, Picture, is_numbers};
use crate::text::{Cell, Error, LineFormat, Scanner, Size, Words};

const ENGINE_SIDE: RangeInclusive<u32> = 1..=5_000;
const CONTEST_SIDE: RangeInclusive<u32> = 4..=500;

const EVEN_COLUMNS: u64 = 0x5555_5555_5555_5555;
/// For even rows, then odd ones, counted from 0.
const CELLS: [[Cell; 4]; 2] = [cells(!EVEN_COLUMNS), cells(EVEN_COLUMNS)];

const fn cells(dark: u64) -> [Cell; 4] {
    [
        Cell { symbol: b'K', meaning: "king", columns: dark },
        Cell { symbol: b'o', meaning: "piece", columns: dark },
        Cell { symbol: b'+', meaning: "dark square", columns: dark },
        Cell { symbol: b'-', meaning: "light square", columns: !dark },
    ]
}

pub struct Checkers;

impl BuiltinProblem for Checkers {
    fn name(&self) -> &'static str {
        "checkers"
    }

    fn resembles(&self, header: &str, second_line: &str) -> bool {
        is_numbers(header, 1) && second_line.starts_with('-') && !second_line.contains(char::is_numeric)
    }

    fn solve(&self, input: &mut Scanner, answer: &mut dyn Write) -> Result<(), Error> {
        let board = parse(input, ENGINE_SIDE)?;
        match trail::winning_turn(&board, input.simd()) {
            Some(turn) => write_turn(&turn, board.side(), answer)?,
            None => answer.write_all(b"impossible\n")?,
        }
        Ok(())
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
        Ok(vec![draw::picture(&parse(input, ENGINE_SIDE)?, input.simd())])
    }

    fn cpp_source(&self) -> CppSource {
        CppSource { text: include_str!("problem.cpp"), has_many_answers: true }
    }

    fn line_format(&self) -> LineFormat {
        LineFormat { letters: b"Ko", is_spaced: false }
    }

    fn verify(&self, input: &mut Scanner, answer: &mut Words) -> Result<Option<String>, Error> {
        Ok(verify::fault(parse(input, ENGINE_SIDE)?, answer, input.simd())?)
    }
}

struct Board {
    kings: BitGrid,
    pieces: BitGrid,
}

impl Board {
    fn side(&self) -> usize {
        self.kings.width
    }
}

/// Counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    row: u16,
    column: u16,
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.row + 1, self.column + 1)
    }
}

fn parse(input: &mut Scanner, side: RangeInclusive<u32>) -> Result<Board, Error> {
    let side = input.first_number("the board's size N", side)? as usize;
    input.end_line("N")?;
    let first_row = input.position();
    let size = Size { width: side, height: side };
    let (mut kings, mut pieces) = (BitGrid::expecting(size), BitGrid::expecting(size));
    for row in 0..side {
        input.row(size, row, &CELLS[row % 2], [kings.push_row(), pieces.push_row()])?;
    }
    input.end_file(&format!("row {side}, the last"))?;
    for (grid, what) in [(&kings, "king `K`"), (&pieces, "opposing piece `o`")] {
        if grid.first().is_none() {
            return Err(first_row.error(format!("expected at least one {what} on the board, found none")));
        }
    }
    Ok(Board { kings, pieces })
}

/// Prints from a table of the numbers 1 to `side`, since formatting would cost more than solving.
fn write_turn(turn: &[Position], side: usize, answer: &mut dyn Write) -> io::Result<()> {
    const LABEL: usize = 8;
    const BATCH: usize = 4096;
    let label = |number: usize| {
        let mut text = [b' '; LABEL];
        let digits = number.ilog10() as usize + 1;
        for (place, digit) in text[..digits].iter_mut().rev().enumerate() {
            *digit = b'0' + (number / 10usize.pow(place as u32) % 10) as u8;
        }
        (text, digits + 1)
    };
    let labels: Vec<_> = (1..=side).map(label).collect();
    let mut lines = vec![0; turn.len().min(BATCH) * 2 * LABEL];
    for batch in turn.chunks(BATCH) {
        let mut end = 0;
        for square in batch {
            for number in [square.row, square.column] {
                let (text, length) = &labels[usize::from(number)];
                lines[end..end + LABEL].copy_from_slice(text);
                end += length;
            }
            lines[end - 1] = b'\n';
        }
        answer.write_all(&lines[..end])?;
    }
    Ok(())
}
