//! The built-in problem types. Nothing here touches files, threads or processes.

mod bishop;
mod bit_grid;
mod checkers;
mod generator;
mod picture;
mod random;
mod robot;
mod rows;
#[cfg(test)]
mod tests;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::io::{Read, Write};
use std::str::FromStr;

pub use picture::{Picture, Tile};
pub use random::Random;

use self::generator::BuiltinGenerator;
use self::rows::Candidates;
use crate::base::wording::suggestion;
use crate::base::{Message, ToMessage, say};
use crate::text::{Error, LineFormat, Readable, Scanner, Words, is_written_by};

const TYPES: &[&BuiltinProblem] = &[&checkers::CHECKERS, &bishop::BISHOP, &robot::ROBOT];

/// The bytes that tell one type's input from another's.
const HEAD: usize = 96;

/// What a problem type provides.
struct BuiltinProblem {
    name: &'static str,
    /// Tells whether a file that starts with these two lines, trimmed, looks like an input of this type.
    resembles: fn(header: &str, second_line: &str) -> bool,
    solve: fn(input: &mut Scanner, answer: &mut dyn Write) -> Result<(), Error>,
    /// Holds an input to the contest's limits, which are tighter than the solver's.
    validate: fn(input: &mut Scanner) -> Result<(), Error>,
    /// Says why `answer` is wrong, if it is.
    verify: fn(input: &mut Scanner, answer: &mut Words) -> Result<Option<Message>, Error>,
    /// Draws the input with its answer.
    pictures: fn(input: &mut Scanner) -> Result<Vec<Picture>, Error>,
    /// Shrinks an input on which a program fails.
    simpler: fn(input: &[u8]) -> Candidates<'_>,
    generator: &'static BuiltinGenerator,
    line_format: LineFormat,
    cpp_source: CppSource,
}

/// The type in C++, for a judge that cannot call this program.
#[derive(Clone, Copy)]
pub struct CppSource {
    /// Defines `is_legal` and `solve`, in the terms of `formats/write/cpp/text.cpp`.
    pub text: &'static str,
    /// The text of a type with many right answers also defines `fault`.
    pub has_many_answers: bool,
}

/// A built-in problem type: `checkers`, `bishop` or `robot`. Get one by parsing its name.
#[derive(Clone, Copy)]
pub struct ProblemType(&'static BuiltinProblem);

/// A name that is not a built-in problem type.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
pub struct UnknownType(String);

impl ToMessage for UnknownType {
    fn to_message(&self) -> Message {
        let choices = suggestion(&self.0, &ProblemType::names());
        say!("unknown type `{name}`\n{choices}", name = self.0, choices)
    }
}

impl ProblemType {
    /// Reads one input and writes its answer. Neither side needs buffering.
    ///
    /// # Errors
    /// The input is invalid, or reading or writing failed. Discard what was written by then: a long
    /// answer is streamed while its input is still being read.
    pub fn solve(self, input: impl Read, mut answer: impl Write) -> Result<(), Error> {
        self.read(input, |input| (self.0.solve)(input, &mut answer))?;
        Ok(answer.flush()?)
    }

    pub(crate) fn validate(self, input: impl Read) -> Result<(), Error> {
        self.read(input, self.0.validate)
    }

    pub(crate) fn line_format(self) -> LineFormat {
        self.0.line_format
    }

    /// Why `answer` is wrong, if it is. An error is about the input.
    pub(crate) fn verify(self, input: impl Read, answer: impl Read) -> Result<Option<Message>, Error> {
        self.read(input, |input| (self.0.verify)(input, &mut Words::new(answer)?))
    }

    /// As [`Self::verify`]. The solver's own bytes need no checker, which takes far longer over a long answer.
    pub(crate) fn check(self, input: &dyn Readable, answer: &dyn Readable) -> Result<Option<Message>, Error> {
        let solve = |sink: &mut dyn Write| input.reader().is_ok_and(|input| self.solve(input, sink).is_ok());
        // The checker of a type with one right answer is its solver.
        if self.0.cpp_source.has_many_answers && is_written_by(answer.reader()?, solve).unwrap_or(false) {
            return Ok(None);
        }
        self.verify(input.reader()?, answer.reader()?)
    }

    pub(crate) fn generator(self) -> &'static BuiltinGenerator {
        self.0.generator
    }

    pub(crate) fn simpler(self, input: &[u8]) -> Candidates<'_> {
        (self.0.simpler)(input)
    }

    pub(crate) fn pictures(self, input: impl Read) -> Result<Vec<Picture>, Error> {
        self.read(input, self.0.pictures)
    }

    pub(crate) fn cpp_source(self) -> CppSource {
        self.0.cpp_source
    }

    /// The type that an input starts like.
    pub(crate) fn guess(input: impl Read) -> Option<Self> {
        let mut input = Scanner::new(input).ok()?;
        let head = input.upcoming(HEAD).ok()?;
        Self::resembling(&head[..head.len().min(HEAD)])
    }

    /// Runs `parse`; if it fails on what looks like another type's input, the error says so.
    fn read<T>(
        self,
        input: impl Read,
        parse: impl FnOnce(&mut Scanner) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut input = Scanner::new(input)?;
        let head = input.upcoming(1)?;
        let head = head[..head.len().min(HEAD)].to_vec();
        parse(&mut input).map_err(|error| match Self::resembling(&head) {
            Some(other) if other != self => error.hint(say!("This looks like a `{other}` input.", other)),
            _ => error,
        })
    }

    fn resembling(head: &[u8]) -> Option<Self> {
        let head = String::from_utf8_lossy(head);
        let mut lines = head.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        let header = lines.next()?;
        let second_line = lines.next()?;
        Self::all().find(|kind| (kind.0.resembles)(header, second_line))
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        TYPES.iter().map(|&problem| Self(problem))
    }

    pub(crate) fn names() -> Vec<&'static str> {
        TYPES.iter().map(|problem| problem.name).collect()
    }
}

/// Tells whether `line` is exactly `count` numbers.
fn is_numbers(line: &str, count: usize) -> bool {
    let words = || line.split_whitespace();
    words().count() == count && words().all(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
}

impl FromStr for ProblemType {
    type Err = UnknownType;

    fn from_str(name: &str) -> Result<Self, UnknownType> {
        Self::all().find(|kind| kind.0.name == name).ok_or_else(|| UnknownType(name.to_owned()))
    }
}

impl PartialEq for ProblemType {
    fn eq(&self, other: &Self) -> bool {
        self.0.name == other.0.name
    }
}

impl Eq for ProblemType {}

impl Hash for ProblemType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name.hash(state);
    }
}

impl ToMessage for ProblemType {
    fn to_message(&self) -> Message {
        self.0.name.to_message()
    }
}

impl fmt::Display for ProblemType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.0.name)
    }
}

impl fmt::Debug for ProblemType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
