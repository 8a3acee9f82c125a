//! Finds the forms of a legal input that this tool reads, but a contestant's `scanf` may not.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::buffer::Buffer;
use super::forms::{UTF8_BOM, is_utf16};
use super::{CTRL_Z, Readable};
use crate::base::{Message, say};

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
            Self::Bom => say!("a contestant's program may misread an input that has a BOM"),
            Self::BlankLine => say!("a contestant's program may misread an input that has a blank line"),
            Self::WrongCase => say!("a contestant's program may misread an input that has a letter in the wrong case"),
            Self::NoBreakSpace => say!("a contestant's program may misread an input that has a no-break space"),
            Self::WideGap => say!("a contestant's program may misread an input that has a tab or several blanks in place of one"),
            Self::Indent => say!("a contestant's program may misread an input that has blanks at the start of a line"),
            Self::GapBetweenCells => say!("a contestant's program may misread an input that has blanks between cells"),
            Self::NoGap => say!("a contestant's program may misread an input that has no blank between two characters"),
            Self::NoFinalNewline => say!("a contestant's program may misread an input that has no final newline"),
            Self::Utf16 => say!("a contestant's program may misread an input that has the encoding UTF-16"),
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
    while let bytes @ [_, ..] = text.fill(1)? {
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
