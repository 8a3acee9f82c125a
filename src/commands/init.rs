//! `init`: writes a config for the problems found in a tree.

use std::path::Path;

use anyhow::{Result, bail};

use super::Verdict;
use crate::config::{DEFAULT_FILE, paths};
use crate::outcome::cannot;
use crate::report::{Verbosity, console};
use crate::text::names::{counted, printable};
use crate::{interrupt, os, suite, survey};

pub fn init(dir: &Path, dry_run: bool) -> Result<Verdict> {
    let dir = paths::find(Path::new(""), dir);
    dir.read_dir().map_err(cannot("read the folder", &dir))?;
    let file = paths::join(&dir, DEFAULT_FILE);
    if !dry_run && file.symlink_metadata().is_ok() {
        bail!("{} already exists, and is never overwritten; --dry-run prints a new one", printable(&file));
    }
    let problems = survey::problems_under(&dir);
    interrupt::check()?;
    if problems.is_empty() {
        bail!("no input (*.inp, *.in, *.in0…) found under {}", printable(&dir));
    }
    let config = survey::config_text(&problems);
    if dry_run {
        console().print(&config);
        return Ok(Verdict::Fine);
    }
    suite::write_new(&file, config.as_bytes())?;
    if console().verbosity != Verbosity::Quiet {
        let solved = problems.iter().filter(|problem| problem.has_solver()).count();
        let undecided = match problems
            .iter()
            .filter(|problem| !problem.has_solver() && problem.solutions.len() > 1)
            .count()
        {
            0 => String::new(),
            count => format!(", and {count} with several solutions for you to choose from"),
        };
        let (file, count) = (printable(&file), counted(problems.len(), "problem"));
        let flag =
            if file == DEFAULT_FILE { String::new() } else { format!(" --config {}", os::shell_word(&file)) };
        console().print(&format!(
            "Wrote {file}: {count}, {solved} with a solver{undecided}\nNext: inp2out check{flag}\n"
        ));
    }
    Ok(Verdict::Fine)
}
