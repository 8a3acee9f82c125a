//! The programs of a problem, as they are named. Nothing here has been read or built.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Author, Expectation, JudgeBuild};
use crate::base::Message;
use crate::base::names::with_slashes;
use crate::base::paths::real;
use crate::builtin::ProblemType;
use crate::text::Comparer;

#[derive(Clone, Debug, PartialEq)]
pub struct ProgramSpec {
    /// A source or an executable, from the working folder.
    pub file: PathBuf,
    /// Compiler flags, in place of the default ones.
    pub flags: Option<Vec<OsString>>,
    pub build: JudgeBuild,
}

impl ProgramSpec {
    pub fn of(file: PathBuf) -> Self {
        Self { file, flags: None, build: JudgeBuild::default() }
    }
}

/// Whose `long` and `rand()` a program has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Windows,
    Native,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CheckerSpec {
    Builtin(ProblemType),
    Comparer(Comparer),
    /// The protocol is `None` unless it is declared.
    Program(ProgramSpec, Option<Protocol>),
    /// Why the checker that a package asks for cannot be had.
    Unavailable(Message),
}

impl CheckerSpec {
    /// The protocol that this declares for `file`, which may be the source of its executable.
    pub fn protocol_of(&self, file: &Path) -> Option<Protocol> {
        let Self::Program(checker, protocol) = self else { return None };
        if real(&checker.file).with_extension("") == real(file).with_extension("") { *protocol } else { None }
    }
}

/// What the points that a checker or an interactor gives are out of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PointScale {
    /// It has to be seen from what the right answer gets.
    #[default]
    Unknown,
    Percent,
    OfTest,
}

/// The jury's side of an interactive problem.
#[derive(Clone, Debug, PartialEq)]
pub struct InteractorSpec {
    pub program: ProgramSpec,
    /// If it is declared: testlib, Kattis or CMS.
    pub protocol: Option<Protocol>,
    /// The solution gets the names of two pipes as its arguments, in place of standard streams, as CMS may have it.
    pub names_pipes: bool,
}

/// The jury's code that is built together with every solution of its language.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grader {
    /// Sources and headers, from the working folder.
    pub files: Vec<PathBuf>,
    /// Lines that go before a solution in C or C++, as DMOJ's `#include` of the header does.
    pub preamble: String,
}

/// How a checker or an interactor is called, and how it gives its verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    Testlib,
    Themis,
    Cms,
    /// As `Cms`, with the output before the answer.
    CmsSwapped,
    Kattis,
}

impl Protocol {
    /// In the order in which they are tried.
    pub const ALL: [Self; 5] = [Self::Testlib, Self::Cms, Self::CmsSwapped, Self::Kattis, Self::Themis];
}

/// As the config has it.
impl fmt::Display for Protocol {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// A program that is judged.
#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    pub program: ProgramSpec,
    pub expected: Expectation,
    /// A contestant's work is held to the contest's rules, and nothing is expected of it.
    pub author: Option<Author>,
}

impl Submission {
    pub fn passing(program: ProgramSpec) -> Self {
        Self::expecting(program, Expectation::passing())
    }

    pub fn expecting(program: ProgramSpec, expected: Expectation) -> Self {
        Self { program, expected, author: None }
    }

    pub fn name(&self) -> String {
        with_slashes(&self.program.file)
    }
}
