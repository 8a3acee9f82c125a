//! Numbers, letters and line ends from a stream, with the position of each.
//!
//! An error is two clauses, such as "expected the height" and "found `x`". The caller passes a function that makes
//! the first clause, so that a valid input costs no message.

use std::io::{self, Read};
use std::ops::RangeInclusive;

use super::buffer::Buffer;
use super::{CTRL_Z, Error, InvalidInput};
use crate::base::{Message, say};
use crate::text::simd::Simd;

pub struct Scanner<'a> {
    pub(super) buffer: Buffer<'a>,
    pub(super) simd: Simd,
    /// A no-break space counts as a blank.
    is_lenient: bool,
    line: u64,
    /// The offset of column 1, moved up for each character that takes several bytes.
    line_start: u64,
}

#[derive(Clone, Copy)]
pub struct Position {
    line: u64,
    column: u64,
}

impl Position {
    pub fn error(self, message: Message) -> Error {
        InvalidInput { line: self.line, column: self.column, message }.into()
    }
}

impl<'a> Scanner<'a> {
    pub fn new(source: impl Read + 'a) -> io::Result<Self> {
        Self::with_simd(source, Simd::best())
    }

    pub fn with_simd(source: impl Read + 'a, simd: Simd) -> io::Result<Self> {
        let buffer = Buffer::new(source)?;
        Ok(Self { line: 1, line_start: buffer.offset(), buffer, simd, is_lenient: true })
    }

    /// For a text that the user's programs will read, to which a no-break space is no blank.
    pub fn strict(source: impl Read + 'a) -> io::Result<Self> {
        Ok(Self { is_lenient: false, ..Self::new(source)? })
    }

    pub fn simd(&self) -> Simd {
        self.simd
    }

    pub fn position(&self) -> Position {
        Position { line: self.line, column: self.buffer.offset() - self.line_start + 1 }
    }

    /// The buffered bytes that come next: at least `wanted`, unless the text ends first.
    #[inline]
    pub fn upcoming(&mut self, wanted: usize) -> io::Result<&[u8]> {
        self.buffer.fill(wanted)
    }

    /// Counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Moves past bytes of the current line that the caller has read from [`Scanner::upcoming`].
    #[inline]
    pub fn pass(&mut self, bytes: usize) {
        self.buffer.consume(bytes);
    }

    /// Moves past whole lines that the caller has read from [`Scanner::upcoming`].
    #[inline]
    pub fn pass_lines(&mut self, lines: usize, bytes: usize) {
        self.buffer.consume(bytes);
        self.line += lines as u64;
        self.line_start = self.buffer.offset();
    }

    /// Skips blanks, and returns the next byte of this line if there is one.
    #[inline]
    pub fn peek_in_line(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.buffer.fill(2)? {
                [] | [b'\n' | b'\r' | CTRL_Z, ..] => return Ok(None),
                [b' ' | b'\t', ..] => self.buffer.consume(1),
                // A lone 0xA0 is the no-break space of the Windows code pages.
                [0xA0, ..] if self.is_lenient => self.buffer.consume(1),
                [0xC2, 0xA0, ..] if self.is_lenient => {
                    self.buffer.consume(2);
                    self.line_start += 1;
                }
                &[byte, ..] => return Ok(Some(byte)),
            }
        }
    }

    /// Moves past a line end, if one is next.
    #[inline]
    pub fn pass_line_end(&mut self) -> io::Result<bool> {
        match self.buffer.fill(2)? {
            [b'\r', b'\n', ..] => self.pass_lines(1, 2),
            [b'\r' | b'\n', ..] => self.pass_lines(1, 1),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Skips blanks and blank lines, and tells whether any text follows.
    #[inline]
    pub fn seek_text(&mut self) -> io::Result<bool> {
        while self.peek_in_line()?.is_none() {
            if !self.pass_line_end()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Moves to the start of the next line, and fails if this line has more text.
    #[inline]
    pub fn end_line(&mut self, expected: fn() -> Message) -> Result<(), Error> {
        if self.peek_in_line()?.is_some() {
            return Err(self.unexpected(expected()));
        }
        self.pass_line_end()?;
        Ok(())
    }

    /// Like [`Scanner::seek_text`], but it also finds text after a Ctrl-Z.
    pub fn seek_past_ctrl_z(&mut self) -> io::Result<bool> {
        while !self.seek_text()? {
            if self.buffer.fill(1)?.is_empty() {
                return Ok(false);
            }
            self.buffer.consume(1);
        }
        Ok(true)
    }

    /// Fails if the file has more text.
    pub fn end_file(&mut self, expected: impl FnOnce() -> Message) -> Result<(), Error> {
        if self.seek_past_ctrl_z()? { Err(self.unexpected(expected())) } else { Ok(()) }
    }

    /// Moves to the first text of the file, and fails if there is none.
    pub fn start_file(&mut self, expected: fn() -> Message) -> Result<(), Error> {
        if !self.seek_text()? {
            return Err(self.unexpected(expected()).hint(say!("The file is empty.")));
        }
        Ok(())
    }

    /// Reads a number from the current line. `expected` gets the ends of the range.
    pub fn number(
        &mut self,
        range: RangeInclusive<u32>,
        expected: fn(u32, u32) -> Message,
    ) -> Result<u32, Error> {
        let expected = || expected(*range.start(), *range.end());
        if !self.peek_in_line()?.is_some_and(|byte| byte.is_ascii_digit()) {
            return Err(self.unexpected(expected()));
        }
        let start = self.position();
        let out_of_range = |found| start.error(Message::joined(", ", [expected(), found]));
        let mut value = 0u64;
        while let &[digit @ b'0'..=b'9', ..] = self.buffer.fill(1)? {
            let longer = value.checked_mul(10).and_then(|tens| tens.checked_add((digit - b'0').into()));
            value = longer.ok_or_else(|| out_of_range(say!("found a far larger number")))?;
            self.buffer.consume(1);
        }
        match u32::try_from(value) {
            Ok(value) if range.contains(&value) => Ok(value),
            _ => Err(out_of_range(say!("found {value}", value))),
        }
    }

    /// Reads a letter of either case from the current line, and returns its place in the capitals `range`.
    pub fn letter(&mut self, range: RangeInclusive<u8>, expected: fn() -> Message) -> Result<u8, Error> {
        match self.peek_in_line()?.map(|byte| byte.to_ascii_uppercase()) {
            Some(letter) if range.contains(&letter) => {
                self.buffer.consume(1);
                Ok(letter - range.start())
            }
            _ => Err(self.unexpected(expected())),
        }
    }

    /// The error that says what was expected here, and what is here instead.
    #[cold]
    pub fn unexpected(&mut self, expected: Message) -> Error {
        let found = match self.buffer.fill(4) {
            Ok(next) => found(next),
            Err(error) => return error.into(),
        };
        self.position().error(Message::joined(", ", [expected, found]))
    }
}

fn found(next: &[u8]) -> Message {
    let head = &next[..next.len().min(4)];
    let character = head.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    match (head.first(), character) {
        (None, _) => say!("found the end of the file"),
        (Some(b'\n' | b'\r'), _) => say!("found the end of the line"),
        (Some(&CTRL_Z), _) => say!("found Ctrl-Z, which ends the file"),
        (Some(0), _) => {
            say!(
                "found a zero byte\n\
                 The file may be binary, or UTF-16 without a BOM. Save it as UTF-8."
            )
        }
        (Some(byte), None) => say!("found the byte 0x{code}", code = format!("{byte:02X}")),
        (_, Some(text)) if text.is_ascii_graphic() => say!("found `{text}`", text),
        (_, Some(other)) => {
            let code = format!("{:04X}", u32::from(other));
            say!("found `{text}` (U+{code})", text = other.to_string(), code)
        }
    }
}
