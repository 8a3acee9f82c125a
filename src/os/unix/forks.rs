//! Inside a helper: copies of interpreters that have started up, from which later runs are forked.
//!
//! The first run of a launch is an ordinary one, which may leave such a copy behind. `inp2out_fork.py` is the other
//! side. A forked run is a child of the helper and leads its own group, so it is supervised like any other.

use std::io::{self, BufRead, BufReader, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

use super::processes;
use super::spawner::Start;
use super::wait::wait;
use crate::base::hash_of;
use crate::base::resources::Usage;
use crate::os::Launch;

/// The variable that tells the first run the number of its socket.
const CHANNEL: &str = "INP2OUT_FORK";
/// This is enough for a validator and a solution, each in two folders.
const MOST_SPARES: usize = 4;
/// Only a copy that was suspended takes this long to fork.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Spares {
    /// The spare that was used last comes last.
    ready: Vec<Spare>,
}

struct Spare {
    key: u128,
    socket: BufReader<UnixStream>,
    pid: i32,
    start_up: Usage,
}

pub struct Forked {
    pub pid: i32,
    /// What the interpreter took to start, which counts for every run.
    pub start_up: Usage,
}

/// The socket on which a first run may announce its copy.
pub struct Offer {
    ours: UnixStream,
    theirs: UnixStream,
}

impl Offer {
    pub fn to(start: &mut Start) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        fcntl_setfd(&theirs, FdFlags::empty())?;
        start.command.environment.push((CHANNEL.into(), theirs.as_raw_fd().to_string().into()));
        Ok(Self { ours, theirs })
    }
}

impl Spares {
    /// `None` if there is no copy for this launch.
    pub fn fork(&mut self, launch: &Launch, start: &Start) -> io::Result<Option<Forked>> {
        let key = key_of(launch);
        let Some(mut spare) = self.ready.extract_if(.., |spare| spare.key == key).next() else {
            return Ok(None);
        };
        let folder = std::fs::File::open(&launch.folder)?;
        let [stdin, stdout, stderr] = &start.streams;
        let files = [stdin.as_fd(), stdout.as_fd(), stderr.as_fd(), folder.as_fd()];
        let mut room = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut attached = SendAncillaryBuffer::new(&mut room);
        attached.push(SendAncillaryMessage::ScmRights(&files));
        if sendmsg(spare.socket.get_ref(), &[IoSlice::new(b"\n")], &mut attached, SendFlags::empty()).is_err()
        {
            return Ok(None);
        }
        let Some([pid]) = read_numbers(&mut spare.socket) else {
            return Err(io::Error::from_raw_os_error(libc::EAGAIN));
        };
        let forked = Forked { pid: pid as i32, start_up: spare.start_up };
        self.ready.push(spare);
        Ok(Some(forked))
    }

    /// Call once the first run has ended.
    pub fn accept(&mut self, launch: &Launch, offer: Offer) -> io::Result<()> {
        drop(offer.theirs);
        offer.ours.set_nonblocking(true)?;
        let mut socket = BufReader::new(offer.ours);
        let Some([pid, nanoseconds, memory]) = read_numbers(&mut socket) else { return Ok(()) };
        socket.get_ref().set_nonblocking(false)?;
        socket.get_ref().set_read_timeout(Some(PATIENCE))?;
        if self.ready.len() == MOST_SPARES {
            self.ready.remove(0);
        }
        let start_up = Usage { cpu: Duration::from_nanos(nanoseconds), memory, ..Usage::default() };
        self.ready.push(Spare { key: key_of(launch), socket, pid: pid as i32, start_up });
        Ok(())
    }

    pub fn pids(&self) -> Vec<i32> {
        self.ready.iter().map(|spare| spare.pid).collect()
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        // The number of a copy that has ended may be another process's by now.
        if let Ok(None) = wait(self.pid, false) {
            processes::kill(self.pid);
            let _ = wait(self.pid, true);
        }
    }
}

/// All that an interpreter takes in as it starts. It makes the path of its script from the folder.
fn key_of(launch: &Launch) -> u128 {
    hash_of((&launch.command, &launch.folder, launch.limits.memory, launch.limits.output))
}

fn read_numbers<const N: usize>(socket: &mut impl BufRead) -> Option<[u64; N]> {
    let mut line = String::new();
    socket.read_line(&mut line).ok()?;
    let numbers: Option<Vec<u64>> =
        line.strip_suffix('\n')?.split(' ').map(|word| word.parse().ok()).collect();
    numbers?.try_into().ok()
}
