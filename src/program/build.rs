//! Builds a program from a copy of its source, in a temporary folder.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use super::build_cache::CompileError;
use super::observe::listed_for_make;
use super::probe::{COMPILER_LIMITS, ToolRun, run_tool};
use super::runnable::Runnable;
use super::source::Sources;
use super::tool::InstalledTool;
use super::{BuildSpec, Scratch, blame, environment, workspace};
use crate::base::paths::{folder_of, real};
use crate::base::resources::Limits;
use crate::base::sync::lock;
use crate::base::wording::printable;
use crate::base::{Message, cannot_write, say};
use crate::os::{self, CommandLine, Confinement, Limit, Termination};
use crate::store::{Dependencies, Lookup, Observed, user_cache};

/// Whether a contestant's source compiles must not depend on how busy the machine is.
const CONTEST_LIMITS: Limits =
    Limits { cpu: Some(COMPILER_LIMITS.wall), wall: Duration::from_secs(600), ..COMPILER_LIMITS };

/// The file that a native compiler is to write.
pub const EXECUTABLE: &str = if cfg!(windows) { "inp2out-program.exe" } else { "inp2out-program" };
/// The file in which a compiler may list, for `make`, the files that it read.
const DEPENDENCY_FILE: &str = "inp2out-program.d";

/// Makes a C compiler write [`DEPENDENCY_FILE`], on a system that cannot watch it.
pub fn listing_headers(compiler: CommandLine) -> CommandLine {
    if os::watches_files() { compiler } else { compiler.with(["-MD", "-MF", DEPENDENCY_FILE]) }
}

pub struct Build<'a> {
    pub spec: &'a BuildSpec,
    pub sources: &'a Sources,
    pub tool: &'a InstalledTool,
    pub use_cache: bool,
    pub scratch: Scratch,
    pub observed: Observed,
    /// The sources of a precompiled header, which the compiler no longer reads.
    pub inherited: Mutex<Dependencies>,
    /// What the compiler may use, if it runs in the sandbox.
    pub confinement: Option<Mutex<Confinement>>,
}

pub enum BuildError {
    /// The compiler refused the source with these words.
    Rejected(String),
    /// No compiler could take the source.
    Unfit(Message),
    /// The build failed for a reason that may not last, so the failure is not cached.
    Aborted(CompileError),
    /// The machine killed a part of the toolchain, or denied it something. That is nobody's verdict.
    Starved(CompileError),
    /// The compiler passed its time limit, and is not to be started again.
    TimedOut,
    Io(io::Error),
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl Build<'_> {
    pub fn folder(&self) -> &Path {
        self.scratch.folder()
    }

    /// The name of the main source's copy.
    pub fn main(&self) -> &str {
        &self.sources.files[0].name
    }

    pub fn add(&self, name: &str, text: &[u8]) -> io::Result<()> {
        let path = self.scratch.make_way_for(name.as_ref())?;
        std::fs::write(&path, text).map_err(cannot_write(&path))
    }

    /// The same build in an empty folder, for work that has dependencies of its own.
    pub fn aside(&self) -> io::Result<Self> {
        Ok(Self {
            scratch: Scratch::in_folder(workspace::folder_on_disk()?),
            observed: Observed::default(),
            inherited: Mutex::default(),
            confinement: self.confinement.as_ref().map(|confinement| Mutex::new(lock(confinement).clone())),
            ..*self
        })
    }

    /// Lets a compiler in the sandbox use more than its toolchain.
    pub fn allow(&self, widen: impl FnOnce(&mut Confinement)) {
        if let Some(confinement) = &self.confinement {
            widen(&mut lock(confinement));
        }
    }

    /// Where the compiler looks for what the copies lack. A compiler in the sandbox has only the copies.
    pub fn source_folder(&self) -> Option<PathBuf> {
        if self.spec.is_confined { None } else { Some(real(folder_of(&self.spec.file))) }
    }

    /// The user's flags, or else `defaults`.
    pub fn flags(&self, defaults: &[&str]) -> Vec<OsString> {
        self.spec.flags.clone().unwrap_or_else(|| defaults.iter().map(Into::into).collect())
    }

    pub fn executable(&self) -> Runnable {
        Runnable::new(CommandLine::new(self.folder().join(EXECUTABLE)))
    }

    /// Runs a compiler in the folder, which also takes its temporary files. Returns what it said.
    pub fn compile(&self, mut command: CommandLine) -> Result<String, BuildError> {
        for name in ["TMPDIR", "TMP", "TEMP"] {
            command = command.with_variable(name, self.folder());
        }
        log::debug!("building {}: {:?}", printable(&self.spec.file), command.to_std());
        let program = PathBuf::from(&command.program);
        let limits = if self.spec.home.is_some() { CONTEST_LIMITS } else { COMPILER_LIMITS };
        let confinement = self.confinement.as_ref().map(|confinement| lock(confinement).clone());
        let start = SystemTime::now();
        let ToolRun { end, was_watched, said } =
            run_tool(&self.scratch, command, limits, confinement, &self.observed)?;
        if !was_watched {
            self.note_unwatched(&program, end == Termination::Exited(0), start);
        }
        let cause = match end {
            Termination::Exited(0) => return Ok(said),
            // The compiler's driver reports the death of one of its parts as an error of its own.
            Termination::Exited(_) if blame::shows_trouble(&said, self.sources) => None,
            Termination::Exited(_) if !said.trim().is_empty() => return Err(BuildError::Rejected(said)),
            Termination::Exited(code) => Some(say!("{program} ended with exit code {code}", program, code)),
            Termination::Crashed(cause) => Some(say!("the compiler was ended by {cause}", cause)),
            // The compiler has not had its CPU time.
            Termination::Over(Limit::Wall) if limits.cpu.is_some() => {
                Some(say!("the compiler got too little CPU time, because the machine is busy"))
            }
            Termination::Over(Limit::Wall | Limit::Cpu) => return Err(BuildError::TimedOut),
            Termination::Over(_) => {
                let cause = Some(say!("the compiler took too much memory or disk space"));
                return Err(BuildError::Aborted(CompileError { cause, said }));
            }
        };
        Err(BuildError::Starved(CompileError { cause, said }))
    }

    /// A compiler that cannot be watched lists its headers in [`DEPENDENCY_FILE`]. Nothing tells of libraries.
    fn note_unwatched(&self, compiler: &Path, has_succeeded: bool, start: SystemTime) {
        let observed = &self.observed;
        let rule = std::fs::read_to_string(self.folder().join(DEPENDENCY_FILE));
        let is_plain = |flag: &OsString| {
            let flag = flag.to_string_lossy();
            flag.starts_with('-') && !flag.contains(['/', '\\', ',']) && !flag.starts_with("-l")
        };
        let is_known = (rule.is_ok() && self.sources.units.is_empty() || self.sources.is_complete)
            && self.spec.flags.iter().flatten().all(is_plain);
        if !has_succeeded || !is_known || self.tool.is_wrapped() || environment::has_search_paths() {
            observed.note_gap();
        }
        for header in listed_for_make(&rule.unwrap_or_default()) {
            if header.is_absolute() && !user_cache::folder().is_some_and(|cache| header.starts_with(cache)) {
                observed.note_read_since(&header, start);
            }
        }
        observed.note(compiler, Lookup::Read);
    }
}
