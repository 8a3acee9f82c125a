//! `solve`: one input to standard output.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use anyhow::{Result, bail};

use super::Verdict;
use crate::outcome::cannot;
use crate::problems::ProblemType;
use crate::report::console;
use crate::text::{Error, names::printable};

pub fn solve(kind: ProblemType, file: Option<&Path>) -> Result<Verdict> {
    with_input(file, |input| kind.solve(input, io::stdout().lock()))
}

/// Hands `work` the file, or standard input, and reports its error.
pub fn with_input(
    file: Option<&Path>,
    work: impl FnOnce(&mut dyn Read) -> Result<(), Error>,
) -> Result<Verdict> {
    let file = file.filter(|path| path.as_os_str() != "-");
    let solved = match file {
        Some(path) if path.is_dir() => bail!("{} is a folder; `inp2out run` takes those", printable(path)),
        Some(path) => work(&mut File::open(path).map_err(cannot("read", path))?),
        None => work(&mut io::stdin().lock()),
    };
    match solved {
        Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(Verdict::Fine),
        Err(error) => {
            console().error(&format!("{}: {error}", file.map_or_else(|| "standard input".into(), printable)));
            Ok(Verdict::Failed)
        }
        Ok(()) => Ok(Verdict::Fine),
    }
}
