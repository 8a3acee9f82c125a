//! `solve`: one input to standard output.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::{Result, bail};

use super::Verdict;
use crate::outcome::cannot;
use crate::problems::ProblemType;
use crate::report::console;
use crate::text::{Error, names::printable};

pub fn solve(kind: ProblemType, file: Option<&Path>) -> Result<Verdict> {
    let file = file.filter(|path| path.as_os_str() != "-");
    let solved = match file {
        Some(path) if path.is_dir() => bail!("{} is a folder; `inp2out run` solves those", printable(path)),
        Some(path) => kind.solve(File::open(path).map_err(cannot("read", path))?, io::stdout().lock()),
        None => kind.solve(io::stdin().lock(), io::stdout().lock()),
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
