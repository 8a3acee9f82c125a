//! The roles of a problem, each played by a built-in type or by the user's program.

mod checker;
mod checker_program;
mod deep;
mod generator;
mod interactor;
mod protocols;
mod runner;
mod solution;
mod validator;

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use self::checker::Checker;
pub use self::checker_program::ExtraFiles;
use self::deep::Deep;
pub use self::generator::{Generator, RunCache, StressRun};
pub use self::interactor::{Interactor, Played};
pub use self::solution::{Solution, Solved};
use self::validator::Validator;
use super::{AnswerSource, Inspection, OutputSource, Steps, Validation};
use crate::base::paths::folder_of;
use crate::base::resources::Limits;
use crate::base::{Message, hash_of, say};
use crate::model::{Advice, Failure, FilesUsed, Outcome, Place, Points, Problem, Protocol, Test, Verdict};
use crate::program::{Program, Programs};
use crate::store::PendingOutput;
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
    /// `None` leaves solving to the built-in type, if there is one.
    pub(super) solution: Option<Solution>,
    pub(super) checker: Checker,
    pub(super) interactor: Option<Interactor>,
    pub(super) validator: Option<Validator>,
    generator: Option<Generator>,
    pub(super) submissions: Vec<Solution>,
    pub(super) deep: Option<Deep>,
}

impl Roles {
    /// Reads only the programs that the steps may use, so that a fault in another stops nothing.
    pub fn load(problem: &Arc<Problem>, steps: &Steps, programs: &mut Programs) -> Result<Self> {
        let is_judging = steps.output == Some(OutputSource::Submission);
        let needs_jury = !is_judging || steps.answer == AnswerSource::Solver;
        let solution = problem.solution.as_ref().filter(|_| needs_jury);
        let submissions = problem.submissions.iter().filter(|_| is_judging);
        Ok(Self {
            generator: steps.seed.map(|seed| Generator::load(problem, seed, steps, programs)).transpose()?,
            solution: solution
                .map(|spec| Solution::of_jury(programs.load_solution(spec, problem)?, problem))
                .transpose()?,
            submissions: submissions
                .map(|submission| {
                    let program = programs.load_submission(submission, problem)?;
                    let new = if submission.author.is_some() {
                        Solution::of_contestant
                    } else {
                        Solution::submitted
                    };
                    Ok(new(program, problem))
                })
                .collect::<Result<_>>()?,
            deep: (steps.inspection == Inspection::Deep)
                .then(|| Deep::load(problem, programs))
                .transpose()?,
            interactor: problem
                .interactor
                .as_ref()
                .map(|spec| Interactor::load(spec, problem, steps, programs))
                .transpose()?,
            checker: Checker::load(problem, steps, programs)?,
            validator: if needs_jury { Validator::load(problem, programs)? } else { None },
        })
    }

    pub fn solution_program(&self) -> Option<&Program> {
        self.solution.as_ref().map(|solution| &**solution.program())
    }

    pub fn validator_program(&self) -> Option<&Program> {
        self.validator.as_ref()?.program().map(|program| &**program)
    }

    /// With its confirmed protocol, which is one of `wanted` if it speaks several.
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

    /// With its confirmed protocol.
    pub fn interactor_program(&self, problem: &Problem) -> Result<Option<(&Program, Protocol)>, Failure> {
        let Some(interactor) = &self.interactor else { return Ok(None) };
        Ok(Some((&interactor.program, interactor.protocol(problem, self)?)))
    }

    /// What the trials of the checker and the interactor found suspect.
    pub(super) fn trial_warnings(&self) -> impl Iterator<Item = Advice> {
        self.checker.advice().into_iter().chain(self.interactor.as_ref().and_then(Interactor::advice))
    }

    pub(super) fn generator(&self) -> &Generator {
        self.generator.as_ref().expect("steps that generate have a seed")
    }

    /// A built-in checker works the right answer out for itself, so a stored answer needs no solver.
    pub(super) fn needs_answer(&self, steps: &Steps) -> bool {
        steps.output != Some(OutputSource::Stored) || self.checker.needs_answer()
    }

    /// A stored answer always agrees with itself, so only a built-in checker can fault it then.
    pub(super) fn checks(&self, steps: &Steps) -> bool {
        match (steps.output, steps.answer) {
            (Some(OutputSource::Stored), AnswerSource::Stored) => !self.checker.needs_answer(),
            (output, _) => output.is_some(),
        }
    }

    /// A built-in type holds the user's solution to its rules.
    pub(super) fn solve(
        &self,
        problem: &Problem,
        input: Input,
        answer: &mut PendingOutput,
        limits: Limits,
    ) -> Result<Solved, Failure> {
        let Some(solution) = &self.solution else {
            problem.builtin.map(|kind| kind.solve(input.text.reader()?, answer)).transpose()?;
            return Ok(Solved::default());
        };
        let solved = solution.solve(input, answer, limits)?;
        match problem.builtin.map_or(Ok(None), |kind| Checker::Builtin(kind).rejection(input, answer, answer))
        {
            Ok(None) => Ok(solved),
            Ok(Some(rejection)) => Err(Failure::from(rejection).having_used(solved.usage)),
            Err(failure) => Err(failure.having_used(solved.usage)),
        }
    }

    /// The files that the solution uses, as a run on the smallest test that it reads shows them.
    pub fn files_used(&self, problem: &Problem) -> Option<Result<FilesUsed, Failure>> {
        if self.interactor.is_some() {
            return Some(Ok(FilesUsed::default()));
        }
        let test = problem.tests.iter().min_by_key(|test| (test.size < Some(2), test.size))?;
        Some(self.solution.as_ref()?.files_used(test.into(), problem.solution_limits(Some(test))))
    }

    /// Adds a possible cause, where the solution disagrees with a stored answer.
    pub(super) fn with_hint(&self, mut outcome: Outcome) -> Outcome {
        let solution = self
            .solution
            .as_ref()
            .filter(|_| outcome.verdict == Verdict::WrongAnswer && outcome.usage.is_some());
        if let Some(hint) = solution.and_then(Solution::portability_hint) {
            outcome.notes.push(hint);
        }
        outcome
    }

    /// Those that `steps` use: the solution, the checker and the validator.
    fn in_use(&self, steps: &Steps) -> (Option<&Solution>, Option<&Checker>, Option<&Validator>) {
        let solution = self
            .solution
            .as_ref()
            .filter(|_| steps.answer == AnswerSource::Solver && self.needs_answer(steps));
        let validator = self.validator.as_ref().filter(|_| steps.validation != Validation::None);
        (solution, Some(&self.checker).filter(|_| self.checks(steps)), validator)
    }

    /// The programs that a job of this submission, or of none, is sure to need. Any other is built when it first runs.
    pub(super) fn programs_to_build(
        &self,
        steps: &Steps,
        submission: Option<usize>,
    ) -> impl Iterator<Item = &Arc<Program>> {
        let (solution, checker, validator) = self.in_use(steps);
        let has_answer = steps.answer == AnswerSource::Stored || solution.is_some();
        let others = [
            checker.and_then(Checker::program).filter(|_| has_answer),
            validator.and_then(Validator::program),
            self.deep.as_ref().and_then(Deep::program),
            self.interactor.as_ref().map(|interactor| &interactor.program),
        ];
        let solutions = solution.into_iter().chain(submission.map(|index| &self.submissions[index]));
        // The jury's programs come first, since with `testlib.h` they take longest.
        others.into_iter().flatten().chain(self.generators()).chain(solutions.map(Solution::program))
    }

    fn generators(&self) -> impl Iterator<Item = &Arc<Program>> {
        self.generator.iter().flat_map(Generator::programs)
    }

    /// Every program that a job of this submission, or of none, may run.
    pub(super) fn programs(&self, submission: Option<usize>) -> impl Iterator<Item = &Arc<Program>> {
        let solutions = self.solution.iter().chain(submission.and_then(|index| self.submissions.get(index)));
        let validator = self.validator.as_ref().and_then(Validator::program);
        solutions
            .map(Solution::program)
            .chain(validator)
            .chain(self.interactor.iter().map(|interactor| &interactor.program))
            .chain(self.generators())
            .chain(self.checker.builds())
    }

    /// A hash of all that a job depends on, but its test and what the programs read as they run. `None` if it is not
    /// to be cached: with none of the user's programs, it is as quick as a look at the cache.
    pub(super) fn fingerprint(
        &self,
        problem: &Problem,
        steps: &Steps,
        submission: Option<usize>,
    ) -> Option<u128> {
        self.programs_to_build(steps, submission)
            .next()
            .filter(|_| self.deep.is_none() && (problem.has_solver() || submission.is_some()))?;
        let (solution, checker, validator) = self.in_use(steps);
        // A declared checker decides whether an old answer beside its input stays.
        let is_in_place =
            steps.storage.as_ref().is_some_and(|storage| storage.store().place == Place::Beside);
        let checker =
            checker.or(Some(&self.checker).filter(|_| is_in_place && problem.checker.declared().is_some()));
        let roles = (
            solution,
            submission.map(|index| &self.submissions[index]),
            checker,
            validator,
            &self.interactor,
        );
        let settings = (
            problem.builtin.map(|kind| kind.to_string()),
            problem.jury_limits(),
            problem.points.declared().is_some(),
            (&problem.checker_args, problem.point_scale, problem.checker.declared().is_some()),
        );
        Some(hash_of((roles, settings)))
    }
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
