//! Is this answer right?

use std::sync::Arc;

use anyhow::Result;

use super::checker_program::CheckerProgram;
use super::{Input, Programs};
use crate::outcome::{Failure, Status};
use crate::problems::ProblemType;
use crate::program::Program;
use crate::suite::{Checking, TestSet};
use crate::text::{Comparer, Readable, hash_of};

pub enum Checker {
    Type(ProblemType),
    Comparer(Comparer),
    Program(CheckerProgram),
    Unavailable(String),
}

/// An answer that is not wholly right.
pub struct Rejection {
    pub reason: String,
    /// From 0 to below 1.
    pub score: f64,
}

impl From<Rejection> for Failure {
    fn from(Rejection { reason, score }: Rejection) -> Self {
        let partial =
            if score > 0.0 { format!("only partly right, with a score of {score}: ") } else { String::new() };
        Self::new(Status::WrongAnswer, partial + &reason)
    }
}

impl Checker {
    pub fn of(set: &TestSet, programs: &mut Programs) -> Result<Self> {
        Ok(match set.checking() {
            Checking::Default => Self::Comparer(Comparer::DEFAULT),
            Checking::Type(kind) => Self::Type(kind),
            Checking::Comparer(comparer) => Self::Comparer(comparer),
            Checking::Program(key) => Self::Program(CheckerProgram::load(&key, set, programs)?),
            Checking::Unavailable(why) => Self::Unavailable(why),
        })
    }

    /// A built-in type works the right answer out for itself.
    pub fn needs_reference(&self) -> bool {
        !matches!(self, Self::Type(_))
    }

    pub fn program(&self) -> Option<&Arc<Program>> {
        match self {
            Self::Program(checker) => Some(&checker.program),
            _ => None,
        }
    }

    pub fn fingerprint(&self) -> Option<u128> {
        Some(match self {
            Self::Type(kind) => hash_of(kind.to_string()),
            Self::Comparer(comparer) => hash_of(comparer.to_string()),
            Self::Program(checker) => hash_of((checker.program.fingerprint()?, checker.protocol)),
            Self::Unavailable(why) => hash_of(why),
        })
    }

    /// `None` if the answer on `trial` is right. A failure is no verdict on it.
    pub fn rejection(
        &self,
        input: Input,
        trial: &dyn Readable,
        reference: &dyn Readable,
    ) -> Result<Option<Rejection>, Failure> {
        let reason = match self {
            Self::Type(kind) => kind.verify(input.text.reader()?, trial.reader()?)?,
            Self::Comparer(comparer) => comparer.difference(trial, reference)?,
            Self::Program(checker) => return checker.rejection(input, trial, reference),
            Self::Unavailable(why) => return Err(Failure::new(Status::CheckerError, why).of_every_test()),
        };
        Ok(reason.map(|reason| Rejection { reason, score: 0.0 }))
    }

    /// Takes a rejection as a failure.
    pub fn require_right(
        &self,
        input: Input,
        trial: &dyn Readable,
        reference: &dyn Readable,
    ) -> Result<(), Failure> {
        self.rejection(input, trial, reference)?.map_or(Ok(()), |rejection| Err(rejection.into()))
    }
}
