//! What to run and how it ended, in terms that every system shares.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::Reads;
use crate::base::Message;
use crate::base::resources::{Limits, Usage};
use crate::base::traces::Traces;
use crate::base::wording::characters;

/// How often a running program is held against its limits.
pub const POLL: Duration = Duration::from_millis(10);

/// The files that a program is given get this date, which tells them from output.
pub const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);

/// Some file systems keep only the day.
pub fn is_recent(time: SystemTime) -> bool {
    time > SystemTime::UNIX_EPOCH + LONG_AGO + Duration::from_secs(2 * 86_400)
}

/// The wall time of a run, without the time in which it was suspended or the machine slept.
pub(super) struct Clock {
    pub counted: Duration,
    last_tick: Instant,
}

impl Clock {
    /// Ticks come every [`POLL`], so a longer wait than this was a pause.
    const LONGEST_STEP: Duration = Duration::from_millis(100);

    pub fn start() -> Self {
        Self { counted: POLL, last_tick: Instant::now() + POLL }
    }

    pub fn tick(&mut self, is_paused: bool) {
        let now = Instant::now();
        if !is_paused {
            self.counted += now.duration_since(self.last_tick).min(Self::LONGEST_STEP);
        }
        self.last_tick = self.last_tick.max(now);
    }
}

#[derive(Clone, Default, Hash, Serialize, Deserialize)]
pub struct CommandLine {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
}

impl CommandLine {
    pub fn new(program: impl Into<OsString>) -> Self {
        Self { program: program.into(), ..Self::default() }
    }

    pub fn with(mut self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn with_variable(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.environment.push((name.into(), value.into()));
        self
    }

    pub fn to_std(&self) -> std::process::Command {
        let mut command = std::process::Command::new(&self.program);
        command.args(&self.arguments).envs(self.environment.iter().map(|(name, value)| (name, value)));
        command
    }
}

/// What ties a program to another that runs at the same time.
#[derive(Clone, Serialize, Deserialize)]
pub struct Line {
    /// The pipe that the program reads, and the pipe that it writes.
    pub pipes: [OsString; 2],
    /// The pipes are the program's standard streams. Otherwise it opens them by name.
    pub is_on_streams: bool,
    /// The other side sees when the program closes its output, and not only when it ends.
    pub may_hang_up: bool,
    /// Once this file exists, the program's time is up.
    pub stop: OsString,
}

/// What a program in the sandbox may use, besides its folder and its streams. A folder counts with all below it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Confinement {
    pub readable: Vec<OsString>,
    pub writable: Vec<OsString>,
    /// All that the program gets of the environment, besides its command's own variables.
    pub environment: Vec<(OsString, OsString)>,
    pub is_compiler: bool,
}

/// Input and output are files, so that neither the program nor its supervisor ever waits for the other.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub command: CommandLine,
    pub folder: OsString,
    pub stdin: OsString,
    pub stdout: OsString,
    /// Gets a copy of all of standard error.
    pub stderr: Option<OsString>,
    pub limits: Limits,
    /// The CPU limit on an idle machine, if that of `limits` allows for a busy one. The program may then be stopped
    /// between the two, once load cannot explain its time.
    pub idle_cpu_limit: Option<Duration>,
    /// Work on other cores does not slow the program's core.
    pub are_cores_apart: bool,
    pub line: Option<Line>,
    pub confinement: Option<Confinement>,
    /// The program may send signals that nobody sees, so any signal counts as its own.
    pub may_signal_unseen: bool,
    /// The program turns a signal into an exit code, as Java does.
    pub exits_on_signal: bool,
    /// The same launch will come again, and its program can leave a copy of itself for those runs.
    pub may_fork: bool,
    #[serde(skip)]
    pub reads: Arc<Reads>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    Exited(i32),
    Crashed(Message),
    Over(Limit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Wall,
    Cpu,
    Memory,
    Output,
}

#[derive(Serialize, Deserialize)]
pub struct Finished {
    pub end: Termination,
    pub usage: Usage,
    pub stderr: Excerpt,
    pub read_stdin: bool,
    /// The bytes that the program left on standard output and in its folder.
    pub written: u64,
    /// The signal that ended the program, unless it was stopped at a limit.
    pub signal: Option<i32>,
    /// The signal was no fault's, so another run may go differently.
    pub was_killed: bool,
    /// How the machine has ended the program, or may have made it fail. Then `end` is no verdict.
    pub trouble: Option<Message>,
    /// What the sandbox has refused that an honest program may need.
    pub hindrance: Option<Message>,
    /// The watcher saw every file that the program asked for.
    pub was_watched: bool,
    /// The run was forked from a copy that an earlier run had left, so no program was started for it.
    pub was_forked: bool,
}

impl Launch {
    /// Standard input and standard output.
    pub(super) fn open_streams(&self) -> io::Result<(File, File)> {
        let files = (File::open(&self.stdin)?, File::create(&self.stdout)?);
        if let Some(Line { pipes: [from, to], is_on_streams: true, .. }) = &self.line {
            return Ok((File::open(from)?, File::options().write(true).open(to)?));
        }
        Ok(files)
    }

    /// What a confined program has in place of the system's temporary folders.
    pub(super) fn temporary_folder(&self) -> PathBuf {
        Path::new(&self.folder).with_extension("tmp")
    }

    pub(super) fn written(&self) -> u64 {
        let stdout = Path::new(&self.stdout).metadata().map_or(0, |file| file.len());
        let temporary = if self.confinement.is_some() { bytes_below(&self.temporary_folder()) } else { 0 };
        stdout + temporary + bytes_below(self.folder.as_ref())
    }

    /// The limit that the program has passed by now. `wall` is zero once the program has ended.
    pub(super) fn overrun(
        &self,
        wall: Duration,
        usage: Usage,
        written: u64,
        stderr: &Excerpt,
    ) -> Option<Limit> {
        let is_stopped =
            !wall.is_zero() && self.line.as_ref().is_some_and(|line| Path::new(&line.stop).exists());
        if usage.memory > self.limits.memory {
            Some(Limit::Memory)
        } else if written.max(stderr.length) > self.limits.output {
            Some(Limit::Output)
        } else if self.limits.cpu.is_some_and(|limit| usage.cpu > limit) {
            Some(Limit::Cpu)
        } else if wall > self.limits.wall || is_stopped {
            Some(Limit::Wall)
        } else {
            None
        }
    }
}

fn bytes_below(folder: &Path) -> u64 {
    // The size in a folder's listing is stale on Windows while the file is open.
    let size = |entry: std::fs::DirEntry| match entry.path().symlink_metadata() {
        Ok(found) if found.is_dir() => bytes_below(&entry.path()),
        Ok(file) if file.modified().is_ok_and(is_recent) => file.len(),
        _ => 0,
    };
    folder.read_dir().into_iter().flatten().flatten().map(size).sum()
}

/// Both ends of a stream of any length: a compiler's reason comes first, a crash's last.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Excerpt {
    head: Vec<u8>,
    tail: Vec<u8>,
    pub(super) length: u64,
    /// The signs of an exception in the whole stream.
    pub traces: Traces,
}

impl Excerpt {
    const KEPT: usize = 8192;

    pub fn push(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.traces.push(bytes);
        self.head.extend(&bytes[..bytes.len().min(Self::KEPT - self.head.len())]);
        self.tail.extend(&bytes[bytes.len().saturating_sub(Self::KEPT)..]);
        self.tail.drain(..self.tail.len().saturating_sub(Self::KEPT));
    }

    pub fn head(&self) -> String {
        // Half a character at the cut is not the program's fault.
        let is_cut = self.length > self.head.len() as u64;
        let half =
            self.head.utf8_chunks().last().map_or(0, |last| if is_cut { last.invalid().len() } else { 0 });
        characters(&self.head[..self.head.len() - half]).collect()
    }

    pub fn tail(&self) -> String {
        let is_cut = self.length > self.tail.len() as u64;
        let half = self.tail.iter().take(3).take_while(|&byte| is_cut && byte & 0xC0 == 0x80).count();
        characters(&self.tail[half..]).collect()
    }
}

impl io::Write for Excerpt {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
