//! Eight bytes at a time in an ordinary register.

#[inline(always)]
pub fn positions(block: &[u8; 64], symbol: u8) -> u64 {
    const LOW_SEVEN: u64 = u64::from_ne_bytes([0x7F; 8]);
    const GATHER_TOP_BITS: u64 = 0x0002_0408_1020_4081;
    let mut found = 0;
    for (index, bytes) in block.as_chunks::<8>().0.iter().enumerate() {
        let difference = u64::from_le_bytes(*bytes) ^ u64::from_ne_bytes([symbol; 8]);
        let top_bit_if_equal = !(((difference & LOW_SEVEN) + LOW_SEVEN) | difference | LOW_SEVEN);
        found |= (top_bit_if_equal.wrapping_mul(GATHER_TOP_BITS) >> 56) << (8 * index);
    }
    found
}

/// Stands in on CPUs that have no vector path; it cannot be made.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[derive(Clone, Copy, Debug)]
pub enum Vector {}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
impl Vector {
    pub fn detect() -> Option<Self> {
        None
    }

    pub fn run<R>(self, _: impl FnOnce() -> R) -> R {
        match self {}
    }

    pub fn positions(self, _: &[u8; 64], _: u8) -> u64 {
        match self {}
    }
}
