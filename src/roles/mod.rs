//! The roles of a problem, each played by a built-in type or by the user's program.

mod checker;
mod checker_program;
mod generator;
mod solution;
mod validator;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::Write;
use std::sync::Arc;

use anyhow::Result;

pub use checker::Checker;
pub use generator::Generator;
pub use solution::Solution;
pub use validator::Validator;

use crate::config::ProgramKey;
use crate::os::{self, Limits, Usage};
use crate::outcome::{Failure, Status};
use crate::problems::ProblemType;
use crate::program::{Program, Recipe};
use crate::suite::{Draft, Test, TestSet};
use crate::text::{Readable, hash_of};

/// An input, on disk or only in memory.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub text: &'a dyn Readable,
    /// The file name, which a program may expect to find.
    pub name: &'a OsStr,
    pub size: u64,
}

impl<'a> From<&'a Test> for Input<'a> {
    fn from(test: &'a Test) -> Self {
        Self { text: test, name: test.below.file_name().unwrap_or_default(), size: test.size.unwrap_or(0) }
    }
}

pub struct Roles {
    pub solver: Option<Solver>,
    pub checker: Checker,
    pub validator: Option<Validator>,
}

pub enum Solver {
    BuiltIn(ProblemType),
    Program(Solution),
}

impl Roles {
    pub fn of(set: &TestSet, programs: &mut Programs) -> Result<Self> {
        let (keys, limits) = (&set.problem.keys, set.limits(None));
        let solver = match &keys.solution {
            Some(key) => Some(Solver::Program(Solution::new(programs.load(key, true, limits)?, set)?)),
            None => keys.kind.map(Solver::BuiltIn),
        };
        Ok(Self { solver, checker: Checker::of(set, programs)?, validator: Validator::of(set, programs)? })
    }

    pub fn of_all(sets: &[TestSet], programs: &mut Programs) -> Result<Vec<Self>> {
        sets.iter().map(|set| Self::of(set, programs)).collect()
    }

    /// Solves an input. A built-in type holds the user's solution to its rules.
    pub fn answer(
        &self,
        set: &TestSet,
        input: Input,
        draft: &mut Draft,
        limits: Limits,
    ) -> Result<Option<Usage>, Failure> {
        let usage =
            self.solver.as_ref().expect("only solvable problems are answered").solve(input, draft, limits)?;
        if let Some((kind, usage)) = set.problem.keys.kind.zip(usage) {
            Checker::Type(kind)
                .require_right(input, draft, draft)
                .map_err(|failure| failure.having_used(usage))?;
        }
        Ok(usage)
    }

    /// The user's own, which unlike a built-in type's is no matter of contest limits alone.
    pub fn own_validator(&self) -> Option<&Validator> {
        self.validator.as_ref().filter(|validator| validator.program().is_some())
    }

    pub fn programs_for_answering(&self) -> impl Iterator<Item = &Arc<Program>> {
        let validator = self.validator.as_ref().and_then(Validator::program);
        self.solution().map(|solution| &solution.program).into_iter().chain(validator)
    }

    pub fn programs_for_checking(&self) -> impl Iterator<Item = &Arc<Program>> {
        let solution = self.solution().filter(|_| self.checker.needs_reference());
        let checker = self.checker.program().filter(|_| self.solver.is_some());
        let validator = self.validator.as_ref().and_then(Validator::program);
        [solution.map(|solution| &solution.program), checker, validator].into_iter().flatten()
    }

    pub fn solution(&self) -> Option<&Solution> {
        match &self.solver {
            Some(Solver::Program(solution)) => Some(solution),
            _ => None,
        }
    }

    /// Stands for all that an answer depends on but its input and limits. `None` if answers are not to be cached:
    /// a built-in solver is as quick as a look at the cache.
    pub fn fingerprint(&self) -> Option<u128> {
        let validator = match self.validator.as_ref().and_then(Validator::program) {
            Some(program) => Some(program.fingerprint()?),
            None => None,
        };
        Some(hash_of((self.solution()?.fingerprint()?, self.checker.fingerprint()?, validator)))
    }
}

impl Solver {
    /// Returns what a program used.
    pub fn solve(
        &self,
        input: Input,
        answer: &mut dyn Write,
        limits: Limits,
    ) -> Result<Option<Usage>, Failure> {
        match self {
            Self::BuiltIn(kind) => Ok(kind.solve(input.text.reader()?, answer).map(|()| None)?),
            Self::Program(solution) => solution.solve(input, answer, limits).map(Some),
        }
    }
}

/// Whatever befalls a checker or a validator is no verdict on the test.
fn jury_failure(role: &str, failure: Failure) -> Failure {
    let message = match failure.status {
        Status::IoError | Status::CompileError => format!("the {role} failed: {}", failure.message),
        _ => format!("the {role} {}", failure.message),
    };
    Failure { status: Status::CheckerError, message, usage: None, ..failure }
}

/// The programs of one command. Problems that name the same one share its build.
#[derive(Default)]
pub struct Programs(HashMap<Recipe, Arc<Program>>);

impl Programs {
    pub fn load(&mut self, key: &ProgramKey, optimised: bool, limits: Limits) -> Result<Arc<Program>> {
        let stack = os::STACK_IS_LINKED.then_some(limits.memory);
        let recipe = Recipe { file: key.file.clone(), flags: key.flags.clone(), optimised, stack };
        if let Some(known) = self.0.get(&recipe) {
            return Ok(Arc::clone(known));
        }
        let program = Arc::new(Program::load(recipe.clone())?);
        self.0.insert(recipe, Arc::clone(&program));
        Ok(program)
    }
}

/// Builds several programs at once. Whoever runs one learns if it failed.
pub fn build_all<'a>(programs: impl IntoIterator<Item = &'a Arc<Program>>) {
    use rayon::prelude::*;
    let mut programs: Vec<_> = programs.into_iter().collect();
    programs.sort_by_key(|program| Arc::as_ptr(program));
    programs.dedup_by_key(|program| Arc::as_ptr(program));
    programs.par_iter().with_max_len(1).for_each(|program| drop(program.build()));
}
