//! What one run did, as plain data. The same type serves every system, whether it can watch a program or not.

use std::path::{Path, PathBuf};

use super::names;
use crate::base::names::folded;
use crate::base::resources::Usage;
use crate::model::{Failure, Reason, Verdict};

/// An observation keeps this many bytes of standard output.
pub const PRINTED_START: usize = 256;

#[derive(Default)]
pub struct Observation {
    /// A limit that the program passed, a crash, or an exit code other than 0.
    pub failure: Option<Failure>,
    pub usage: Option<Usage>,
    /// The system or an observer showed the requests for files. Otherwise only the folder and the source tell what the program did.
    pub is_watched: bool,
    pub input: InputKind,
    pub read_stdin: bool,
    pub stdout: PathBuf,
    /// Standard output is not blank.
    pub has_printed: bool,
    /// The start of standard output.
    pub printed: String,
    /// Standard error is not blank.
    pub has_errors: bool,
    pub given: Vec<Given>,
    pub missed: Vec<Missed>,
    /// The files in its folder that the program made or changed, sorted by name.
    pub written: Vec<Written>,
    /// Its author's files outside its folder that the program read.
    pub stray_reads: Vec<PathBuf>,
    /// What the program wrote, or tried to, where no output can be taken from.
    pub stray_writes: Vec<String>,
    /// A name for the input that the program wrote to.
    pub overwritten: Option<String>,
    /// Two paths of the input that the program opened, such as `1/A.INP` and `2/A.INP`.
    pub next_in_series: Option<(String, String)>,
    pub has_listed_folder: bool,
    /// How often a program was started, or was to be.
    pub starts: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum InputKind {
    #[default]
    None,
    Empty,
    Blank,
    Text,
}

/// A file that was put in the program's folder.
pub struct Given {
    /// As the program wrote it.
    pub name: String,
    pub key: String,
    pub path: PathBuf,
    pub content: Content,
    pub was_opened: bool,
    pub reading: Reading,
    /// A real file of this name exists. It is only searched for if the program read the input twice.
    pub has_original: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Content {
    /// The input, under the test's name or the problem's.
    Input,
    /// The input, under a name that may stand for something else.
    Guess,
    /// One of `data`, or of the problem's other input files.
    Declared(PathBuf),
    /// A file that the program asked for, from the test's folder or from beside a generator.
    Beside(PathBuf),
}

/// Whether a program read a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Yes,
    No,
    /// The run was not seen.
    Unknown,
}

/// A name that the program asked for in vain.
pub struct Missed {
    pub name: String,
    /// Otherwise the program only asked whether the file exists.
    pub was_opened: bool,
}

#[derive(Default)]
pub struct Written {
    pub name: String,
    pub key: String,
    pub path: PathBuf,
    pub size: u64,
    /// Only a generator's files are hashed.
    pub hash: Option<u128>,
    pub is_blank: bool,
    pub is_read_back: bool,
    /// Standard output has the same text.
    pub is_also_printed: bool,
}

impl Given {
    pub fn new(name: &str, path: PathBuf, content: Content) -> Self {
        Self {
            name: name.to_owned(),
            key: names::key(name),
            path,
            content,
            was_opened: false,
            reading: Reading::Unknown,
            has_original: false,
        }
    }

    pub fn is_copy_of_input(&self) -> bool {
        matches!(self.content, Content::Input | Content::Guess)
    }

    pub fn was_read(&self) -> bool {
        self.reading == Reading::Yes
    }
}

impl Observation {
    pub fn read_copies(&self) -> impl Iterator<Item = &Given> {
        self.given.iter().filter(|file| file.is_copy_of_input() && file.was_read())
    }

    /// The names of the files besides the input that the program was given and opened.
    pub fn other_inputs(&self) -> Vec<String> {
        let opened = self.given.iter().filter(|file| !file.is_copy_of_input() && file.was_opened);
        opened.map(|file| names::last_part(&file.name).to_owned()).collect()
    }

    /// The file that the program wrote under this name, in any letter case.
    pub fn written_as(&self, name: &str) -> Option<&Path> {
        let twins = self.written.iter().filter(|file| file.key == folded(name));
        twins.min_by_key(|file| file.name != name).map(|file| &*file.path)
    }

    /// The first start is the program's own.
    pub fn started_programs(&self) -> bool {
        self.starts > 1
    }

    /// A run that ended badly keeps its verdict, and gets `reason` as the cause.
    pub fn failure_for(&self, reason: impl Into<Reason>) -> Failure {
        match self.failure.clone() {
            Some(failure) => failure.because(reason),
            None => Failure::new(Verdict::NoOutput, reason).having_used(self.usage),
        }
    }
}
