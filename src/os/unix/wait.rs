//! `wait4`, the one call that gives the CPU time and peak memory of a single child.
#![allow(unsafe_code)]

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use crate::base::resources::Usage;

#[derive(Clone, Copy)]
pub struct Ended {
    pub pid: i32,
    pub status: ExitStatus,
    pub usage: Usage,
}

/// Collects the child `pid`, or any child for -1. It is an error if there is none, running or ended.
pub fn wait(pid: i32, block: bool) -> io::Result<Option<Ended>> {
    const RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers.
    let mut counted: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are valid for writing.
    let ended = unsafe { libc::wait4(pid, &mut status, if block { 0 } else { libc::WNOHANG }, &mut counted) };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = time(counted.ru_utime) + time(counted.ru_stime);
    let usage = Usage { cpu, memory: counted.ru_maxrss as u64 * RSS_UNIT, ..Usage::default() };
    match ended {
        -1 => Err(io::Error::last_os_error()),
        0 => Ok(None),
        _ => Ok(Some(Ended { pid: ended, status: ExitStatus::from_raw(status), usage })),
    }
}
