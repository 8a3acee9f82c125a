//! Keys for caches.

use std::hash::{Hash, Hasher};
use std::io;
use std::ops::Deref;

use twox_hash::XxHash3_128;

pub fn hash_of(value: impl Hash) -> u128 {
    let mut hasher = Hasher128::default();
    value.hash(&mut hasher);
    hasher.finish_128()
}

/// The 128-bit XXH3 of what is written to it.
///
/// The hash is a third as fast if its state straddles cache lines.
#[derive(Clone, Default)]
#[repr(align(64))]
pub struct Hasher128(XxHash3_128);

impl Hasher128 {
    pub fn update(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    pub fn finish_128(&self) -> u128 {
        self.0.finish_128()
    }
}

impl Hasher for Hasher128 {
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn finish(&self) -> u64 {
        self.finish_128() as u64
    }
}

impl io::Write for Hasher128 {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A field that a cache key leaves out, since it only remembers what follows from the other fields.
///
/// A type that goes into a key derives `Hash`, so a new field counts unless it is marked in this way.
#[derive(Clone, Default)]
pub struct Memo<T>(pub T);

impl<T> Hash for Memo<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T> Deref for Memo<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
