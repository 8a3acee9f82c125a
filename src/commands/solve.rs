//! `solve`: one input to standard output.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::Exit;
use crate::base::{Message, ToMessage, cannot_read, fail, say};
use crate::builtin::ProblemType;
use crate::load::Request;
use crate::load::config::Keys;
use crate::model::{Event, EventSink, ProgramSpec};
use crate::program::{Sandbox, require_sandbox};
use crate::store::{PendingOutput, RunFolder, archive};
use crate::text::{self, Error, Readable};
use crate::{eval, os};

pub fn solve(kind: ProblemType, file: Option<&Path>, events: &dyn EventSink) -> Result<Exit> {
    let mut output = StandardOutput::default();
    let exit = with_input(file, events, |input| {
        let solved = kind.solve(text::screened(input), &mut output);
        // The input is not to blame for an answer that cannot be written.
        if output.error.is_some() { Ok(()) } else { solved }
    })?;
    Ok(output.exit(exit, events))
}

/// Remembers its first error, which a solver could not tell from an error of the input.
#[derive(Default)]
struct StandardOutput {
    error: Option<Message>,
}

impl StandardOutput {
    fn noting(&mut self, written: io::Result<()>) -> io::Result<()> {
        if let Err(error) = &written {
            self.error.get_or_insert_with(|| say!("cannot write to standard output: {error}", error));
        }
        written
    }

    fn exit(self, otherwise: Exit, events: &dyn EventSink) -> Exit {
        let Some(error) = self.error else { return otherwise };
        events.emit(Event::Error(error));
        Exit::Failure
    }
}

impl Write for StandardOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.noting(io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.noting(io::stdout().flush())
    }
}

pub fn solve_with(
    program: &ProgramSpec,
    flags: &Keys,
    file: Option<&Path>,
    sandbox: Sandbox,
    events: &dyn EventSink,
) -> Result<Exit> {
    if sandbox == Sandbox::All {
        require_sandbox([])?;
    }
    archive::open_file(&program.file)?;
    let mut input = PendingOutput::temporary();
    let file = file.filter(|path| path.as_os_str() != "-");
    if with_input(file, events, |text| Ok(io::copy(text, &mut input).map(drop)?))? == Exit::Failure {
        return Ok(Exit::Failure);
    }
    os::catch_interrupts(); // Not before, or Ctrl-C would not end the wait for input.
    let problem = Arc::new(Request::bare_problem(flags));
    let errors = tempfile::NamedTempFile::new_in(RunFolder::for_files()?)?.into_temp_path();
    let solved = eval::solve_one(program, &problem, &input, file, &errors, sandbox, events)?;
    events.emit(Event::ProgramErrors(std::fs::read(&errors)?));
    match solved {
        Ok(answer) => {
            let mut output = StandardOutput::default();
            let copied = io::copy(&mut answer.reader()?, &mut output).and_then(|_| output.flush());
            if output.error.is_none() {
                copied?;
            }
            Ok(output.exit(Exit::Success, events))
        }
        Err(failure) => {
            events.emit(Event::Error(say!("{verdict}: {failure}", verdict = failure.verdict, failure)));
            Ok(Exit::Failure)
        }
    }
}

/// Hands `work` the file, or standard input, and reports its error.
pub fn with_input(
    file: Option<&Path>,
    events: &dyn EventSink,
    work: impl FnOnce(&mut dyn Read) -> Result<(), Error>,
) -> Result<Exit> {
    let file = file.filter(|path| path.as_os_str() != "-");
    let solved = match file {
        Some(path) if path.is_dir() => fail!(
            "{path} is a folder, and this command takes one input file\n\
             Use `inp2out run` for a folder.",
            path
        ),
        Some(path) => work(&mut File::open(archive::open_file(path)?).map_err(cannot_read(path))?),
        None => work(&mut io::stdin().lock()),
    };
    match solved {
        Err(error) => {
            let place = file.map_or_else(|| say!("standard input"), Path::to_message);
            events.emit(Event::Error(say!("{place}: {error}", place, error)));
            Ok(Exit::Failure)
        }
        Ok(()) => Ok(Exit::Success),
    }
}
