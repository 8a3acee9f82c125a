//! Vector instructions, chosen at run time, each with a portable twin.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use std::sync::LazyLock;

#[cfg(target_arch = "x86_64")]
use avx2::Vector;
#[cfg(target_arch = "aarch64")]
use neon::Vector;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
use portable::Vector;

/// Sixteen numbers that are worked on at once.
pub type Lanes = [i16; 16];

/// The instructions that a computation may use.
#[derive(Clone, Copy, Debug)]
pub struct Simd(Option<Vector>);

impl Simd {
    pub const PORTABLE: Self = Self(None);

    /// The best that this CPU has, unless `INP2OUT_PORTABLE` is set.
    pub fn best() -> Self {
        static BEST: LazyLock<Simd> = LazyLock::new(|| match std::env::var_os("INP2OUT_PORTABLE") {
            Some(_) => Simd::PORTABLE,
            None => Simd(Vector::detect()),
        });
        *BEST
    }

    /// Compiles `work`, and all that is inlined into it, for these instructions.
    ///
    /// The compiler knows the value that `work` is given, so the methods of that value have no branch.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce(Self) -> R) -> R {
        match self.0 {
            Some(vector) => vector.run(
                #[inline(always)]
                || work(Self(Some(vector))),
            ),
            None => work(Self::PORTABLE),
        }
    }

    /// Bit `i` is set where `block[i] == symbol`. Fast only inside [`Simd::run`].
    #[inline(always)]
    pub fn positions(self, block: &[u8; 64], symbol: u8) -> u64 {
        match self.0 {
            Some(vector) => vector.positions(block, symbol),
            None => portable::positions(block, symbol),
        }
    }

    /// Bit `i` is set where `block[i]` is ASCII and above `limit`, which is ASCII. Fast only inside [`Simd::run`].
    #[inline(always)]
    pub fn above(self, block: &[u8; 64], limit: u8) -> u64 {
        match self.0 {
            Some(vector) => vector.above(block, limit),
            None => portable::above(block, limit),
        }
    }

    #[inline(always)]
    pub fn max(self, a: Lanes, b: Lanes) -> Lanes {
        match self.0 {
            Some(vector) => vector.max(a, b),
            None => std::array::from_fn(|i| a[i].max(b[i])),
        }
    }

    #[inline(always)]
    pub fn min(self, a: Lanes, b: Lanes) -> Lanes {
        match self.0 {
            Some(vector) => vector.min(a, b),
            None => std::array::from_fn(|i| a[i].min(b[i])),
        }
    }

    #[inline(always)]
    pub fn sub(self, a: Lanes, b: Lanes) -> Lanes {
        match self.0 {
            Some(vector) => vector.sub(a, b),
            None => std::array::from_fn(|i| a[i].wrapping_sub(b[i])),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Simd;

    #[test]
    fn every_path_finds_the_same_positions() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..20_000 {
            let symbol = round as u8;
            let near = [symbol, symbol ^ 0x80, symbol ^ 1, symbol.wrapping_sub(1), random.u8(..)];
            let block = std::array::from_fn(|_| near[random.usize(..near.len())]);
            let expected: u64 = (0..64).map(|i| u64::from(block[i] == symbol) << i).sum();
            let limit = symbol & 0x7F;
            let above: u64 = (0..64).map(|i| u64::from((limit + 1..0x80).contains(&block[i])) << i).sum();
            for simd in [Simd::PORTABLE, Simd::best()] {
                assert_eq!(simd.run(|simd| simd.positions(&block, symbol)), expected, "{simd:?}");
                assert_eq!(simd.run(|simd| simd.above(&block, limit)), above, "{simd:?}");
            }
        }
    }
}
