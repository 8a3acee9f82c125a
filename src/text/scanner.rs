//! Numbers, letters and line ends from a stream, with the position of each.

use std::io::{self, Read};
use std::ops::RangeInclusive;

use super::buffer::Buffer;
use super::{CTRL_Z, Error, InvalidInput};
use crate::base::wording;
use crate::text::simd::Simd;

pub struct Scanner<'a> {
    pub(super) buffer: Buffer<'a>,
    pub(super) simd: Simd,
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
    pub fn error(self, message: String) -> Error {
        InvalidInput { line: self.line, column: self.column, message }.into()
    }
}

impl<'a> Scanner<'a> {
    pub fn new(source: impl Read + 'a) -> io::Result<Self> {
        Self::with_simd(source, Simd::best())
    }

    pub fn with_simd(source: impl Read + 'a, simd: Simd) -> io::Result<Self> {
        let buffer = Buffer::new(source)?;
        Ok(Self { line: 1, line_start: buffer.offset(), buffer, simd })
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
                // A lone 0xA0 is the no-break space of the Windows code pages.
                [b' ' | b'\t' | 0xA0, ..] => self.buffer.consume(1),
                [0xC2, 0xA0, ..] => {
                    self.buffer.consume(2);
                    self.line_start += 1;
                }
                &[byte, ..] => return Ok(Some(byte)),
            }
        }
    }

    /// Moves past a line end, if one is next.
    #[inline]
    fn pass_line_end(&mut self) -> io::Result<bool> {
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

    /// Moves to the start of the next line; nothing may follow `last` on this one.
    #[inline]
    pub fn end_line(&mut self, last: &str) -> Result<(), Error> {
        if self.peek_in_line()?.is_some() {
            return Err(self.expected(&format!("the end of the line after {last}")));
        }
        self.pass_line_end()?;
        Ok(())
    }

    /// Nothing may follow `last` in the file.
    pub fn end_file(&mut self, last: &str) -> Result<(), Error> {
        while !self.seek_text()? {
            if self.buffer.fill(1)?.is_empty() {
                return Ok(());
            }
            self.buffer.consume(1); // Ctrl-Z
        }
        Err(self.expected(&format!("the end of the file after {last}")))
    }

    /// Reads the number that opens a file.
    pub fn first_number(&mut self, what: &str, range: RangeInclusive<u32>) -> Result<u32, Error> {
        if !self.seek_text()? {
            return Err(self.expected(what).hint("the file is empty"));
        }
        self.number(what, range)
    }

    /// Reads a number from the current line.
    pub fn number(&mut self, what: &str, range: RangeInclusive<u32>) -> Result<u32, Error> {
        let wanted = || format!("{what}, a number from {} to {}", range.start(), range.end());
        if !self.peek_in_line()?.is_some_and(|byte| byte.is_ascii_digit()) {
            return Err(self.expected(&wanted()));
        }
        let start = self.position();
        let out_of_range = |found: &str| start.error(format!("expected {}, found {found}", wanted()));
        let mut value = 0u64;
        while let &[digit @ b'0'..=b'9', ..] = self.buffer.fill(1)? {
            let longer = value.checked_mul(10).and_then(|tens| tens.checked_add((digit - b'0').into()));
            value = longer.ok_or_else(|| out_of_range("a far larger one"))?;
            self.buffer.consume(1);
        }
        let fitting = u32::try_from(value).ok().filter(|value| range.contains(value));
        fitting.ok_or_else(|| out_of_range(&value.to_string()))
    }

    /// Reads a letter of either case from the current line, and returns its place in the capitals `range`.
    pub fn letter(&mut self, what: &str, range: RangeInclusive<u8>) -> Result<u8, Error> {
        match self.peek_in_line()?.map(|byte| byte.to_ascii_uppercase()) {
            Some(letter) if range.contains(&letter) => {
                self.buffer.consume(1);
                Ok(letter - range.start())
            }
            _ => {
                let (first, last) = (char::from(*range.start()), char::from(*range.end()));
                Err(self.expected(&format!("{what}, a letter from {first} to {last}")))
            }
        }
    }

    /// The error for finding something else here.
    #[cold]
    pub fn expected(&mut self, what: &str) -> Error {
        let found = match self.buffer.fill(4) {
            Ok(next) => describe(next),
            Err(error) => return error.into(),
        };
        self.position().error(format!("expected {what}, found {found}"))
    }
}

fn describe(next: &[u8]) -> String {
    let head = &next[..next.len().min(4)];
    let character = head.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    match (head.first(), character) {
        (None, _) => "the end of the file".into(),
        (Some(b'\n' | b'\r'), _) => "the end of the line".into(),
        (Some(&CTRL_Z), _) => "Ctrl-Z, which ends the file".into(),
        (Some(0), _) => "a zero byte, as in a binary file or UTF-16 without a BOM (save it as UTF-8)".into(),
        (Some(byte), None) => format!("the byte 0x{byte:02X}"),
        (_, Some(ascii)) if ascii.is_ascii_graphic() => format!("`{ascii}`"),
        (_, Some(other)) => {
            format!("`{}` (U+{:04X})", wording::printable(other.to_string()), u32::from(other))
        }
    }
}
