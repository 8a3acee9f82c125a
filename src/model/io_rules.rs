//! Where a contestant's program may take its input, and give its output.

use std::path::Path;

use super::{Problem, Setting};
use crate::base::names::{folded, unicode};

/// For the input, or for the output.
#[derive(Hash)]
pub struct IoRule {
    /// The usual one first. Empty if only the stream will do.
    pub names: Vec<String>,
    pub allows_stream: bool,
}

impl IoRule {
    /// For the input and for the output.
    pub fn of(problem: &Problem) -> [Self; 2] {
        let (io, test) = (&problem.io, problem.tests.first());
        let rule =
            |files: &Setting<Vec<String>>, extension, stored: Option<&Path>, is_stream: Option<bool>| {
                let mut names = vec![files[0].clone()];
                if files.declared().is_none() {
                    // As in `SUM.IN` for a test `1.in`.
                    let stored = stored.and_then(Path::extension).map(|own| unicode(own).to_uppercase());
                    let stored = stored.filter(|own| ["IN", "ANS"].contains(&&own[..]));
                    names.extend(
                        [extension]
                            .into_iter()
                            .chain(stored.as_deref())
                            .map(|end| format!("{}.{end}", problem.name)),
                    );
                }
                names.retain(|_| is_stream != Some(true));
                Self { names, allows_stream: is_stream != Some(false) }
            };
        let input = test.map(|test| &*test.input);
        let answer = test.map(|test| &*test.beside.path);
        [
            rule(&io.input_files, "INP", input, io.streams.map(|streams| streams.stdin)),
            rule(&io.output_files, "OUT", answer, io.streams.map(|streams| streams.stdout)),
        ]
    }

    pub fn allows(&self, name: &str) -> bool {
        self.names.iter().any(|own| is_same_on_windows(own, name))
    }
}

/// `written` is as a program has it: `.\sum.inp ` is `SUM.INP`.
pub fn is_same_on_windows(name: &str, written: &str) -> bool {
    folded(name) == folded(written.trim_start_matches(".\\").trim_end_matches([' ', '.']))
}
