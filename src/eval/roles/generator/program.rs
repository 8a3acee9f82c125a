//! One run of the user's generator.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use crate::base::resources::Limits;
use crate::base::wording::{counted, printable};
use crate::eval::roles::files::{Files, Run};
use crate::model::{Failure, Verdict};
use crate::{os, text};

const PART_TO_KEEP: &str = "keep only the part that writes the input, and take out the calls that run solutions and \
    compare answers, with the loop around them: `gen` and `stress` do that";

pub struct GeneratorProgram {
    pub files: Files,
    pub limits: Limits,
    /// Tells it from the other generators of a command.
    pub key: u128,
}

#[derive(Hash)]
pub struct Call {
    pub arguments: Vec<String>,
    /// What its clock shows, whether or not the arguments have it too.
    pub seed: u32,
}

/// The inputs of one run.
pub struct Made {
    /// Its folder holds them.
    _run: Run,
    /// In natural order. Never empty.
    inputs: Vec<PathBuf>,
    pub is_printed: bool,
    pub warnings: Vec<String>,
}

impl GeneratorProgram {
    pub fn run(&self, call: &Call, limits: Limits) -> Result<Made, Failure> {
        let (program, name) = (&self.files.program, printable(self.files.program.file()));
        let advice = || format!("{name} starts other programs; {PART_TO_KEEP}");
        let arguments: Vec<_> = call.arguments.iter().map(OsStr::new).collect();
        let mut run = self.files.generate(&arguments, call.seed, limits).map_err(|failure| {
            let failure = blamed(failure);
            if failure.verdict == Verdict::TimeLimit && program.starts_programs() {
                failure.noting(advice())
            } else {
                failure
            }
        })?;
        let found =
            run.execution.require_success().map_err(blamed).and_then(|_| {
                self.files.inputs(&mut run).map_err(|failure| failure.blaming("the generator:"))
            });
        let is_printed = found.as_ref().is_ok_and(|inputs| inputs[0].name.is_none());
        let mut warnings = std::mem::take(&mut run.warnings);
        match self.drives(&run) {
            Some(false) => {}
            // Each round of a stress test writes over the input of the one before.
            Some(true) if !is_printed && found.as_ref().is_ok_and(|inputs| inputs.len() == 1) => {
                return Err(Failure::new(Verdict::NoOutput, advice()).caused_by(self.key));
            }
            _ => {
                warnings.push(format!("{name} starts other programs; if it is a stress test, {PART_TO_KEEP}"))
            }
        }
        let inputs = found.map_err(|failure| {
            if self.drives(&run) == Some(false) { failure } else { failure.noting(advice()) }
        })?;
        Ok(Made {
            inputs: inputs.into_iter().map(|input| input.path).collect(),
            is_printed,
            warnings,
            _run: run,
        })
    }

    /// Tells whether it started programs, other than to pause. `None` if only its source suggests so.
    fn drives(&self, run: &Run) -> Option<bool> {
        match self.files.program.starts_programs() {
            true => run.execution.was_watched.then(|| run.started_programs()),
            false => Some(false),
        }
    }

    pub fn traced(&self, call: &Call, failure: Failure) -> Failure {
        let words =
            [printable(self.files.program.file())].into_iter().chain(call.arguments.iter().map(printable));
        let words: Vec<_> = words.map(|word| os::shell_word(&word)).collect();
        failure.noting(format!("the generator was run as: {}", words.join(" ")))
    }

    pub fn unrepeatable(&self) -> String {
        format!(
            "{} gave different inputs in two runs with the same seed, so its tests cannot be made again; \
             seed it from its last argument",
            printable(self.files.program.file())
        )
    }
}

impl Made {
    pub fn count(&self) -> usize {
        self.inputs.len()
    }

    /// The tests have their numbers by now.
    pub fn require_count(&self, expected: usize) -> Result<(), Failure> {
        if self.count() == expected {
            return Ok(());
        }
        let message = format!(
            "wrote {}, and not the {expected} that an earlier run led to expect; let it always print its input, \
             or always write the same files",
            counted(self.count(), "input")
        );
        Err(blamed(Failure::new(Verdict::NoOutput, message)))
    }

    pub fn copy(&self, part: usize, input: &mut dyn Write) -> Result<(), Failure> {
        let file = &self.inputs[part];
        if file.metadata()?.len() == 0 {
            let message = match self.is_printed {
                true => "printed nothing; it must print the input, or write it to a file".into(),
                false => format!("left {} empty", printable(file.file_name().unwrap_or_default())),
            };
            return Err(blamed(Failure::new(Verdict::NoOutput, message)));
        }
        Ok(text::copy_with_lf(File::open(file)?, input)?)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let hashes = |made: &Self| -> Vec<_> {
            made.inputs.iter().map(|file| text::content_hash(&file.as_path()).ok()).collect()
        };
        hashes(self) == hashes(other)
    }
}

fn blamed(failure: Failure) -> Failure {
    failure.blaming("the generator").having_used(None)
}
