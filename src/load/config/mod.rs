//! `config.toml` and the flags that mirror it, as they are written.

mod checker;
mod expect;
mod file;
mod glob;
mod keys;
mod plan;
mod program;
mod subtask;
mod values;
mod written_path;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use checker::CheckerKey;
#[cfg(any(fuzzing, test))]
pub use file::parse;
pub use glob::{Glob, GlobIndex};
pub use keys::{Keys, ProblemTypeParser};
pub use plan::{GroupTable, MOST_TESTS, ProgramTable};
pub use program::ProgramKey;
pub use subtask::SubtaskTable;
pub use values::{Extension, Seconds};

use super::ProblemConfig;
use crate::store::STATE_FOLDER;

pub const DEFAULT_FILE: &str = "config.toml";

/// A config with its paths made relative to the working folder. Empty if there is no file.
pub struct Config {
    pub file: Option<PathBuf>,
    pub out: PathBuf,
    pub jobs: Option<NonZeroUsize>,
    pub(super) problems: Vec<ProblemConfig>,
    /// Where the tool keeps its own files.
    pub state: PathBuf,
}

impl Config {
    /// Reads `named`, or else `config.toml` if there is one here or, with `looks_up`, in a folder above.
    pub fn load(named: Option<&Path>, looks_up: bool) -> Result<Self> {
        let depth = std::env::current_dir().map_or(0, |here| here.ancestors().count() - 1);
        let above = |levels| PathBuf::from_iter(std::iter::repeat_n("..", levels).chain([DEFAULT_FILE]));
        let nearest =
            (0..=if looks_up { depth } else { 0 }).map(above).find(|file| file.symlink_metadata().is_ok());
        match named.or(nearest.as_deref()) {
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
            state: folder.join(STATE_FOLDER),
        }
    }
}
