//! Takes the input of an interactive problem through the steps. The interactor's log stands in for an output.

use super::evaluate::{Case, Outputs, Stopped, check};
use super::roles::{Interactor, Played};
use super::{AnswerSource, OutputSource, Steps};
use crate::model::{CheckerSpec, Failure, Outcome, Points, Protocol, Verdict};
use crate::text::Readable;

impl Steps {
    pub(super) fn interact(
        &self,
        case: Case,
        interactor: &Interactor,
        outputs: &mut Outputs,
    ) -> Result<Outcome, Stopped> {
        let Case { problem, roles, test, input, .. } = case;
        let protocol = interactor.protocol(problem, roles).map_err(Stopped::Input)?;
        let round = interactor.round(problem, test, input);
        // As on Polygon, a checker judges the log of a testlib interactor.
        let is_checked = protocol == Protocol::Testlib && problem.checker.declared().is_some();
        let submission =
            if self.output == Some(OutputSource::Submission) { case.entrant.submission() } else { None };

        let mut outcome =
            Outcome::new(if self.answer == AnswerSource::Solver { Verdict::Unverified } else { Verdict::Ok });
        let mut answer = round.answer;
        if let Some(solution) = &roles.solution
            && self.answer == AnswerSource::Solver
            && (submission.is_none() || is_checked)
        {
            let played = interactor.play(
                protocol,
                solution,
                problem.solution_limits(test),
                round,
                &mut outputs.answer,
            );
            let Played { usage, rejection, .. } = played.map_err(Stopped::Answer)?;
            if let Some(rejection) = rejection {
                return Err(Stopped::Answer(Failure::from(rejection).having_used(usage)));
            }
            answer = answer.or(Some(&outputs.answer));
            outcome = Outcome { usage, ..Outcome::new(Verdict::Ok) };
            if submission.is_none() && is_checked && self.output.is_some() {
                outcome = Outcome { usage, ..check_log(case, &outputs.answer, answer) };
            }
        }
        let Some(index) = submission else { return Ok(outcome) };
        let limits = problem.contest_limits(test);
        Ok(match interactor.play(protocol, &roles.submissions[index], limits, round, &mut outputs.output) {
            Ok(Played { usage, rejection: Some(rejection), stderr }) => {
                Outcome { usage, stderr, score: Some(rejection.score), ..Failure::from(rejection).into() }
            }
            Ok(Played { usage, .. }) if is_checked => {
                Outcome { usage, ..check_log(case, &outputs.output, answer) }
            }
            Ok(Played { usage, .. }) => {
                Outcome { usage, score: Some(Points::ONE), ..Outcome::new(Verdict::Ok) }
            }
            Err(failure) => failure.into(),
        })
    }
}

/// A checker program may do without an answer, but a comparison cannot.
fn check_log(case: Case, log: &dyn Readable, answer: Option<&dyn Readable>) -> Outcome {
    match (answer, &*case.problem.checker, case.test) {
        (None, CheckerSpec::Comparer(_), Some(test)) => {
            case.problem.stored_answer(test).err().map_or(Outcome::new(Verdict::Ok), Outcome::from)
        }
        _ => check(case, &[log], &[answer.unwrap_or(&&b""[..])]),
    }
}
