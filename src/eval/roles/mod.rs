//! The roles of a problem, each played by a built-in type or by the user's program.

mod checker;
mod checker_program;
mod deep;
mod generator;
mod interactor;
mod protocols;
mod runner;
mod shared_checker;
mod solution;
mod validator;

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

pub use self::checker::Checker;
pub use self::checker_program::ExtraFiles;
use self::deep::Deep;
pub use self::generator::{Generator, RunCache, StressRun};
pub use self::interactor::{Interactor, Played, Round};
pub use self::solution::{Solution, Solved, require_one_problem};
use self::validator::Validator;
use super::{AnswerSource, Inspection, OutputSource, Steps, Validation};
use crate::base::paths::folder_of;
use crate::base::{Message, hash_of, say};
use crate::builtin::ProblemType;
use crate::model::{Entrant, Failure, FilesUsed, Place, Points, Problem, Protocol, Test, Verdict};
use crate::program::{Program, Programs};
use crate::text::Readable;

/// An input, on disk or only in memory.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub text: &'a dyn Readable,
    /// The file name, which a program may expect to find.
    pub name: &'a OsStr,
    pub size: u64,
    /// The test's own folder.
    pub folder: Option<&'a Path>,
    /// For a checker, where the problem has several output files.
    pub other_outputs: &'a [OtherOutput<'a>],
}

/// An output file after the first.
pub struct OtherOutput<'a> {
    pub name: &'a str,
    pub output: &'a dyn Readable,
    pub answer: &'a dyn Readable,
}

impl<'a> Input<'a> {
    /// An input that is no test of the problem. It takes the name of the first test.
    pub fn generated(problem: &'a Problem, text: &'a dyn Readable, size: u64) -> Self {
        let name = problem.tests.first().map_or(problem.io.input_files[0].as_ref(), Test::file_name);
        Self { text, name, size, folder: None, other_outputs: &[] }
    }
}

impl<'a> From<&'a Test> for Input<'a> {
    fn from(test: &'a Test) -> Self {
        Self {
            text: test,
            name: test.file_name(),
            size: test.size.unwrap_or(0),
            folder: Some(folder_of(&test.input)),
            other_outputs: &[],
        }
    }
}

pub struct Roles {
    builtin: Option<ProblemType>,
    is_checker_declared: bool,
    /// `None` leaves solving to the built-in type, if there is one.
    pub(super) solution: Option<Solution>,
    pub(super) checker: Checker,
    pub(super) interactor: Option<Interactor>,
    pub(super) validator: Option<Validator>,
    generator: Option<Generator>,
    pub(super) submissions: Vec<Solution>,
    pub(super) deep: Option<Deep>,
}

/// The roles that play a part in the jobs of one entrant.
#[derive(Clone, Copy, Hash)]
pub(super) struct RolesInUse<'a> {
    /// The built-in type solves the input, or else checks what `solution` gives.
    pub builtin: Option<ProblemType>,
    pub solution: Option<&'a Solution>,
    pub submission: Option<&'a Solution>,
    pub checker: Option<&'a Checker>,
    pub validator: Option<&'a Validator>,
    pub interactor: Option<&'a Interactor>,
}

impl Roles {
    /// Reads only the programs that the steps may use, so that a fault in any other program stops nothing.
    pub fn load(problem: &Arc<Problem>, steps: &Steps, programs: &mut Programs) -> Result<Self> {
        let is_judging = steps.output == Some(OutputSource::Submission);
        let needs_jury = !is_judging || steps.answer == AnswerSource::Solver;
        let generator = steps.seed.map(|seed| Generator::load(problem, seed, steps, programs)).transpose()?;
        let solution = match &problem.solution {
            Some(spec) if needs_jury => {
                Some(Solution::of_jury(programs.load_solution(spec, problem)?, problem)?)
            }
            _ => None,
        };
        let mut submissions = Vec::new();
        if is_judging {
            problem.rules.require_no_doubt(&problem.name)?;
            for submission in &problem.submissions {
                let program = programs.load_submission(submission, problem)?;
                submissions.push(match submission.author {
                    Some(_) => Solution::of_contestant(program, problem),
                    None => Solution::submitted(program, problem),
                });
            }
        }
        let deep =
            if steps.inspection == Inspection::Deep { Some(Deep::load(problem, programs)?) } else { None };
        let interactor = match &problem.interactor {
            Some(spec) => Some(Interactor::load(spec, problem, steps, programs)?),
            None => None,
        };
        Ok(Self {
            builtin: problem.builtin,
            is_checker_declared: problem.checker.declared().is_some(),
            solution,
            checker: Checker::load(problem, steps, programs)?,
            interactor,
            validator: if needs_jury { Validator::load(problem, programs)? } else { None },
            generator,
            submissions,
            deep,
        })
    }

    pub fn solution_program(&self) -> Option<&Program> {
        self.solution.as_ref().map(|solution| &**solution.program())
    }

    /// Changes when the solver is rewritten.
    pub fn solver_hash(&self) -> u128 {
        match self.solution_program() {
            Some(program) => program.written_hash(),
            None => hash_of((self.builtin, env!("CARGO_PKG_VERSION"))),
        }
    }

    pub fn validator_program(&self) -> Option<&Program> {
        self.validator.as_ref()?.programs().into_iter().next().map(|program| &**program)
    }

    /// The checker and its confirmed protocol. A checker that speaks several protocols gives one of `wanted`.
    pub fn checker_program(&self, wanted: &[Protocol]) -> Result<Option<(&Program, Protocol)>, Failure> {
        let (Checker::Program(checker) | Checker::Foreign(checker, _)) = &self.checker else {
            return Ok(None);
        };
        checker.for_package(wanted).map(Some)
    }

    /// What the checker gives a test's stored answer, if it gives points.
    pub fn points_of_answer(&self, problem: &Problem, protocol: Protocol, test: &Test) -> Option<Points> {
        let Checker::Program(checker) = &self.checker else { return None };
        checker.points_of_answer(protocol, test, test.answer(problem.answers))
    }

    /// Tells whether the checker takes a test's stored answer when it gets no other file of the test's folder.
    pub fn accepts_answer_alone(&self, problem: &Problem, test: &Test) -> bool {
        let answer = test.answer(problem.answers);
        matches!(self.checker.rejection(Input { folder: None, ..test.into() }, answer, answer), Ok(None))
    }

    /// The interactor and its confirmed protocol.
    pub fn interactor_program(&self, problem: &Problem) -> Result<Option<(&Program, Protocol)>, Failure> {
        let Some(interactor) = &self.interactor else { return Ok(None) };
        Ok(Some((&interactor.program, interactor.protocol(problem, self)?)))
    }

    pub(super) fn generator(&self) -> &Generator {
        self.generator.as_ref().expect("steps that generate have a seed")
    }

    /// The files that the solution uses in a run on the smallest test that is not empty.
    pub fn files_used(&self, problem: &Problem) -> Option<Result<FilesUsed, Failure>> {
        if self.interactor.is_some() {
            return Some(Ok(FilesUsed::default()));
        }
        let test = problem.tests.iter().min_by_key(|test| (test.size < Some(2), test.size))?;
        Some(self.solution.as_ref()?.files_used(test.into(), problem.solution_limits(Some(test))))
    }

    pub(super) fn in_use(&self, steps: &Steps, entrant: Entrant) -> RolesInUse<'_> {
        let checks_stored = steps.output == Some(OutputSource::Stored);
        // A built-in checker works the right answer out for itself, so a stored answer needs no solver.
        let solves = steps.answer == AnswerSource::Solver && (!checks_stored || self.checker.needs_answer());
        let checks = match (steps.output, &steps.storage) {
            // A stored answer always agrees with itself, so only a built-in checker can fault it.
            (Some(OutputSource::Stored), _) if steps.answer == AnswerSource::Stored => {
                !self.checker.needs_answer()
            }
            (Some(_), _) => true,
            // A declared checker decides whether an old answer beside its input stays.
            (None, Some(storage)) => storage.store().place == Place::Beside && self.is_checker_declared,
            (None, None) => false,
        };
        let validates = match steps.validation {
            Validation::None => false,
            Validation::Program => self.validator_program().is_some(),
            Validation::Full => true,
        };
        RolesInUse {
            builtin: if solves { self.builtin } else { None },
            solution: if solves { self.solution.as_ref() } else { None },
            submission: entrant.submission().and_then(|index| self.submissions.get(index)),
            checker: if checks { Some(&self.checker) } else { None },
            validator: if validates { self.validator.as_ref() } else { None },
            interactor: self.interactor.as_ref(),
        }
    }

    /// The programs that a job of this entrant is sure to need. Any other program is built when it first runs.
    pub(super) fn programs_to_build(&self, steps: &Steps, entrant: Entrant) -> Vec<&Arc<Program>> {
        let roles = self.in_use(steps, entrant);
        // The jury's programs come first, since with `testlib.h` they take longest.
        let mut programs = Vec::new();
        if steps.output.is_some() && (steps.answer == AnswerSource::Stored || roles.solution.is_some()) {
            programs.extend(roles.checker.and_then(Checker::program));
        }
        programs.extend(roles.validator.into_iter().flat_map(Validator::programs));
        programs.extend(self.deep.as_ref().and_then(Deep::program));
        programs.extend(roles.interactor.map(|interactor| &interactor.program));
        programs.extend(self.generators());
        programs.extend(roles.solution.map(Solution::program));
        programs.extend(roles.submission.map(Solution::program));
        programs
    }

    fn generators(&self) -> impl Iterator<Item = &Arc<Program>> {
        self.generator.iter().flat_map(Generator::programs)
    }

    /// Every program that a job of this entrant may run.
    pub(super) fn programs(&self, entrant: Entrant) -> Vec<&Arc<Program>> {
        let mut programs = Vec::new();
        programs.extend(self.solution.as_ref().map(Solution::program));
        programs.extend(entrant.submission().map(|index| self.submissions[index].program()));
        programs.extend(self.validator.iter().flat_map(Validator::programs));
        programs.extend(self.interactor.as_ref().map(|interactor| &interactor.program));
        programs.extend(self.generators());
        programs.extend(self.checker.builds());
        programs
    }
}

/// Picks at most `most` tests for a trial. They are of every size, the smallest first.
fn spread<'a>(tests: impl IntoIterator<Item = &'a Test>, most: usize) -> impl Iterator<Item = &'a Test> {
    let mut tests: Vec<_> = tests.into_iter().filter(|test| test.fault.is_none()).collect();
    tests.sort_by_key(|test| test.size);
    let step = tests.len().div_ceil(most).max(1);
    tests.into_iter().step_by(step)
}

/// The failure of a checker or a validator is no verdict on the test.
fn jury_failure(program: Message, failure: Failure) -> Failure {
    let failure = match failure.verdict {
        Verdict::CheckerError => return failure,
        Verdict::IoError | Verdict::CompileError => {
            failure.explained(|cause| say!("{program} failed: {cause}", program, cause))
        }
        _ => failure.of_program(program),
    };
    failure.with_verdict(Verdict::CheckerError).having_used(None)
}
