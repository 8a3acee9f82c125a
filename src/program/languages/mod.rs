//! One module per language. A new language needs a variant of [`Language`], and a [`Support`].

mod c;
mod java;
pub mod lacking;
mod pascal;
mod python;
mod rust;
pub mod seeds;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use self::c::{announce, may_mix_long_and_int, shows_windows, texts_for_export};
pub use self::pascal::PASCAL_OF_32_BITS;
use super::build::{Build, BuildError};
use super::runnable::Runnable;
use super::sandbox;
use super::source::tokens::{Syntax, Token};
use super::source::{Edit, Fit, Open, SourceFile, Sources, Use};
use super::tool::{InstalledTool, Tool};
use crate::model::Language;

/// What reading and building the sources of a language takes.
pub struct Support {
    pub syntax: Syntax,
    pub tool: Tool,
    /// What the tool reads in the sandbox, besides its installation and the system's files.
    pub tool_files: fn(&InstalledTool) -> Vec<PathBuf>,
    /// A source that does nothing.
    pub empty_program: &'static str,
    /// What is built holds all of the program's code, and loads no module as it runs.
    pub is_self_contained: bool,
    /// The stem of the main file's copy, given the stem that it would have.
    pub main_stem: fn(&str, &[Token]) -> String,
    /// The other files that a file may need.
    pub uses: fn(&SourceFile) -> Vec<Use>,
    /// Judges a file that was found for one of the `uses`. Its `name` is the one that was asked for.
    pub fit: fn(&SourceFile, &Sources) -> Fit,
    pub opens: fn(&[Token]) -> Vec<Open<'_>>,
    /// What to change in each copy, so that it means here what it meant to its author's compiler.
    pub patches: fn(&Sources) -> Vec<Vec<Edit>>,
    /// What else to change in a generator, so that its run's seed stands in for the clock.
    pub seed_patch: fn(&SourceFile, &Sources) -> Vec<Edit>,
    /// What else to change for a judge, which lacks the options given here. It gets the file and its patched text.
    pub patch_for_export: fn(&Path, &[u8], &[Token]) -> Vec<Edit>,
    /// What the source uses that gives other results on Windows.
    pub unportable_features: fn(&Sources) -> Vec<&'static str>,
    pub build: fn(&Build) -> Result<Runnable, BuildError>,
}

impl Support {
    /// What the compiler, and a program that it has built, may read in the sandbox.
    pub fn toolchain(&self, tool: &InstalledTool) -> Vec<PathBuf> {
        [sandbox::installation(tool.command.program.as_ref()), (self.tool_files)(tool)].concat()
    }
}

pub fn support(language: Language) -> &'static Support {
    match language {
        Language::Cpp => &c::CPP,
        Language::C => &c::C,
        Language::Pascal => &pascal::PASCAL,
        Language::Python => &python::PYTHON,
        Language::Java => &java::JAVA,
        Language::Rust => &rust::RUST,
    }
}
