//! One temporary file for the hunks of all files, so that neither their size nor their number fills the memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Mutex;

use crate::base::interrupt;
use crate::base::sync::lock;
use crate::store::RunFolder;

const PIECE: usize = 64 << 10;

#[derive(Default)]
pub struct Spool(Mutex<Option<File>>);

impl Spool {
    fn add(&self, bytes: &[u8]) -> io::Result<Range<u64>> {
        let mut file = lock(&self.0);
        let file = match &mut *file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(RunFolder::for_files()?)?),
        };
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        Ok(start..start + bytes.len() as u64)
    }

    pub fn read(&self, piece: &Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (piece.end - piece.start) as usize];
        if let Some(file) = &mut *lock(&self.0) {
            file.seek(SeekFrom::Start(piece.start))?;
            file.read_exact(&mut bytes)?;
        }
        Ok(bytes)
    }
}

/// A text that goes to the spool piece by piece.
pub struct Spooled<'a> {
    spool: &'a Spool,
    pieces: Vec<Range<u64>>,
    /// What follows the pieces.
    tail: Vec<u8>,
}

impl<'a> Spooled<'a> {
    pub fn new(spool: &'a Spool) -> Self {
        Self { spool, pieces: Vec::new(), tail: Vec::new() }
    }

    pub fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.tail.extend_from_slice(bytes);
        if self.tail.len() >= PIECE { self.spill() } else { Ok(()) }
    }

    /// Moves all of `other` here. What it has in the spool is not copied.
    pub fn append(&mut self, other: &mut Self) -> io::Result<()> {
        if !other.pieces.is_empty() {
            self.spill()?;
            self.pieces.append(&mut other.pieces);
        }
        self.push(&other.tail)?;
        other.tail.clear();
        Ok(())
    }

    pub fn into_pieces(mut self) -> io::Result<Vec<Range<u64>>> {
        self.spill()?;
        Ok(self.pieces)
    }

    fn spill(&mut self) -> io::Result<()> {
        interrupt::check()?;
        if !self.tail.is_empty() {
            self.pieces.push(self.spool.add(&self.tail)?);
            self.tail.clear();
        }
        Ok(())
    }
}
