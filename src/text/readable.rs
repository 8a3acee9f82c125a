//! Text that can be read more than once, wherever it is kept.

use std::io::{self, BufRead, BufReader, Read, Write};

use xxhash_rust::xxh3::Xxh3Default;

use super::copy_as_plain_text;
use crate::base::interrupt;

pub trait Readable {
    /// Reads from the start.
    fn reader(&self) -> io::Result<Box<dyn Read + '_>>;

    /// Its [`digest`](super::digest()), if that can be had without reading it.
    fn known_digest(&self) -> Option<u64> {
        None
    }
}

impl Readable for &[u8] {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(*self))
    }
}

pub fn content_hash(text: &dyn Readable) -> io::Result<u128> {
    let (mut reader, mut hasher) = (BufReader::with_capacity(1 << 16, text.reader()?), Xxh3Default::new());
    while let bytes @ [_, ..] = reader.fill_buf()? {
        interrupt::check()?;
        hasher.update(bytes);
        let length = bytes.len();
        reader.consume(length);
    }
    Ok(hasher.digest128())
}

/// Equal for texts that a program gets alike, whatever their encoding and line ends.
pub fn plain_text_hash(source: impl Read) -> io::Result<u128> {
    let mut hasher = Xxh3Default::new();
    if !copy_as_plain_text(source, &mut hasher)? {
        hasher.write_all(b"\n")?;
    }
    Ok(hasher.digest128())
}
