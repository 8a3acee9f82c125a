//! One test, and one piece of work on it.

use crate::base::{Message, say};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Failure, Membership, Points};

#[derive(Clone)]
pub struct Test {
    pub input: PathBuf,
    /// The input's path from the problem's folder.
    pub relative: PathBuf,
    pub size: Option<u64>,
    pub is_link: bool,
    /// The place of the test among the tests of its problem, from 0.
    pub index: usize,
    pub beside: Answer,
    pub in_out: Answer,
    /// The same test with each of the problem's other output files as its answer.
    pub other_outputs: Box<[Test]>,
    pub membership: Membership,
    pub points: Points,
    pub time_limit: Duration,
    /// In bytes.
    pub memory_limit: u64,
    /// Why this test cannot be run.
    pub fault: Option<Arc<Failure>>,
}

/// Where an answer is, or would be.
#[derive(Clone)]
pub struct Answer {
    pub path: PathBuf,
    pub exists: bool,
    /// The file at `path` is an input, by its name or through a link. Then no answer exists, unless a package
    /// lists it as one.
    pub is_input: bool,
}

/// The two places for an answer: beside its input, or under `out`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Beside,
    Out,
}

impl Place {
    /// The advice for an answer here that is missing or out of date.
    pub fn how_to_write(self) -> Message {
        let command = match self {
            Self::Beside => "inp2out run --in-place",
            Self::Out => "inp2out run",
        };
        say!(
            "Write the answers with `{command}`.\n\
             If there is no config, add the folder and --solution.",
            command
        )
    }
}

/// One test to take through the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    /// An index into the command's problems.
    pub problem: usize,
    /// An index into that problem's `tests`.
    pub test: usize,
    pub entrant: Entrant,
}

impl Job {
    /// The same entrant solves the same problem.
    pub fn is_same_work(self, other: Self) -> bool {
        self.problem == other.problem && self.entrant == other.entrant
    }
}

/// Whose work a job is about. A number is an index into the problem's `submissions`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entrant {
    /// The jury's solution, whose output is the answer.
    Solution,
    /// A program that the setter judges.
    Program(usize),
    /// A source that a contestant handed in.
    Contestant(usize),
}

impl Entrant {
    pub fn submission(self) -> Option<usize> {
        match self {
            Self::Solution => None,
            Self::Program(index) | Self::Contestant(index) => Some(index),
        }
    }
}

impl Test {
    pub fn answer(&self, place: Place) -> &Answer {
        match place {
            Place::Beside => &self.beside,
            Place::Out => &self.in_out,
        }
    }

    pub fn each_output(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.other_outputs)
    }

    pub fn file_name(&self) -> &OsStr {
        self.relative.file_name().unwrap_or_default()
    }

    /// The path of the answer beside the input, from the problem's folder.
    pub fn relative_answer(&self) -> PathBuf {
        self.beside.path.iter().skip(self.input.iter().count() - self.relative.iter().count()).collect()
    }

    /// The path of the answer in `out`, from the problem's folder there. Both answers lie equally deep.
    pub fn relative_in_out(&self) -> PathBuf {
        let path = &self.in_out.path;
        path.iter().skip(path.iter().count().saturating_sub(self.relative_answer().iter().count())).collect()
    }
}

impl AsRef<Path> for Answer {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}
