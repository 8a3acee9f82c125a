//! The user's programs: reading their source, building them once, and running them under limits.

mod blame;
mod build;
mod build_cache;
mod builder;
mod compiler;
pub mod consent;
mod crash;
pub mod dialogue;
mod environment;
mod hints;
mod languages;
mod loops;
mod observe;
mod probe;
mod purpose;
mod run;
mod runnable;
mod sandbox;
mod scratch;
mod set;
mod soundness;
mod source;
mod spec;
mod tool;
mod trouble;
mod versions;
mod workspace;

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{LazyLock, OnceLock};
use std::time::SystemTime;

use anyhow::Result;

pub use purpose::Purpose;
pub use run::{CONTEST_OVERTIME, Execution};
pub use sandbox::{Sandbox, require_sandbox};
pub use scratch::Scratch;
pub use set::Programs;
pub use source::{FileNames, Reach, SEARCH_OPTIONS, Scanner, is_answer_like, is_input_like};
pub use spec::BuildSpec;
pub use trouble::undisturbed;
pub use workspace::{clean_up, holds as is_in_workspace};

use self::builder::{Builder, Built};
use self::runnable::Runnable;
use self::source::Sources;
use crate::base::wording::printable;
use crate::base::{explained, hash_of, say};
use crate::model::{Failure, Language, Platform, Verdict};
use crate::store::{Lookup, Observed};
use crate::{os, text};

#[derive(Default)]
pub struct Program {
    spec: BuildSpec,
    /// `None` for an executable.
    sources: Option<Sources>,
    pub file_names: FileNames,
    use_cache: bool,
    /// `None` for an executable.
    built: OnceLock<Result<Option<Built>, Failure>>,
    runnable: OnceLock<Result<Runnable, Failure>>,
    /// All that decides what it does, but for the files that it reads as it runs. `None` if that cannot be told.
    identity: OnceLock<Option<u128>>,
    /// What its runs may read in the sandbox, besides the system's files.
    readable: OnceLock<Vec<PathBuf>>,
    /// Its observer has spoken in some run, so it is known to work.
    has_working_observer: AtomicBool,
    /// What its runs have used so far.
    pub observed: Observed,
}

/// Builds the program, since what it does also depends on the compiler and on the headers that the compiler read.
impl Hash for Program {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // A program that cannot be identified gets a value that no other command has.
        static UNIQUE: LazyLock<u128> = LazyLock::new(|| hash_of((std::process::id(), SystemTime::now())));
        self.identity().unwrap_or(*UNIQUE).hash(hasher);
    }
}

pub struct ExportedSource {
    pub language: Language,
    /// Names and texts. The main file comes first.
    pub files: Vec<(String, Vec<u8>)>,
    pub flags: Vec<String>,
}

pub fn is_source(file: &Path) -> bool {
    Language::of(file).is_some()
}

impl Program {
    /// Reads the program, and what it includes. It is built when it is first needed.
    pub fn load(spec: BuildSpec, use_cache: bool) -> Result<Self> {
        let mut program = Self { spec, use_cache, ..Self::default() };
        program.read().map_err(explained(|error| {
            say!("cannot read the program {file}: {error}", file = program.file(), error)
        }))?;
        log::debug!("{}: {:?}", printable(program.file()), program.file_names);
        Ok(program)
    }

    fn read(&mut self) -> std::io::Result<()> {
        if let Some(language) = Language::of(self.file()) {
            let sources = Sources::read(language, &self.spec)?;
            self.file_names = FileNames::in_source(&sources);
            self.sources = Some(sources);
        } else {
            self.observed.note(&std::path::absolute(self.file())?, Lookup::Read);
            self.file_names = FileNames::in_executable(os::open_regular(self.file())?)?;
        }
        Ok(())
    }

    pub fn is_confined(&self) -> bool {
        self.spec.is_confined
    }

    pub fn file(&self) -> &Path {
        &self.spec.file
    }

    /// `None` for an executable.
    pub fn language(&self) -> Option<Language> {
        self.sources.as_ref().map(|sources| sources.language)
    }

    pub fn is_executable(&self) -> bool {
        self.sources.is_none()
    }

    /// Tells whether it is an executable that this system cannot run.
    pub fn is_foreign(&self) -> bool {
        self.is_executable() && self.build().is_err_and(|failure| failure.verdict == Verdict::CompileError)
    }

    /// Tells whether the source looks at its command line. `None` for an executable.
    pub fn reads_arguments(&self) -> Option<bool> {
        self.sources.as_ref().map(Sources::reads_arguments)
    }

    /// Tells whether a generator may still seed from the real time.
    pub fn may_read_real_clock(&self) -> bool {
        self.sources.as_ref().is_none_or(languages::seeds::may_read_real_clock)
    }

    /// The source as another machine needs it. `None` for an executable.
    pub fn export(&self) -> Option<ExportedSource> {
        let sources = self.sources.as_ref()?;
        let flags = self.spec.flags.iter().flatten().filter_map(|flag| flag.to_str());
        // A flag with a slash names a path of this machine, unless it defines a macro.
        let flags = flags
            .filter(|flag| flag.starts_with("-D") || !flag.contains(['/', '\\']))
            .map(String::from)
            .collect();
        let converted = if self.is_c_for_windows() { languages::texts_for_export(sources) } else { None };
        let mut files = sources.exported(converted);
        // Not every judge takes flags.
        let of_judge = self.spec.of_judge.macro_in(sources.language).filter(|name| self.tests_macro(name));
        for name in self.spec.defines.iter().chain(&of_judge) {
            files[0].1.splice(..0, format!("#ifndef {name}\n#define {name} 1\n#endif\n").into_bytes());
        }
        Some(ExportedSource { language: sources.language, files, flags })
    }

    /// False if no later command will give the program the same hash, so that keeping its results is useless.
    pub fn is_cacheable(&self) -> bool {
        self.identity().is_some()
    }

    /// A hash of the program as it is written, whatever its place, its compiler and its environment.
    pub fn written_hash(&self) -> u128 {
        let text = self.text_hash().or_else(|| text::content_hash(&self.file()).ok());
        match self.spec.platform {
            Some(platform) => hash_of((text, &self.spec.flags, platform)),
            None => hash_of((text, &self.spec.flags)),
        }
    }

    fn identity(&self) -> Option<u128> {
        // A module or a library that the program uses may read any variable, too.
        let reads_any = |sources: &Sources| {
            !sources.support().is_self_contained
                || self.spec.flags.is_some()
                || sources.may_read_environment()
        };
        let environment = || environment::hash(self.sources.as_ref().is_none_or(reads_any));
        *self.identity.get_or_init(|| Some(hash_of((self.code_hash()?, environment(), os::hard_limits()))))
    }

    fn code_hash(&self) -> Option<u128> {
        if !self.is_foreign()
            && let Some(built) = self.built().ok()?
        {
            return built.code_hash();
        }
        let content = text::content_hash(&self.file()).ok()?;
        // The cache itself minds where an executable lies.
        let file = self.file().file_name()?.into();
        Some(hash_of((content, BuildSpec { file, ..self.spec.clone() })))
    }

    /// Builds the program if only the compiler can tell.
    fn is_c_for_windows(&self) -> bool {
        let Some(sources) = self.sources.as_ref().filter(|sources| sources.language.is_c_family()) else {
            return false;
        };
        sources.platform == Some(Platform::Windows)
            || languages::may_mix_long_and_int(sources)
                && matches!(self.built(), Ok(Some(built)) if built.shows_windows())
    }

    /// What the source uses that gives other results on Windows, such as "`rand()`".
    pub fn unportable_features(&self) -> Vec<&'static str> {
        self.sources.as_ref().map_or(Vec::new(), |sources| (sources.support().unportable_features)(sources))
    }

    /// Builds the program, unless that has been tried.
    pub fn build(&self) -> Result<(), Failure> {
        self.built().map(drop)
    }

    /// The file that a compiled language makes. It lasts as long as the program does.
    pub fn executable(&self) -> Result<&Path, Failure> {
        self.runnable().map(Runnable::program)
    }

    fn builder(&self) -> Option<Builder<'_>> {
        self.sources.as_ref().map(|sources| Builder { sources, spec: &self.spec })
    }

    fn built(&self) -> Result<Option<&Built>, Failure> {
        let built = self.built.get_or_init(|| match self.builder() {
            Some(builder) => builder.build(self.use_cache).map(Some),
            None => Runnable::of_executable(self.file()).map(|_| None),
        });
        built.as_ref().map(Option::as_ref).map_err(|failure| failure.clone().caused_by(&self.spec))
    }

    fn runnable(&self) -> Result<&Runnable, Failure> {
        let built = self.built()?;
        let runnable = self.runnable.get_or_init(|| match (self.builder(), built) {
            (Some(builder), Some(built)) => builder.runnable(built),
            _ => Runnable::of_executable(self.file()),
        });
        runnable.as_ref().map_err(|failure| failure.clone().caused_by(&self.spec))
    }

    /// Tells whether the source and the observer show all that a run can use, for a system that cannot watch a run.
    fn is_self_contained(&self, was_observed: bool) -> bool {
        self.sources.as_ref().is_some_and(|sources| {
            sources.support().is_self_contained
                && (was_observed || !self.file_names.has_unknown_input)
                && !sources.may_start_programs()
        })
    }
}

#[cfg(test)]
impl Program {
    fn of_text(extension: &str, source: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(format!("a.{extension}"));
        std::fs::write(&file, source).unwrap();
        Self::load(BuildSpec { file, ..BuildSpec::default() }, false).unwrap()
    }
}
