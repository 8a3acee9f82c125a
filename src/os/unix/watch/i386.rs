//! The calls of 32-bit x86 programs in the sandbox, as far as Free Pascal and its programs need them.
//!
//! A call that needs a ruling is given the number of its 64-bit twin, and is then held to the same rules.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use libc::{c_int, c_long};

use super::seccomp::{self, Notification};

/// How the kernel names this way of making calls.
pub const ARCHITECTURE: u32 = 0x4000_0003;

/// `libc` has the names of these numbers only when it is built for i386.
#[rustfmt::skip]
pub const ALLOWED: &[c_long] = &[
    // read, write, close, lseek, dup, pipe, dup2, ftruncate, _llseek, ftruncate64, fstat64, getdents64
    3, 4, 6, 19, 41, 42, 63, 93, 140, 194, 197, 220,
    // umask, getcwd; brk, mmap, munmap, mprotect, mmap2
    60, 183, 45, 90, 91, 125, 192,
    // exit, waitpid, wait4, exit_group; sigreturn, rt_sigreturn, rt_sigaction, rt_sigprocmask
    1, 7, 114, 252, 119, 173, 174, 175,
    // time, times, gettimeofday, nanosleep, clock_gettime; getpid, getrusage, uname, ugetrlimit
    13, 43, 78, 162, 265, 20, 77, 122, 191,
];

/// The twins take the same arguments.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const TWINS: &[(c_int, c_long)] = &[
    (2, libc::SYS_fork), (5, libc::SYS_open), (10, libc::SYS_unlink), (11, libc::SYS_execve), (12, libc::SYS_chdir),
    (15, libc::SYS_chmod), (33, libc::SYS_access), (38, libc::SYS_rename), (39, libc::SYS_mkdir),
    (40, libc::SYS_rmdir), (54, libc::SYS_ioctl), (55, libc::SYS_fcntl), (85, libc::SYS_readlink),
    (190, libc::SYS_vfork), (195, libc::SYS_stat), (196, libc::SYS_lstat), (221, libc::SYS_fcntl),
];
#[cfg(not(target_arch = "x86_64"))]
const TWINS: &[(c_int, c_long)] = &[];

/// Tells whether the call has a twin.
pub fn translate(call: &mut Notification) -> bool {
    let Some(&(_, twin)) = TWINS.iter().find(|(number, _)| *number == call.data.nr) else { return false };
    call.data.nr = twin as c_int;
    // The kernel uses only the lower half of each register.
    call.data.args = call.data.args.map(|argument| argument & u64::from(u32::MAX));
    true
}

/// Gives a process what `stat64` says of `file`.
pub fn write_status(pid: u32, address: u64, file: &Path, follows: bool) -> io::Result<()> {
    let found = if follows { file.metadata()? } else { file.symlink_metadata()? };
    let mut status = [0; 96];
    // Each field has its offset and its length.
    let fields = [
        (0, 8, found.dev()),
        (16, 4, found.mode().into()),
        (20, 4, found.nlink()),
        (24, 4, found.uid().into()),
        (28, 4, found.gid().into()),
        (44, 8, found.size()),
        (52, 4, found.blksize()),
        (56, 8, found.blocks()),
        (64, 4, found.atime().cast_unsigned()),
        (72, 4, found.mtime().cast_unsigned()),
        (80, 4, found.ctime().cast_unsigned()),
        (88, 8, found.ino()),
    ];
    for (offset, length, value) in fields {
        status[offset..][..length].copy_from_slice(&value.to_le_bytes()[..length]);
    }
    seccomp::write_memory(pid, address, &status)
}
