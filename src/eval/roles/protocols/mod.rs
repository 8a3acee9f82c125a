//! The ways to call a checker and to read its verdict, one module each.

mod cms;
pub mod interaction;
mod kattis;
mod testlib;
mod themis;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Input;
use crate::base::resources::Limits;
use crate::base::wording::shortened;
use crate::model::{Failure, Protocol, Verdict};
use crate::os::Excerpt;
use crate::program::{Execution, Program, Scratch};
use crate::text::{self, Readable};

pub fn convention(protocol: Protocol) -> &'static dyn Convention {
    match protocol {
        Protocol::Testlib => &testlib::Testlib,
        Protocol::Themis => &themis::Themis,
        Protocol::Cms => &cms::Cms { is_swapped: false },
        Protocol::CmsSwapped => &cms::Cms { is_swapped: true },
        Protocol::Kattis => &kattis::Kattis,
    }
}

pub trait Convention {
    /// Runs the checker once.
    fn call(&self, call: &Call) -> Result<Ruling, Failure>;

    /// The macro by which a source that speaks several protocols chooses this one.
    fn switch(&self) -> Option<&'static str> {
        None
    }

    fn is_optimised(&self) -> bool {
        true
    }

    /// The protocol that differs only in taking the output for the answer, and the answer for the output.
    fn mirror(&self) -> Option<Protocol> {
        None
    }
}

/// One question to a checker.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub program: &'a Program,
    pub limits: Limits,
    /// They follow the protocol's own arguments.
    pub flags: &'a [String],
    pub input: Input<'a>,
    pub output: &'a dyn Readable,
    pub answer: &'a dyn Readable,
    /// What the problem calls its inputs, and its answers.
    pub declared_names: &'a [Vec<String>; 2],
    /// Lists the further files in the test's folder.
    pub extra_files: &'a dyn Fn() -> Vec<PathBuf>,
}

/// What a checker or an interactor said.
#[derive(Debug)]
pub struct Ruling {
    pub score: Score,
    pub comment: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    /// From 0 to 1.
    Fraction(f64),
    /// Out of a number that the checker does not give.
    Points(f64),
    /// Less than full marks, by no known measure.
    Partial,
}

impl Call<'_> {
    fn scratch(&self) -> io::Result<Scratch> {
        Scratch::new(self.limits.output + 2 * self.input.size)
    }

    /// A folder with the files `input`, `output` and `answer`.
    fn scratch_with_files(&self) -> io::Result<Scratch> {
        let mut work = self.scratch()?;
        for (name, text) in [("input", self.input.text), ("output", self.output), ("answer", self.answer)] {
            provide(&mut work, &[name], text)?;
        }
        Ok(work)
    }

    /// Also returns what was printed on standard output.
    fn run(
        &self,
        work: &mut Scratch,
        arguments: &[impl AsRef<OsStr>],
    ) -> Result<(Execution, Excerpt), Failure> {
        let arguments: Vec<_> =
            arguments.iter().map(AsRef::as_ref).chain(self.flags.iter().map(AsRef::as_ref)).collect();
        let execution = self.program.run(work, &arguments, self.limits)?;
        Ok((execution, excerpt_of(work.stdout())?))
    }
}

fn provide(scratch: &mut Scratch, names: &[impl AsRef<Path>], text: &dyn Readable) -> io::Result<()> {
    scratch.provide(names, |file: &mut dyn Write| text::copy_as_plain_text(text.reader()?, file).map(drop))
}

fn excerpt_of(file: &Path) -> io::Result<Excerpt> {
    let mut excerpt = Excerpt::default();
    text::copy_as_plain_text(File::open(file)?, &mut excerpt)?;
    Ok(excerpt)
}

/// The parts that are not blank, one below the other.
fn joined(parts: &[&str]) -> String {
    parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn number(text: &str, most: f64, wanted: &str) -> Result<f64, Failure> {
    let parsed = text.trim().replace(',', ".").parse().ok();
    parsed.filter(|number| (0.0..=most).contains(number)).ok_or_else(|| {
        Failure::new(Verdict::Crashed, format!("gave `{}` in place of {wanted}", shortened(text.trim(), 60)))
    })
}

fn fraction(text: &str) -> Result<Score, Failure> {
    number(text, 1.0, "a score from 0 to 1").map(Score::Fraction)
}

fn points(text: &str) -> Result<Score, Failure> {
    number(text, f64::MAX, "a number of points").map(Score::Points)
}

fn unexpected_exit(code: i32, comment: &str) -> Failure {
    Failure::new(Verdict::Crashed, joined(&[&format!("ended with exit code {code}"), comment]))
}
