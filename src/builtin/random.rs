//! Random numbers that are the same on every machine and in every release.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Random(ChaCha8Rng);

impl Random {
    /// Each `stream` of a seed is independent of the others.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&stream.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    pub fn below(&mut self, end: usize) -> usize {
        ((u64::from(self.0.next_u32()) * end as u64) >> 32) as usize
    }

    /// From 0 to `most`, however large that is.
    #[inline]
    pub fn up_to(&mut self, most: u128) -> u128 {
        if most < 1 << 48 {
            return (u128::from(self.0.next_u64()) * (most + 1)) >> 64;
        }
        loop {
            let bits = u128::from(self.0.next_u64()) << 64 | u128::from(self.0.next_u64());
            if bits >> most.leading_zeros() <= most {
                return bits >> most.leading_zeros();
            }
        }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// An empty range gives its start.
    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below((range.end() + 1).saturating_sub(*range.start()))
    }

    /// As likely to have any number of bits as any other.
    pub fn of_any_magnitude(&mut self, range: RangeInclusive<usize>) -> usize {
        let bits = self.within(1..=range.end().max(&1).ilog2() as usize + 1);
        self.within((1 << (bits - 1)).max(*range.start())..=((1 << bits) - 1).min(*range.end()))
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
