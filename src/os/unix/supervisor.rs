//! Inside a helper: starts one program, holds it to its limits, and ends its whole tree.

use std::fs::File;
use std::io::{self, PipeReader, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::sandbox::Rules;
use super::spawner::Spawner;
use super::wait::{Ended, wait};
use super::{processes, signals};
use crate::base::resources::Usage;
use crate::base::{Message, say};
use crate::os::launch::{Excerpt, Finished, Launch, Limit, POLL, Termination};

pub struct Supervisor<'a> {
    /// Becomes readable when the main process hangs up.
    parent: BorrowedFd<'a>,
    spawner: Spawner,
    child_ended: PipeReader,
    buffer: Vec<u8>,
}

/// A program that has been started.
struct Running<'a> {
    launch: &'a Launch,
    pid: i32,
    started: Instant,
    errors: PipeReader,
    stderr: Excerpt,
    stderr_copy: Option<File>,
    /// The most that a poll has seen, which counts children that nobody waited for.
    seen: Usage,
}

impl<'a> Supervisor<'a> {
    pub fn new(parent: BorrowedFd<'a>, spawner: Spawner) -> io::Result<Self> {
        processes::adopt_orphans();
        set_limit(Resource::Core, 0);
        Ok(Self { parent, spawner, child_ended: signals::watch_children()?, buffer: vec![0; 1 << 16] })
    }

    pub fn run(&mut self, launch: &Launch) -> io::Result<Finished> {
        let stack = set_limit(Resource::Stack, launch.limits.memory);
        set_limit(Resource::Fsize, launch.limits.output + 1);
        std::env::set_current_dir(&launch.folder)?;
        let (mut stdin, stdout) = launch.open_streams()?;
        // Holding the writing end too spares a wake-up when the program closes its own.
        let (errors, errors_end) = io::pipe()?;
        let stderr_copy = launch.stderr.as_ref().map(File::create).transpose()?;
        let mut command = launch.command.to_std();
        let mut rules = None;
        if let Some(confinement) = &launch.confinement {
            let environment = confinement.environment.iter().chain(&launch.command.environment);
            command.env_clear().envs(environment.cloned());
            rules = Some(Rules::of(launch, confinement)?);
        }
        command.stdin(stdin.try_clone()?).stdout(stdout).stderr(errors_end);
        command.process_group(0);
        let (mut streams, pid) = self.spawner.spawn(command, rules)?;
        if launch.line.as_ref().is_some_and(|line| line.may_hang_up) {
            streams.stdout(Stdio::null());
        }

        let stderr = Excerpt::default();
        let seen = Usage::default();
        let mut running = Running { launch, pid, started: Instant::now(), errors, stderr, stderr_copy, seen };
        let stopped = self.watch(&mut running);
        processes::kill_group(pid);
        let counted = match stopped {
            Ok(Ok(ended)) => ended.usage,
            _ => reap(pid),
        };
        processes::end_adopted();
        let status = stopped?.map(|ended| ended.status);
        while readable([running.errors.as_fd()], Duration::ZERO) == [true] {
            self.read_errors(&mut running)?;
        }

        let seen = running.seen;
        let memory = without_inherited_peak(counted.memory, launch.limits.memory);
        let usage = Usage { cpu: counted.cpu.max(seen.cpu), memory: memory.max(seen.memory) };
        let written = launch.written();
        let was_killed = status.is_ok_and(|status| {
            matches!(status.signal(), Some(libc::SIGKILL | libc::SIGTERM | libc::SIGXCPU))
        });
        let end = match (status, launch.overrun(Duration::ZERO, usage, written, &running.stderr)) {
            (Err(limit), _) | (_, Some(limit)) => Termination::Over(limit),
            (Ok(status), None) => explain(status, stack, launch.limits.memory),
        };
        let read_stdin = launch.line.is_some() || stdin.stream_position()? > 0;
        let stderr = running.stderr;
        Ok(Finished { end, usage, stderr, read_stdin, written, was_killed, was_watched: false })
    }

    /// Waits until the program ends, or passes a limit.
    fn watch(&mut self, running: &mut Running) -> io::Result<Result<Ended, Limit>> {
        let launch = running.launch;
        let mut next_poll = POLL;
        loop {
            let sources = [self.child_ended.as_fd(), running.errors.as_fd(), self.parent];
            let [child_ended, has_errors, hung_up] = readable(sources, POLL);
            if hung_up {
                return Err(io::ErrorKind::BrokenPipe.into());
            }
            if has_errors {
                self.read_errors(running)?;
            }
            if child_ended {
                let _signals = self.child_ended.read(&mut self.buffer)?;
            }
            while let Some(ended) = wait(-1, false)? {
                if ended.pid == running.pid {
                    return Ok(Ok(ended));
                }
            }
            let mut wall = running.started.elapsed();
            if wall >= next_poll {
                // Looking costs time, and a long run needs it less exactly.
                next_poll = wall + (wall / 16).clamp(POLL, 5 * POLL);
                let now = processes::usage_of_group(running.pid, launch.confinement.is_some());
                running.seen = Usage { cpu: now.cpu, memory: now.memory.max(running.seen.memory) };
                // Waiting for a core on a busy machine is not the fault of a program whose CPU time is limited.
                if wall > launch.limits.wall && launch.limits.cpu.is_some() {
                    wall = wall.saturating_sub(processes::time_queued(running.pid));
                }
                if let Some(limit) = launch.overrun(wall, running.seen, launch.written(), &running.stderr) {
                    return Ok(Err(limit));
                }
            }
        }
    }

    fn read_errors(&mut self, running: &mut Running) -> io::Result<()> {
        let count = running.errors.read(&mut self.buffer)?;
        running.stderr.push(&self.buffer[..count]);
        running.stderr_copy.as_mut().map_or(Ok(()), |copy| copy.write_all(&self.buffer[..count]))
    }
}

/// Sets a limit for this process and its children, as near to `wanted` as is allowed. Returns it.
fn set_limit(resource: Resource, wanted: u64) -> u64 {
    let limit = getrlimit(resource);
    let current = limit.current.unwrap_or(u64::MAX);
    // macOS takes only whole pages.
    let allowed = wanted.next_multiple_of(1 << 16).min(limit.maximum.unwrap_or(u64::MAX));
    let is_set = || setrlimit(resource, Rlimit { current: Some(allowed), ..limit }).is_ok();
    if allowed != current && is_set() { allowed } else { current }
}

/// Waits until one of `sources` can be read, a signal comes, or `patience` runs out.
pub fn readable<const N: usize>(sources: [BorrowedFd; N], patience: Duration) -> [bool; N] {
    let mut polled = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
    let _ = poll(&mut polled, Timespec::try_from(patience).ok().as_ref());
    polled.map(|source| !source.revents().is_empty())
}

/// Kills a child, even one that has left its group.
fn reap(pid: i32) -> Usage {
    processes::kill(pid);
    wait(pid, true).ok().flatten().map(|ended| ended.usage).unwrap_or_default()
}

/// A child's peak starts from the peak of this process. So a peak that is no higher proves no overrun.
fn without_inherited_peak(peak: u64, limit: u64) -> u64 {
    // The kernel counts pages only roughly.
    const SLACK: u64 = 1 << 20;
    // Even an empty program needs about so much, so a lower limit is overrun in any case.
    const LEAST_NEEDED: u64 = 1 << 20;
    if peak > limit
        && limit > LEAST_NEEDED
        && processes::peak_memory_of_self().is_some_and(|inherited| peak <= inherited + SLACK)
    {
        return limit;
    }
    peak
}

fn explain(status: ExitStatus, stack: u64, wanted_stack: u64) -> Termination {
    let Some(signal) = status.signal() else { return Termination::Exited(status.code().unwrap_or(-1)) };
    let cause = match signal {
        libc::SIGSEGV => say!("SIGSEGV: a bad memory access, or recursion that is too deep"),
        libc::SIGBUS => say!("SIGBUS: a bad memory access"),
        libc::SIGABRT => say!("SIGABRT: it aborted, as on a failed assertion or an uncaught exception"),
        libc::SIGFPE => say!("SIGFPE: a division by zero"),
        libc::SIGILL | libc::SIGTRAP => {
            say!("SIGILL: an illegal instruction, or code that should be unreachable")
        }
        libc::SIGKILL => say!("SIGKILL: something killed it, perhaps the system when memory ran out"),
        libc::SIGTERM => say!("SIGTERM: it was told to stop"),
        libc::SIGXCPU => say!("SIGXCPU: it passed the system's limit on CPU time, `ulimit -t`"),
        libc::SIGXFSZ => say!("SIGXFSZ: it passed the system's limit on file size, `ulimit -f`"),
        _ => return Termination::Crashed(say!("signal {signal}", signal)),
    };
    let mut parts = vec![say!("signal {signal}, {cause}", signal, cause)];
    if stack < wanted_stack && matches!(signal, libc::SIGSEGV | libc::SIGBUS | libc::SIGABRT) {
        let size = stack >> 10;
        parts.push(say!("the system's hard limit (`ulimit -Hs`) held its stack to {size} KiB", size));
    }
    Termination::Crashed(Message::joined("; ", parts))
}
