//! 64-bit ARM with NEON.
#![allow(unsafe_code)]

use std::arch::aarch64::{
    vceqq_u8, vdupq_n_u8, vget_lane_u64, vld4q_u8, vreinterpret_u64_u8, vreinterpretq_u16_u8, vshrn_n_u16,
    vsriq_n_u8,
};

/// Proof that this CPU has NEON.
#[derive(Clone, Copy, Debug)]
pub struct Vector(());

impl Vector {
    pub fn detect() -> Option<Self> {
        let present = cfg!(target_endian = "little") && std::arch::is_aarch64_feature_detected!("neon");
        present.then_some(Self(()))
    }

    /// The compiler already uses NEON everywhere on these targets.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// NEON has no "move mask": deal the bytes into four vectors, then shift their verdicts together.
    #[inline(always)]
    pub fn positions(self, block: &[u8; 64], symbol: u8) -> u64 {
        // SAFETY: `self` proves NEON, and the load covers exactly `block`.
        unsafe {
            let symbol = vdupq_n_u8(symbol);
            let dealt = vld4q_u8(block.as_ptr());
            let low = vsriq_n_u8::<1>(vceqq_u8(dealt.1, symbol), vceqq_u8(dealt.0, symbol));
            let high = vsriq_n_u8::<1>(vceqq_u8(dealt.3, symbol), vceqq_u8(dealt.2, symbol));
            let nibbles = vsriq_n_u8::<2>(high, low);
            let doubled = vsriq_n_u8::<4>(nibbles, nibbles);
            vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(vreinterpretq_u16_u8(doubled))))
        }
    }
}
