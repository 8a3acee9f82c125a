//! Ctrl-C and its relatives.
#![allow(unsafe_code)]

use std::io::{self, PipeReader};
use std::os::fd::IntoRawFd;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use libc::c_int;

use crate::interrupt;

/// Turns Ctrl-C, `kill` and a closed terminal into a request to stop.
pub fn catch_interrupts() {
    extern "C" fn request(_: c_int) {
        interrupt::request();
    }
    set_handler(libc::SIGINT, request as extern "C" fn(c_int) as usize);
    set_handler(libc::SIGTERM, request as extern "C" fn(c_int) as usize);
    // `nohup` asks for hang-ups to be ignored.
    if set_handler(libc::SIGHUP, request as extern "C" fn(c_int) as usize) == libc::SIG_IGN {
        set_handler(libc::SIGHUP, libc::SIG_IGN);
    }
    // A file size limit then fails one write, as a full disk does, and not the whole run.
    set_handler(libc::SIGXFSZ, libc::SIG_IGN);
}

/// For a command that has nothing to tidy up, and may be waiting for input.
pub fn exit_on_interrupt() {
    extern "C" fn exit(_: c_int) {
        // SAFETY: `_exit` may be called from a signal handler.
        unsafe { libc::_exit(interrupt::EXIT_CODE.into()) }
    }
    set_handler(libc::SIGINT, exit as extern "C" fn(c_int) as usize);
}

/// For a helper: a pipe that gets a byte whenever a child ends.
pub(super) fn watch_children() -> io::Result<PipeReader> {
    static PIPE: AtomicI32 = AtomicI32::new(-1);
    extern "C" fn notify(_: c_int) {
        // SAFETY: `write` may be called from a signal handler, and the pipe stays open for good.
        unsafe { libc::write(PIPE.load(Relaxed), b"!".as_ptr().cast(), 1) };
    }
    let (reader, writer) = io::pipe()?;
    PIPE.store(writer.into_raw_fd(), Relaxed);
    set_handler(libc::SIGCHLD, notify as extern "C" fn(c_int) as usize);
    // Programs would inherit the main process's choice to ignore it.
    set_handler(libc::SIGXFSZ, libc::SIG_DFL);
    Ok(reader)
}

/// Returns the previous handler.
fn set_handler(signal: c_int, handler: libc::sighandler_t) -> libc::sighandler_t {
    // SAFETY: every handler passed here does only what is allowed inside one.
    unsafe { libc::signal(signal, handler) }
}
