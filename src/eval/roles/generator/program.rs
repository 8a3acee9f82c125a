//! One run of the user's generator.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::base::resources::Limits;
use crate::base::traces::Traces;
use crate::base::wording::printable;
use crate::base::{Memo, Message, say};
use crate::eval::roles::runner::{Run, Runner, names};
use crate::model::{Advice, Failure, Reason, Verdict};
use crate::{os, text};

#[derive(Hash)]
pub struct GeneratorProgram {
    pub runner: Runner,
    pub limits: Limits,
    /// Tells it from the other generators of a command, without building it.
    pub id: Memo<u128>,
}

#[derive(Hash)]
pub struct Invocation {
    pub arguments: Vec<String>,
    /// What the generator's clock shows, whether or not the arguments have the seed too.
    pub seed: u32,
}

pub struct GeneratedInputs {
    /// The inputs last as long as the run's folder.
    _run: Run,
    /// In natural order. Never empty.
    pub files: Vec<PathBuf>,
    pub is_printed: bool,
    pub advice: Vec<Advice>,
}

impl GeneratorProgram {
    pub fn run(&self, invocation: &Invocation, limits: Limits) -> Result<GeneratedInputs, Failure> {
        let file = self.runner.program.file();
        let may_start_programs = self.runner.program.starts_programs();
        let remedy = say!(
            "Keep only the part that writes the input.\n\
             Take out the loop that runs solutions and compares answers.\n\
             `gen` and `stress` do that work for you."
        );
        let is_stress_test = say!("{file} starts other programs\n{remedy}", file, remedy);
        let arguments: Vec<_> = invocation.arguments.iter().map(OsStr::new).collect();
        let mut run = match self.runner.generate(&arguments, invocation.seed, limits) {
            Ok(run) => run,
            Err(failure) if failure.verdict == Verdict::TimeLimit && may_start_programs => {
                return Err(blamed(failure).noting(is_stress_test));
            }
            Err(failure) => return Err(blamed(failure)),
        };
        // Where the run was not watched, only the source suggests that it starts programs.
        let has_started =
            may_start_programs && run.execution.was_watched && run.observation.started_programs();
        let is_suspect = has_started || may_start_programs && !run.execution.was_watched;
        let inputs = match run.execution.require_success().and_then(|_| self.runner.inputs(&run)) {
            Ok(inputs) => inputs,
            Err(failure) if is_suspect => return Err(blamed(failure).noting(is_stress_test)),
            Err(failure) => return Err(blamed(failure)),
        };
        let is_printed = inputs[0].name.is_none();
        // Each round of a stress test writes over the input of the round before, and what it prints is a report.
        let seen = &run.observation;
        let is_report = !seen.written.is_empty() || names::is_progress_like(&seen.printed);
        if is_suspect && inputs.len() == 1 && (!is_printed || is_report) {
            return Err(Failure::new(Verdict::NoOutput, is_stress_test).caused_by(*self.id));
        }
        let mut traces = Traces::default();
        if !is_printed {
            traces.search_file(&run.observation.stdout)?;
        }
        for input in &inputs {
            traces.search_file(&input.path)?;
        }
        self.runner.program.require_no_exception(&run.execution, traces, None).map_err(blamed)?;
        let mut advice = std::mem::take(&mut run.advice);
        if is_suspect {
            advice.push(
                say!(
                    "{file} starts other programs\n\
                     If it is a stress test, change it in this way.\n\
                     {remedy}",
                    file,
                    remedy
                )
                .into(),
            );
        }
        let files = inputs.into_iter().map(|input| input.path).collect();
        Ok(GeneratedInputs { files, is_printed, advice, _run: run })
    }

    /// Tells whether a second run makes the same inputs.
    pub fn repeats(&self, invocation: &Invocation, made: &GeneratedInputs) -> bool {
        // Within one second, a seed from the real clock would pass for a fixed seed.
        if self.runner.program.may_read_real_clock() {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            std::thread::sleep(Duration::from_millis(1020 - u64::from(now.subsec_millis())));
        }
        self.run(invocation, self.limits).is_ok_and(|again| again.hashes() == made.hashes())
    }

    pub fn unrepeatable(&self) -> Advice {
        Advice::from(say!(
            "{file} gave different inputs in two runs with the same seed\n\
             Its tests cannot be made again. Seed it from its last argument.",
            file = self.runner.program.file()
        ))
    }

    /// Adds the command line, unless many tests share the failure.
    pub fn traced(&self, invocation: &Invocation, failure: Failure) -> Failure {
        if failure.shared_cause.is_some() {
            return failure;
        }
        let mut words = vec![printable(self.runner.program.file())];
        words.extend(invocation.arguments.iter().map(printable));
        let command = Message::joined(" ", words.iter().map(|word| os::shell_word(word)));
        failure.noting(say!("The generator was run as: {command}", command))
    }
}

impl GeneratedInputs {
    /// The tests have their numbers by now, so their count cannot change.
    pub fn require_count(&self, expected: usize) -> Result<(), Failure> {
        if self.files.len() == expected {
            return Ok(());
        }
        let message = say!(
            "the generator wrote {count} {count|input|inputs}, but {expected} {expected|was|were} expected\n\
             Make it always print its input, or always write the same files.",
            count = self.files.len(),
            expected
        );
        Err(Failure::new(Verdict::NoOutput, message))
    }

    pub fn copy(&self, part: usize, input: &mut dyn Write) -> Result<(), Failure> {
        let file = &self.files[part];
        if file.metadata()?.len() > 0 {
            return Ok(text::copy_with_lf(File::open(file)?, input)?);
        }
        let message = if self.is_printed {
            say!(
                "the generator printed nothing\n\
                 It must print the input, or write the input to a file."
            )
        } else {
            say!("the generator left {file} empty", file = file.file_name().unwrap_or_default())
        };
        Err(Failure::new(Verdict::NoOutput, message))
    }

    fn hashes(&self) -> Vec<Option<u128>> {
        self.files.iter().map(|file| text::content_hash(&file.as_path()).ok()).collect()
    }
}

fn blamed(mut failure: Failure) -> Failure {
    if let Some(Reason::DoesNotCompile { file, .. }) = failure.reason.as_deref_mut() {
        *file = say!("the generator {file}", file = file.clone());
        return failure;
    }
    failure.of_program(say!("the generator")).having_used(None)
}
