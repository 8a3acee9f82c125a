//! Decides from an `Observation` what a program took for its input, and where its output is.
//!
//! Nothing here runs a program or opens a file.

mod contest;
mod input;
mod output;
mod series;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub use self::contest::{LONGEST_NAME, by_rules, may_need_no_input, wrong_input};
pub use self::input::{Finding, input, lacks_data, lacks_file, unnamed_input};
pub use self::output::{Output, Wanted, no_output, other_outputs, output};
pub use self::series::inputs;
use crate::base::names::{folded, unicode};
use crate::model::{InOut, Problem, Streams};
use crate::program::{FileNames, is_answer_like};

/// What is known before a run.
pub struct RunContext<'a> {
    pub files: &'a ProblemFiles,
    pub program: &'a Path,
    /// What the program's source suggests.
    pub hints: &'a FileNames,
    /// The folded names of the problem's inputs.
    pub tests: &'a BTreeSet<String>,
}

/// What a problem says of the files that its programs use.
#[derive(Default, Hash)]
pub struct ProblemFiles {
    /// The main file comes first.
    pub declared: InOut<Vec<String>>,
    /// What contestants would call the input, whether that is declared or not.
    pub usual_input: String,
    pub other_outputs: Vec<String>,
    pub streams: Option<Streams>,
    pub data: Vec<PathBuf>,
}

impl ProblemFiles {
    pub fn of(problem: &Problem) -> Self {
        Self {
            declared: problem.io.declared_names(),
            usual_input: problem.io.input_files[0].clone(),
            other_outputs: problem.io.other_outputs().to_vec(),
            streams: problem.io.streams,
            data: problem.data.clone(),
        }
    }

    pub fn is_inputs_name(&self, key: &str, test: &OsStr) -> bool {
        key == folded(test) || key == folded(&self.usual_input)
    }

    pub fn is_answers_name(&self, key: &str) -> bool {
        is_answer_like(key) || self.declared.output.iter().any(|name| folded(name) == key)
    }

    /// The name under which a program that lists its folder finds the input.
    pub fn listed_name(&self, test: &OsStr) -> String {
        let test = unicode(test);
        // No program looks for `01` or `x.in.1`.
        let is_numbered = test.rsplit('.').next().is_some_and(|end| end.starts_with(char::is_numeric));
        if is_numbered || !self.declared.input.is_empty() { self.usual_input.clone() } else { test }
    }
}
