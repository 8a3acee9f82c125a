//! A fixed window onto a stream of text.

use std::io::{self, Read};

use super::forms::{UTF8_BOM, decoded, is_utf16};
use crate::base::interrupt;

/// Holds the longest row that any problem type allows, and fits in the CPU's second-level cache.
pub const CAPACITY: usize = 64 * 1024;
/// Lets a vector load start at the last byte.
const OVERHANG: usize = 64;
/// A cache line.
const ALIGNMENT: usize = 64;

pub struct Buffer<'a> {
    source: Box<dyn Read + 'a>,
    bytes: Box<[u8]>,
    start: usize,
    end: usize,
    /// The bytes that came before `bytes[end]`.
    read: u64,
    exhausted: bool,
}

impl<'a> Buffer<'a> {
    /// Drops a BOM and decodes UTF-16. Other text is read straight into the window.
    pub fn new(source: impl Read + 'a) -> io::Result<Self> {
        let mut buffer = Self::raw(source);
        let head = buffer.fill(UTF8_BOM.len())?;
        if is_utf16(head) {
            let head = io::Cursor::new(head.to_vec());
            return Ok(Self::raw(decoded(head.chain(buffer.source))));
        }
        if head.starts_with(UTF8_BOM) {
            buffer.consume(UTF8_BOM.len());
        }
        Ok(buffer)
    }

    /// Takes every byte as it is.
    pub fn raw(source: impl Read + 'a) -> Self {
        let bytes = vec![0; ALIGNMENT + CAPACITY + OVERHANG].into_boxed_slice();
        Self { source: Box::new(source), bytes, start: 0, end: 0, read: 0, exhausted: false }
    }

    /// The unread bytes: at least `wanted` of them, unless the text ends first.
    #[inline]
    pub fn fill(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.end - self.start < wanted && !self.exhausted {
            self.refill(wanted)?;
        }
        Ok(&self.bytes[self.start..self.end])
    }

    #[cold]
    fn refill(&mut self, wanted: usize) -> io::Result<()> {
        debug_assert!(wanted <= CAPACITY);
        // The system copies up to four times as fast between places that lie alike in their cache lines.
        let start = (self.offset() as usize).wrapping_sub(self.bytes.as_ptr().addr()) % ALIGNMENT;
        self.bytes.copy_within(self.start..self.end, start);
        self.end = start + self.end - self.start;
        self.start = start;
        while self.end - start < wanted && !self.exhausted {
            interrupt::check()?;
            match self.source.read(&mut self.bytes[self.end..start + CAPACITY]) {
                Ok(0) => self.exhausted = true,
                Ok(count) => {
                    self.end += count;
                    self.read += count as u64;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Whole blocks that cover the next `length` unread bytes. What follows those bytes is arbitrary.
    #[inline]
    pub fn blocks(&self, length: usize) -> &[[u8; 64]] {
        &self.bytes[self.start..].as_chunks().0[..length.div_ceil(64)]
    }

    #[inline]
    pub fn consume(&mut self, count: usize) {
        self.start += count;
        debug_assert!(self.start <= self.end);
    }

    /// The bytes consumed so far.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.read - (self.end - self.start) as u64
    }
}
