//! `solve`: one input to standard output.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use anyhow::{Result, bail};

use super::Exit;
use crate::base::cannot;
use crate::base::wording::printable;
use crate::builtin::ProblemType;
use crate::model::{Event, EventSink};
use crate::text::Error;

pub fn solve(kind: ProblemType, file: Option<&Path>, events: &dyn EventSink) -> Result<Exit> {
    with_input(file, events, |input| kind.solve(input, io::stdout().lock()))
}

/// Hands `work` the file, or standard input, and reports its error.
pub fn with_input(
    file: Option<&Path>,
    events: &dyn EventSink,
    work: impl FnOnce(&mut dyn Read) -> Result<(), Error>,
) -> Result<Exit> {
    let file = file.filter(|path| path.as_os_str() != "-");
    let solved = match file {
        Some(path) if path.is_dir() => bail!("{} is a folder; `inp2out run` takes those", printable(path)),
        Some(path) => work(&mut File::open(path).map_err(cannot("read", path))?),
        None => work(&mut io::stdin().lock()),
    };
    match solved {
        Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(Exit::Success),
        Err(error) => {
            events.emit(Event::Error(format!(
                "{}: {error}",
                file.map_or_else(|| "standard input".into(), printable)
            )));
            Ok(Exit::Failure)
        }
        Ok(()) => Ok(Exit::Success),
    }
}
