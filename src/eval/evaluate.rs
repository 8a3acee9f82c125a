//! Takes one input through the steps: validate, solve, check.

use std::time::Instant;

use super::case::{Case, Task};
use super::roles::{Checker, Input, OtherOutput, Round, Solution, Solved};
use super::{AnswerSource, OutputSource, Steps};
use crate::base::resources::Limits;
use crate::base::{ToMessage, say};
use crate::model::{Answer, Doubt, Evidence, Failure, Outcome, Points, Reason, Test, Verdict};
use crate::os;
use crate::store::PendingOutput;
use crate::text::{Comparer, Likeness, Readable, Screened, same_text};

/// What the solver and the submission write.
pub(super) struct Outputs<'a> {
    pub answer: PendingOutput<'a>,
    pub output: PendingOutput<'a>,
    /// The solver's other output files.
    pub others: Vec<PendingOutput<'static>>,
    /// Why the solver's answer may be only progress text.
    pub doubt: Option<Doubt>,
}

impl<'a> Outputs<'a> {
    pub fn new(answer: PendingOutput<'a>) -> Self {
        Self { answer, output: PendingOutput::temporary(), others: Vec::new(), doubt: None }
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
    /// Finds the stored files of a case, and carries out its task.
    pub(super) fn evaluate(&self, case: Case, outputs: &mut Outputs) -> Result<Outcome, Stopped> {
        let start = Instant::now();
        let text = Screened::new(case.input.text);
        // A built-in solver refuses any stand-in, so the input is searched only to explain a failure.
        let roles = case.roles.in_use(self, case.entrant);
        let is_parsed = roles.builtin.is_some() && roles.solution.is_none() && roles.interactor.is_none();
        let input = if is_parsed { case.input } else { Input { text: &text, ..case.input } };
        let outcome = self.evaluate_as_read(Case { input, ..case }, outputs);
        if !is_parsed || outcome.is_err() {
            require_real_input(&text).map_err(Stopped::Input)?;
        }
        Ok(Outcome { wall_of_steps: start.elapsed(), ..outcome? })
    }

    fn evaluate_as_read(&self, case: Case, outputs: &mut Outputs) -> Result<Outcome, Stopped> {
        let Case { problem, test, input, .. } = case;
        let task = case.task(self);
        task.validate(input).map_err(Stopped::Input)?;
        if let Some(interactor) = task.roles.interactor {
            let protocol = interactor.protocol(problem, case.roles).map_err(Stopped::Input)?;
            let round = interactor.round(problem, test, input);
            let answer = round.answer.map(|_| &case.answers[0] as &dyn Readable);
            let round = Round { worth: task.settings.full_marks, answer, ..round };
            let missing_answer = test.and_then(|test| problem.stored_answer(test).err());
            return task.interact(interactor, protocol, round, missing_answer, outputs);
        }
        let stored = self.stored_answers(case).map_err(Stopped::Input)?;
        let texts: Vec<_> = case.answers[..stored.len()].iter().map(|answer| Screened::new(answer)).collect();
        let outcome = if self.answer == AnswerSource::Solver && !problem.has_solver() {
            let objection = problem.evidence.as_ref().and_then(Evidence::objection);
            Ok(Outcome {
                reason: objection.map(|why| Box::new(why.into())),
                ..Outcome::new(Verdict::Unverified)
            })
        } else {
            let texts: Vec<_> = texts.iter().map(|text| text as &dyn Readable).collect();
            task.solve_and_check(input, &texts, outputs)
        };
        for (answer, text) in stored.iter().zip(&texts) {
            if let Ok(Some(stand_in)) = text.stand_in() {
                let lack = say!("{path} is not an answer: {stand_in}", path = answer.path, stand_in);
                return Err(Stopped::Input(Failure::new(Verdict::MissingAnswer, lack)));
            }
        }
        let mut outcome = outcome?;
        if self.output == Some(OutputSource::Stored) {
            outcome.answer = stored.first().map(|answer| answer.path.clone());
        }
        Ok(outcome)
    }

    /// There is an answer for each output file, or none if the steps read no stored answer.
    fn stored_answers<'a>(&self, case: Case<'a>) -> Result<Vec<&'a Answer>, Failure> {
        let mut stored = Vec::new();
        if self.answer == AnswerSource::Stored
            || matches!(self.output, Some(OutputSource::Stored | OutputSource::Solver))
        {
            for (test, text) in case.test.into_iter().flat_map(Test::each_output).zip(case.answers) {
                stored.push(case.problem.stored_answer(test)?);
                text.reader()?;
            }
        }
        Ok(stored)
    }
}

/// Fails if Git has left a stand-in for the input. Call it after the steps, which have mostly read the input already.
pub(super) fn require_real_input(text: &Screened) -> Result<(), Failure> {
    match text.stand_in() {
        Ok(Some(stand_in)) => Err(Failure::new(Verdict::InvalidInput, stand_in.to_message())),
        _ => Ok(()),
    }
}

impl Task<'_> {
    fn validate(&self, input: Input) -> Result<(), Failure> {
        if self.settings.answer == AnswerSource::Stored {
            // No solver will find out that the input cannot be read.
            input.text.reader()?;
        }
        if let Some(descriptions) = &self.settings.descriptions {
            descriptions.require_fit(input)?;
        }
        if let Some(validator) = self.roles.validator {
            for (subtask, arguments) in &self.settings.validations {
                validator.require_legal(input, *subtask, arguments)?;
            }
        }
        Ok(())
    }

    fn solve_and_check(
        &self,
        input: Input,
        stored: &[&dyn Readable],
        outputs: &mut Outputs,
    ) -> Result<Outcome, Stopped> {
        let solved = self.solve(input, &mut outputs.answer).map_err(Stopped::Answer)?;
        outputs.others = solved.other_outputs;
        outputs.doubt = solved.doubt;
        let answers = match self.settings.answer {
            AnswerSource::Stored => stored.to_vec(),
            AnswerSource::Solver => readables(&outputs.answer, &outputs.others),
        };
        if let Some((submission, limits)) = self.submission() {
            return Ok(match submission.solve(input, &mut outputs.output, limits) {
                Ok(solved) => self.judge(input, &outputs.output, solved, &answers),
                Err(failure) => failure.into(),
            });
        }
        let mut outcome = match self.settings.output {
            Some(OutputSource::Solver) => self.check(input, &answers, stored),
            Some(_) => self.check_stored(input, stored, &answers),
            None => Outcome::new(Verdict::Ok),
        };
        if outcome.verdict == Verdict::WrongAnswer {
            outcome.notes.extend(self.roles.solution.and_then(Solution::portability_hint));
        }
        outcome.advice.extend(solved.advice);
        Ok(Outcome { usage: solved.usage, builtin_cpu: solved.builtin_cpu, ..outcome })
    }

    pub(super) fn solution(&self) -> Option<(&Solution, Limits)> {
        Some((self.roles.solution?, self.settings.solution_limits?))
    }

    pub(super) fn submission(&self) -> Option<(&Solution, Limits)> {
        Some((self.roles.submission?, self.settings.submission_limits?))
    }

    fn solve(&self, input: Input, answer: &mut PendingOutput) -> Result<Solved, Failure> {
        let Some((solution, limits)) = self.solution() else {
            let Some(kind) = self.roles.builtin else { return Ok(Solved::default()) };
            let start = os::thread_cpu_time();
            kind.solve(input.text.reader()?, answer)?;
            let builtin_cpu = os::thread_cpu_time().and_then(|end| end.checked_sub(start?));
            return Ok(Solved { builtin_cpu, ..Solved::default() });
        };
        let solved = solution.solve(input, answer, limits)?;
        // A built-in type holds the user's solution to its rules.
        let Some(kind) = self.roles.builtin else { return Ok(solved) };
        match Checker::Builtin(kind).rejection(input, answer, answer) {
            Ok(None) => Ok(solved),
            Ok(Some(rejection)) => Err(Failure::from(rejection).having_used(solved.usage)),
            Err(failure) => Err(failure.having_used(solved.usage)),
        }
    }

    /// Checks the output of a submission that has ended well.
    fn judge(
        &self,
        input: Input,
        output: &PendingOutput,
        solved: Solved,
        answers: &[&dyn Readable],
    ) -> Outcome {
        let mut outcome = self.check(input, &readables(output, &solved.other_outputs), answers);
        if outcome.verdict.is_failure() {
            outcome.stderr = solved.stderr;
        }
        if outcome.verdict == Verdict::WrongAnswer
            && let Some(suspicion) = solved.suspicion
        {
            outcome.blame(suspicion);
        }
        Outcome { usage: solved.usage, advice: solved.advice, ..outcome }
    }

    /// Holds the stored answers to those that the solver has `made`.
    fn check_stored(&self, input: Input, stored: &[&dyn Readable], made: &[&dyn Readable]) -> Outcome {
        let mut outcome = self.check(input, stored, made);
        match (self.roles.checker, outcome.verdict) {
            (Some(Checker::Comparer(comparer)), Verdict::WrongAnswer) if !comparer.counts_bytes() => {
                outcome.likeness = Likeness::of(stored[0], made[0]).ok().flatten();
            }
            // A checker may never look at the jury's answer, and then takes the stored answer whatever the solver made.
            (Some(Checker::Program(_)), Verdict::Ok) if self.settings.is_candidate => {
                if made.len() > 1 || !same_text(stored[0], made[0]).unwrap_or(false) {
                    outcome = self.check(input, made, stored);
                }
                if let Some(reason) = outcome.reason.as_deref_mut()
                    && outcome.verdict == Verdict::WrongAnswer
                {
                    *reason = Reason::OwnOutputRejected(reason.to_message());
                }
            }
            // `init` may have guessed a checker that cannot work. An answer that a candidate reproduces needs none.
            (Some(Checker::Program(_)), Verdict::CheckerError)
                if self.settings.is_candidate && outcome.shared_cause.is_some() =>
            {
                let agree = |(stored, made): (&&dyn Readable, &&dyn Readable)| {
                    matches!(Comparer::DEFAULT.difference(*stored, *made), Ok(None))
                };
                if let Some(fault) = outcome.message()
                    && stored.iter().zip(made).all(agree)
                {
                    outcome = Outcome::new(Verdict::Ok);
                    outcome.advice.push(
                        say!(
                            "only the answers that a candidate reproduces can pass\n\
                             The checker does not work: {fault}",
                            fault
                        )
                        .into(),
                    );
                }
            }
            _ => {}
        }
        outcome
    }

    /// Takes an output and an answer for every output file.
    pub(super) fn check(
        &self,
        input: Input,
        outputs: &[&dyn Readable],
        answers: &[&dyn Readable],
    ) -> Outcome {
        let Some(checker) = self.roles.checker else { return Outcome::new(Verdict::Ok) };
        let others = self.settings.other_outputs.iter().zip(&outputs[1..]).zip(&answers[1..]);
        let others: Vec<_> =
            others.map(|((name, &output), &answer)| OtherOutput { name, output, answer }).collect();
        let input = Input { other_outputs: &others, ..input };
        let (score, outcome) = match checker.rejection(input, outputs[0], answers[0]) {
            Ok(None) => (Points::ONE, Outcome::new(Verdict::Ok)),
            Ok(Some(rejection)) => {
                let is_quoted = checker.program().is_some();
                let reason = Reason::Rejected { why: rejection.reason, score: rejection.score, is_quoted };
                (rejection.score, Failure::new(Verdict::WrongAnswer, reason).into())
            }
            Err(failure) => (Points::ZERO, failure.into()),
        };
        Outcome { score: self.roles.submission.map(|_| score), ..outcome }
    }
}

pub(super) fn readables<'a>(
    first: &'a PendingOutput,
    others: &'a [PendingOutput<'static>],
) -> Vec<&'a dyn Readable> {
    let mut all: Vec<&dyn Readable> = vec![first];
    all.extend(others.iter().map(|other| other as &dyn Readable));
    all
}
