//! Programs are started by small helper processes, each a fresh copy of this one.
//!
//! A child's peak memory starts from its parent's, so only a small parent gets true figures. A helper
//! can also set limits on itself for the child to inherit, which needs no `fork`; it adopts what the
//! child leaves behind; and it outlives a `kill -9` of the main process long enough to end the child.

use std::io::{self, BufRead, BufReader, ErrorKind, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};

use super::sandbox::{self, Guard};
use super::signals::Sent;
use super::spawner::Spawner;
use super::supervisor::{AWAKE, AWAKE_AND_STOPS_COUNT, Supervisor, readable};
use super::{processes, trouble, ulimits, watch};
use crate::base::sync::lock;
use crate::base::{Message, fail, interrupt, say};
use crate::os::access::Change;
use crate::os::launch::{Finished, Launch, POLL};
use crate::os::observer::{NO_WATCH, declines_watching};
use crate::os::{Access, Intent, Watcher};

const MARK: &str = "--supervise-programs";
/// Follows [`MARK`], for a helper whose programs all run in the sandbox.
const CONFINING: &str = "--confine";

/// A failure to start carries its OS error code.
type Reply = Result<Finished, Option<i32>>;

struct Helper {
    process: Child,
    socket: BufReader<UnixStream>,
    /// Where its programs' calls wait, if they are watched.
    listener: Option<OwnedFd>,
    /// The pool's thread that uses this helper. Threads outside the pool come and go, and share their helpers.
    owner: Option<usize>,
    confines: bool,
}

static IDLE: Mutex<Vec<Helper>> = Mutex::new(Vec::new());
/// A helper was killed, so this process may have adopted its programs.
static HAS_LOST_HELPER: AtomicBool = AtomicBool::new(false);
/// Calls can be stopped here, but their paths cannot be read, as under a strict Yama.
static IS_BLIND: AtomicBool = AtomicBool::new(false);

/// Runs a program to its end. When this returns, nothing that it started is left.
pub fn run(launch: &Launch, watcher: &mut Watcher) -> io::Result<Finished> {
    let reply = with_helper(launch.confinement.is_some(), |helper| helper.ask(launch, watcher))?;
    reply.map_err(|code| code.map_or_else(|| ErrorKind::InvalidInput.into(), io::Error::from_raw_os_error))
}

/// Tells whether a watcher will be shown the files that programs ask for.
pub fn watches_files() -> bool {
    with_helper(false, |helper| Ok(helper.listener.is_some())).unwrap_or(false)
}

pub fn can_confine() -> bool {
    with_helper(true, |helper| Ok(helper.listener.is_some())).unwrap_or(false)
}

/// Why [`can_confine`] has said no.
pub fn lack_of_sandbox() -> Message {
    if cfg!(target_os = "linux") && declines_watching() {
        say!("{variable} is set", variable = NO_WATCH)
    } else if let Err(error) = with_helper(true, |_| Ok(())) {
        say!("the process that runs the sandbox could not be started: {error}", error)
    } else {
        sandbox::obstacle()
    }
}

fn with_helper<T>(confines: bool, work: impl FnOnce(&mut Helper) -> io::Result<T>) -> io::Result<T> {
    let owner = rayon::current_thread_index();
    let idle =
        lock(&IDLE).extract_if(.., |helper| helper.owner == owner && helper.confines == confines).next();
    let mut helper = match idle {
        Some(helper) => helper,
        None => Helper::start(owner, confines)?,
    };
    let result = work(&mut helper)?;
    lock(&IDLE).push(helper);
    Ok(result)
}

pub fn stop_helpers() {
    lock(&IDLE).clear();
    if HAS_LOST_HELPER.load(Relaxed) {
        processes::end_adopted(false, &[]);
    }
}

impl Helper {
    fn start(owner: Option<usize>, confines: bool) -> io::Result<Self> {
        processes::adopt_orphans();
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(MARK);
        if confines {
            command.arg(CONFINING);
        }
        if IS_BLIND.load(Relaxed) {
            command.env(NO_WATCH, "1");
        }
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        let process = command.process_group(0).spawn()?;
        drop(command);
        let mut helper = Self { process, socket: BufReader::new(ours), listener: None, owner, confines };
        helper.listener = receive_descriptor(helper.socket.get_ref())?;
        if helper.listener.is_some() && !watch::can_read_memory(helper.process.id()) {
            IS_BLIND.store(true, Relaxed);
            return Self::start(owner, confines);
        }
        Ok(helper)
    }

    fn ask(&mut self, launch: &Launch, watcher: &mut Watcher) -> io::Result<Reply> {
        if self.confines && self.listener.is_none() {
            fail!("the sandbox could not be set up");
        }
        send(self.socket.get_ref(), launch)?;
        let mut guard =
            launch.confinement.as_ref().map(|confinement| Guard::new(launch, confinement, self.process.id()));
        let mut watch = watch::Watch::default();
        let mut was_watched = self.listener.is_some();
        let mut sent = if launch.may_signal_unseen { Sent::ANY } else { Sent::default() };
        let mut last_beat = Instant::now();
        loop {
            interrupt::check()?;
            let socket = self.socket.get_ref().as_fd();
            let listener = self.listener.as_ref().map_or(socket, AsFd::as_fd);
            if last_beat.elapsed() >= POLL {
                last_beat = Instant::now();
                let stops_itself = sent.has(libc::SIGSTOP) || sent.has(libc::SIGTSTP);
                let beat = if stops_itself { AWAKE_AND_STOPS_COUNT } else { AWAKE };
                let _ = net::send(socket, &[beat], SendFlags::DONTWAIT); // The helper may be suspended.
            }
            match readable([socket, listener], POLL) {
                [true, _] => break,
                [false, true] => {
                    was_watched &= watch.serve(listener, guard.as_mut(), &mut sent, watcher, &launch.reads)
                }
                [false, false] => {}
            }
        }
        watch.require_undisturbed()?;
        let mut reply = Vec::new();
        if self.socket.read_until(b'\n', &mut reply).is_err() || !reply.ends_with(b"\n") {
            fail!("the process that watched over the program was killed");
        }
        if !was_watched {
            sent.add(libc::SIGABRT);
        }
        let hindrance = guard.and_then(|guard| guard.hindrance);
        let reply: Reply = serde_json::from_slice(&reply)?;
        // The watcher counts the programs of a run, and a forked run is one too.
        if was_watched && reply.as_ref().is_ok_and(|finished| finished.was_forked) {
            watcher(&Access {
                path: launch.command.program.as_ref(),
                is_relative: false,
                is_hidden: false,
                intent: Intent::Run,
                change: Change::None,
                creates: false,
            });
        }
        Ok(reply
            .map(|finished| trouble::examine(launch, Finished { was_watched, hindrance, ..finished }, sent)))
    }
}

/// Hanging up tells the helper to end its program, and itself.
impl Drop for Helper {
    fn drop(&mut self) {
        self.listener = None; // A program that waits for a reply now gets an error.
        let _ = self.socket.get_ref().shutdown(Shutdown::Both);
        if self.process.wait().is_ok_and(|status| status.code().is_none()) {
            HAS_LOST_HELPER.store(true, Relaxed);
        }
    }
}

fn send(mut socket: &UnixStream, message: &impl serde::Serialize) -> io::Result<()> {
    let mut bytes = serde_json::to_vec(message)?;
    bytes.push(b'\n');
    socket.write_all(&bytes)
}

/// A helper first sends one byte, and with it the listener if it has one.
fn send_listener(socket: &UnixStream, listener: Option<OwnedFd>) -> io::Result<()> {
    let mut room = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let listeners = listener.as_ref().map(AsFd::as_fd);
    let mut attached = SendAncillaryBuffer::new(&mut room);
    if listeners.is_some() {
        attached.push(SendAncillaryMessage::ScmRights(listeners.as_slice()));
    }
    Ok(net::sendmsg(socket, &[IoSlice::new(b"\n")], &mut attached, SendFlags::empty()).map(drop)?)
}

pub fn receive_descriptor(socket: &UnixStream) -> io::Result<Option<OwnedFd>> {
    #[cfg(target_os = "linux")]
    const FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;
    #[cfg(not(target_os = "linux"))]
    const FLAGS: RecvFlags = RecvFlags::empty();
    let mut room = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut attached = RecvAncillaryBuffer::new(&mut room);
    net::recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut attached, FLAGS)?;
    Ok(attached.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut listeners) => listeners.next(),
        _ => None,
    }))
}

/// Never returns if this process was started as a helper. Otherwise raises the soft limits, which helpers inherit.
pub fn serve_if_helper() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == MARK) {
        std::process::exit(serve().is_err().into());
    }
    ulimits::lift_soft_limits();
}

fn serve() -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (spawner, listener) = Spawner::start(match std::env::args_os().nth(2) {
        _ if declines_watching() => || None,
        Some(mode) if mode == CONFINING => sandbox::start,
        _ => watch::start,
    })?;
    if let Some(listener) = &listener {
        watch::hand_over_directly(listener.as_fd());
    }
    send_listener(&socket, listener)?;
    let mut supervisor = Supervisor::new(socket.as_fd(), spawner)?;
    for request in BufReader::new(&socket).lines() {
        let finished = supervisor.run(&serde_json::from_str(&request?)?);
        let reply: Reply = finished.map_err(|error| error.raw_os_error());
        send(&socket, &reply)?;
    }
    Ok(())
}
