//! Shows the main process each file that a program asks for, before the program gets it.
//!
//! One thread of a helper installs a filter, which the programs that it starts inherit. Their calls then wait until the
//! main process has replied, so it can first put a missing file in place. Watching itself confines nothing.

mod calls;
mod confined;
mod files;
mod i386;
mod restart;
mod seccomp;

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};

use self::calls::{ARCHITECTURE, Kind};
use self::files::{FileCall, Made};
use self::seccomp::Notification;
pub use self::seccomp::hand_over_directly;
use super::sandbox::{GUARDED, Guard};
use super::signals::Sent;
use crate::base::say;
use crate::os::{Reads, Watcher};

/// Watches what the calling thread starts. Returns the descriptor to [`Watch::serve`], or `None` if the system cannot.
pub fn start() -> Option<OwnedFd> {
    install(None, Sent::CALLS)
}

/// Like [`start`]. With a list of `allowed` calls, a call fails unless it is watched, allowed or `guarded`.
/// A guarded call waits for the guard.
pub fn install(allowed: Option<&[libc::c_long]>, guarded: &[libc::c_long]) -> Option<OwnedFd> {
    seccomp::install(&mut calls::filter(ARCHITECTURE?, allowed, guarded)).ok()
}

/// The system checks the right to read before it looks at the address.
pub fn can_read_memory(pid: u32) -> bool {
    let error = seccomp::read_memory(pid, 0, &mut [0]).err().and_then(|error| error.raw_os_error());
    !matches!(error, Some(libc::EPERM | libc::EACCES | libc::ENOSYS))
}

/// Gives the calling thread a filter that holds no call, to see what the system says.
pub fn try_listener() -> io::Result<()> {
    ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?;
    let code = (libc::BPF_RET | libc::BPF_K) as u16;
    seccomp::install(&mut [libc::sock_filter { code, jt: 0, jf: 0, k: libc::SECCOMP_RET_ALLOW }]).map(drop)
}

/// Serves the calls of one run.
#[derive(Default)]
pub struct Watch {
    /// A signal could fail a call of some process, which cannot be traced.
    is_exposed: bool,
    /// Calls are numbered in turn, so a gap shows that one was taken back.
    next_call: u64,
    is_disturbed: bool,
}

impl Watch {
    /// Answers one call that is waiting. Tells whether it could be understood.
    pub fn serve(
        &mut self,
        listener: BorrowedFd,
        mut guard: Option<&mut Guard>,
        sent: &mut Sent,
        watcher: &mut Watcher,
        reads: &Reads,
    ) -> bool {
        // A signal may have taken the call back.
        let Ok(mut call) = seccomp::receive(listener) else {
            self.is_disturbed |= self.is_exposed;
            return true;
        };
        self.is_disturbed |= self.is_exposed && call.id != self.next_call;
        self.next_call = call.id.wrapping_add(1);
        let is_confined = guard.is_some();
        let is_understood = Some(call.data.arch) == ARCHITECTURE
            || is_confined && call.data.arch == i386::ARCHITECTURE && i386::translate(&mut call);
        if !is_understood {
            seccomp::reply(listener, &call, is_confined.then_some(Err(libc::ENOSYS)));
            return is_confined;
        }
        sent.see(call.data.nr.into(), call.data.args);
        if let Some(guard) = &mut guard
            && let Some(error) = guard.objection(call.pid.cast_signed(), call.data.nr.into(), call.data.args)
        {
            seccomp::reply(listener, &call, Some(Err(error)));
            return true;
        }
        match self.show(listener, &call, guard, watcher, reads) {
            Ok(made) => {
                let code = |error: io::Error| error.raw_os_error().unwrap_or(libc::ENOENT);
                seccomp::reply(listener, &call, made.map(|result| result.map_err(code)));
                true
            }
            // A call that nobody has looked at must not go on in the sandbox.
            Err(error) if is_confined => {
                seccomp::reply(listener, &call, Some(Err(error.raw_os_error().unwrap_or(libc::ENOSYS))));
                true
            }
            Err(error) => {
                seccomp::reply(listener, &call, None);
                // A call with a bad argument fails by itself, and one of a dead program does not matter.
                let harmless = [libc::EFAULT, libc::ENAMETOOLONG, libc::ESRCH, libc::ENOENT];
                error.raw_os_error().is_some_and(|code| harmless.contains(&code))
            }
        }
    }

    /// Fails if being watched may have changed what the program did.
    pub fn require_undisturbed(&self) -> io::Result<()> {
        if self.is_disturbed {
            let message = say!(
                "watching the program may have made one of its system calls fail\n\
                 Set the variable INP2OUT_NO_WATCH=1, and run the command again."
            );
            return Err(message.into());
        }
        Ok(())
    }

    fn show(
        &mut self,
        listener: BorrowedFd,
        call: &Notification,
        guard: Option<&mut Guard>,
        watcher: &mut Watcher,
        reads: &Reads,
    ) -> io::Result<Made> {
        let is_confined = guard.is_some();
        let mut watched = calls::watched(is_confined);
        let Some(known) = watched.find(|known| known.number == libc::c_long::from(call.data.nr)) else {
            return Ok(None);
        };
        match known.kind {
            Kind::Unseen => Err(io::ErrorKind::Unsupported.into()),
            Kind::Handler => {
                let [handler, flags] = seccomp::read_pair(call.pid, call.data.args[1])?;
                if handler > libc::SIG_IGN as u64 && flags & libc::SA_RESTART as u64 == 0 {
                    let mut numbers: Vec<_> = calls::watched(is_confined).map(|known| known.number).collect();
                    numbers.extend(if is_confined { GUARDED } else { Sent::CALLS });
                    self.is_exposed |= !restart::protect(call.pid, numbers);
                }
                Ok(None)
            }
            _ => match guard {
                Some(guard) => FileCall { listener, call, known, reads }.show_confined(guard, watcher),
                None => FileCall { listener, call, known, reads }.show(watcher),
            },
        }
    }
}
