//! Confines a program and all that it starts, with no privilege.
//!
//! Landlock decides which files it may use. A seccomp filter lets through only the calls that a solution or a compiler
//! needs, and holds some of those for the [`Guard`] in the main process. There, the [`View`] hides all other files.

mod calls;
mod guard;
mod view;

use std::ffi::OsString;
use std::io;
use std::os::fd::OwnedFd;

use landlock::{ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated};
use landlock::{RulesetCreatedAttr, RulesetError, path_beneath_rules};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

pub use self::calls::GUARDED;
pub use self::guard::Guard;
pub use self::view::{Destination, View};
use super::watch;
use crate::base::{Message, say};
use crate::os::{Confinement, Launch};

/// What a later kernel adds to the first version, the filter and the guard stop as well.
const NEWEST: ABI = ABI::V5;

/// Filters the calling thread and all that it starts. Returns the listener, or `None` if the system cannot confine.
pub fn start() -> Option<OwnedFd> {
    empty_rules().ok()?;
    // Otherwise a program that root starts would be root in full.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none }).ok()?;
    watch::install(Some(&[calls::ALLOWED, calls::ALSO_ALLOWED].concat()), calls::GUARDED)
}

/// Why a helper cannot confine. A thread of its own tries the steps again, since a filter cannot be taken off.
pub fn obstacle() -> Message {
    if empty_rules().is_err() {
        return say!("this kernel lacks Landlock (Linux 5.13 or later), or has it off");
    }
    match std::thread::Builder::new().spawn(watch::try_listener).map(|thread| thread.join()) {
        Ok(Ok(Err(error))) if error.raw_os_error() == Some(libc::EBUSY) => {
            say!("another seccomp listener is active, as in WSL2's mirrored networking")
        }
        Ok(Ok(Err(error))) => say!("the system refuses a seccomp listener: {error}", error),
        // A listener is of no use unless it can read the paths in the calls.
        Ok(Ok(Ok(()))) => {
            say!("a program's memory cannot be read, as when `ptrace_scope` is 2 or 3")
        }
        _ => say!("no new thread could be started"),
    }
}

fn empty_rules() -> Result<RulesetCreated, RulesetError> {
    let required = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let rules = required.handle_access(AccessFs::from_all(ABI::V1))?;
    rules.set_compatibility(CompatLevel::BestEffort).handle_access(AccessFs::from_all(NEWEST))?.create()
}

/// What a program may write to besides folders. It may open its streams again, as `/dev/stdout`.
fn streams(launch: &Launch) -> Vec<OsString> {
    let mut streams = vec![launch.stdout.clone(), "/dev/null".into()];
    if let Some(line) = &launch.line {
        streams.extend(line.pipes.clone());
    }
    streams
}

/// The files that one run may use.
pub struct Rules(RulesetCreated);

impl Rules {
    pub fn of(launch: &Launch, confinement: &Confinement) -> io::Result<Self> {
        // The main process works in the folder too, and a link or a pipe could lead it astray or hold it up.
        let plain = AccessFs::from_read(NEWEST)
            | AccessFs::WriteFile
            | AccessFs::Truncate
            | AccessFs::MakeReg
            | AccessFs::MakeDir
            | AccessFs::RemoveFile
            | AccessFs::RemoveDir
            | AccessFs::Refer;
        let mut writable = streams(launch);
        writable.extend([launch.folder.clone(), launch.temporary_folder().into()]);
        writable.extend(confinement.writable.iter().cloned());
        let readable = confinement.readable.iter().chain([&launch.stdin]);
        let rules = empty_rules()
            .and_then(|rules| rules.add_rules(path_beneath_rules(readable, AccessFs::from_read(NEWEST))))
            .and_then(|rules| rules.add_rules(path_beneath_rules(writable, plain)));
        rules.map(Self).map_err(io::Error::other)
    }

    /// Runs `work` on a new thread under these rules. They cannot be lifted, so the thread ends with it.
    pub fn apply<T: Send>(self, work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
        let confined = || self.0.restrict_self().map_err(io::Error::other).and_then(|_| work());
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().spawn_scoped(scope, confined)?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
