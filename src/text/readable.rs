//! Text that can be read more than once, wherever it is kept.

use std::io::{self, Read, Write};

use super::buffer::Buffer;
use super::{copy_as_plain_text, same_but_for_line_ends};
use crate::base::Hasher128;

pub trait Readable {
    /// Reads from the start.
    fn reader(&self) -> io::Result<Box<dyn Read + '_>>;

    /// The text's [`digest`](super::digest()), if it is known without reading the text.
    fn known_digest(&self) -> Option<u64> {
        None
    }
}

impl Readable for &[u8] {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(*self))
    }
}

/// As [`same_but_for_line_ends`], for texts that are not open yet.
pub fn same_text(left: &dyn Readable, right: &dyn Readable) -> io::Result<bool> {
    same_but_for_line_ends(left.reader()?, right.reader()?)
}

pub fn content_hash(text: &dyn Readable) -> io::Result<u128> {
    let mut text = Buffer::raw(text.reader()?);
    let mut hasher = Hasher128::default();
    while let bytes @ [_, ..] = text.fill(1)? {
        let length = hasher.write(bytes)?;
        text.consume(length);
    }
    Ok(hasher.finish_128())
}

/// Texts that differ only in encoding and line ends have the same hash, since a program gets the same bytes.
pub fn plain_text_hash(source: impl Read) -> io::Result<u128> {
    let mut hasher = Hasher128::default();
    if !copy_as_plain_text(source, &mut hasher)? {
        hasher.write_all(b"\n")?;
    }
    Ok(hasher.finish_128())
}
