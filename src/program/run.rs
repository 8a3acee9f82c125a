//! Runs a program once, and puts a bad end into words.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::time::Duration;

use super::{Program, Scratch};
use crate::interrupt;
use crate::os::{self, End, Excerpt, Limit, Limits, Usage};
use crate::outcome::{Failure, Status};
use crate::text::names::{printable, shortened};

/// A program that ended by itself, within its limits.
pub struct Ran {
    pub code: i32,
    pub usage: Usage,
    pub read_stdin: bool,
    pub stderr: Excerpt,
}

impl Program {
    pub fn run(&self, scratch: &mut Scratch, arguments: &[&OsStr], limits: Limits) -> Result<Ran, Failure> {
        let runnable = self.runnable()?;
        if let Some((name, script)) = &runnable.script {
            scratch.provide(&[name], |file| file.write_all(script))?;
        }
        let command = runnable.command_within(limits).with(arguments);
        let finished = scratch.launch(command, limits).map_err(|error| self.cannot_start(&error))?;
        // Few programs notice a failed write, so their output may be cut short.
        if os::free_space(scratch.folder()).is_some_and(|free| free < 1 << 16) {
            let folder = printable(scratch.folder());
            return Err(
                io::Error::other(format!("the disk of {folder} is full; set TMPDIR to another")).into()
            );
        }
        let os::Finished { end, usage, stderr, read_stdin } = finished;
        match end {
            End::Exited(code) => Ok(Ran { code, usage, read_stdin, stderr }),
            End::Crashed(cause) => Err(crash(&format!("ended by {cause}"), &stderr).having_used(usage)),
            End::Over(limit) => Err(overrun(limit, limits).having_used(usage)),
        }
    }

    fn cannot_start(&self, error: &io::Error) -> Failure {
        let advice = match error.kind() {
            _ if interrupt::requested() || error.raw_os_error().is_none() => "",
            ErrorKind::PermissionDenied if self.is_executable() => "; make it executable, or give its source",
            ErrorKind::PermissionDenied => "; set TMPDIR to a folder from which programs may run",
            _ if self.is_executable() => "; give its source (.cpp, .c, .pas, .py, .java or .rs)",
            _ => "",
        };
        let message = format!("cannot run {}: {error}{advice}", printable(self.file()));
        Failure::new(Status::IoError, message).of_every_test()
    }
}

impl Ran {
    /// Takes any exit code but 0 as a crash.
    pub fn successful(self) -> Result<Self, Failure> {
        match self.code {
            0 => Ok(self),
            code => Err(crash(&format!("ended with exit code {code}"), &self.stderr).having_used(self.usage)),
        }
    }

    /// The last lines of standard error.
    pub fn last_words(&self) -> String {
        last_lines(&self.stderr)
    }
}

pub(super) fn last_lines(stderr: &Excerpt) -> String {
    const LINES: usize = 6;
    let text = stderr.tail();
    let lines: Vec<_> = text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let last = lines[lines.len().saturating_sub(LINES)..].iter().map(|line| shortened(line, 200));
    last.collect::<Vec<_>>().join("\n")
}

fn crash(cause: &str, stderr: &Excerpt) -> Failure {
    const OUT_OF_MEMORY: [&str; 3] = ["std::bad_alloc", "MemoryError", "memory allocation of"];
    let text = stderr.head() + &stderr.tail();
    let is_memory = OUT_OF_MEMORY.iter().any(|words| text.contains(words));
    let status = if is_memory { Status::MemoryLimit } else { Status::Crashed };
    match last_lines(stderr) {
        lines if lines.is_empty() => Failure::new(status, cause),
        lines => Failure::new(status, format!("{cause}; its standard error ends with\n{lines}")),
    }
}

fn overrun(limit: Limit, limits: Limits) -> Failure {
    let seconds = |time: Duration| format!("{} s", time.as_secs_f64());
    let mebibytes = |bytes: u64| format!("{} MiB", (bytes as f64 / 1048.576).round() / 1000.0);
    let (status, verb, amount, flag) = match limit {
        Limit::Wall => (Status::TimeLimit, "ran for", seconds(limits.wall), "--timeout"),
        Limit::Cpu => {
            (Status::TimeLimit, "computed for", seconds(limits.cpu.unwrap_or_default()), "--time-limit")
        }
        Limit::Memory => (Status::MemoryLimit, "used", mebibytes(limits.memory), "--memory-limit"),
        Limit::Output => (Status::OutputLimit, "wrote", mebibytes(limits.output), "--output-limit"),
    };
    Failure::new(status, format!("{verb} more than {amount}; {flag} sets that limit"))
}
