//! One module per language. A new language needs a variant of [`Language`], and a [`Support`].

mod c;
mod java;
mod pascal;
mod python;
mod rust;
pub mod seeds;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use super::build::{Build, BuildError};
use super::runnable::Runnable;
use super::source::tokens::{Syntax, Token};
use super::source::{Edit, Open, SourceFile, Sources, Use};
use super::tool::{InstalledTool, Tool};
use super::{BuildSpec, sandbox};
use crate::model::Language;

/// What reading and building the sources of a language takes.
pub trait Support: Sync {
    fn syntax(&self) -> &'static Syntax;

    fn tool(&self) -> &Tool;

    /// What a compiler in the sandbox reads, and what it has built, besides the system's own files.
    fn toolchain(&self, tool: &InstalledTool) -> Vec<PathBuf> {
        sandbox::installation(tool.command.program.as_ref())
    }

    /// A source that does nothing.
    fn empty_program(&self) -> &'static str;

    /// The stem of the main file's copy.
    fn main_stem(&self, stem: &str, _tokens: &[Token]) -> String {
        stem.to_owned()
    }

    /// The other files that `file` may need.
    fn uses(&self, file: &SourceFile) -> Vec<Use>;

    /// What to change in each copy, so that it means here what it meant to its author's compiler.
    fn patches(&self, sources: &Sources) -> Vec<Vec<Edit>> {
        vec![Vec::new(); sources.files.len()]
    }

    /// What else to change in a generator, so that its run's seed stands in for the clock.
    fn seed_patch(&self, _file: &SourceFile, _sources: &Sources) -> Vec<Edit> {
        Vec::new()
    }

    /// What else to change in a copy that a judge will build, without the options that are given here.
    /// `tokens` are those of the patched text.
    fn patch_for_export(&self, _file: &SourceFile, _tokens: &[Token]) -> Vec<Edit> {
        Vec::new()
    }

    /// What the source uses that gives other results on Windows.
    fn unportable_features(&self, _sources: &Sources) -> Vec<&'static str> {
        Vec::new()
    }

    /// Tells whether what is built holds all of the program's code, and loads no module as it runs.
    fn is_self_contained(&self) -> bool {
        true
    }

    fn opens<'a>(&self, tokens: &'a [Token]) -> Vec<Open<'a>>;

    /// Each of a command's sources is announced before any is built.
    fn announce(&self, _sources: &Sources, _spec: &BuildSpec) {}

    fn build(&self, build: &Build) -> Result<Runnable, BuildError>;
}

pub fn support(language: Language) -> &'static dyn Support {
    match language {
        Language::Cpp => &c::CPP,
        Language::C => &c::C,
        Language::Pascal => &pascal::Pascal,
        Language::Python => &python::Python,
        Language::Java => &java::Java,
        Language::Rust => &rust::Rust,
    }
}
