//! A job with its input at hand, and the task that follows from it.

use std::io;

use super::described::Descriptions;
use super::roles::{Input, Roles, RolesInUse};
use super::{AnswerSource, OutputSource, Steps, Validation};
use crate::base::resources::Limits;
use crate::model::{Entrant, Place, Points, Problem, Share, Test, ValidatorRun};
use crate::store::Pinned;

/// The files of a test, each held to one version for the length of a job.
pub(super) struct TestFiles<'a> {
    pub input: Pinned<'a>,
    /// One for each output file.
    pub answers: Vec<Pinned<'a>>,
}

impl<'a> TestFiles<'a> {
    pub fn pin(test: &'a Test, place: Place) -> Self {
        let answers = test.each_output().map(|test| Pinned::answer(test.answer(place))).collect();
        Self { input: Pinned::input_of(test), answers }
    }

    pub fn require_unchanged(&self) -> io::Result<()> {
        self.input.require_unchanged()?;
        self.answers.iter().try_for_each(Pinned::require_unchanged)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub problem: &'a Problem,
    pub roles: &'a Roles,
    /// `None` for the input of a stress test.
    pub test: Option<&'a Test>,
    pub entrant: Entrant,
    /// The shares of the subtasks that the input is for.
    pub shares: &'a [Share],
    pub input: Input<'a>,
    /// The stored answers that the job reads or replaces, whether they exist or not. Empty in a stress test.
    pub answers: &'a [Pinned<'a>],
}

/// All that the steps of a job are given besides its files. They cannot see the problem.
///
/// The cache key is the hash of this value, so a new setting cannot be left out of the key.
pub(super) struct Task<'a> {
    pub roles: RolesInUse<'a>,
    pub settings: Settings<'a>,
}

#[derive(Hash)]
pub(super) struct Settings<'a> {
    pub answer: AnswerSource,
    pub output: Option<OutputSource>,
    /// Each run of a validator, with the name of the subtask that asks for it.
    pub validations: Vec<(Option<&'a str>, ValidatorRun)>,
    pub descriptions: Option<Descriptions<'a>>,
    /// Each entrant has its limits only if it runs, so that the contest's time limit does not void stored answers.
    pub solution_limits: Option<Limits>,
    pub submission_limits: Option<Limits>,
    /// The points by which an interactor says that all is right.
    pub full_marks: Points,
    pub other_outputs: &'a [String],
    pub is_checker_declared: bool,
    /// The solution is only a candidate, so its own output is checked too.
    pub is_candidate: bool,
}

impl<'a> Case<'a> {
    pub fn is_contestants(&self) -> bool {
        matches!(self.entrant, Entrant::Contestant(_))
    }

    pub fn task(&self, steps: &Steps) -> Task<'a> {
        let Self { problem, test, .. } = *self;
        let roles = self.roles.in_use(steps, self.entrant);
        let validations = match roles.validator {
            Some(_) => problem.validations(test, self.shares.iter().map(|share| share.subtask)),
            None => Vec::new(),
        };
        let descriptions = match steps.validation {
            Validation::None => None,
            Validation::Program | Validation::Full => Descriptions::of(problem, test, self.shares),
        };
        let is_stress = test.is_none() && roles.interactor.is_none();
        let solution_limits = if is_stress { problem.stress_limits() } else { problem.solution_limits(test) };
        let settings = Settings {
            answer: steps.answer,
            output: steps.output,
            validations,
            descriptions,
            solution_limits: roles.solution.map(|_| solution_limits),
            submission_limits: roles.submission.map(|_| problem.contest_limits(test)),
            full_marks: test.map_or(Points::ONE, |test| problem.full_marks(test)),
            other_outputs: problem.io.other_outputs(),
            is_checker_declared: problem.checker.declared().is_some(),
            is_candidate: !problem.candidates.is_empty(),
        };
        Task { roles, settings }
    }
}
