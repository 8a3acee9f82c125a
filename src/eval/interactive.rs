//! Takes the input of an interactive problem through the steps. The interactor's log stands in for an output.

use super::evaluate::{Case, Outputs, Stopped, check};
use super::roles::{Interactor, Played, Round};
use super::{AnswerSource, OutputSource, Steps};
use crate::model::Points;
use crate::model::{CheckerSpec, Failure, Outcome, Verdict};
use crate::text::Readable;

impl Steps {
    pub(super) fn interact(
        &self,
        case: Case,
        interactor: &Interactor,
        outputs: &mut Outputs,
    ) -> Result<Outcome, Stopped> {
        let Case { problem, roles, test, input, .. } = case;
        let stored = test
            .map(|test| test.answer(problem.answers))
            .filter(|answer| answer.exists && self.storage.is_none());
        let answer = stored.map(|answer| answer as &dyn Readable);
        let round = Round { input, answer, worth: test.map_or(Points::ONE, |test| problem.full_marks(test)) };
        let is_checked = interactor.leaves_log(round).map_err(Stopped::Input)?;
        let Outputs { answer: of_jury, output, .. } = outputs;
        let solution = roles.solution_program().filter(|_| self.answer == AnswerSource::Solver);
        let submission = case.entrant.submission().filter(|_| self.output == Some(OutputSource::Submission));

        let mut outcome =
            Outcome::new(if self.answer == AnswerSource::Solver { Verdict::Unverified } else { Verdict::Ok });
        if let Some(solution) = solution.filter(|_| submission.is_none() || is_checked) {
            let played = interactor
                .play(solution, problem.solution_limits(test), round, of_jury)
                .map_err(Stopped::Answer)?;
            if let Some(rejection) = played.rejection {
                return Err(Stopped::Answer(Failure::from(rejection).having_used(played.usage)));
            }
            outcome = Outcome { usage: played.usage, ..Outcome::new(Verdict::Ok) };
        }
        let answer = answer.or(solution.map(|_| &*of_jury as &dyn Readable));
        let checked = |log: &dyn Readable| match (answer, &*problem.checker, test) {
            (None, CheckerSpec::Comparer(_), Some(test)) => {
                problem.stored_answer(test).err().map_or(Outcome::new(Verdict::Ok), Outcome::from)
            }
            _ => check(case, &[log], &[answer.unwrap_or(&&b""[..])]),
        };
        let Some(index) = submission else {
            let is_compared = is_checked && solution.is_some() && self.output.is_some();
            return Ok(if is_compared {
                Outcome { usage: outcome.usage, ..checked(of_jury) }
            } else {
                outcome
            });
        };
        let (program, limits) = (roles.submissions[index].program(), problem.contest_limits(test));
        Ok(match interactor.play(program, limits, round, output) {
            Ok(Played { usage, rejection: Some(rejection), stderr }) => {
                Outcome { usage, stderr, score: Some(rejection.score), ..Failure::from(rejection).into() }
            }
            Ok(Played { usage, .. }) if is_checked => Outcome { usage, ..checked(output) },
            Ok(Played { usage, .. }) => {
                Outcome { usage, score: Some(Points::ONE), ..Outcome::new(Verdict::Ok) }
            }
            Err(failure) => failure.into(),
        })
    }
}
