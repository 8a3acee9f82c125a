//! The words of an answer, with the line of each, in constant memory.

use std::io::{self, Read};

use super::CTRL_Z;
use super::buffer::Buffer;
use crate::base::wording::{characters, shortened};
use crate::base::{Message, say};

/// A longer word comes in pieces of about this size.
const PIECE: usize = 4096;
/// No line of a built-in type's answer is longer.
const SHORT_LINE: usize = 60;

pub struct Words<'a> {
    buffer: Buffer<'a>,
    /// The current word, or a piece of it. Empty at the end.
    pub text: Vec<u8>,
    /// Counted from 1.
    pub line: u64,
    /// The place of the word in its line, counted from 1.
    pub number: u64,
    /// Whether `text` continues the piece before it.
    pub is_rest: bool,
    counts_blank_lines: bool,
}

/// A line that is not blank, with one space between its words. A long line is cut off.
pub struct Line {
    pub number: u64,
    pub text: String,
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl<'a> Words<'a> {
    /// Reads the first word.
    pub fn new(source: impl Read + 'a) -> io::Result<Self> {
        let mut words = Self {
            buffer: Buffer::new(source)?,
            text: Vec::new(),
            line: 1,
            number: 0,
            is_rest: false,
            counts_blank_lines: true,
        };
        words.advance()?;
        Ok(words)
    }

    /// Call it on the first word. Then `line` counts only the lines that have a word.
    pub fn pass_over_blank_lines(&mut self) {
        self.line = 1;
        self.counts_blank_lines = false;
    }

    pub fn is_done(&self) -> bool {
        self.text.is_empty()
    }

    pub fn advance(&mut self) -> io::Result<()> {
        self.is_rest = !self.text.is_empty();
        self.text.clear();
        loop {
            let (length, ends_line) = match self.buffer.fill(3)? {
                [] | [CTRL_Z] => return Ok(()),
                [b'\r', b'\r', b'\n', ..] => (3, true),
                [b'\r', b'\n', ..] => (2, true),
                [b'\r' | b'\n', ..] => (1, true),
                &[byte, ..] if is_blank(byte) => (1, false),
                _ => break,
            };
            self.buffer.consume(length);
            self.is_rest = false;
            if ends_line && (self.counts_blank_lines || self.number > 0) {
                self.line += 1;
                self.number = 0;
            }
        }
        self.number += u64::from(!self.is_rest);
        let bytes = self.buffer.fill(PIECE + 4)?;
        let bytes =
            if bytes.len() < PIECE + 4 { bytes.strip_suffix(&[CTRL_Z]).unwrap_or(bytes) } else { bytes };
        // A piece ends between characters.
        let ends = |(index, &byte): (usize, &u8)| {
            is_blank(byte) || index >= PIECE && (byte & 0xC0 != 0x80 || index > PIECE + 2)
        };
        let length = bytes.iter().enumerate().position(ends).unwrap_or(bytes.len());
        self.text.extend_from_slice(&bytes[..length]);
        self.buffer.consume(length);
        Ok(())
    }

    /// Takes the words from here to the end of their line.
    pub fn take_line(&mut self) -> io::Result<Option<Line>> {
        let mut line = Line { number: self.line, text: String::with_capacity(24) };
        while !self.is_done() && self.line == line.number && line.text.len() <= SHORT_LINE {
            if !line.text.is_empty() {
                line.text.push(' ');
            }
            match str::from_utf8(&self.text) {
                Ok(word) => line.text += word,
                Err(_) => line.text.extend(characters(&self.text)),
            }
            self.advance()?;
        }
        Ok((!line.text.is_empty()).then_some(line))
    }
}

impl Line {
    /// Quotes the line, and says why it is wrong.
    pub fn fault(&self, cause: Message) -> Message {
        let text = shortened(&self.text, SHORT_LINE);
        say!("line {line}, `{text}`: {cause}", line = self.number, text, cause)
    }

    /// Quotes the line before a clause that says what was expected.
    pub fn unexpected(&self, expected: Message) -> Message {
        let text = shortened(&self.text, SHORT_LINE);
        say!("line {line}: found `{text}`, {expected}", line = self.number, text, expected)
    }
}
