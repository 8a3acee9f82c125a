//! The user's programs: reading their source, building them once, and running them under limits.

mod build;
mod builder;
mod crash;
pub mod dialogue;
mod environment;
mod hints;
mod kept;
mod languages;
mod loops;
mod observe;
mod probe;
mod purpose;
mod run;
mod sandbox;
mod scratch;
mod set;
mod soundness;
mod source;
mod tool;
mod workspace;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};

pub use purpose::Purpose;
pub use run::{CONTEST_OVERTIME, Execution};
pub use sandbox::{Sandbox, require_sandbox};
pub use scratch::Scratch;
pub use set::Programs;
pub use source::{FileNames, is_answer_like, is_input_like};
pub use workspace::{clean_up, holds as is_in_workspace};

use self::builder::{Builder, Built};
use self::languages::{Language, Runnable};
use self::source::Sources;
use crate::base::hash_of;
use crate::base::wording::printable;
use crate::model::{Failure, Grader, Verdict};
use crate::store::Observed;
use crate::{os, text};

/// All that decides what is built from a file.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct BuildSpec {
    pub file: PathBuf,
    /// In place of the default ones.
    pub flags: Option<Vec<OsString>>,
    pub optimised: bool,
    /// Macros for C and C++, whatever the flags.
    pub defines: Vec<&'static str>,
    /// In bytes, where the stack is set at link time.
    pub stack: Option<u64>,
    /// A generator: what it would seed from a clock, it seeds from its run's seed.
    pub is_seeded: bool,
    pub grader: Grader,
    /// It and its compiler run in the sandbox.
    pub is_confined: bool,
    /// It only shows whether its language works there.
    pub is_trial: bool,
    /// For a contestant's source, which is held to the contest's compiler: the real folder or file that is their own.
    pub home: Option<PathBuf>,
}

pub struct Program {
    spec: BuildSpec,
    /// `None` for an executable.
    source: Option<(&'static dyn Language, Sources)>,
    pub file_names: FileNames,
    use_cache: bool,
    /// `None` for an executable.
    built: OnceLock<Result<Option<Built>, Failure>>,
    runnable: OnceLock<Result<Runnable, Failure>>,
    /// What its runs may read in the sandbox, besides the system's files.
    readable: OnceLock<Vec<PathBuf>>,
    /// What its runs have used so far.
    pub observed: Observed,
}

pub struct ExportedSource {
    /// The usual one of its language.
    pub extension: &'static str,
    /// Names and texts. The main file comes first.
    pub files: Vec<(String, Vec<u8>)>,
    pub flags: Vec<String>,
}

pub fn is_source(file: &Path) -> bool {
    languages::of(file).is_some()
}

impl Program {
    /// Reads the program, and what it includes. It is built when it is first needed.
    pub fn load(spec: BuildSpec, use_cache: bool) -> Result<Self> {
        let read = || -> std::io::Result<_> {
            let Some(language) = languages::of(&spec.file) else {
                return Ok((FileNames::in_executable(os::open_regular(&spec.file)?)?, None));
            };
            let sources = Sources::read(language, &spec)?;
            Ok((FileNames::in_source(language, &sources), Some((language, sources))))
        };
        let (file_names, source) =
            read().with_context(|| format!("cannot read the program {}", printable(&spec.file)))?;
        log::debug!("{}: {file_names:?}", printable(&spec.file));
        let (built, runnable, readable, observed) = Default::default();
        Ok(Self { spec, source, file_names, use_cache, built, runnable, readable, observed })
    }

    /// Stands for a source that cannot be read.
    fn unreadable(spec: BuildSpec, failure: Failure) -> Self {
        let (file_names, runnable, readable, observed) = Default::default();
        Self {
            spec,
            source: None,
            file_names,
            use_cache: false,
            built: Err(failure).into(),
            runnable,
            readable,
            observed,
        }
    }

    pub fn is_confined(&self) -> bool {
        self.spec.is_confined
    }

    pub fn file(&self) -> &Path {
        &self.spec.file
    }

    pub fn is_executable(&self) -> bool {
        self.source.is_none()
    }

    /// Tells whether it is an executable that this system cannot run.
    pub fn is_foreign(&self) -> bool {
        self.is_executable() && self.build().is_err_and(|failure| failure.verdict == Verdict::CompileError)
    }

    /// Tells whether the source looks at its command line. `None` for an executable.
    pub fn reads_arguments(&self) -> Option<bool> {
        self.source.as_ref().map(|(_, sources)| sources.reads_arguments())
    }

    /// Tells whether a generator may still seed from the real time.
    pub fn may_read_real_clock(&self) -> bool {
        self.source
            .as_ref()
            .is_none_or(|(language, sources)| languages::seeds::may_read_real_clock(*language, sources))
    }

    /// The source as another machine needs it. `None` for an executable.
    pub fn export(&self) -> Option<ExportedSource> {
        let (language, sources) = self.source.as_ref()?;
        let flags = self.spec.flags.iter().flatten().filter_map(|flag| flag.to_str());
        // The others name paths of this machine.
        let flags = flags.filter(|flag| !flag.contains(['/', '\\'])).map(String::from).collect();
        let mut files = sources.exported(*language);
        // Not every judge takes flags.
        for name in &self.spec.defines {
            files[0].1.splice(..0, format!("#ifndef {name}\n#define {name} 1\n#endif\n").into_bytes());
        }
        Some(ExportedSource { extension: language.extensions()[0], files, flags })
    }

    /// Changes whenever what the program does could, but for the files that it reads as it runs. `None` if that cannot be told.
    pub fn fingerprint(&self) -> Option<u128> {
        let content = match self.built().ok()? {
            Some(built) => built.fingerprint()?,
            None => hash_of((text::content_hash(&self.file()).ok()?, std::path::absolute(self.file()).ok()?)),
        };
        // A library that it uses may read any variable, too.
        let reads_any = self.source.as_ref().is_none_or(|(language, sources)| {
            !language.is_self_contained() || self.spec.flags.is_some() || sources.may_read_environment()
        });
        Some(hash_of((content, environment::fingerprint(reads_any))))
    }

    /// What the compiler found that may change the program's answers. Empty until it is built.
    pub fn warnings(&self) -> &[String] {
        self.built.get().and_then(|built| built.as_ref().ok()?.as_ref()).map_or(&[], Built::warnings)
    }

    /// What the source uses that gives other results on Windows, such as "`rand()`".
    pub fn unportable_features(&self) -> Vec<&'static str> {
        self.source.as_ref().map_or(Vec::new(), |(language, sources)| language.unportable_features(sources))
    }

    /// Builds the program, unless that has been tried.
    pub fn build(&self) -> Result<(), Failure> {
        self.built().map(drop)
    }

    /// The file that a compiled language makes. It lasts as long as this does.
    pub fn executable(&self) -> Result<&Path, Failure> {
        self.runnable().map(Runnable::program)
    }

    fn builder(&self) -> Option<Builder<'_>> {
        self.source.as_ref().map(|(language, sources)| Builder {
            language: *language,
            sources,
            spec: &self.spec,
        })
    }

    fn built(&self) -> Result<Option<&Built>, Failure> {
        let built = self.built.get_or_init(|| match self.builder() {
            Some(builder) => builder.build(self.use_cache).map(Some),
            None => build::from_executable(self.file()).map(|_| None),
        });
        built.as_ref().map(Option::as_ref).map_err(|failure| failure.clone().caused_by(&self.spec))
    }

    fn runnable(&self) -> Result<&Runnable, Failure> {
        let built = self.built()?;
        let runnable = self.runnable.get_or_init(|| match self.builder().zip(built) {
            Some((builder, built)) => builder.runnable(built),
            None => build::from_executable(self.file()),
        });
        runnable.as_ref().map_err(|failure| failure.clone().caused_by(&self.spec))
    }

    /// Tells whether the source shows all that a run can use, for a system that cannot watch one.
    fn is_self_contained(&self) -> bool {
        self.source.as_ref().is_some_and(|(language, sources)| {
            language.is_self_contained()
                && !self.file_names.has_unknown_input
                && !sources.may_start_programs()
        })
    }
}
