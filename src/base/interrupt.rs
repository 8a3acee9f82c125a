//! The flag that Ctrl-C raises and that every long loop polls.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use super::say;

pub const EXIT_CODE: u8 = 130;

/// A signal handler sets it.
pub static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Not `ErrorKind::Interrupted`, which readers and writers would retry for ever.
pub fn check() -> io::Result<()> {
    if requested() {
        return Err(io::Error::other(say!("interrupted")));
    }
    Ok(())
}
