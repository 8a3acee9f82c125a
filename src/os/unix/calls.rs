//! The system calls that the standard library lacks.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use crate::os::launch::Usage;

pub enum Resource {
    CoreDump,
    FileSize,
    Stack,
}

/// Sets a limit for this process and its children, as near to `wanted` as is allowed. Returns it.
pub fn set_limit(resource: Resource, wanted: u64) -> u64 {
    let resource = match resource {
        Resource::CoreDump => libc::RLIMIT_CORE,
        Resource::FileSize => libc::RLIMIT_FSIZE,
        Resource::Stack => libc::RLIMIT_STACK,
    };
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` is valid for writing.
    unsafe { libc::getrlimit(resource, &mut limit) };
    // macOS takes only whole pages.
    let allowed = wanted.next_multiple_of(1 << 16).min(limit.rlim_max);
    // SAFETY: the new limit is valid for reading.
    let is_set = || unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: allowed, ..limit }) } == 0;
    if allowed != limit.rlim_cur && is_set() { allowed } else { limit.rlim_cur }
}

/// Makes the descendants of this process its children when their parents die.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    // SAFETY: this option takes one integer, and touches no memory.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1usize)
    };
}

/// A negative `pid` means a process group.
pub fn kill(pid: i32) {
    // SAFETY: sending a signal touches no memory.
    unsafe { libc::kill(pid, libc::SIGKILL) };
}

/// Collects the child `pid`, or any child for -1. It is an error if there is none, running or ended.
pub fn wait(pid: i32, block: bool) -> io::Result<Option<(i32, ExitStatus, Usage)>> {
    const RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both pointers are valid for writing.
    let (ended, counted) = unsafe {
        let mut counted: libc::rusage = std::mem::zeroed();
        (libc::wait4(pid, &mut status, if block { 0 } else { libc::WNOHANG }, &mut counted), counted)
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = time(counted.ru_utime) + time(counted.ru_stime);
    let usage = Usage { cpu, memory: counted.ru_maxrss as u64 * RSS_UNIT };
    match ended {
        -1 => Err(io::Error::last_os_error()),
        0 => Ok(None),
        _ => Ok(Some((ended, ExitStatus::from_raw(status), usage))),
    }
}

/// Waits until one of `sources` can be read, a signal comes, or `patience` runs out.
pub fn readable<const N: usize>(sources: [BorrowedFd; N], patience: Duration) -> [bool; N] {
    let mut polled = sources.map(|fd| libc::pollfd { fd: fd.as_raw_fd(), events: libc::POLLIN, revents: 0 });
    // SAFETY: `polled` holds `N` entries, and their descriptors are open.
    unsafe { libc::poll(polled.as_mut_ptr(), N as libc::nfds_t, patience.as_millis() as libc::c_int) };
    polled.map(|source| source.revents != 0)
}

pub fn setting(name: libc::c_int) -> u64 {
    // SAFETY: asking for a setting touches no memory.
    unsafe { libc::sysconf(name) }.max(1) as u64
}

/// The bytes that can still be written in `folder`.
pub fn free_space(folder: &Path) -> Option<u64> {
    let path = CString::new(folder.as_os_str().as_bytes()).ok()?;
    // SAFETY: `statvfs` is plain numbers, and `path` ends in a zero byte.
    let (result, disk) = unsafe {
        let mut disk: libc::statvfs = std::mem::zeroed();
        (libc::statvfs(path.as_ptr(), &mut disk), disk)
    };
    // Some file systems report no size at all.
    let free = u128::from(disk.f_bavail) * u128::from(disk.f_frsize);
    (result == 0 && disk.f_blocks > 0).then(|| free.try_into().unwrap_or(u64::MAX))
}

/// Gives a file that was opened with `O_TMPFILE` its first name.
#[cfg(target_os = "linux")]
pub fn link(file: BorrowedFd, path: &Path) -> io::Result<()> {
    let from = CString::new(format!("/proc/self/fd/{}", file.as_raw_fd()))?;
    let to = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: both paths end in a zero byte.
    let result = unsafe {
        libc::linkat(libc::AT_FDCWD, from.as_ptr(), libc::AT_FDCWD, to.as_ptr(), libc::AT_SYMLINK_FOLLOW)
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
