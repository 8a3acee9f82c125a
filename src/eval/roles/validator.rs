//! Is this input legal?

use std::sync::Arc;

use anyhow::Result;

use super::runner::{Run, Runner};
use super::{Input, jury_failure};
use crate::base::resources::Limits;
use crate::base::{Message, say};
use crate::builtin::ProblemType;
use crate::model::{Failure, Problem, Verdict};
use crate::program::{Program, Programs};

/// Kattis validators exit with 42.
const LEGAL: [i32; 2] = [0, 42];
/// `assert` is the usual way to write a validator, so a crash with these words is a rejection.
const ASSERTIONS: [&str; 2] = ["Assertion", " panicked at "];

#[derive(Hash)]
pub enum Validator {
    /// Holds an input to the contest's limits.
    Builtin(ProblemType),
    Program(Box<Runner>, Limits),
}

impl Validator {
    pub fn load(problem: &Problem, programs: &mut Programs) -> Result<Option<Self>> {
        let Some(spec) = &problem.validator else { return Ok(problem.builtin.map(Self::Builtin)) };
        let limits = problem.jury_limits();
        let runner = Runner::new(programs.load(spec, true, limits)?, problem).ending_last_line();
        Ok(Some(Self::Program(Box::new(runner), limits)))
    }

    pub fn program(&self) -> Option<&Arc<Program>> {
        let Self::Program(runner, _) = self else { return None };
        Some(&runner.program)
    }

    /// testlib's log of the bounds that an input reaches. `None` for any other validator.
    pub fn overview(&self, input: Input, mut arguments: Vec<String>) -> Option<String> {
        const LOG: &str = "overview.log";
        let Self::Program(runner, limits) = self else { return None };
        if !runner.program.has_word("registerValidation") {
            return None;
        }
        arguments.extend(["--testOverviewLogFileName".into(), LOG.into()]);
        let arguments: Vec<_> = arguments.iter().map(AsRef::as_ref).collect();
        let run = runner.run(Some(input), &arguments, *limits).ok()?;
        std::fs::read_to_string(run.observation.written_as(LOG)?).ok()
    }

    pub fn require_legal(
        &self,
        input: Input,
        subtask: Option<&str>,
        arguments: &[String],
    ) -> Result<(), Failure> {
        let (runner, limits) = match self {
            Self::Builtin(kind) => return Ok(kind.validate(input.text.reader()?)?),
            Self::Program(runner, limits) => (runner, *limits),
        };
        let blamed = |failure| jury_failure(say!("the validator"), failure);
        let arguments: Vec<_> = arguments.iter().map(AsRef::as_ref).collect();
        let Run { scratch, execution, .. } = runner.run(Some(input), &arguments, limits).map_err(blamed)?;
        match execution.code() {
            Ok(code) if LEGAL.contains(&code) => return Ok(()),
            Err(crash) if !ASSERTIONS.iter().any(|sign| execution.stderr.tail().contains(sign)) => {
                return Err(blamed(crash));
            }
            _ => {}
        }
        let mut said = execution.last_errors();
        if said.is_empty() {
            said = scratch.last_printed()?;
        }
        let mut parts = vec![match subtask {
            Some(subtask) => say!("the validator rejects it for the subtask {subtask}", subtask),
            None => say!("the validator rejects it"),
        }];
        let said = said.trim_end_matches([' ', ':']);
        if !said.is_empty() {
            parts.push(Message::verbatim(said));
        }
        Err(Failure::new(Verdict::InvalidInput, Message::joined(": ", parts)))
    }
}
