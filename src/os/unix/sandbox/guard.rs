//! In the main process: rules on the calls of a confined program that its filter holds.
//!
//! It goes only by a call's number and registers, which the program cannot change while it waits.

use libc::{EAGAIN, EDQUOT, EINVAL, ENOSYS, ENOTTY, EPERM, c_int, c_long};
use rustix::process::{Pid, getpgid};

use super::View;
use crate::base::{Message, say};
use crate::os::{Confinement, Launch};

/// Threads and processes of one run, in all.
const MOST_TASKS: u32 = 256;
/// A compiler has threads for each core, and runs no code of the source.
const MOST_TASKS_OF_COMPILER: u32 = 4096;
/// Deleting a far deeper tree would overflow a stack.
const MOST_FOLDERS: u32 = 1000;

/// With these a task would escape its parent, or get namespaces in which it has every privilege.
const ESCAPES: c_int = libc::CLONE_PARENT
    | libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS
    | libc::CLONE_NEWCGROUP;

/// Other `fcntl` commands can direct signals at any process.
#[rustfmt::skip]
const PLAIN_FCNTLS: [c_int; 9] = [
    libc::F_DUPFD, libc::F_DUPFD_CLOEXEC, libc::F_GETFD, libc::F_SETFD, libc::F_GETFL, libc::F_SETFL, libc::F_GETLK,
    libc::F_SETLK, libc::F_SETLKW,
];
const PLAIN_IOCTLS: [libc::Ioctl; 5] =
    [libc::TCGETS, libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX];
const PLAIN_PRCTLS: [c_int; 3] = [libc::PR_SET_NAME, libc::PR_GET_NAME, libc::PR_SET_NO_NEW_PRIVS];

/// The state of one run.
#[derive(Default)]
pub struct Guard {
    pub view: View,
    /// The last thing that was refused though an honest program may need it.
    pub hindrance: Option<Message>,
    is_compiler: bool,
    /// The process group of the helper, which the program leaves as it starts.
    helper: c_int,
    tasks: u32,
    folders: u32,
}

impl Guard {
    pub fn new(launch: &Launch, confinement: &Confinement, helper: u32) -> Self {
        let view = View::of(launch, confinement);
        Self { view, is_compiler: confinement.is_compiler, helper: helper.cast_signed(), ..Self::default() }
    }

    /// The error that the call is to fail with, if any.
    pub fn objection(&mut self, caller: c_int, number: c_long, arguments: [u64; 6]) -> Option<c_int> {
        let [first, second, third, ..] = arguments.map(|argument| argument as c_int);
        let call = current_form(number);
        let (is_allowed, error) = match call {
            libc::SYS_clone | libc::SYS_setpgid if group_of(caller) == Some(self.helper) => return None,
            libc::SYS_clone if number == libc::SYS_clone && first & ESCAPES != 0 => (false, EPERM),
            libc::SYS_clone => (self.may_start_task(), EAGAIN),
            // A program's group is how it is measured, ended, and told from other programs.
            libc::SYS_setpgid => (false, EPERM),
            libc::SYS_kill => (is_in_own_group(caller, first), EPERM),
            libc::SYS_tkill => (first > 0 && is_in_own_group(caller, first), EPERM),
            libc::SYS_tgkill => (second > 0 && is_in_own_group(caller, second), EPERM),
            libc::SYS_prlimit64 => (first == 0, EPERM),
            libc::SYS_prctl => (PLAIN_PRCTLS.contains(&first), EINVAL),
            libc::SYS_fcntl => (PLAIN_FCNTLS.contains(&second), EINVAL),
            libc::SYS_ioctl => (PLAIN_IOCTLS.contains(&(second as libc::Ioctl)), ENOTTY),
            libc::SYS_sendto => (arguments[4] == 0, EPERM),
            libc::SYS_mkdirat => {
                self.folders = self.folders.saturating_add(1);
                (self.folders <= MOST_FOLDERS, EDQUOT)
            }
            // Landlock does not look at these, and a linker needs them.
            libc::SYS_fchmod | libc::SYS_fallocate | libc::SYS_flock => (self.is_compiler, EPERM),
            // A local socket reaches nothing without `connect` or `bind`. Runtimes try to connect, but do not bind.
            libc::SYS_socket => (first == libc::AF_UNIX, ENOSYS),
            libc::SYS_setsockopt => (second == libc::SOL_SOCKET && third == libc::SO_REUSEADDR, ENOSYS),
            libc::SYS_bind | libc::SYS_mknodat | libc::SYS_memfd_create => (false, ENOSYS),
            libc::SYS_shmget | libc::SYS_semget | libc::SYS_msgget => (false, ENOSYS),
            // This flag leaves a device in place of the file.
            libc::SYS_renameat2 => (arguments[4] & u64::from(libc::RENAME_WHITEOUT) == 0, EINVAL),
            // Landlock's first versions let a file be emptied by opening it to read.
            libc::SYS_openat => {
                let flags = if number == libc::SYS_openat { third } else { second };
                let writes = [libc::O_WRONLY, libc::O_RDWR].contains(&(flags & libc::O_ACCMODE));
                // Landlock does not look at `O_PATH`, which would show the size of any file.
                let is_unchecked = flags & (libc::O_PATH | libc::O_DIRECTORY) == libc::O_PATH;
                ((writes || flags & libc::O_TRUNC == 0) && !is_unchecked, libc::EACCES)
            }
            libc::SYS_openat2 | libc::SYS_io_uring_enter => (false, ENOSYS),
            _ => return None,
        };
        if is_allowed {
            return None;
        }
        self.hindrance = hindrance(call).or(self.hindrance.take());
        Some(error)
    }

    fn may_start_task(&mut self) -> bool {
        self.tasks = self.tasks.saturating_add(1);
        self.tasks <= if self.is_compiler { MOST_TASKS_OF_COMPILER } else { MOST_TASKS }
    }
}

/// `None` for a call that runtimes only try, or that no honest program needs.
fn hindrance(call: c_long) -> Option<Message> {
    Some(match call {
        libc::SYS_clone => say!("the sandbox refused the program another thread or process"),
        libc::SYS_mkdirat => say!("the sandbox refused the program another folder"),
        libc::SYS_bind | libc::SYS_mknodat => {
            say!("the sandbox refused the program a socket or a named pipe")
        }
        libc::SYS_shmget | libc::SYS_semget | libc::SYS_msgget | libc::SYS_memfd_create => {
            say!("the sandbox refused the program shared memory")
        }
        libc::SYS_fchmod | libc::SYS_fallocate | libc::SYS_flock => {
            say!("the sandbox did not let the program lock, chmod or fallocate a file")
        }
        _ => return None,
    })
}

fn current_form(number: c_long) -> c_long {
    match number {
        #[cfg(target_arch = "x86_64")]
        libc::SYS_fork | libc::SYS_vfork => libc::SYS_clone,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_mkdir => libc::SYS_mkdirat,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_mknod => libc::SYS_mknodat,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_open => libc::SYS_openat,
        _ => number,
    }
}

fn group_of(task: c_int) -> Option<c_int> {
    getpgid(Some(Pid::from_raw(task)?)).ok().map(Pid::as_raw_pid)
}

/// `target` is as for `kill`: 0 is the caller's group, -1 everyone, and another negative number a group.
fn is_in_own_group(caller: c_int, target: c_int) -> bool {
    let group = match target {
        0 => return true,
        -1 => return false,
        ..-1 => target.checked_neg(),
        1.. => group_of(target),
    };
    group.is_some() && group == group_of(caller)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_held_to_its_arguments() {
        let own = u64::from(std::process::id());
        let cases = [
            (libc::SYS_kill, [own, 0, 0, 0, 0, 0], None),
            (libc::SYS_kill, [-1_i64 as u64, 0, 0, 0, 0, 0], Some(EPERM)),
            (libc::SYS_kill, [i32::MIN as u64, 0, 0, 0, 0, 0], Some(EPERM)),
            (libc::SYS_prlimit64, [own, 0, 0, 0, 0, 0], Some(EPERM)),
            (libc::SYS_clone, [libc::CLONE_NEWUSER as u64, 0, 0, 0, 0, 0], Some(EPERM)),
            (libc::SYS_fcntl, [2, libc::F_SETOWN as u64, own, 0, 0, 0], Some(EINVAL)),
            (libc::SYS_sendto, [3, 0, 0, 0, 1 << 32, 0], Some(EPERM)),
            (libc::SYS_openat, [0, 0, libc::O_TRUNC as u64, 0, 0, 0], Some(libc::EACCES)),
            (libc::SYS_openat, [0, 0, (libc::O_TRUNC | libc::O_WRONLY) as u64, 0, 0, 0], None),
        ];
        for (number, arguments, expected) in cases {
            let objection = Guard::default().objection(own as c_int, number, arguments);
            assert_eq!(objection, expected, "{number} {arguments:?}");
        }
    }
}
