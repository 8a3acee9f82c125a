//! Programs are started by small helper processes, each a fresh copy of this one.
//!
//! A child's peak memory starts from its parent's, so only a small parent gets true figures. A helper
//! can also set limits on itself for the child to inherit, which needs no `fork`; it adopts what the
//! child leaves behind; and it outlives a `kill -9` of the main process long enough to end the child.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use super::supervisor::Supervisor;
use crate::base::interrupt;
use crate::os::launch::{Finished, Launch, POLL};

const MARK: &str = "--supervise-programs";

/// A failure to start carries its OS error code.
type Reply = Result<Finished, Option<i32>>;

struct Helper {
    process: Child,
    line: BufReader<UnixStream>,
    /// The one thread that uses it.
    owner: ThreadId,
}

fn idle_helpers() -> MutexGuard<'static, Vec<Helper>> {
    static IDLE: Mutex<Vec<Helper>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs a program to its end. When this returns, nothing that it started is left.
pub fn run(launch: &Launch) -> io::Result<Finished> {
    let idle = idle_helpers().extract_if(.., |helper| helper.owner == thread::current().id()).next();
    let mut helper = idle.map_or_else(Helper::start, Ok)?;
    let reply = helper.ask(launch)?;
    idle_helpers().push(helper);
    reply.map_err(|code| code.map_or_else(|| ErrorKind::InvalidInput.into(), io::Error::from_raw_os_error))
}

pub fn stop_helpers() {
    idle_helpers().clear();
}

impl Helper {
    fn start() -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(5 * POLL))?;
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(MARK).stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        let process = command.process_group(0).spawn()?;
        Ok(Self { process, line: BufReader::new(ours), owner: thread::current().id() })
    }

    fn ask(&mut self, launch: &Launch) -> io::Result<Reply> {
        send(self.line.get_ref(), launch)?;
        let mut reply = Vec::new();
        loop {
            interrupt::check()?;
            match self.line.read_until(b'\n', &mut reply) {
                Ok(_) if reply.ends_with(b"\n") => return Ok(serde_json::from_slice(&reply)?),
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                _ => return Err(io::Error::other("the process that watched over it was killed")),
            }
        }
    }
}

/// Hanging up tells the helper to end its program, and itself.
impl Drop for Helper {
    fn drop(&mut self) {
        let _ = self.line.get_ref().shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

fn send(mut line: &UnixStream, message: &impl serde::Serialize) -> io::Result<()> {
    let mut bytes = serde_json::to_vec(message)?;
    bytes.push(b'\n');
    line.write_all(&bytes)
}

/// Never returns if this process was started as a helper.
pub fn serve_if_helper() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == MARK) {
        std::process::exit(serve().is_err().into());
    }
}

fn serve() -> io::Result<()> {
    let line = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut supervisor = Supervisor::new(line.as_fd())?;
    for request in BufReader::new(&line).lines() {
        let finished = supervisor.run(&serde_json::from_str(&request?)?);
        let reply: Reply = finished.map_err(|error| error.raw_os_error());
        send(&line, &reply)?;
    }
    Ok(())
}
