//! The user's programs: reading their source, building them once, and running them under limits.

mod build;
mod crash;
mod hints;
mod languages;
mod run;
mod scratch;
mod set;
mod source;
mod tool;
mod workspace;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};

pub use run::Execution;
pub use scratch::Scratch;
pub use set::Programs;
pub use source::{FileNames, is_answer_like, is_input_like};
pub use workspace::clean_up;

use self::languages::{Language, Runnable};
use self::source::Sources;
use crate::base::hash_of;
use crate::base::wording::printable;
use crate::model::Failure;
use crate::{os, text};

/// All that decides what is built from a file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BuildSpec {
    pub file: PathBuf,
    /// In place of the default ones.
    pub flags: Option<Vec<OsString>>,
    pub optimised: bool,
    /// Macros for C and C++, whatever the flags.
    pub defines: Vec<&'static str>,
    /// In bytes, where the stack is set at link time.
    pub stack: Option<u64>,
}

pub struct Program {
    spec: BuildSpec,
    /// `None` for an executable.
    source: Option<(&'static dyn Language, Sources)>,
    pub file_names: FileNames,
    fingerprint: OnceLock<Option<u128>>,
    built: OnceLock<Result<Runnable, Failure>>,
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
    pub fn load(spec: BuildSpec) -> Result<Self> {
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
        Ok(Self { spec, source, file_names, fingerprint: OnceLock::new(), built: OnceLock::new() })
    }

    pub fn file(&self) -> &Path {
        &self.spec.file
    }

    pub fn is_executable(&self) -> bool {
        self.source.is_none()
    }

    /// Tells whether the source looks at its command line. `None` for an executable.
    pub fn reads_arguments(&self) -> Option<bool> {
        self.source.as_ref().map(|(_, sources)| sources.reads_arguments())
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

    /// Changes whenever what the program does could. `None` if that cannot be told.
    pub fn fingerprint(&self) -> Option<u128> {
        *self.fingerprint.get_or_init(|| {
            let content = match &self.source {
                None => (text::content_hash(&self.file()).ok()?, 0),
                Some((language, sources)) => {
                    (sources.fingerprint()?, language.tool().find().ok()?.fingerprint())
                }
            };
            let BuildSpec { flags, optimised, defines, stack, file: _ } = &self.spec;
            // Flags may name further sources, objects or libraries.
            let named: Vec<_> =
                flags.iter().flatten().map(|flag| text::content_hash(&Path::new(flag)).ok()).collect();
            Some(hash_of((content, flags, named, optimised, defines, stack)))
        })
    }

    /// What the compiler found that may change the program's answers. Empty until it is built.
    pub fn warnings(&self) -> &[String] {
        self.built.get().and_then(|built| built.as_ref().ok()).map_or(&[], |runnable| &runnable.warnings)
    }

    /// What the source uses that gives other results on Windows, such as "`rand()`".
    pub fn unportable_features(&self) -> Vec<&'static str> {
        self.source.as_ref().map_or(Vec::new(), |(language, sources)| language.unportable_features(sources))
    }

    /// Builds the program, unless that has been tried.
    pub fn build(&self) -> Result<(), Failure> {
        self.runnable().map(drop)
    }

    fn runnable(&self) -> Result<&Runnable, Failure> {
        let built = self.built.get_or_init(|| match &self.source {
            Some((language, sources)) => build::from_source(*language, sources, &self.spec),
            None => build::from_executable(self.file()),
        });
        built.as_ref().map_err(|failure| failure.clone().caused_by(&self.spec))
    }
}
