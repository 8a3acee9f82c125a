//! Is this output right?

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use super::Input;
use super::checker_program::{CheckerProgram, TestData, other_output_difference};
use super::protocols::Rejection;
use super::shared_checker;
use crate::base::{Memo, Message, say};
use crate::builtin::ProblemType;
use crate::eval::Steps;
use crate::model::{Advice, CheckerSpec, Failure, Platform, Problem, SharedChecker, Verdict};
use crate::os;
use crate::program::{Program, Programs};
use crate::text::{self, Comparer, Readable};

#[derive(Hash)]
pub enum Checker {
    Builtin(ProblemType),
    Comparer(Comparer),
    Shared(SharedChecker),
    Program(Box<CheckerProgram>),
    Unavailable(Message),
    /// A program that cannot run here. The flag is raised once an output has passed without the program.
    Foreign(Box<CheckerProgram>, Memo<AtomicBool>),
}

impl Checker {
    pub fn load(problem: &Arc<Problem>, steps: &Steps, programs: &mut Programs) -> Result<Self> {
        Ok(match &*problem.checker {
            CheckerSpec::Builtin(kind) => Self::Builtin(*kind),
            CheckerSpec::Comparer(Comparer::Bytes)
                if os::RUNS_WINDOWS_PROGRAMS || problem.contestants_platform() == Some(Platform::Windows) =>
            {
                Self::Comparer(Comparer::WindowsBytes)
            }
            CheckerSpec::Comparer(comparer) => {
                problem.rules.shared_checker.map_or(Self::Comparer(*comparer), Self::Shared)
            }
            CheckerSpec::Program(spec, protocol) => {
                let checker = Box::new(CheckerProgram::load(spec, *protocol, problem, steps, programs)?);
                if checker.program.is_foreign() {
                    Self::Foreign(checker, Memo::default())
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
        let Self::Program(checker) = self else { return None };
        Some(&checker.program)
    }

    /// The program as it is built for each protocol.
    pub fn builds(&self) -> Vec<&Arc<Program>> {
        let Self::Program(checker) = self else { return Vec::new() };
        checker.builds().collect()
    }

    /// The checker's hash leaves this out, so it belongs in the cache key of the test.
    pub fn test_data(&self, input: Input) -> Option<&TestData> {
        let Self::Program(checker) = self else { return None };
        Some(checker.test_data(input))
    }

    /// What is suspect about the checker, once it has been used.
    pub fn advice(&self) -> Option<Advice> {
        match self {
            Self::Foreign(checker, is_bypassed) if is_bypassed.load(Relaxed) => Some(Advice::from(say!(
                "the checker {file} cannot run here\n\
                 Only an output that is identical to the answer can pass.\n\
                 Name the source of the checker with --checker.",
                file = checker.program.file()
            ))),
            _ => None,
        }
    }

    /// Tells whether the checker may accept `old` only as close enough to `new`. Then `old` must not stay, because an
    /// output that is close enough to `new` could be too far from it.
    pub fn may_tolerate(&self, old: &dyn Readable, new: &dyn Readable) -> io::Result<bool> {
        Ok(match self {
            Self::Comparer(Comparer::Float(tolerance)) => *tolerance > 0.0,
            Self::Program(_) => text::has_real_number(new)? || text::has_real_number(old)?,
            _ => false,
        })
    }

    /// `None` if `output` is right. A failure is no verdict on the output.
    pub fn rejection(
        &self,
        input: Input,
        output: &dyn Readable,
        answer: &dyn Readable,
    ) -> Result<Option<Rejection>, Failure> {
        let reason = match self {
            Self::Builtin(kind) => kind.check(input.text, output)?,
            Self::Comparer(comparer) => match comparer.difference(output, answer)? {
                None => other_output_difference(*comparer, input)?,
                found => found,
            },
            Self::Shared(checker) => shared_checker::difference(*checker, output, answer)?,
            Self::Foreign(_, is_bypassed) if is_identical(input, output, answer)? => {
                is_bypassed.store(true, Relaxed);
                None
            }
            Self::Program(checker) | Self::Foreign(checker, _) => {
                return checker.rejection(input, output, answer);
            }
            Self::Unavailable(why) => {
                return Err(Failure::new(Verdict::CheckerError, why.clone()).caused_by(why));
            }
        };
        Ok(reason.map(Rejection::without_points))
    }
}

fn is_identical(input: Input, output: &dyn Readable, answer: &dyn Readable) -> io::Result<bool> {
    Ok(text::same_text(output, answer)? && other_output_difference(Comparer::DEFAULT, input)?.is_none())
}
