//! Text that can be read more than once, wherever it is kept.

use std::hash::Hash;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3Default;

use crate::outcome::cannot;
use crate::{interrupt, os};

pub trait Readable {
    /// Reads from the start.
    fn reader(&self) -> io::Result<Box<dyn Read + '_>>;
}

impl Readable for &Path {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(os::open_regular(self).map_err(cannot("read", self))?))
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

pub fn hash_of(value: impl Hash) -> u128 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
}
