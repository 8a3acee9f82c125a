//! Where a contestant's program may take its input, and give its output.

use std::path::Path;

use super::{InOut, Problem, Setting};
use crate::base::names::{folded, unicode};

/// For the input, or for the output.
#[derive(Hash)]
pub struct IoRule {
    /// The usual name comes first. Empty if only the stream will do.
    pub names: Vec<String>,
    pub allows_stream: bool,
}

impl IoRule {
    pub fn of(problem: &Problem) -> InOut<Self> {
        let io = &problem.io;
        let test = problem.tests.first();
        let inputs = file_names(problem, &io.input_files, "INP", test.map(|test| &*test.input));
        let outputs = file_names(problem, &io.output_files, "OUT", test.map(|test| &*test.beside.path));
        InOut {
            input: Self::new(inputs, io.streams.map(|streams| streams.stdin)),
            output: Self::new(outputs, io.streams.map(|streams| streams.stdout)),
        }
    }

    fn new(names: Vec<String>, is_stream: Option<bool>) -> Self {
        let names = if is_stream == Some(true) { Vec::new() } else { names };
        Self { names, allows_stream: is_stream != Some(false) }
    }

    pub fn allows(&self, name: &str) -> bool {
        self.names.iter().any(|allowed| is_same_on_windows(allowed, name))
    }
}

fn file_names(
    problem: &Problem,
    files: &Setting<Vec<String>>,
    usual: &str,
    stored: Option<&Path>,
) -> Vec<String> {
    let mut names = vec![files[0].clone()];
    if files.declared().is_none() {
        names.push(format!("{}.{usual}", problem.name));
        // A test called `1.in` suggests `SUM.IN`.
        let extension = unicode(stored.and_then(Path::extension).unwrap_or_default()).to_uppercase();
        if extension == "IN" || extension == "ANS" {
            names.push(format!("{}.{extension}", problem.name));
        }
    }
    names
}

/// `written` is as a program has it: `.\sum.inp ` is `SUM.INP`.
pub fn is_same_on_windows(name: &str, written: &str) -> bool {
    folded(name) == folded(written.trim_start_matches(".\\").trim_end_matches([' ', '.']))
}
