//! Shows the main process each file that a program asks for, before the program gets it.
//!
//! One thread of a helper installs a filter, which the programs that it starts inherit. Their calls then wait until the
//! main process has replied, so it can first put a missing file in place. Watching itself confines nothing.

mod calls;
mod seccomp;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use self::calls::{ARCHITECTURE, CALLS, Kind};
use self::seccomp::Notification;
pub use self::seccomp::hand_over_directly;
use super::sandbox::Guard;
use super::signals::Sent;
use crate::os::{Access, Intent, Watcher};

/// Watches what the calling thread starts. Returns the descriptor to [`serve`], or `None` if the system cannot.
pub fn start() -> Option<OwnedFd> {
    install(None, Sent::CALLS)
}

/// Like [`start`]. With a list of `allowed` calls, a call fails unless it is watched, allowed or `guarded`.
/// A guarded call waits for the guard.
pub fn install(allowed: Option<&[libc::c_long]>, guarded: &[libc::c_long]) -> Option<OwnedFd> {
    seccomp::install(&mut calls::filter(ARCHITECTURE?, allowed, guarded)).ok()
}

/// Answers one call that is waiting. Tells whether it could be understood.
pub fn serve(
    listener: BorrowedFd,
    guard: Option<&mut Guard>,
    sent: &mut Sent,
    watcher: &mut Watcher,
) -> bool {
    // A signal may have taken the call back.
    let Ok(call) = seccomp::receive(listener) else { return true };
    sent.see(call.data.nr.into(), call.data.args);
    let objection = match guard {
        Some(_) if Some(call.data.arch) != ARCHITECTURE => Some(libc::ENOSYS),
        Some(guard) => guard.objection(call.pid.cast_signed(), call.data.nr.into(), call.data.args),
        None => None,
    };
    if let Some(error) = objection {
        seccomp::reply(listener, &call, Some(Err(error)));
        return true;
    }
    let result = show(listener, &call, watcher);
    seccomp::reply(listener, &call, result.as_ref().ok().copied().flatten().map(Ok));
    // A call with a bad argument fails by itself, and one of a dead program does not matter.
    let harmless = [libc::EFAULT, libc::ENAMETOOLONG, libc::ESRCH, libc::ENOENT];
    result.err().is_none_or(|error| error.raw_os_error().is_some_and(|code| harmless.contains(&code)))
}

/// Returns the call's result, if the watcher chose another file for it.
fn show(listener: BorrowedFd, call: &Notification, watcher: &mut Watcher) -> io::Result<Option<i64>> {
    if Some(call.data.arch) != ARCHITECTURE {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let Some(known) = CALLS.iter().find(|known| known.number == libc::c_long::from(call.data.nr)) else {
        return Ok(None);
    };
    let arguments = &call.data.args[known.has_folder.into()..];
    let (intent, flags) = match known.kind {
        Kind::Open => opening(arguments[1]),
        Kind::OpenHow => {
            let mut flags = [0; 8];
            seccomp::read_memory(call.pid, arguments[1], &mut flags)?;
            opening(u64::from_ne_bytes(flags))
        }
        Kind::Create => opening((libc::O_WRONLY | libc::O_CREAT | libc::O_TRUNC) as u64),
        Kind::Probe | Kind::Stat(_) => (Intent::Probe, None),
        Kind::Run => (Intent::Run, None),
        Kind::Unseen => return Err(io::ErrorKind::Unsupported.into()),
    };
    let mut path = read_path(call.pid, arguments[0])?;
    let is_relative = path.is_relative();
    if path.as_os_str().is_empty() {
        return Ok(None);
    }
    if is_relative {
        let start = match call.data.args[0] as i32 {
            folder if known.has_folder && folder != libc::AT_FDCWD => {
                format!("/proc/{}/fd/{folder}", call.pid)
            }
            _ => format!("/proc/{}/cwd", call.pid),
        };
        path = fs::read_link(start)?.join(path);
    }
    let Some(other) = watcher(&Access { path: &path, is_relative, intent }) else { return Ok(None) };
    let Some(flags) = flags else { return Ok(None) };
    let mode = flags & libc::O_ACCMODE;
    let mut options = File::options();
    let file =
        options.read(mode != libc::O_WRONLY).write(mode != libc::O_RDONLY).custom_flags(flags).open(other)?;
    seccomp::hand_in(listener, call, file.as_fd(), flags).map(Some)
}

fn opening(flags: u64) -> (Intent, Option<i32>) {
    let flags = flags as i32;
    if flags & libc::O_PATH != 0 {
        return (Intent::Probe, None);
    }
    let writes = flags & libc::O_CREAT != 0
        || flags & libc::O_ACCMODE == libc::O_WRONLY
        || flags & libc::O_TMPFILE == libc::O_TMPFILE;
    (if writes { Intent::Write } else { Intent::Read }, Some(flags))
}

fn read_path(pid: u32, address: u64) -> io::Result<PathBuf> {
    let mut buffer = [0; libc::PATH_MAX as usize];
    // Most paths are short, and copying is most of the cost.
    for room in [256, buffer.len()] {
        let count = seccomp::read_memory(pid, address, &mut buffer[..room])?;
        if let Some(end) = memchr::memchr(0, &buffer[..count]) {
            return Ok(Path::new(OsStr::from_bytes(&buffer[..end])).to_owned());
        }
    }
    Err(io::Error::from_raw_os_error(libc::ENAMETOOLONG))
}
