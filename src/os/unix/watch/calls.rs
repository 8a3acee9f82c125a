//! The system calls that name a file, and the filter that stops at them.

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};

/// How the kernel names this processor's way of making calls. `None` where that is not known here.
pub const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xC000_00B7)
} else {
    None
};

pub struct Call {
    pub number: c_long,
    /// The path comes second, after the folder that it starts from.
    pub has_folder: bool,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// The flags follow the path.
    Open,
    /// A pointer to the flags follows the path.
    OpenHow,
    Create,
    Probe,
    /// As `Probe`, unless this argument says that it is about a file that is open already.
    Stat(u32),
    Run,
    /// From here on the program can open files unseen.
    Unseen,
}

const fn call(number: c_long, has_folder: bool, kind: Kind) -> Call {
    Call { number, has_folder, kind }
}

pub const CALLS: &[Call] = &[
    call(libc::SYS_openat, true, Kind::Open),
    call(libc::SYS_openat2, true, Kind::OpenHow),
    #[cfg(target_pointer_width = "64")]
    call(libc::SYS_newfstatat, true, Kind::Stat(3)),
    call(libc::SYS_statx, true, Kind::Stat(2)),
    call(libc::SYS_faccessat, true, Kind::Probe),
    call(libc::SYS_faccessat2, true, Kind::Probe),
    call(libc::SYS_execve, false, Kind::Run),
    call(libc::SYS_execveat, true, Kind::Run),
    call(libc::SYS_io_uring_enter, false, Kind::Unseen),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_open, false, Kind::Open),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_creat, false, Kind::Create),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_stat, false, Kind::Probe),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_lstat, false, Kind::Probe),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_access, false, Kind::Probe),
];

/// Stops at each of [`CALLS`] and of `guarded`, and at every call of a program for another architecture.
/// With a list of `allowed` calls, any other fails.
pub fn filter(architecture: u32, allowed: Option<&[c_long]>, guarded: &[c_long]) -> Vec<sock_filter> {
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    // The offsets are those of `seccomp_data`.
    let load = |offset| step(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    let jump = |test, value, if_so, if_not| step(BPF_JMP | test | BPF_K, value, if_so, if_not);
    let result = |action| step(BPF_RET | BPF_K, action, 0, 0);
    let allow = result(libc::SECCOMP_RET_ALLOW);
    let stop = result(libc::SECCOMP_RET_USER_NOTIF);
    let refuse = result(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    let mut filter = vec![load(4), jump(BPF_JEQ, architecture, 1, 0), stop, load(0)];
    for call in CALLS {
        let body = match call.kind {
            Kind::Stat(flags) => {
                vec![load(16 + 8 * flags), jump(BPF_JSET, libc::AT_EMPTY_PATH as u32, 0, 1), allow, stop]
            }
            _ => vec![stop],
        };
        filter.push(jump(BPF_JEQ, call.number as u32, 0, body.len() as u8));
        filter.extend(body);
    }
    for (numbers, action) in [(guarded, stop), (allowed.unwrap_or_default(), allow)] {
        filter.extend(numbers.iter().flat_map(|&number| [jump(BPF_JEQ, number as u32, 0, 1), action]));
    }
    filter.push(if allowed.is_some() { refuse } else { allow });
    filter
}
