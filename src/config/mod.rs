//! From `config.toml` and flags to the problems that a command works on.

mod checker;
mod file;
mod keys;
pub mod paths;
mod plan;
mod problem;
mod program;
mod select;
mod values;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use checker::{CheckerKey, Protocol};
#[cfg(fuzzing)]
pub use file::parse;
pub use keys::{Keys, ProblemTypeParser};
pub use plan::{Contestant, Group, MOST_TESTS};
pub use problem::{Problem, default_name};
pub use program::ProgramKey;
pub use values::{Extension, Glob, Seconds};

pub const DEFAULT_FILE: &str = "config.toml";

/// A config with its paths made relative to the working folder. Empty if there is no file.
pub struct Config {
    pub file: Option<PathBuf>,
    pub out: PathBuf,
    pub jobs: Option<NonZeroUsize>,
    pub problems: Vec<Problem>,
    /// Where the tool keeps its own files.
    pub state: PathBuf,
}

impl Config {
    /// Reads `named`, or else `config.toml` if there is one.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let default = Path::new(DEFAULT_FILE);
        match named.or(default.symlink_metadata().is_ok().then_some(default)) {
            Some(path) => file::load(path),
            None => Ok(Self::empty_in(Path::new(""))),
        }
    }

    fn empty_in(folder: &Path) -> Self {
        Self {
            file: None,
            out: folder.join("out"),
            jobs: None,
            problems: Vec::new(),
            state: folder.join(".inp2out"),
        }
    }
}
