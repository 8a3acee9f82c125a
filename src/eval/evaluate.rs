//! Takes one input through the steps: validate, solve, check.

use super::roles::{Input, OtherOutput, Roles, Solved};
use super::{AnswerSource, OutputSource, Steps, Validation};
use crate::model::Points;
use crate::model::{Entrant, Evidence, Failure, Outcome, Problem, Reason, Share, Test, Verdict};
use crate::store::PendingOutput;
use crate::text::Readable;

/// A job with its input at hand.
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
}

impl Case<'_> {
    pub fn is_contestants(&self) -> bool {
        matches!(self.entrant, Entrant::Contestant(_))
    }
}

/// What the solver and the submission write.
pub(super) struct Outputs<'a> {
    pub answer: PendingOutput<'a>,
    pub output: PendingOutput<'a>,
    /// The solver's other output files.
    pub further: Vec<PendingOutput<'static>>,
}

impl<'a> Outputs<'a> {
    pub fn new(answer: PendingOutput<'a>) -> Self {
        Self { answer, output: PendingOutput::temporary(), further: Vec::new() }
    }
}

/// A step that failed before there was anything to check.
pub(super) enum Stopped {
    Input(Failure),
    Answer(Failure),
}

impl From<Stopped> for Failure {
    fn from((Stopped::Input(failure) | Stopped::Answer(failure)): Stopped) -> Self {
        failure
    }
}

impl Steps {
    /// Validates the input, gets the answer and the output, and checks the one against the other.
    pub(super) fn evaluate(&self, case: Case, outputs: &mut Outputs) -> Result<Outcome, Stopped> {
        let Case { problem, roles, test, input, .. } = case;
        self.validate(case).map_err(Stopped::Input)?;
        if let Some(interactor) = &roles.interactor {
            return self.interact(case, interactor, outputs);
        }
        let mut stored = Vec::new();
        if self.answer == AnswerSource::Stored || self.output == Some(OutputSource::Stored) {
            for test in test.into_iter().flat_map(Test::each_output) {
                let answer = problem.stored_answer(test).map_err(Stopped::Input)?;
                answer.reader().map_err(|error| Stopped::Input(error.into()))?;
                stored.push(answer);
            }
        }
        let about_stored =
            |outcome| Outcome { answer: stored.first().map(|answer| answer.path.clone()), ..outcome };
        let stored: Vec<_> = stored.iter().map(|&answer| answer as &dyn Readable).collect();

        let mut solved = Solved::default();
        if self.answer == AnswerSource::Solver && !problem.has_solver() {
            let objection = problem.evidence.as_ref().and_then(Evidence::objection);
            let reason = objection.map(|why| Box::new(Reason::Other(why)));
            return Ok(about_stored(Outcome { reason, ..Outcome::new(Verdict::Unverified) }));
        }
        if self.answer == AnswerSource::Solver && roles.needs_answer(self) {
            let limits = if test.is_some() { problem.solution_limits(test) } else { problem.stress_limits() };
            solved = roles.solve(problem, input, &mut outputs.answer, limits).map_err(Stopped::Answer)?;
        }
        let Solved { usage, advice, further, .. } = solved;
        outputs.further = further;
        let answers = match self.answer {
            AnswerSource::Stored => stored.clone(),
            AnswerSource::Solver => readables(&outputs.answer, &outputs.further),
        };
        Ok(match (self.output, case.entrant.submission()) {
            (Some(OutputSource::Submission), Some(index)) => {
                match roles.submissions[index].solve(input, &mut outputs.output, problem.contest_limits(test))
                {
                    Ok(Solved { usage, advice, further, stderr, suspicion }) => {
                        let checked = check(case, &readables(&outputs.output, &further), &answers);
                        let stderr = if checked.verdict.is_failure() { stderr } else { String::new() };
                        let mut outcome = Outcome { usage, advice, stderr, ..checked };
                        if let Some(suspicion) = suspicion
                            && outcome.verdict == Verdict::WrongAnswer
                        {
                            outcome.blame(suspicion);
                        }
                        outcome
                    }
                    Err(failure) => failure.into(),
                }
            }
            (Some(OutputSource::Stored), _) if roles.checks(self) => {
                about_stored(roles.with_hint(Outcome { usage, advice, ..check(case, &stored, &answers) }))
            }
            _ => Outcome { usage, advice, ..Outcome::new(Verdict::Ok) },
        })
    }

    fn validate(&self, case: Case) -> Result<(), Failure> {
        if self.answer == AnswerSource::Stored {
            case.input.text.reader()?; // No solver will find out that it cannot be read.
        }
        let Some(validator) = &case.roles.validator else { return Ok(()) };
        if self.validation == Validation::Full
            || self.validation == Validation::Program && validator.program().is_some()
        {
            for (subtask, arguments) in
                case.problem.validations(case.shares.iter().map(|share| share.subtask))
            {
                validator.require_legal(case.input, subtask, &arguments)?;
            }
        }
        Ok(())
    }
}

fn readables<'a>(first: &'a PendingOutput, further: &'a [PendingOutput<'static>]) -> Vec<&'a dyn Readable> {
    let further = further.iter().map(|next| next as &dyn Readable);
    [first as &dyn Readable].into_iter().chain(further).collect()
}

/// Takes an output and an answer for every output file.
pub(super) fn check(case: Case, outputs: &[&dyn Readable], answers: &[&dyn Readable]) -> Outcome {
    let others = case.problem.io.other_outputs().iter().zip(&outputs[1..]).zip(&answers[1..]);
    let further: Vec<_> =
        others.map(|((name, &output), &answer)| OtherOutput { name, output, answer }).collect();
    let input = Input { other_outputs: &further, ..case.input };
    let (score, outcome) = match case.roles.checker.rejection(input, outputs[0], answers[0]) {
        Ok(None) => (Points::ONE, Outcome::new(Verdict::Ok)),
        Ok(Some(rejection)) => {
            let is_quoted = case.roles.checker.program().is_some();
            let reason = Reason::Rejected { why: rejection.reason, score: rejection.score, is_quoted };
            (rejection.score, Failure::new(Verdict::WrongAnswer, reason).into())
        }
        Err(failure) => (Points::ZERO, failure.into()),
    };
    Outcome { score: case.entrant.submission().map(|_| score), ..outcome }
}
