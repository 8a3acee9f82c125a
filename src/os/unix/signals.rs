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
    survive_file_size_limit();
}

/// The limit then fails one write, as a full disk does. Unlike an ignored signal, a caught one is not inherited.
pub(super) fn survive_file_size_limit() {
    let _ = flag::register(SIGXFSZ, Arc::default());
}

/// The signals that a program and its children have sent, as a set of bits.
#[derive(Clone, Copy, Default)]
pub struct Sent(u64);

impl Sent {
    pub const ANY: Self = Self(u64::MAX);

    /// The calls that send a signal.
    #[cfg(target_os = "linux")]
    pub const CALLS: &[libc::c_long] = &[libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill];

    pub fn add(&mut self, signal: i32) {
        self.0 |= 1_u64.checked_shl(signal.cast_unsigned()).unwrap_or(0);
    }

    pub fn has(self, signal: i32) -> bool {
        self.0.checked_shr(signal.cast_unsigned()).is_some_and(|bits| bits & 1 == 1)
    }

    #[cfg(target_os = "linux")]
    pub fn see(&mut self, call: libc::c_long, arguments: [u64; 6]) {
        match call {
            libc::SYS_kill | libc::SYS_tkill => self.add(arguments[1] as i32),
            libc::SYS_tgkill => self.add(arguments[2] as i32),
            // A stranger could also stop itself by a child's end or by a timer, and so hold up the command for ever.
            libc::SYS_clone => self.add(arguments[0] as i32 & libc::CSIGNAL),
            libc::SYS_timer_create => *self = Self::ANY,
            _ => {}
        }
    }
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
