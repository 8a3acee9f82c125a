//! Starts one program, holds it to its limits, and ends its whole tree.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;
use windows_sys::Win32::Foundation::*;

use super::job::JobObject;
use super::keys::{self, Typist};
use super::shell;
use crate::base::paths::folder_of;
use crate::base::{interrupt, say};
use crate::os::Watcher;
use crate::os::launch::{Clock, Excerpt, Finished, Launch, POLL, Termination};

/// Runs a program to its end. When this returns, nothing that it started is left.
pub fn run(launch: &Launch, _: &mut Watcher) -> io::Result<Finished> {
    let (mut stdin, stdout) = launch.open_streams()?;
    let errors = NamedTempFile::new_in(folder_of(Path::new(&launch.stdout)))?;
    let mut command = launch.command.to_std();
    command.current_dir(&launch.folder).stdin(stdin.try_clone()?);
    command.stdout(stdout).stderr(errors.reopen()?);
    shell::give_to(&mut command);
    let awaits_keys = keys::may_be_awaited_by(&launch.command.program);
    // A refused allocation looks like any crash, so the system's limit lies well past the one polled for.
    let memory = launch.limits.memory.saturating_mul(2).saturating_add(1 << 30);
    let mut job = JobObject::start(command, memory, awaits_keys)?;
    let typist = if awaits_keys { Some(Typist::start(&job.child)?) } else { None };

    let mut clock = Clock::start();
    let mut stderr = Excerpt::default();
    let (end, usage) = loop {
        let has_ended = job.ends_within(POLL);
        interrupt::check()?;
        io::copy(&mut errors.as_file().take(errors.as_file().metadata()?.len()), &mut stderr)?;
        let usage = job.usage();
        clock.tick(false);
        let wall = if has_ended { Duration::ZERO } else { clock.counted };
        match launch.overrun(wall, usage, launch.written(), &stderr) {
            Some(limit) => break (Termination::Over(limit), usage),
            None if has_ended => break (explain(job.child.wait()?.code().unwrap_or(-1)), usage),
            None => {}
        }
    };
    drop(typist);
    drop(job);
    if let Some(copy) = &launch.stderr {
        std::fs::copy(errors.path(), copy)?;
    }
    let read_stdin = launch.line.is_some() || stdin.stream_position()? > 0;
    let written = launch.written();
    Ok(Finished {
        end,
        usage,
        stderr,
        read_stdin,
        written,
        signal: None,
        was_killed: false,
        trouble: None,
        hindrance: None,
        was_watched: false,
        was_forked: false,
    })
}

fn explain(code: i32) -> Termination {
    let cause = match code {
        STATUS_ACCESS_VIOLATION | STATUS_HEAP_CORRUPTION => say!("a bad memory access"),
        STATUS_STACK_OVERFLOW => say!("recursion that is too deep"),
        STATUS_INTEGER_DIVIDE_BY_ZERO => say!("a division by zero"),
        STATUS_ILLEGAL_INSTRUCTION => say!("an illegal instruction, or code that should be unreachable"),
        STATUS_STACK_BUFFER_OVERRUN => say!("an abort, as on a failed assertion or an uncaught exception"),
        STATUS_NO_MEMORY | STATUS_COMMITMENT_LIMIT => say!("the system had no memory left for the program"),
        STATUS_DLL_NOT_FOUND | STATUS_ENTRYPOINT_NOT_FOUND => {
            say!(
                "a DLL that the program needs is missing\n\
                 Give the source of the program in place of its executable."
            )
        }
        _ if code.cast_unsigned() >> 20 == 0xC00 => say!("an error that the program did not handle"),
        _ => return Termination::Exited(code),
    };
    Termination::Crashed(say!("exception {code}: {cause}", code = format!("{code:#X}"), cause))
}
