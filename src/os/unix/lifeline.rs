//! Lets Linux kill a program's group when its helper dies, even by `kill -9`.
//!
//! The helper holds both ends of a pipe. When either end closes, the system signals the owner of the other.
//! `PR_SET_PDEATHSIG` would need a `fork` for each run, and would spare the program's children.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

const F_SETSIG: libc::c_int = 10;

pub struct Lifeline {
    ends: [OwnedFd; 2],
}

impl Lifeline {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let lifeline = Self { ends: [reader.into(), writer.into()] };
        lifeline.set(F_SETSIG, libc::SIGKILL);
        lifeline.set(libc::F_SETFL, libc::O_ASYNC);
        Ok(lifeline)
    }

    pub fn tie_to(&self, group: i32) {
        self.set(libc::F_SETOWN, -group);
    }

    fn set(&self, command: libc::c_int, value: libc::c_int) {
        if cfg!(target_os = "linux") {
            for end in &self.ends {
                // SAFETY: the descriptor is open, and each of these commands takes a number.
                unsafe { libc::fcntl(end.as_raw_fd(), command, value) };
            }
        }
    }
}
