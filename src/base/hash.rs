//! Keys for caches.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use xxhash_rust::xxh3::Xxh3Default;

pub fn hash_of(value: impl Hash) -> u128 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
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
