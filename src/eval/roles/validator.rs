//! Is this input legal?

use std::sync::Arc;

use anyhow::Result;

use super::{Input, jury_failure};
use crate::base::resources::Limits;
use crate::builtin::ProblemType;
use crate::model::{Failure, Problem, Verdict};
use crate::program::{Program, Programs, Scratch};
use crate::text;

/// Kattis validators exit with 42.
const LEGAL: [i32; 2] = [0, 42];

pub enum Validator {
    /// Holds an input to the contest's limits.
    Builtin(ProblemType),
    Program(Arc<Program>, Limits),
}

impl Validator {
    pub fn load(problem: &Problem, programs: &mut Programs) -> Result<Option<Self>> {
        let limits = problem.jury_limits();
        Ok(match &problem.validator {
            Some(spec) => Some(Self::Program(programs.load(spec, true, limits)?, limits)),
            None => problem.builtin.map(Self::Builtin),
        })
    }

    pub fn program(&self) -> Option<&Arc<Program>> {
        match self {
            Self::Program(program, _) => Some(program),
            Self::Builtin(_) => None,
        }
    }

    pub fn require_legal(&self, input: Input) -> Result<(), Failure> {
        let (program, limits) = match self {
            Self::Builtin(kind) => return Ok(kind.validate(input.text.reader()?)?),
            Self::Program(program, limits) => (program, *limits),
        };
        let mut scratch = Scratch::new(limits.output + input.size)?;
        scratch.set_stdin(|file| {
            let is_ended = text::copy_as_plain_text(input.text.reader()?, file)?;
            file.write_all(if is_ended { b"" } else { b"\n" })
        })?;
        let blamed = |failure| jury_failure("validator", failure);
        let execution = program.run(&mut scratch, &[], limits).map_err(blamed)?;
        match execution.code() {
            Ok(code) if LEGAL.contains(&code) => return Ok(()),
            // `assert` is the usual way to write one.
            Err(crash)
                if !["Assertion", " panicked at "]
                    .iter()
                    .any(|sign| execution.stderr.tail().contains(sign)) =>
            {
                return Err(blamed(crash));
            }
            _ => {}
        }
        let reason =
            Some(execution.last_errors()).filter(|said| !said.is_empty()).unwrap_or(scratch.last_printed()?);
        Err(Failure::new(
            Verdict::InvalidInput,
            format!("the validator rejects it: {reason}").trim_end_matches([' ', ':']),
        ))
    }
}
