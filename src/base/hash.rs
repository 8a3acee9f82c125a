//! Keys for caches.

use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3Default;

pub fn hash_of(value: impl Hash) -> u128 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
}
