//! Builds a program from a copy of its source, in a temporary folder.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::languages::Runnable;
use super::observe::{Observer, listed_for_make};
use super::source::Sources;
use super::tool::{InstalledTool, in_fixed_locale};
use super::{BuildSpec, Scratch, environment};
use crate::base::cannot;
use crate::base::paths::{folder_of, real};
use crate::base::resources::Limits;
use crate::base::wording::printable;
use crate::model::{Failure, Verdict};
use crate::os::{self, Access, CommandLine, Confinement, Excerpt, Finished, Launch, Limit, Termination};
use crate::store::{Dependencies, Lookup, Observed, user_cache};

/// Only there to stop a compiler that would never end.
pub const COMPILER_LIMITS: Limits =
    Limits { wall: Duration::from_secs(60), cpu: None, memory: 4 << 30, output: 4 << 30 };

/// Whether a contestant's source compiles must not depend on how busy the machine is.
const CONTEST_LIMITS: Limits =
    Limits { cpu: Some(COMPILER_LIMITS.wall), wall: Duration::from_secs(600), ..COMPILER_LIMITS };

/// The file in which a compiler may list, for `make`, the files that it read.
pub const LISTED: &str = "inp2out-program.d";

/// What a language works with.
pub struct Build<'a> {
    pub spec: &'a BuildSpec,
    pub sources: &'a Sources,
    pub tool: &'a InstalledTool,
    pub use_cache: bool,
    pub(super) scratch: Scratch,
    pub(super) observed: Observed,
    /// Those of a precompiled header, whose own sources the compiler no longer reads.
    pub(super) inherited: Mutex<Dependencies>,
    /// What the compiler may use, if it runs in the sandbox.
    pub(super) confinement: Option<Mutex<Confinement>>,
}

pub enum BuildError {
    /// What the compiler said.
    Rejected(String),
    /// Why the build failed, where the compiler's verdict on the source is not the cause.
    Aborted(String),
    /// The compiler passed its time limit, and is not to be started again.
    TimedOut,
    Io(io::Error),
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub fn from_executable(file: &Path) -> Result<Runnable, Failure> {
    let mut start = Vec::new();
    File::open(file).and_then(|file| file.take(2).read_to_end(&mut start)).map_err(cannot("read", file))?;
    if start == b"MZ" && !os::RUNS_WINDOWS_PROGRAMS {
        let message =
            format!("{} is a Windows program, which cannot run here; give its source", printable(file));
        return Err(Failure::new(Verdict::CompileError, message));
    }
    let file = std::path::absolute(file)?;
    Ok(Runnable::new(CommandLine::new(&file)).made_of(file))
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
        std::fs::write(&path, text).map_err(cannot("write", &path))
    }

    pub fn inherit(&self, dependencies: Dependencies) {
        self.inherited.lock().unwrap_or_else(PoisonError::into_inner).add(dependencies);
    }

    /// Lets a compiler in the sandbox use one more folder.
    pub fn lend(&self, folder: &Path, is_writable: bool) {
        if let Some(mut own) = self.confinement.as_ref().and_then(|own| own.lock().ok()) {
            if is_writable { &mut own.writable } else { &mut own.readable }.push(folder.into());
        }
    }

    /// Where the compiler looks for what the copies lack. In the sandbox it has only those.
    pub fn home(&self) -> Option<PathBuf> {
        (!self.spec.is_confined).then(|| real(folder_of(&self.spec.file)))
    }

    /// The user's flags, or else `defaults`.
    pub fn flags(&self, defaults: &[&str]) -> Vec<OsString> {
        self.spec.flags.clone().unwrap_or_else(|| defaults.iter().map(Into::into).collect())
    }

    /// The file name that a native compiler is to write.
    pub fn executable_name(&self) -> String {
        format!("inp2out-program{}", std::env::consts::EXE_SUFFIX)
    }

    pub fn executable(&self) -> Runnable {
        let path: PathBuf = self.folder().join(self.executable_name());
        Runnable::new(CommandLine::new(path))
    }

    /// Runs a compiler in the folder. Its own temporary files go there too. Returns what it said.
    pub fn compile(&self, command: CommandLine) -> Result<String, BuildError> {
        self.compile_noting(command, &self.observed)
    }

    pub fn compile_noting(&self, command: CommandLine, observed: &Observed) -> Result<String, BuildError> {
        let command = ["TMPDIR", "TMP", "TEMP"]
            .iter()
            .fold(command, |all, name| all.with_variable(name, self.folder()));
        log::debug!("building {}: {:?}", printable(&self.spec.file), command.to_std());
        let program = PathBuf::from(&command.program);
        let limits = if self.spec.home.is_some() { CONTEST_LIMITS } else { COMPILER_LIMITS };
        let confinement =
            self.confinement.as_ref().map(|own| own.lock().unwrap_or_else(PoisonError::into_inner).clone());
        let launch = Launch { confinement, ..self.scratch.launch(in_fixed_locale(command), limits)? };
        let mut observer = Observer::new(observed);
        let mut watcher = |access: &Access| {
            observer.see(access);
            None
        };
        let finished = os::run(&launch, &mut watcher).map_err(cannot("run", &program))?;
        self.scratch.require_room(&finished)?;
        if !finished.was_watched {
            self.note_unwatched(&program, finished.end == Termination::Exited(0), observed);
        }
        let said = printed(&self.scratch, &finished)?;
        Err(BuildError::Aborted(match finished.end {
            Termination::Exited(0) => return Ok(said),
            // The compiler's driver reports the death of one of its parts as an error of its own.
            Termination::Exited(_)
                if ["signal terminated", "out of memory"].iter().any(|words| said.contains(words)) =>
            {
                said
            }
            Termination::Exited(_) if !said.trim().is_empty() => return Err(BuildError::Rejected(said)),
            Termination::Exited(code) => format!("{} ended with exit code {code}", printable(program)),
            Termination::Crashed(cause) => format!("the compiler was ended by {cause}\n{said}"),
            Termination::Over(Limit::Wall | Limit::Cpu) => return Err(BuildError::TimedOut),
            Termination::Over(_) => format!("the compiler took too much memory or space\n{said}"),
        }))
    }

    /// Where a compiler cannot be watched, it lists its headers in [`LISTED`]. Nothing tells of libraries.
    fn note_unwatched(&self, compiler: &Path, has_succeeded: bool, observed: &Observed) {
        let rule = std::fs::read_to_string(self.folder().join(LISTED));
        let is_plain = |flag: &OsString| {
            let flag = flag.to_string_lossy();
            flag.starts_with('-') && !flag.contains(['/', '\\', ',']) && !flag.starts_with("-l")
        };
        let is_known = (rule.is_ok() && self.sources.units.is_empty() || self.sources.is_complete())
            && self.spec.flags.iter().flatten().all(is_plain);
        if !has_succeeded || !is_known || self.tool.is_wrapped() || environment::has_search_paths() {
            observed.note_gap();
        }
        let is_cached = |path: &Path| user_cache::folder().is_some_and(|cache| path.starts_with(cache));
        let headers = listed_for_make(&rule.unwrap_or_default())
            .filter(|path| path.is_absolute() && !is_cached(path))
            .collect::<Vec<_>>();
        headers
            .iter()
            .map(PathBuf::as_path)
            .chain([compiler])
            .for_each(|path| observed.note(path, Lookup::Read));
    }
}

/// The start of what a tool has printed, on both streams.
pub fn printed(scratch: &Scratch, finished: &Finished) -> io::Result<String> {
    let mut stdout = Excerpt::default();
    io::copy(&mut File::open(scratch.stdout())?, &mut stdout)?;
    Ok(stdout.head() + &finished.stderr.head())
}
