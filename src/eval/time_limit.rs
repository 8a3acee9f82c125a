//! Deals with a package that leaves its time limit to the judge.

use crate::base::say;
use crate::model::{Doubt, Ending, Failure, Origin, Outcome, Problem, Reason, Verdict};

/// A limit that is only a guess fails no one.
pub(super) fn review(problem: &Problem, outcome: Outcome) -> Outcome {
    let Some(&Reason::Ended { ending: Ending::TimeLimit(limit), .. }) = outcome.reason.as_deref() else {
        return outcome;
    };
    if problem.time_limit.origin != Origin::Guessed || outcome.verdict != Verdict::TimeLimit {
        return outcome;
    }
    let finding = say!(
        "it computed for more than {seconds} s, and the package has no time limit",
        seconds = limit.as_secs_f64()
    );
    let doubt = Doubt { finding, remedy: say!("give the judge's with --time-limit") };
    Failure::new(Verdict::CheckerError, doubt).having_used(outcome.usage).into()
}
