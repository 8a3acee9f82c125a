//! Ctrl-C and its relatives.

use std::io::{self, PipeReader};
use std::sync::Arc;

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::{flag, low_level};

use crate::base::interrupt;

/// Turns Ctrl-C, `kill` and a closed terminal into a request to stop.
pub fn catch_interrupts() {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // `nohup` asks for hang-ups to be ignored.
        if signal != SIGHUP || !is_ignored(SIGHUP) {
            let _ = flag::register(signal, Arc::clone(&interrupt::REQUESTED));
        }
    }
    // A file size limit then fails one write, as a full disk does, and not the whole run.
    let _ = flag::register(SIGXFSZ, Arc::default());
}

/// For a command that has nothing to tidy up, and may be waiting for input.
pub fn exit_on_interrupt() {
    let _ = flag::register_conditional_shutdown(SIGINT, interrupt::EXIT_CODE.into(), Arc::new(true.into()));
}

/// For a helper: a pipe that gets a byte whenever a child ends.
pub(super) fn watch_children() -> io::Result<PipeReader> {
    let (reader, writer) = io::pipe()?;
    low_level::pipe::register(SIGCHLD, writer)?;
    Ok(reader)
}

#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: with no new action, the call only fills in `current`, which is plain numbers.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
