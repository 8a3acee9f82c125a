//! Eight bytes at a time in an ordinary register.

const LOW_SEVEN: u64 = u64::from_ne_bytes([0x7F; 8]);

#[inline(always)]
pub fn positions(block: &[u8; 64], symbol: u8) -> u64 {
    top_bits(block, |bytes| {
        let difference = bytes ^ u64::from_ne_bytes([symbol; 8]);
        !(((difference & LOW_SEVEN) + LOW_SEVEN) | difference)
    })
}

#[inline(always)]
pub fn above(block: &[u8; 64], limit: u8) -> u64 {
    top_bits(block, |bytes| ((bytes & LOW_SEVEN) + u64::from_ne_bytes([0x7F - limit; 8])) & !bytes)
}

/// The top bit of each byte that `test` gives.
#[inline(always)]
fn top_bits(block: &[u8; 64], test: impl Fn(u64) -> u64) -> u64 {
    const GATHER_TOP_BITS: u64 = 0x0002_0408_1020_4081;
    let mut found = 0;
    for (index, bytes) in block.as_chunks::<8>().0.iter().enumerate() {
        let bits = test(u64::from_le_bytes(*bytes)) & !LOW_SEVEN;
        found |= (bits.wrapping_mul(GATHER_TOP_BITS) >> 56) << (8 * index);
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

    pub fn max(self, _: super::Lanes, _: super::Lanes) -> super::Lanes {
        match self {}
    }

    pub fn min(self, _: super::Lanes, _: super::Lanes) -> super::Lanes {
        match self {}
    }

    pub fn sub(self, _: super::Lanes, _: super::Lanes) -> super::Lanes {
        match self {}
    }

    pub fn above(self, _: &[u8; 64], _: u8) -> u64 {
        match self {}
    }
}
