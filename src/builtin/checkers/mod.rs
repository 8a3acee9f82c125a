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

use std::io::{self, Write};
use std::ops::RangeInclusive;

use super::bit_grid::BitGrid;
use super::{BuiltinProblem, CppSource, is_numbers};
use crate::base::{Message, ToMessage, say};
use crate::text::{Cell, Error, LineFormat, Scanner, Size};

const ENGINE_SIDE: RangeInclusive<u32> = 1..=5_000;
const CONTEST_SIDE: RangeInclusive<u32> = 4..=500;

const EVEN_COLUMNS: u64 = 0x5555_5555_5555_5555;
/// For even rows, then odd ones, counted from 0.
const CELLS: [[Cell; 4]; 2] = [cells(!EVEN_COLUMNS), cells(EVEN_COLUMNS)];

const fn cells(dark: u64) -> [Cell; 4] {
    let on_dark: fn() -> Message = || say!("expected `K` (king) or `o` (piece) or `+` (dark square)");
    [
        Cell { symbol: b'K', columns: dark, expected: on_dark },
        Cell { symbol: b'o', columns: dark, expected: on_dark },
        Cell { symbol: b'+', columns: dark, expected: on_dark },
        Cell { symbol: b'-', columns: !dark, expected: || say!("expected `-` (light square)") },
    ]
}

pub(super) static CHECKERS: BuiltinProblem = BuiltinProblem {
    name: "checkers",
    resembles,
    solve,
    validate: |input| parse(input, CONTEST_SIDE).map(drop),
    verify: |input, answer| Ok(verify::fault(parse(input, ENGINE_SIDE)?, answer, input.simd())?),
    pictures: |input| Ok(vec![draw::picture(&parse(input, ENGINE_SIDE)?, input.simd())]),
    simpler: generate::simpler,
    generator: &generate::GENERATOR,
    line_format: LineFormat { letters: b"Ko", is_spaced: false },
    cpp_source: CppSource { text: include_str!("problem.cpp"), has_many_answers: true },
};

fn resembles(header: &str, second_line: &str) -> bool {
    is_numbers(header, 1) && second_line.starts_with('-') && !second_line.contains(char::is_numeric)
}

fn solve(input: &mut Scanner, answer: &mut dyn Write) -> Result<(), Error> {
    let board = parse(input, ENGINE_SIDE)?;
    match trail::winning_turn(&board, input.simd()) {
        Some(turn) => write_turn(&turn, board.side(), answer)?,
        None => answer.write_all(b"impossible\n")?,
    }
    Ok(())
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

impl ToMessage for Position {
    fn to_message(&self) -> Message {
        Message::joined(" ", [self.row + 1, self.column + 1])
    }
}

fn parse(input: &mut Scanner, sides: RangeInclusive<u32>) -> Result<Board, Error> {
    input.start_file(|| say!("expected the board's size N"))?;
    let expected = |least: u32, most: u32| {
        say!("expected the board's size N, a number from {least} to {most}", least, most)
    };
    let side = input.number(sides, expected)? as usize;
    input.end_line(|| say!("expected the end of the line after N"))?;
    let first_row = input.position();
    let size = Size { width: side, height: side };
    let mut kings = BitGrid::expecting(size);
    let mut pieces = BitGrid::expecting(size);
    for row in 0..side {
        input.row(size, row, &CELLS[row % 2], [kings.push_row(), pieces.push_row()])?;
    }
    input.end_file(|| say!("expected the end of the file after row {row}, the last", row = side))?;
    if kings.first().is_none() {
        return Err(first_row.error(say!("expected at least one king `K` on the board, found none")));
    }
    if pieces.first().is_none() {
        return Err(
            first_row.error(say!("expected at least one opposing piece `o` on the board, found none"))
        );
    }
    Ok(Board { kings, pieces })
}

/// Prints from a table of the numbers 1 to `side`, since formatting would cost more than solving.
fn write_turn(turn: &[Position], side: usize, answer: &mut dyn Write) -> io::Result<()> {
    const BATCH: usize = 2048;
    // A label is eight bytes: a number and the byte after it, with their length in the last byte.
    let mut labels = Vec::with_capacity(side);
    for number in 1..=side as u64 {
        let mut digits = 0;
        let mut length = 0;
        let mut rest = number;
        while rest > 0 {
            digits = digits << 8 | (u64::from(b'0') + rest % 10);
            length += 1;
            rest /= 10;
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
