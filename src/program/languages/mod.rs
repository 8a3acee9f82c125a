//! One module per language.

mod c;
mod c_attempt;
mod c_dialects;
mod c_formats;
mod c_header;
mod c_linker;
mod c_long;
mod c_main;
mod c_preamble;
mod c_source;
mod java;
mod pascal;
mod python;
mod rust;
pub mod seeds;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::build::{Build, BuildError};
use super::source::tokens::{Syntax, Token};
use super::source::{Edit, Open, SourceFile, Sources, Use};
use super::tool::{InstalledTool, Tool};
use super::{BuildSpec, sandbox};
use crate::base::resources::Limits;
use crate::model::{Advice, Language};
use crate::os::CommandLine;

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
    fn patch_for_export(&self, _file: &SourceFile) -> Vec<Edit> {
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

    /// Told of each of a command's sources before any is built.
    fn expect(&self, _sources: &Sources, _spec: &BuildSpec) {}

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

/// How to start a program that has been built.
#[derive(Clone, Serialize, Deserialize)]
pub struct Runnable {
    command: CommandLine,
    /// The folder of what was built, or the user's executable.
    pub files: OsString,
    /// It has to be told the limits, in its first arguments.
    machine: Option<java::VirtualMachine>,
    /// A file to put in the scratch folder, since a script may look for its input beside itself.
    pub script: Option<(String, Vec<u8>)>,
    /// Each names its file and line.
    pub warnings: Vec<Advice>,
}

impl Runnable {
    pub fn new(command: CommandLine) -> Self {
        // A sanitizer would go on after a finding, or exit with 1, as a checker does for a wrong answer.
        // A leak changes no answer.
        let command = ["ASAN_OPTIONS", "UBSAN_OPTIONS"].into_iter().fold(command, |command, name| {
            let mut options = OsString::from("halt_on_error=1:abort_on_error=1:detect_leaks=0:");
            options.extend(std::env::var_os(name));
            command.with_variable(name, options)
        });
        // A backtrace would push a panic's message out of the last lines.
        let command = command.with_variable("RUST_BACKTRACE", "0");
        // `system("clear")` would put its escape codes into the answer.
        let command = command.with_variable("TERM", "dumb");
        Self { command, files: OsString::new(), machine: None, script: None, warnings: Vec::new() }
    }

    pub fn made_of(self, files: impl Into<OsString>) -> Self {
        Self { files: files.into(), ..self }
    }

    pub fn program(&self) -> &Path {
        self.command.program.as_ref()
    }

    pub fn command_within(&self, limits: Limits) -> CommandLine {
        let mut command = self.command.clone();
        command
            .arguments
            .splice(..0, self.machine.iter().flat_map(|machine| machine.options(limits)).map(Into::into));
        command
    }

    /// The same program, once its files are in another folder.
    pub fn moved(&self, from: &Path, to: &Path) -> Self {
        let moved = |path: PathBuf| match path.strip_prefix(from) {
            Ok(rest) => to.components().chain(rest.components()).collect(),
            Err(_) => path,
        };
        let mut runnable = self.clone().made_of(to);
        let CommandLine { program, arguments, environment } = &mut runnable.command;
        arguments.iter_mut().chain([program]).for_each(|word| *word = moved(word.clone().into()).into());
        for (_, list) in environment.iter_mut().filter(|(name, _)| name == "PYTHONPATH") {
            *list = std::env::join_paths(std::env::split_paths(list).map(moved)).unwrap_or_default();
        }
        runnable
    }
}
