//! Finds the forms of a legal input that this tool reads, but a contestant's `scanf` may not.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::buffer::Buffer;
use super::forms::{UTF8_BOM, is_utf16};
use super::simd::Simd;
use super::{CTRL_Z, Readable};
use crate::base::{Message, say};

/// Shorter lines are always whole in the buffer, so they can be passed at once.
const LONG_LINE: usize = 8192;

/// How the lines after the first should look.
#[derive(Clone, Copy)]
pub struct LineFormat {
    /// The letters that may occur, each in its right case.
    pub letters: &'static [u8],
    /// One space separates the characters.
    pub is_spaced: bool,
}

/// The variants are in the order in which they are reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FormatLint {
    Bom,
    BlankLine,
    WrongCase,
    NoBreakSpace,
    WideGap,
    Indent,
    GapBetweenCells,
    NoGap,
    NoFinalNewline,
    Utf16,
}

impl FormatLint {
    #[rustfmt::skip]
    pub fn warning(self) -> Message {
        match self {
            Self::Bom => say!("an input has a BOM"),
            Self::BlankLine => say!("an input has a blank line"),
            Self::WrongCase => say!("an input has a letter in the wrong case"),
            Self::NoBreakSpace => say!("an input has a no-break space"),
            Self::WideGap => say!("an input has a tab or several blanks in place of one"),
            Self::Indent => say!("an input has blanks at the start of a line"),
            Self::GapBetweenCells => say!("an input has blanks between cells"),
            Self::NoGap => say!("an input has no blank between two characters"),
            Self::NoFinalNewline => say!("an input has no final newline"),
            Self::Utf16 => say!("an input has the encoding UTF-16"),
        }
    }
}

/// Each lint of the input, with the first line that shows it.
pub fn format_lints(input: &dyn Readable, format: LineFormat) -> io::Result<BTreeMap<FormatLint, u64>> {
    let mut found = BTreeMap::new();
    let mut head = Vec::new();
    input.reader()?.take(3).read_to_end(&mut head)?;
    if is_utf16(&head) {
        found.insert(FormatLint::Utf16, 1);
    } else if head == UTF8_BOM {
        found.insert(FormatLint::Bom, 1);
    }

    let mut text = Buffer::new(input.reader()?)?;
    let mut line = 1;
    let mut is_header = true;
    let mut has_text = false;
    let mut gap = 0u64;
    let mut previous = 0;
    while let mut bytes @ [_, ..] = text.fill(LONG_LINE)? {
        if is_header || previous != b'\n' {
            bytes = &bytes[..memchr::memchr(b'\n', bytes).map_or(bytes.len(), |end| end + 1)];
        } else if let Some(end) = memchr::memrchr(b'\n', bytes) {
            bytes = &bytes[..=end];
            if let Some(count) = count_clean_lines(bytes, format) {
                line += count;
                text.consume(end + 1);
                continue;
            }
        }
        for &byte in bytes {
            let lint = match byte {
                b'\n' if previous == b'\r' => None,
                b'\n' | b'\r' if !has_text => Some(FormatLint::BlankLine),
                b'\n' | b'\r' | b' ' | b'\t' | CTRL_Z => None,
                0x80.. => Some(FormatLint::NoBreakSpace),
                _ if !has_text && gap > 0 => Some(FormatLint::Indent),
                _ if has_text && gap > 0 && !is_header && !format.is_spaced => {
                    Some(FormatLint::GapBetweenCells)
                }
                _ if has_text && gap > 1 => Some(FormatLint::WideGap),
                _ if has_text && gap == 0 && !is_header && format.is_spaced => Some(FormatLint::NoGap),
                b'A'..=b'Z' | b'a'..=b'z' if !format.letters.contains(&byte) => Some(FormatLint::WrongCase),
                _ => None,
            };
            if let Some(lint) = lint {
                found.entry(lint).or_insert(line);
            }
            match byte {
                b'\n' | b'\r' => {
                    line += u64::from(byte == b'\r' || previous != b'\r');
                    is_header &= !has_text;
                    has_text = false;
                    gap = 0;
                }
                b' ' | 0xA0 => gap += 1,
                b'\t' => gap += 2,
                CTRL_Z | 0x80.. => {}
                _ => {
                    has_text = true;
                    gap = 0;
                }
            }
            previous = byte;
        }
        let length = bytes.len();
        text.consume(length);
    }
    if has_text {
        found.insert(FormatLint::NoFinalNewline, line);
    }
    Ok(found)
}

/// Looks at whole lines after the header, 64 bytes at a time. `None` if they need a closer look.
fn count_clean_lines(lines: &[u8], format: LineFormat) -> Option<u64> {
    let runs = format.letters.chunk_by(|letter, next| letter + 1 == *next);
    let runs: Vec<_> = runs.map(|run| run[0] - 1..run[run.len() - 1]).collect();
    let (blocks, rest) = lines.as_chunks::<64>();
    let mut last_block = [0; 64];
    last_block[..rest.len()].copy_from_slice(rest);
    Simd::best().run(
        #[inline(always)]
        |simd| {
            let mut count = 0;
            let mut odd = 0;
            // What the last block had. The lines come after a line end.
            let mut old_text = 0;
            let mut old_spaces = 0;
            let mut old_ends = 1 << 63;
            for index in 0..=blocks.len() {
                let block = blocks.get(index).unwrap_or(&last_block);
                let text = simd.above(block, b' ');
                let spaces = simd.positions(block, b' ');
                let ends = simd.positions(block, b'\n');
                let mut wrong_letters = simd.above(block, b'A' - 1);
                for run in &runs {
                    wrong_letters &= !simd.above(block, run.start) | simd.above(block, run.end);
                }
                let after_text = text << 1 | old_text >> 63;
                let after_space = spaces << 1 | old_spaces >> 63;
                let after_end = ends << 1 | old_ends >> 63;
                let may_be_text = after_end | if format.is_spaced { after_space } else { after_text };
                let clean = text & !wrong_letters & may_be_text
                    | spaces & after_text
                    | simd.positions(block, b'\r') & (after_text | after_space)
                    | ends & !after_end;
                odd |= !clean & if index < blocks.len() { u64::MAX } else { (1 << rest.len()) - 1 };
                count += u64::from(ends.count_ones());
                old_text = text;
                old_spaces = spaces;
                old_ends = ends;
            }
            (odd == 0).then_some(count)
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With CR as the line end, no line is passed at once.
    #[test]
    fn passing_clean_lines_at_once_changes_no_lint() {
        let mut random = fastrand::Rng::with_seed(4);
        let pieces = ["A\n", "A 1\n", "A", "1", "b", " ", "\t", "\n", "\u{A0}", "\x1A"];
        for round in 0..20_000 {
            let format = LineFormat { letters: b"A", is_spaced: round % 2 == 0 };
            let start = "1\n".repeat(if round % 1000 < 2 { 32_766 } else { random.usize(1..40) });
            let rest: String = (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let lints =
                |end| format_lints(&(start.clone() + &rest).replace('\n', end).as_bytes(), format).unwrap();
            assert_eq!([lints("\n"), lints("\r\n")], [lints("\r"), lints("\r")], "{rest:?}");
        }
    }
}
