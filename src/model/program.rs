//! The programs of a problem, as they are named. Nothing here has been read or built.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::Deserialize;

use super::Verdict;
use crate::base::names::with_slashes;
use crate::builtin::ProblemType;
use crate::text::Comparer;

#[derive(Clone, Debug, PartialEq)]
pub struct ProgramSpec {
    /// A source or an executable, from the working folder.
    pub file: PathBuf,
    /// Compiler flags, in place of the default ones.
    pub flags: Option<Vec<OsString>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CheckerSpec {
    Builtin(ProblemType),
    Comparer(Comparer),
    /// With its protocol, if that is declared.
    Program(ProgramSpec, Option<Protocol>),
    /// Why the checker that a package asks for cannot be had.
    Unavailable(String),
}

/// How a checker is called, and how it gives its verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Themis,
}

/// A program that is judged.
#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    pub program: ProgramSpec,
    /// `Ok` is expected of every test, and any other verdict of at least one.
    pub expected: Verdict,
}

impl Submission {
    pub fn name(&self) -> String {
        with_slashes(&self.program.file)
    }
}

/// Tests that the generator makes from the same arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct TestGroup {
    pub count: usize,
    pub args: Vec<String>,
}
