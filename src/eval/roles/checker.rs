//! Is this output right?

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use super::checker_program::CheckerProgram;
use super::{Further, Input};
use crate::base::hash_of;
use crate::base::wording::printable;
use crate::builtin::ProblemType;
use crate::eval::Steps;
use crate::model::Points;
use crate::model::Reason;
use crate::model::{CheckerSpec, Failure, Problem, Verdict};
use crate::program::{Program, Programs};
use crate::text::{self, Comparer, Readable};

pub enum Checker {
    Builtin(ProblemType),
    Comparer(Comparer),
    Program(Box<CheckerProgram>),
    Unavailable(String),
    /// A program that cannot run here. The flag is raised once an output has passed without it.
    Foreign(Box<CheckerProgram>, AtomicBool),
}

/// An output that is not wholly right.
pub struct Rejection {
    pub reason: String,
    /// From 0 to below 1.
    pub score: Points,
}

impl From<Rejection> for Failure {
    fn from(Rejection { reason, score }: Rejection) -> Self {
        Self::new(Verdict::WrongAnswer, Reason::Rejected { why: reason.into(), score, is_quoted: false })
    }
}

impl Checker {
    pub fn load(problem: &Arc<Problem>, steps: &Steps, programs: &mut Programs) -> Result<Self> {
        Ok(match &*problem.checker {
            CheckerSpec::Builtin(kind) => Self::Builtin(*kind),
            CheckerSpec::Comparer(comparer) => Self::Comparer(*comparer),
            CheckerSpec::Program(spec, protocol) => {
                let checker = Box::new(CheckerProgram::load(spec, *protocol, problem, steps, programs)?);
                if checker.program().is_foreign() {
                    Self::Foreign(checker, false.into())
                } else {
                    Self::Program(checker)
                }
            }
            CheckerSpec::Unavailable(why) => Self::Unavailable(why.clone()),
        })
    }

    /// A built-in type works the right answer out for itself.
    pub fn needs_answer(&self) -> bool {
        !matches!(self, Self::Builtin(_))
    }

    pub fn program(&self) -> Option<&Arc<Program>> {
        match self {
            Self::Program(checker) => Some(checker.program()),
            _ => None,
        }
    }

    /// One for each protocol.
    pub fn builds(&self) -> Vec<&Arc<Program>> {
        let Self::Program(checker) = self else { return Vec::new() };
        checker.builds().collect()
    }

    /// The further files that it may be given for a test. What is in them counts once it is.
    pub fn files_for(&self, input: Input) -> &[PathBuf] {
        let Self::Program(checker) = self else { return &[] };
        checker.extra_files(input)
    }

    /// What is suspect about it, once it has been used.
    pub fn warning(&self) -> Option<String> {
        match self {
            Self::Program(checker) => checker.warning(),
            Self::Foreign(checker, is_bypassed) if is_bypassed.load(Relaxed) => Some(format!(
                "the checker {} cannot run here, so only what is identical to the answer can pass; give its source",
                printable(checker.program().file())
            )),
            _ => None,
        }
    }

    pub fn fingerprint(&self) -> Option<u128> {
        Some(match self {
            Self::Builtin(kind) => hash_of(kind.to_string()),
            Self::Comparer(comparer) => hash_of(comparer.to_string()),
            Self::Program(checker) => checker.fingerprint()?,
            Self::Unavailable(why) => hash_of(why),
            Self::Foreign(checker, _) => hash_of(checker.program().file()),
        })
    }

    /// `None` if `output` is right. A failure is no verdict on it.
    pub fn rejection(
        &self,
        input: Input,
        output: &dyn Readable,
        answer: &dyn Readable,
    ) -> Result<Option<Rejection>, Failure> {
        let reason = match self {
            Self::Builtin(kind) => kind.verify(input.text.reader()?, output.reader()?)?,
            Self::Comparer(comparer) => match comparer.difference(output, answer)? {
                None => further_difference(*comparer, input)?.map(crate::base::Message::verbatim),
                found => found,
            },
            Self::Foreign(_, is_bypassed) if is_identical(input, output, answer)? => {
                is_bypassed.store(true, Relaxed);
                None
            }
            Self::Program(checker) | Self::Foreign(checker, _) => {
                return checker.rejection(input, output, answer);
            }
            Self::Unavailable(why) => return Err(Failure::new(Verdict::CheckerError, why).caused_by(why)),
        };
        Ok(reason.map(|reason| Rejection { reason: reason.to_string(), score: Points::ZERO }))
    }
}

/// The first difference in the output files after the first.
pub fn further_difference(comparer: Comparer, input: Input) -> std::io::Result<Option<String>> {
    for &Further { name, output, answer } in input.further {
        if let Some(difference) = comparer.difference(output, answer)? {
            return Ok(Some(format!("in {}: {difference}", printable(name))));
        }
    }
    Ok(None)
}

fn is_identical(input: Input, output: &dyn Readable, answer: &dyn Readable) -> std::io::Result<bool> {
    let is_same = text::same_but_for_line_ends(output.reader()?, answer.reader()?)?;
    Ok(is_same && further_difference(Comparer::DEFAULT, input)?.is_none())
}
