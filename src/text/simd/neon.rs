//! 64-bit ARM with NEON.
#![allow(unsafe_code)]

use std::mem::transmute;

use super::Lanes;
use std::arch::aarch64::{
    int16x8_t, uint8x16_t, vceqq_u8, vcgtq_s8, vdupq_n_s8, vdupq_n_u8, vget_lane_u64, vld4q_u8, vmaxq_s16,
    vminq_s16, vreinterpret_u64_u8, vreinterpretq_s8_u8, vreinterpretq_u16_u8, vshrn_n_u16, vsriq_n_u8,
    vsubq_s16,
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

    #[inline(always)]
    pub fn positions(self, block: &[u8; 64], symbol: u8) -> u64 {
        // SAFETY: `self` proves NEON.
        self.mask(block, |bytes| unsafe { vceqq_u8(bytes, vdupq_n_u8(symbol)) })
    }

    #[inline(always)]
    pub fn above(self, block: &[u8; 64], limit: u8) -> u64 {
        // SAFETY: `self` proves NEON.
        self.mask(block, |bytes| unsafe {
            vcgtq_s8(vreinterpretq_s8_u8(bytes), vdupq_n_s8(limit.cast_signed()))
        })
    }

    /// NEON has no "move mask": deal the bytes into four vectors, then shift their verdicts together.
    #[inline(always)]
    fn mask(self, block: &[u8; 64], test: impl Fn(uint8x16_t) -> uint8x16_t) -> u64 {
        // SAFETY: `self` proves NEON, and the load covers exactly `block`.
        unsafe {
            let dealt = vld4q_u8(block.as_ptr());
            let low = vsriq_n_u8::<1>(test(dealt.1), test(dealt.0));
            let high = vsriq_n_u8::<1>(test(dealt.3), test(dealt.2));
            let nibbles = vsriq_n_u8::<2>(high, low);
            let doubled = vsriq_n_u8::<4>(nibbles, nibbles);
            vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(vreinterpretq_u16_u8(doubled))))
        }
    }

    #[inline(always)]
    pub fn max(self, a: Lanes, b: Lanes) -> Lanes {
        // SAFETY: `self` proves NEON.
        by_halves(a, b, |a, b| unsafe { vmaxq_s16(a, b) })
    }

    #[inline(always)]
    pub fn min(self, a: Lanes, b: Lanes) -> Lanes {
        // SAFETY: `self` proves NEON.
        by_halves(a, b, |a, b| unsafe { vminq_s16(a, b) })
    }

    #[inline(always)]
    pub fn sub(self, a: Lanes, b: Lanes) -> Lanes {
        // SAFETY: `self` proves NEON.
        by_halves(a, b, |a, b| unsafe { vsubq_s16(a, b) })
    }
}

#[inline(always)]
fn by_halves(a: Lanes, b: Lanes, each: impl Fn(int16x8_t, int16x8_t) -> int16x8_t) -> Lanes {
    // SAFETY: Both types are 32 bytes, and any bits are a value of each.
    unsafe {
        let a: [int16x8_t; 2] = transmute(a);
        let b: [int16x8_t; 2] = transmute(b);
        transmute([each(a[0], b[0]), each(a[1], b[1])])
    }
}
