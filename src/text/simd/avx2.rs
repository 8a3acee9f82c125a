//! x86-64 with AVX2.
#![allow(unsafe_code)]

use std::mem::transmute;

use super::Lanes;
use std::arch::x86_64::{
    __m256i, _mm256_cmpeq_epi8, _mm256_cmpgt_epi8, _mm256_loadu_si256, _mm256_max_epi16, _mm256_min_epi16,
    _mm256_movemask_epi8, _mm256_set1_epi8, _mm256_sub_epi16,
};

/// Proof that this CPU has AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub struct Vector(());

impl Vector {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if `detect` found these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    pub fn positions(self, block: &[u8; 64], symbol: u8) -> u64 {
        // SAFETY: `self` proves AVX2.
        self.mask(block, |bytes| unsafe { _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(symbol.cast_signed())) })
    }

    #[inline(always)]
    pub fn above(self, block: &[u8; 64], limit: u8) -> u64 {
        // SAFETY: `self` proves AVX2.
        self.mask(block, |bytes| unsafe { _mm256_cmpgt_epi8(bytes, _mm256_set1_epi8(limit.cast_signed())) })
    }

    /// One bit for each byte that passes `test`.
    #[inline(always)]
    fn mask(self, block: &[u8; 64], test: impl Fn(__m256i) -> __m256i) -> u64 {
        // SAFETY: `self` proves AVX2, and the two unaligned loads cover exactly `block`.
        let (low, high) = unsafe {
            let low = test(_mm256_loadu_si256(block.as_ptr().cast()));
            let high = test(_mm256_loadu_si256(block[32..].as_ptr().cast()));
            (_mm256_movemask_epi8(low), _mm256_movemask_epi8(high))
        };
        u64::from(low.cast_unsigned()) | u64::from(high.cast_unsigned()) << 32
    }

    #[inline(always)]
    pub fn max(self, a: Lanes, b: Lanes) -> Lanes {
        // SAFETY: `self` proves AVX2.
        lanes(unsafe { _mm256_max_epi16(vector(a), vector(b)) })
    }

    #[inline(always)]
    pub fn min(self, a: Lanes, b: Lanes) -> Lanes {
        // SAFETY: `self` proves AVX2.
        lanes(unsafe { _mm256_min_epi16(vector(a), vector(b)) })
    }

    #[inline(always)]
    pub fn sub(self, a: Lanes, b: Lanes) -> Lanes {
        // SAFETY: `self` proves AVX2.
        lanes(unsafe { _mm256_sub_epi16(vector(a), vector(b)) })
    }
}

#[inline(always)]
fn vector(lanes: Lanes) -> __m256i {
    // SAFETY: Both types are 32 bytes, and any bits are a value of each.
    unsafe { transmute(lanes) }
}

#[inline(always)]
fn lanes(vector: __m256i) -> Lanes {
    // SAFETY: As in `vector`.
    unsafe { transmute(vector) }
}
