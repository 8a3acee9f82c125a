//! The system calls behind watching: a seccomp filter whose calls wait for a listener's reply.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::Path;

pub use libc::seccomp_notif as Notification;
use rustix::fs::{AtFlags, CWD, StatxFlags};

fn checked(result: libc::c_long) -> io::Result<libc::c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Filters the calling thread and all that it starts from now on. Returns the listener.
pub fn install(filter: &mut [libc::sock_filter]) -> io::Result<OwnedFd> {
    rustix::thread::set_no_new_privs(true)?;
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // `TSYNC_ESRCH` does nothing here, but a kernel too old to let a call go on refuses it.
    // Without `SPEC_ALLOW`, older kernels slow the program down.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
        | libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH
        | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    let install = |flags: libc::c_ulong| {
        // SAFETY: `program` points to the filter, which the kernel copies.
        checked(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) })
    };
    let listener =
        install(flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| install(flags))?;
    // SAFETY: the call returned a new descriptor, which nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}

/// Makes the program and the listener take turns on one core, which is several times as quick.
pub fn hand_over_directly(listener: BorrowedFd) {
    const SYNC_WAKE_UP: libc::c_ulong = 1;
    // SAFETY: this request takes a number, and no pointer. An older kernel refuses it.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
}

pub fn receive(listener: BorrowedFd) -> io::Result<Notification> {
    // SAFETY: a notification is plain numbers, and the kernel fills in one that is all zeros.
    unsafe {
        let mut call: Notification = std::mem::zeroed();
        checked(libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call).into())
            .map(|_| call)
    }
}

/// Ends the call with a result or an error code, or with `None` lets it go on as it was made.
pub fn reply(listener: BorrowedFd, call: &Notification, result: Option<Result<i64, i32>>) {
    let mut reply = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
    match result {
        Some(Ok(value)) => reply.val = value,
        Some(Err(code)) => reply.error = -code,
        None => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
    }
    // SAFETY: the kernel only reads the reply. The call fails if the program has gone, which is no harm.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &reply) };
}

/// Gives the caller a copy of `file`, and returns its number there.
pub fn hand_in(listener: BorrowedFd, call: &Notification, file: BorrowedFd, flags: i32) -> io::Result<i64> {
    let srcfd = file.as_raw_fd() as u32;
    let newfd_flags = (flags & libc::O_CLOEXEC) as u32;
    let add = |flags| {
        let request = libc::seccomp_notif_addfd { id: call.id, flags, srcfd, newfd: 0, newfd_flags };
        // SAFETY: the kernel only reads the request.
        checked(
            unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &request) }.into(),
        )
    };
    // Since Linux 5.14 this can end the call too, so that the caller is woken only once.
    let number = match add(libc::SECCOMP_ADDFD_FLAG_SEND as u32) {
        Err(error) if error.raw_os_error() == Some(libc::EINVAL) => add(0),
        result => result,
    };
    number.map(|number| number as _)
}

/// Fills `buffer` from another process's memory, as far as that is mapped. Returns the count.
pub fn read_memory(pid: u32, address: u64, buffer: &mut [u8]) -> io::Result<usize> {
    let ours = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
    let theirs =
        libc::iovec { iov_base: std::ptr::without_provenance_mut(address as usize), iov_len: buffer.len() };
    // SAFETY: only `buffer` is written to, and the kernel checks the other address.
    let count = unsafe { libc::process_vm_readv(pid.cast_signed(), &ours, 1, &theirs, 1, 0) };
    checked(count as libc::c_long).map(|count| count as usize)
}

/// Two numbers from another process's memory.
pub fn read_pair(pid: u32, address: u64) -> io::Result<[u64; 2]> {
    let mut pair = [[0; 8]; 2];
    read_memory(pid, address, pair.as_flattened_mut())?;
    Ok(pair.map(u64::from_ne_bytes))
}

/// Gives another process what `stat` says of `file`.
pub fn write_status(pid: u32, address: u64, file: &Path, follows: bool) -> io::Result<()> {
    write_memory(pid, address, &rustix::fs::statat(CWD, file, link_flags(follows))?)
}

/// Gives another process what `statx` says of `file`.
pub fn write_long_status(pid: u32, address: u64, file: &Path, follows: bool) -> io::Result<()> {
    write_memory(pid, address, &rustix::fs::statx(CWD, file, link_flags(follows), StatxFlags::BASIC_STATS)?)
}

fn link_flags(follows: bool) -> AtFlags {
    if follows { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW }
}

pub fn write_memory<T>(pid: u32, address: u64, value: &T) -> io::Result<()> {
    let iov_len = size_of::<T>();
    let ours = libc::iovec { iov_base: std::ptr::from_ref(value).cast_mut().cast(), iov_len };
    let theirs = libc::iovec { iov_base: std::ptr::without_provenance_mut(address as usize), iov_len };
    // SAFETY: `value` is only read, and the kernel checks the other address.
    let count = unsafe { libc::process_vm_writev(pid.cast_signed(), &ours, 1, &theirs, 1, 0) };
    checked(count as libc::c_long).map(drop)
}
