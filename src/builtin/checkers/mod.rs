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
    const BATCH: usize = 2048;
    // Each is eight bytes: a number, what follows it, and in the last byte the length of those.
    let mut labels = Vec::with_capacity(side);
    for number in 1..=side as u64 {
        let (mut digits, mut length, mut rest) = (0, 0, number);
        while rest > 0 {
            (digits, length, rest) = (digits << 8 | (u64::from(b'0') + rest % 10), length + 1, rest / 10);
        }
        let followed_by = |byte: u8| digits | u64::from(byte) << (8 * length) | (length + 1) << 56;
        labels.push([followed_by(b' '), followed_by(b'\n')]);
    }
    let mut lines = vec![0; turn.len().min(BATCH) * 16];
    for batch in turn.chunks(BATCH) {
        let mut end = 0;
        for square in batch {
            for label in [labels[usize::from(square.row)][0], labels[usize::from(square.column)][1]] {
                lines[end..][..8].copy_from_slice(&label.to_le_bytes());
                end += (label >> 56) as usize;
            }
        }
        answer.write_all(&lines[..end])?;
    }
    Ok(())
}
