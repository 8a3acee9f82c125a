//! Is this input legal?

use std::sync::Arc;

use anyhow::Result;

use super::{Input, Programs, jury_failure};
use crate::os::Limits;
use crate::outcome::{Failure, Status};
use crate::problems::ProblemType;
use crate::program::{Program, Scratch};
use crate::suite::TestSet;
use crate::text;

/// Kattis validators exit with 42.
const LEGAL: [i32; 2] = [0, 42];

pub enum Validator {
    /// Holds an input to the contest's limits.
    Type(ProblemType),
    Program(Arc<Program>, Limits),
}

impl Validator {
    pub fn of(set: &TestSet, programs: &mut Programs) -> Result<Option<Self>> {
        let (keys, limits) = (&set.problem.keys, set.jury_limits());
        Ok(match &keys.validator {
            Some(key) => Some(Self::Program(programs.load(key, true, limits)?, limits)),
            None => keys.kind.map(Self::Type),
        })
    }

    pub fn program(&self) -> Option<&Arc<Program>> {
        match self {
            Self::Program(program, _) => Some(program),
            Self::Type(_) => None,
        }
    }

    pub fn require_legal(&self, input: Input) -> Result<(), Failure> {
        let (program, limits) = match self {
            Self::Type(kind) => return Ok(kind.validate(input.text.reader()?)?),
            Self::Program(program, limits) => (program, *limits),
        };
        let mut scratch = Scratch::new(limits.output + input.size)?;
        scratch.set_stdin(|file| {
            let is_ended = text::copy_as_plain_text(input.text.reader()?, file)?;
            file.write_all(if is_ended { b"" } else { b"\n" })
        })?;
        let reason = match program.run(&mut scratch, &[], limits) {
            Ok(ran) if LEGAL.contains(&ran.code) => return Ok(()),
            Ok(ran) => {
                Some(ran.last_words()).filter(|said| !said.is_empty()).unwrap_or(scratch.last_printed()?)
            }
            // `assert` is the usual way to write one.
            Err(failure) if failure.status == Status::Crashed && failure.message.contains("Assertion") => {
                failure.message
            }
            Err(failure) => return Err(jury_failure("validator", failure)),
        };
        Err(Failure::new(
            Status::InvalidInput,
            format!("the validator rejects it: {reason}").trim_end_matches([' ', ':']),
        ))
    }
}
