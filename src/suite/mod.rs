//! Tests on disk: finding them, naming their answers, and storing those safely.

mod backup;
mod cache;
mod draft;
mod find;
mod guard;
mod ledger;
mod listing;
mod naming;
mod numbering;
mod pairing;
mod rules;
mod store;
mod temporary;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use backup::Backups;
pub use cache::Cache;
pub use draft::Draft;
pub use guard::{check_holds_no_source, check_report_path, check_writes};
pub use ledger::Ledger;
pub use listing::Listing;
pub use rules::{Checking, Themis};
pub use store::Store;
pub use temporary::{create_folder_in, create_in, put_in_place, remove_leftovers, write_new, write_whole};

use crate::config::{Problem, paths};
use crate::os;
use crate::outcome::{Failure, Status, cannot};
use crate::text::Readable;
use crate::text::names::printable;

/// The tests of one problem.
pub struct TestSet {
    pub problem: Problem,
    /// The problem's folder under `out`.
    pub out: PathBuf,
    /// Those that were asked for, in natural order.
    pub tests: Vec<Test>,
    pub themis: Option<Themis>,
    /// Where the stored answers are: beside the inputs, unless there are only some in `out`.
    pub answers: Place,
    /// Answers that have no input.
    pub orphans: Vec<PathBuf>,
    /// Files in `out` that look like inputs.
    inputs_in_out: Vec<PathBuf>,
    leftovers: Vec<PathBuf>,
}

pub struct Test {
    pub input: PathBuf,
    /// The input's path below the problem's folder.
    pub below: PathBuf,
    pub size: Option<u64>,
    /// Among all the tests of its problem, from 0.
    pub place: usize,
    beside: Answer,
    in_out: Answer,
    is_link: bool,
    /// Why this test cannot be run.
    fault: Option<Arc<str>>,
}

/// Where an answer is, or would be.
pub struct Answer {
    pub path: PathBuf,
    pub exists: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Beside,
    Out,
}

impl Test {
    pub fn answer(&self, place: Place) -> &Answer {
        match place {
            Place::Beside => &self.beside,
            Place::Out => &self.in_out,
        }
    }

    /// Fails if the test cannot be run at all.
    pub fn require_usable(&self) -> Result<(), Failure> {
        self.fault
            .as_deref()
            .map_or(Ok(()), |fault| Err(Failure::new(Status::IoError, fault).of_every_test()))
    }
}

impl Readable for Test {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        if let Some(fault) = &self.fault {
            return Err(io::Error::other(fault.to_string()));
        }
        let what = if self.is_link { "cannot follow this link to an input" } else { "cannot read the input" };
        match os::open_regular(&self.input) {
            Ok(file) => Ok(Box::new(file)),
            Err(error) => Err(io::Error::new(error.kind(), format!("{what}: {error}"))),
        }
    }
}

impl Readable for Answer {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(os::open_regular(&self.path).map_err(cannot("read", &self.path))?))
    }
}

impl AsRef<Path> for Answer {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

impl TestSet {
    pub fn stored_answer<'a>(&self, test: &'a Test) -> Result<&'a Answer, Failure> {
        let answer = test.answer(self.answers);
        let lack = || format!("there is no {}; `inp2out run` writes answers", printable(&answer.path));
        answer.exists.then_some(answer).ok_or_else(|| Failure::new(Status::MissingAnswer, lack()))
    }

    pub fn has_input(&self, below: &Path) -> bool {
        paths::join(&self.problem.dir, below).symlink_metadata().is_ok()
    }
}
