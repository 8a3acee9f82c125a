//! The ways to call a checker and to read its verdict, one module each.

mod cms;
mod crashes;
pub mod interaction;
mod kattis;
mod ruling;
mod testlib;
mod themis;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use self::crashes::Reports;
pub use self::ruling::{Grade, RawScore, Rejection, Ruling};
use super::Input;
use crate::base::resources::Limits;
use crate::base::wording::shortened;
use crate::base::{Message, say};
use crate::model::{Failure, InOut, Points, Protocol, Verdict};
use crate::os::Excerpt;
use crate::program::{Execution, Program, Scratch};
use crate::text::{self, Readable};

/// The macro by which a source that speaks several protocols chooses this protocol.
pub fn switch(protocol: Protocol) -> Option<&'static str> {
    match protocol {
        Protocol::Cms | Protocol::CmsSwapped => Some("CMS"),
        Protocol::Themis => Some("THEMIS"),
        Protocol::Testlib | Protocol::Kattis => None,
    }
}

/// The protocol that differs only in taking the output for the answer, and the answer for the output.
pub fn mirror(protocol: Protocol) -> Option<Protocol> {
    match protocol {
        Protocol::Cms => Some(Protocol::CmsSwapped),
        Protocol::CmsSwapped => Some(Protocol::Cms),
        Protocol::Testlib | Protocol::Themis | Protocol::Kattis => None,
    }
}

/// One run of a checker or an interactor.
#[derive(Clone)]
pub struct Call<'a> {
    pub program: &'a Program,
    /// What an error calls the program, such as "the checker".
    pub name: Message,
    pub limits: Limits,
    /// The flags follow the protocol's own arguments.
    pub flags: &'a [String],
    pub input: Input<'a>,
    pub output: &'a dyn Readable,
    pub answer: &'a dyn Readable,
    /// What the problem calls its inputs, and its answers.
    pub declared_names: &'a InOut<Vec<String>>,
    /// The other files in the test's folder.
    pub extra_files: &'a [PathBuf],
}

struct Ended {
    execution: Execution,
    /// Standard output.
    printed: Excerpt,
}

impl Call<'_> {
    /// Runs the program once, as a checker.
    pub fn check(&self, protocol: Protocol) -> Result<Ruling, Failure> {
        match protocol {
            Protocol::Testlib => {
                let Ended { execution, printed } = self.run_with_files(&["input", "output", "answer"])?;
                testlib::ruling(&execution, &printed.tail(), self)
            }
            Protocol::Cms => cms::ruling(self.run_with_files(&["input", "answer", "output"])?, &self.name),
            Protocol::CmsSwapped => {
                cms::ruling(self.run_with_files(&["input", "output", "answer"])?, &self.name)
            }
            Protocol::Kattis => kattis::run(self, &mut self.scratch_with_output_on_stdin()?),
            Protocol::Themis => themis::check(self),
        }
    }

    fn scratch(&self) -> io::Result<Scratch> {
        Scratch::new(self.limits.output + 2 * self.input.size)
    }

    /// Runs the program in a folder with the files `input`, `output` and `answer`.
    fn run_with_files(&self, arguments: &[&str]) -> Result<Ended, Failure> {
        let mut work = self.scratch()?;
        provide(&mut work, &["input"], self.input.text)?;
        provide(&mut work, &["output"], self.output)?;
        provide(&mut work, &["answer"], self.answer)?;
        self.run(&mut work, arguments)
    }

    /// A folder with the files `input` and `answer`.
    fn scratch_with_output_on_stdin(&self) -> io::Result<Scratch> {
        let mut work = self.scratch()?;
        provide(&mut work, &["input"], self.input.text)?;
        provide(&mut work, &["answer"], self.answer)?;
        provide_stdin(&work, self.output)?;
        Ok(work)
    }

    fn run(&self, work: &mut Scratch, arguments: &[impl AsRef<OsStr>]) -> Result<Ended, Failure> {
        let arguments: Vec<_> =
            arguments.iter().map(AsRef::as_ref).chain(self.flags.iter().map(AsRef::as_ref)).collect();
        let mut execution = self.program.run(work, &arguments, self.limits)?;
        if execution.claims_success
            && execution.exit.is_err()
            && self.reports_in(&[&execution.stderr.head(), &execution.stderr.tail()])? == Reports::Quoted
        {
            execution.exit = Ok(0);
        }
        Ok(Ended { execution, printed: excerpt_of(work.stdout())? })
    }
}

fn provide(scratch: &mut Scratch, names: &[impl AsRef<Path>], text: &dyn Readable) -> io::Result<()> {
    scratch.provide(names, |file: &mut dyn Write| text::copy_as_plain_text(text.reader()?, file).map(drop))
}

fn provide_stdin(scratch: &Scratch, text: &dyn Readable) -> io::Result<()> {
    scratch.set_stdin(|file| text::copy_as_plain_text(text.reader()?, file).map(drop))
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

fn number(text: &str, most: f64) -> Option<Points> {
    let number = text.trim().replace(',', ".").parse().ok()?;
    (0.0..=most).contains(&number).then(|| Points::from_f64(number))
}

fn fraction(text: &str, program: &Message) -> Result<RawScore, Failure> {
    let fault = say!("{program} gave `{text}` in place of a score from 0 to 1", program, text = quote(text));
    number(text, 1.0).map(RawScore::Fraction).ok_or(jury_error(fault))
}

fn points(text: &str, program: &Message) -> Result<RawScore, Failure> {
    let fault = say!("{program} gave `{text}` in place of a number of points", program, text = quote(text));
    number(text, f64::MAX).map(RawScore::Points).ok_or(jury_error(fault))
}

fn quote(text: &str) -> Message {
    Message::verbatim(shortened(text.trim(), 60))
}

fn unexpected_exit(code: i32, comment: &str, program: &Message) -> Failure {
    let failure = jury_error(say!("{program} ended with exit code {code}", program, code));
    if comment.is_empty() { failure } else { failure.noting(Message::verbatim(comment)) }
}

/// The message names the program that is at fault.
pub fn jury_error(message: Message) -> Failure {
    Failure::new(Verdict::CheckerError, message)
}
