//! Is this input legal?

use std::sync::Arc;

use anyhow::Result;

use super::files::{Files, Run};
use super::{Input, jury_failure};
use crate::base::hash_of;
use crate::base::resources::Limits;
use crate::base::wording::printable;
use crate::builtin::ProblemType;
use crate::model::{Failure, Problem, Verdict};
use crate::program::{Program, Programs};

/// Kattis validators exit with 42.
const LEGAL: [i32; 2] = [0, 42];

pub enum Validator {
    /// Holds an input to the contest's limits.
    Builtin(ProblemType),
    Program(Box<Files>, Limits),
}

impl Validator {
    pub fn load(problem: &Problem, programs: &mut Programs) -> Result<Option<Self>> {
        let limits = problem.jury_limits();
        Ok(match &problem.validator {
            Some(spec) => {
                let files = Files::new(programs.load(spec, true, limits)?, problem).ending_last_line();
                Some(Self::Program(Box::new(files), limits))
            }
            None => problem.builtin.map(Self::Builtin),
        })
    }

    pub fn program(&self) -> Option<&Arc<Program>> {
        match self {
            Self::Program(files, _) => Some(&files.program),
            Self::Builtin(_) => None,
        }
    }

    pub fn fingerprint(&self) -> Option<u128> {
        Some(match self {
            Self::Program(files, limits) => hash_of((files.fingerprint()?, limits)),
            Self::Builtin(kind) => hash_of(kind.to_string()),
        })
    }

    /// testlib's log of the bounds that an input reaches. `None` for any other validator.
    pub fn overview(&self, input: Input, mut arguments: Vec<String>) -> Option<String> {
        const LOG: &str = "overview.log";
        let Self::Program(files, limits) = self else { return None };
        files.program.has_word("registerValidation").then_some(())?;
        arguments.extend(["--testOverviewLogFileName", LOG].map(String::from));
        let run =
            files.run(Some(input), &Vec::from_iter(arguments.iter().map(AsRef::as_ref)), *limits).ok()?;
        std::fs::read_to_string(run.written_as(LOG).ok()??).ok()
    }

    pub fn require_legal(
        &self,
        input: Input,
        subtask: Option<&str>,
        arguments: &[String],
    ) -> Result<(), Failure> {
        let (files, limits) = match self {
            Self::Builtin(kind) => return Ok(kind.validate(input.text.reader()?)?),
            Self::Program(files, limits) => (files, *limits),
        };
        let blamed = |failure| jury_failure("validator", failure);
        let Run { scratch, execution, .. } = files
            .run(Some(input), &Vec::from_iter(arguments.iter().map(AsRef::as_ref)), limits)
            .map_err(blamed)?;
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
        let purpose = subtask.map(|name| format!(" for the subtask {}", printable(name))).unwrap_or_default();
        let reason =
            Some(execution.last_errors()).filter(|said| !said.is_empty()).unwrap_or(scratch.last_printed()?);
        Err(Failure::new(
            Verdict::InvalidInput,
            format!("the validator rejects it{purpose}: {reason}").trim_end_matches([' ', ':']),
        ))
    }
}
