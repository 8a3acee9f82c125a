//! Takes the input of an interactive problem through the steps. The interactor's log stands in for an output.

use super::AnswerSource;
use super::case::Task;
use super::evaluate::{Outputs, Stopped};
use super::roles::{Checker, Interactor, Played, Round};
use crate::model::{Failure, Outcome, Points, Protocol, Verdict};
use crate::text::Readable;

impl Task<'_> {
    /// `missing_answer` says why the test has no stored answer.
    pub(super) fn interact(
        &self,
        interactor: &Interactor,
        protocol: Protocol,
        round: Round,
        missing_answer: Option<Failure>,
        outputs: &mut Outputs,
    ) -> Result<Outcome, Stopped> {
        // As on Polygon, a checker judges the log of a testlib interactor.
        let is_checked = protocol == Protocol::Testlib && self.settings.is_checker_declared;
        // A checker program may do without an answer, but a comparison cannot.
        let check_log = |log: &dyn Readable, answer: Option<&dyn Readable>| {
            if answer.is_none()
                && matches!(self.roles.checker, Some(Checker::Comparer(_)))
                && let Some(failure) = &missing_answer
            {
                return failure.clone().into();
            }
            self.check(round.input, &[log], &[answer.unwrap_or(&&b""[..])])
        };

        let is_solved = self.settings.answer == AnswerSource::Solver;
        let mut outcome = Outcome::new(if is_solved { Verdict::Unverified } else { Verdict::Ok });
        let mut answer = round.answer;
        if let Some((solution, limits)) = self.solution()
            && (self.roles.submission.is_none() || is_checked)
        {
            let played = interactor.play(protocol, solution, limits, round, &mut outputs.answer);
            let Played { usage, rejection, .. } = played.map_err(Stopped::Answer)?;
            if let Some(rejection) = rejection {
                return Err(Stopped::Answer(Failure::from(rejection).having_used(usage)));
            }
            answer = answer.or(Some(&outputs.answer));
            outcome = Outcome { usage, ..Outcome::new(Verdict::Ok) };
            if self.roles.submission.is_none() && is_checked && self.settings.output.is_some() {
                outcome = Outcome { usage, ..check_log(&outputs.answer, answer) };
            }
        }
        let Some((submission, limits)) = self.submission() else { return Ok(outcome) };
        Ok(match interactor.play(protocol, submission, limits, round, &mut outputs.output) {
            Ok(Played { usage, rejection: Some(rejection), stderr }) => {
                Outcome { usage, stderr, score: Some(rejection.score), ..Failure::from(rejection).into() }
            }
            Ok(Played { usage, .. }) if is_checked => Outcome { usage, ..check_log(&outputs.output, answer) },
            Ok(Played { usage, .. }) => {
                Outcome { usage, score: Some(Points::ONE), ..Outcome::new(Verdict::Ok) }
            }
            Err(failure) => failure.into(),
        })
    }
}
