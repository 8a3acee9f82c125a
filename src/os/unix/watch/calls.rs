//! The system calls that name a file, and the filter that stops at them.

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};

use super::i386;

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
    /// A place for the result follows the path.
    Stat,
    Statx,
    Run,
    Remove,
    Truncate,
    /// The new path follows the old one.
    Move,
    Link,
    MakeFolder,
    RemoveFolder,
    ReadLink,
    /// The program enters a folder, or asks about its disk.
    Visit,
    /// The path is the target of a new link.
    Symlink,
    SetMode,
    SetTimes,
    /// The program says what a signal is to do.
    Handler,
    /// From here on the program can open files unseen.
    Unseen,
}

const fn call(number: c_long, has_folder: bool, kind: Kind) -> Call {
    Call { number, has_folder, kind }
}

const CALLS: &[Call] = &[
    call(libc::SYS_openat, true, Kind::Open),
    call(libc::SYS_openat2, true, Kind::OpenHow),
    #[cfg(target_pointer_width = "64")]
    call(libc::SYS_newfstatat, true, Kind::Stat),
    call(libc::SYS_statx, true, Kind::Statx),
    call(libc::SYS_faccessat, true, Kind::Probe),
    call(libc::SYS_faccessat2, true, Kind::Probe),
    call(libc::SYS_execve, false, Kind::Run),
    call(libc::SYS_execveat, true, Kind::Run),
    call(libc::SYS_rt_sigaction, false, Kind::Handler),
    call(libc::SYS_io_uring_enter, false, Kind::Unseen),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_open, false, Kind::Open),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_creat, false, Kind::Create),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_stat, false, Kind::Stat),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_lstat, false, Kind::Stat),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_access, false, Kind::Probe),
];

/// The other calls that name a file. They matter only in the sandbox, where they could show a hidden one.
const REVEALING: &[Call] = &[
    call(libc::SYS_readlinkat, true, Kind::ReadLink),
    call(libc::SYS_chdir, false, Kind::Visit),
    call(libc::SYS_statfs, false, Kind::Visit),
    call(libc::SYS_symlinkat, false, Kind::Symlink),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_readlink, false, Kind::ReadLink),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_rmdir, false, Kind::RemoveFolder),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_symlink, false, Kind::Symlink),
];

/// The calls that change a file without opening it.
const CHANGES: &[Call] = &[
    call(libc::SYS_unlinkat, true, Kind::Remove),
    call(libc::SYS_truncate, false, Kind::Truncate),
    call(libc::SYS_renameat2, true, Kind::Move),
    call(libc::SYS_linkat, true, Kind::Link),
    call(libc::SYS_mkdirat, true, Kind::MakeFolder),
    call(libc::SYS_fchmodat, true, Kind::SetMode),
    call(libc::SYS_utimensat, true, Kind::SetTimes),
    // `libc` has no name for `renameat` here.
    #[cfg(target_arch = "aarch64")]
    call(38, true, Kind::Move),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_renameat, true, Kind::Move),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_rename, false, Kind::Move),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_link, false, Kind::Link),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_unlink, false, Kind::Remove),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_mkdir, false, Kind::MakeFolder),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_chmod, false, Kind::SetMode),
];

/// These signals do not come while a call waits: a fault or a write raises them, or the C library keeps them for
/// itself. Python always handles `SIGINT`, which the terminal does not send to a program's group.
const HARMLESS_SIGNALS: [libc::c_int; 9] = [
    libc::SIGSEGV,
    libc::SIGBUS,
    libc::SIGFPE,
    libc::SIGILL,
    libc::SIGABRT,
    libc::SIGPIPE,
    32,
    33,
    libc::SIGINT,
];

pub fn watched(is_confined: bool) -> impl Iterator<Item = &'static Call> {
    CALLS.iter().chain(CHANGES).chain(if is_confined { REVEALING } else { &[] })
}

/// Stops at each call that is [`watched`] or `guarded`, and at every call of a program for another architecture.
/// With a list of `allowed` calls, any other fails, and the plain calls of i386 go through as well.
pub fn filter(architecture: u32, allowed: Option<&[c_long]>, guarded: &[c_long]) -> Vec<sock_filter> {
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    // The offsets are those of `seccomp_data`.
    let load = |offset| step(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    let jump = |test, value, if_so, if_not| step(BPF_JMP | test | BPF_K, value, if_so, if_not);
    let result = |action| step(BPF_RET | BPF_K, action, 0, 0);
    let allow = result(libc::SECCOMP_RET_ALLOW);
    let stop = result(libc::SECCOMP_RET_USER_NOTIF);
    let refuse = result(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    let mut foreign = Vec::new();
    if allowed.is_some() {
        foreign.extend([jump(BPF_JEQ, i386::ARCHITECTURE, 1, 0), stop, load(0)]);
        for &number in i386::ALLOWED {
            foreign.extend([jump(BPF_JEQ, number as u32, 0, 1), allow]);
        }
    }
    foreign.push(stop);
    let mut filter = vec![load(4), jump(BPF_JEQ, architecture, foreign.len() as u8, 0)];
    filter.extend(foreign);
    filter.push(load(0));
    let argument = |index: u32| load(16 + 8 * index);
    // With this flag, a call is about a file that is open already.
    let unless_open =
        |flags| vec![argument(flags), jump(BPF_JSET, libc::AT_EMPTY_PATH as u32, 0, 1), allow, stop];
    for call in watched(allowed.is_some()) {
        let body = match call.kind {
            // The flag counts only with an empty path, which a filter cannot see.
            Kind::Stat | Kind::Statx if allowed.is_some() => vec![stop],
            Kind::Stat if call.has_folder => unless_open(3),
            Kind::Statx => unless_open(2),
            Kind::Handler => {
                // With a null pointer, which has two halves, the call only asks.
                let mut body =
                    vec![argument(1), jump(BPF_JEQ, 0, 0, 3), load(28), jump(BPF_JEQ, 0, 0, 1), allow];
                body.push(argument(0));
                for signal in HARMLESS_SIGNALS {
                    body.extend([jump(BPF_JEQ, signal as u32, 0, 1), allow]);
                }
                body.push(stop);
                body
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
