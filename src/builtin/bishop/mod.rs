//! `bishop`: a path between two squares of an empty chessboard, for each of T cases.
//!
//! There are only 4,096 questions, so every answer is worked out at compile time. Cases stream
//! through in constant memory.

mod draw;
mod generate;
mod paths;
#[cfg(test)]
mod tests;
mod verify;

use std::io::Write;
use std::ops::RangeInclusive;

use super::{BuiltinProblem, CppSource, Picture, is_numbers};
use crate::base::{Message, ToMessage, say};
use crate::text::{Error, LineFormat, Scanner, Words};

const ENGINE_CASES: RangeInclusive<u32> = 0..=100_000_000;
const CONTEST_CASES: RangeInclusive<u32> = 1..=*ENGINE_CASES.end();
/// Cases handled at a time. A shorter input is read to its end before anything is written.
const BATCH: usize = 4096;

pub(super) static BISHOP: BuiltinProblem = BuiltinProblem {
    name: "bishop",
    resembles,
    solve,
    validate: |input| parse(input, CONTEST_CASES, |_| Ok(())),
    verify,
    pictures,
    simpler: generate::simpler,
    generator: &generate::GENERATOR,
    line_format: LineFormat { letters: b"ABCDEFGH", is_spaced: true },
    cpp_source: CppSource { text: include_str!("problem.cpp"), has_many_answers: true },
};

fn resembles(header: &str, second_line: &str) -> bool {
    let squares = second_line.to_ascii_uppercase().replace([' ', '\t'], "");
    is_numbers(header, 1)
        && matches!(squares.as_bytes(), [b'A'..=b'H', b'1'..=b'8', b'A'..=b'H', b'1'..=b'8'])
}

fn solve(input: &mut Scanner, answer: &mut dyn Write) -> Result<(), Error> {
    let mut lines = Vec::new();
    parse(input, ENGINE_CASES, |cases| {
        lines.resize(cases.len() * paths::LINE, 0);
        let lines = &mut lines[..];
        let mut end = 0;
        for &case in cases {
            let (text, length) = paths::answer(case);
            lines[end..][..paths::LINE].copy_from_slice(text);
            end += length;
        }
        Ok(answer.write_all(&lines[..end])?)
    })
}

fn verify(input: &mut Scanner, answer: &mut Words) -> Result<Option<Message>, Error> {
    let mut fault = None;
    let mut number = 0usize;
    parse(input, ENGINE_CASES, |cases| {
        for &case in cases {
            number += 1;
            if fault.is_none() {
                fault = match answer.take_line()? {
                    Some(line) => verify::fault(case, &line),
                    None => Some(say!("the answer ends before case {number}", number)),
                };
            }
        }
        Ok(())
    })?;
    if fault.is_some() {
        return Ok(fault);
    }
    Ok(answer.take_line()?.map(|line| line.unexpected(say!("expected nothing after the last case"))))
}

fn pictures(input: &mut Scanner) -> Result<Vec<Picture>, Error> {
    let mut first = Vec::new();
    let mut count = 0;
    parse(input, ENGINE_CASES, |cases| {
        first.extend(cases.iter().take(draw::MOST_CASES - first.len()));
        count += cases.len();
        Ok(())
    })?;
    Ok(first.iter().zip(1..).map(|(&case, number)| draw::picture(case, number, count)).collect())
}

/// Counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Square {
    file: u8,
    rank: u8,
}

impl ToMessage for Square {
    fn to_message(&self) -> Message {
        Message::joined(" ", [char::from(b'A' + self.file), char::from(b'1' + self.rank)])
    }
}

/// Two squares, in twelve bits.
#[derive(Clone, Copy, Default)]
struct Query(u16);

impl Query {
    const COUNT: usize = 1 << 12;

    const fn new(from: Square, to: Square) -> Self {
        Self(from.file as u16 | (from.rank as u16) << 3 | (to.file as u16) << 6 | (to.rank as u16) << 9)
    }

    const fn squares(self) -> (Square, Square) {
        const fn square(bits: u16) -> Square {
            Square { file: (bits & 7) as u8, rank: (bits >> 3 & 7) as u8 }
        }
        (square(self.0), square(self.0 >> 6))
    }
}

/// Hands the cases to `each`, a batch at a time.
fn parse(
    input: &mut Scanner,
    counts: RangeInclusive<u32>,
    mut each: impl FnMut(&[Query]) -> Result<(), Error>,
) -> Result<(), Error> {
    input.start_file(|| say!("expected the number of cases T"))?;
    let expected = |least: u32, most: u32| {
        say!("expected the number of cases T, a number from {least} to {most}", least, most)
    };
    let count = input.number(counts, expected)? as usize;
    input.end_line(|| say!("expected the end of the line after T"))?;
    let mut batch = vec![Query::default(); count.min(BATCH)];
    let mut done = 0;
    loop {
        let batch = &mut batch[..BATCH.min(count - done)];
        let mut filled = 0;
        while filled < batch.len() {
            if !input.seek_text()? {
                let case = done + filled + 1;
                return Err(input.unexpected(say!("expected case {case} of {count}", case, count)));
            }
            filled += match read_clean_cases(input, &mut batch[filled..])? {
                0 => {
                    batch[filled] = Query::new(read_square(input)?, read_square(input)?);
                    input.end_line(|| say!("expected the end of the line after the second square"))?;
                    1
                }
                clean => clean,
            };
        }
        done += filled;
        if done == count {
            input.end_file(move || {
                say!("expected the end of the file after case {count}, as T is {count}", count)
            })?;
            return each(batch);
        }
        each(batch)?;
    }
}

fn read_square(input: &mut Scanner) -> Result<Square, Error> {
    let file = input.letter(b'A'..=b'H', || say!("expected a column, a letter from A to H"))?;
    let rank = input.number(1..=8, |_, _| say!("expected a row, a number from 1 to 8"))? as u8 - 1;
    Ok(Square { file, rank })
}

/// Reads the buffered lines that look exactly like `F 1 E 8` into `cases`, and returns how many.
fn read_clean_cases(input: &mut Scanner, cases: &mut [Query]) -> Result<usize, Error> {
    let bytes = input.upcoming(9)?;
    let (count, length) = match bytes.get(7) {
        Some(b'\r') => (clean_lines::<9>(bytes, *b"A 1 A 1\r", cases), 9),
        _ => (clean_lines::<8>(bytes, *b"A 1 A 1\n", cases), 8),
    };
    if count > 0 {
        input.pass_lines(count, count * length);
    }
    Ok(count)
}

/// Testing eight lines at once saves a third of the time.
fn clean_lines<const LENGTH: usize>(bytes: &[u8], lowest: [u8; 8], cases: &mut [Query]) -> usize {
    let lines = bytes.as_chunks().0;
    let count = clean_groups::<LENGTH, 8>(lines, lowest, cases);
    count + clean_groups::<LENGTH, 1>(&lines[count..], lowest, &mut cases[count..])
}

/// A line is one 64-bit word. Less the `lowest` line, a clean one has only four 3-bit fields left.
fn clean_groups<const LENGTH: usize, const GROUP: usize>(
    lines: &[[u8; LENGTH]],
    lowest: [u8; 8],
    cases: &mut [Query],
) -> usize {
    const FIELDS: u64 = 0x0007_0007_0007_0007;
    const GATHER_FIELDS: u64 = 1 << 48 | 1 << 35 | 1 << 22 | 1 << 9;
    let mut count = 0;
    for (lines, cases) in lines.as_chunks::<GROUP>().0.iter().zip(cases.as_chunks_mut::<GROUP>().0) {
        let mut all_fields = 0;
        let mut are_ended = true;
        for (line, case) in lines.iter().zip(cases) {
            let word = u64::from_le_bytes(*line.first_chunk().unwrap_or(&[0; 8]));
            let fields = word.wrapping_sub(u64::from_le_bytes(lowest));
            all_fields |= fields;
            are_ended &= LENGTH == 8 || line[LENGTH - 1] == b'\n';
            *case = Query((fields.wrapping_mul(GATHER_FIELDS) >> 48) as u16);
        }
        if all_fields & !FIELDS != 0 || !are_ended {
            break;
        }
        count += GROUP;
    }
    count
}
