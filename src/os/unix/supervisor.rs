//! Inside a helper: starts one program, holds it to its limits, and ends its whole tree.

use std::fs::File;
use std::io::{self, PipeReader, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Resource;

use super::forks::{Offer, Spares};
use super::lifeline::Lifeline;
use super::sandbox::Rules;
use super::slowdown::Slowdown;
use super::spawner::{Spawner, Start};
use super::wait::{Ended, wait};
use super::{processes, signals, ulimits};
use crate::base::resources::Usage;
use crate::base::say;
use crate::os::launch::{Clock, Excerpt, Finished, Launch, Limit, POLL, Termination};

/// The main process sends this byte every [`POLL`]. A program's time passes only then, and so not after Ctrl-Z.
/// Before the next request, such bytes are mere white space.
pub const AWAKE: u8 = b' ';
/// Like [`AWAKE`], for a program that may have suspended itself. Its time passes all the same.
pub const AWAKE_AND_STOPS_COUNT: u8 = b'\t';

pub struct Supervisor<'a> {
    /// The socket to the main process.
    parent: BorrowedFd<'a>,
    spawner: Spawner,
    spares: Spares,
    lifeline: Lifeline,
    child_ended: PipeReader,
    buffer: Vec<u8>,
}

/// A program that has been started.
struct Running<'a> {
    launch: &'a Launch,
    pid: i32,
    clock: Clock,
    /// A signal from outside has suspended the program.
    is_stopped: bool,
    errors: PipeReader,
    stderr: Excerpt,
    stderr_copy: Option<File>,
    /// The most that a poll has seen, which counts children that nobody waited for.
    seen: Usage,
    /// How long the program has waited for a core, and how long the other side of its dialogue has.
    queued: Duration,
    partner_queued: Duration,
}

impl<'a> Supervisor<'a> {
    pub fn new(parent: BorrowedFd<'a>, spawner: Spawner) -> io::Result<Self> {
        processes::adopt_orphans();
        ulimits::set(Resource::Core, 0);
        signals::survive_file_size_limit();
        let child_ended = signals::watch_children()?;
        let lifeline = Lifeline::new()?;
        Ok(Self {
            parent,
            spawner,
            spares: Spares::default(),
            lifeline,
            child_ended,
            buffer: vec![0; 1 << 16],
        })
    }

    pub fn run(&mut self, launch: &Launch) -> io::Result<Finished> {
        ulimits::set(Resource::Stack, ulimits::stack_for(launch.limits.memory));
        ulimits::set(Resource::Fsize, launch.limits.output + 1);
        std::env::set_current_dir(&launch.folder)?;
        let (mut stdin, stdout) = launch.open_streams()?;
        // Holding the writing end too spares a wake-up when the program closes its own.
        let (errors, errors_end) = io::pipe()?;
        let stderr_copy = launch.stderr.as_ref().map(File::create).transpose()?;
        let mut start = Start {
            command: launch.command.clone(),
            inherits_environment: launch.confinement.is_none(),
            streams: [stdin.try_clone()?.into(), stdout.into(), errors_end.into()],
        };
        let mut rules = None;
        if let Some(confinement) = &launch.confinement {
            std::fs::create_dir_all(launch.temporary_folder())?;
            let temporary = [("TMPDIR".into(), launch.temporary_folder().into())];
            start.command.environment =
                [&temporary[..], &confinement.environment, &launch.command.environment].concat();
            rules = Some(Rules::of(launch, confinement)?);
        }
        let forked = if launch.may_fork { self.spares.fork(launch, &start)? } else { None };
        let offer = if launch.may_fork && forked.is_none() { Some(Offer::to(&mut start)?) } else { None };
        let (start, pid, start_up) = match &forked {
            Some(forked) => (start, forked.pid, forked.start_up),
            None => self.spawner.spawn(start, rules).map(|(start, pid)| (start, pid, Usage::default()))?,
        };
        self.lifeline.tie_to(pid);
        let [_stdin, stdout, _stderr] = start.streams;
        if launch.line.as_ref().is_some_and(|line| line.may_hang_up) {
            drop(stdout);
        }

        let mut running = Running {
            launch,
            pid,
            clock: Clock::start(),
            is_stopped: false,
            errors,
            stderr: Excerpt::default(),
            stderr_copy,
            seen: Usage::default(),
            queued: Duration::ZERO,
            partner_queued: Duration::ZERO,
        };
        let stopped = self.watch(&mut running);
        processes::kill_group(pid);
        let counted = match stopped {
            Ok(Ok(ended)) => ended.usage,
            _ => reap(pid),
        };
        if let Some(offer) = offer {
            self.spares.accept(launch, offer)?;
        }
        processes::end_adopted(true, &self.spares.pids());
        running.note_stopped(false);
        let status = stopped?.map(|ended| ended.status);
        while readable([running.errors.as_fd()], Duration::ZERO) == [true] {
            self.read_errors(&mut running)?;
        }

        let seen = running.seen;
        let memory = without_inherited_peak(counted.memory, launch.limits.memory);
        let cpu = seen.cpu.max(start_up.cpu + counted.cpu);
        let usage = Usage { cpu, memory: memory.max(seen.memory).max(start_up.memory), ..seen };
        let written = launch.written();
        if launch.confinement.is_some() {
            let _ = std::fs::remove_dir_all(launch.temporary_folder()); // It goes with the command's folder at the latest.
        }
        let signal = status.ok().and_then(|status| status.signal());
        let end = match (status, launch.overrun(Duration::ZERO, usage, written, &running.stderr)) {
            (Err(limit), _) | (_, Some(limit)) => Termination::Over(limit),
            (Ok(status), None) => explain(status),
        };
        let read_stdin = launch.line.is_some() || stdin.stream_position()? > 0;
        let stderr = running.stderr;
        Ok(Finished {
            end,
            usage,
            stderr,
            read_stdin,
            written,
            signal,
            was_killed: false,
            trouble: None,
            hindrance: None,
            was_watched: false,
            was_forked: forked.is_some(),
        })
    }

    /// Waits until the program ends, or passes a limit.
    fn watch(&mut self, running: &mut Running) -> io::Result<Result<Ended, Limit>> {
        let launch = running.launch;
        let started = Instant::now();
        let mut next_poll = POLL;
        let mut stops_count = false;
        let mut is_paused = false;
        let mut slowdown = Slowdown::new(launch.are_cores_apart);
        loop {
            let sources = [self.child_ended.as_fd(), running.errors.as_fd(), self.parent];
            let [child_ended, has_errors, has_beat] = readable(sources, POLL);
            if has_beat {
                let count = rustix::io::read(self.parent, &mut self.buffer[..])?;
                if count == 0 {
                    return Err(io::ErrorKind::BrokenPipe.into());
                }
                stops_count = self.buffer[count - 1] == AWAKE_AND_STOPS_COUNT;
                running.clock.tick(is_paused);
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
            let elapsed = started.elapsed();
            if elapsed >= next_poll {
                // Looking costs time, and a long run needs it less exactly.
                next_poll = elapsed + (elapsed / 16).clamp(POLL, 5 * POLL);
                let now = processes::group(running.pid, launch.confinement.is_some());
                running.seen = Usage {
                    cpu: now.usage.cpu,
                    memory: now.usage.memory.max(running.seen.memory),
                    ..now.usage
                };
                is_paused = running.note_stopped(now.is_stopped && !stops_count);
                let wall = running.wall_time(&now.members);
                if let Some(limit) = launch.overrun(wall, running.seen, launch.written(), &running.stderr) {
                    return Ok(Err(limit));
                }
                if let (Some(limit), Some(most)) = (launch.idle_cpu_limit, launch.limits.cpu)
                    && slowdown.is_surely_over(limit, most, &now.members, running.seen)
                {
                    return Ok(Err(Limit::Cpu));
                }
            }
        }
    }

    fn read_errors(&mut self, running: &mut Running) -> io::Result<()> {
        let count = running.errors.read(&mut self.buffer)?;
        // The limit on file size holds for this process too.
        let room = running.launch.limits.output.saturating_sub(running.stderr.length);
        let copied = &self.buffer[..room.min(count as u64) as usize];
        running.stderr.push(&self.buffer[..count]);
        running.stderr_copy.as_mut().map_or(Ok(()), |copy| copy.write_all(copied))
    }
}

impl Running<'_> {
    /// The wall time without the waits for a core, which are no program's fault.
    fn wall_time(&mut self, members: &[i32]) -> Duration {
        let wall = self.clock.counted;
        for &pid in members {
            self.queued = self.queued.max(processes::time_queued(pid));
        }
        // In a dialogue, each side also waits while the other has no core. Files tell each side how long that was.
        if let Some(line) = &self.launch.line {
            let file = |is_jury: bool| {
                Path::new(&line.stop).with_extension(if is_jury { "jury" } else { "solution" })
            };
            let _ = std::fs::write(file(line.may_hang_up), self.queued.as_millis().to_string());
            let told = std::fs::read_to_string(file(!line.may_hang_up)).unwrap_or_default();
            self.partner_queued = self.partner_queued.max(Duration::from_millis(told.parse().unwrap_or(0)));
        }
        // Waits may overlap, so the time of computing always counts. Zero would mean that the program has ended.
        wall.saturating_sub(self.queued + self.partner_queued).max(self.seen.cpu.min(wall)).max(POLL)
    }

    /// Tells whether the program's time stands still. In a dialogue, a file tells the other side to wait too.
    fn note_stopped(&mut self, is_stopped: bool) -> bool {
        let was_stopped = std::mem::replace(&mut self.is_stopped, is_stopped);
        let Some(line) = &self.launch.line else { return is_stopped };
        let pause = Path::new(&line.stop).with_extension("pause");
        if is_stopped {
            let _ = File::create(&pause);
        } else if was_stopped {
            let _ = std::fs::remove_file(&pause);
        }
        is_stopped || pause.exists()
    }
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

fn explain(status: ExitStatus) -> Termination {
    let Some(signal) = status.signal() else { return Termination::Exited(status.code().unwrap_or(-1)) };
    let cause = match signal {
        libc::SIGSEGV => say!("SIGSEGV: a bad memory access, or recursion that is too deep"),
        libc::SIGBUS => say!("SIGBUS: a bad memory access"),
        libc::SIGABRT => say!("SIGABRT: an abort, as on a failed assertion or an uncaught exception"),
        libc::SIGFPE => say!("SIGFPE: a division by zero"),
        libc::SIGILL | libc::SIGTRAP => {
            say!("SIGILL: an illegal instruction, or code that should be unreachable")
        }
        libc::SIGKILL => say!("SIGKILL: the program was killed"),
        libc::SIGTERM => say!("SIGTERM: the program was told to stop"),
        _ => return Termination::Crashed(say!("signal {signal}", signal)),
    };
    Termination::Crashed(say!("signal {signal}, {cause}", signal, cause))
}
