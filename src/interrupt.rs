//! The flag that Ctrl-C raises and that every long loop polls.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

pub const EXIT_CODE: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Safe to call from a signal handler.
pub fn request() {
    REQUESTED.store(true, Ordering::Relaxed);
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Not `ErrorKind::Interrupted`, which readers and writers would retry for ever.
pub fn check() -> io::Result<()> {
    if requested() {
        return Err(io::Error::other("interrupted"));
    }
    Ok(())
}
