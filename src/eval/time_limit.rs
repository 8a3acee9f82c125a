//! Deals with a package that leaves its time limit to the judge.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use super::driver::Next;
use super::{Entrants, Pipeline, Session, Steps, jobs};
use crate::base::sync::{into_inner, lock};
use crate::base::{interrupt, say};
use crate::model::{
    Doubt, Ending, Failure, Origin, Outcome, Problem, Reason, Selection, Setting, Submission, Verdict,
};

/// Gives each Kattis package that has no time limit the limit that its accepted programs imply.
pub fn work_out_time_limits(problems: &mut [Problem], session: &Session) -> Result<()> {
    for problem in problems {
        let Some(timing) = problem.timing.clone() else { continue };
        if problem.time_limit.origin != Origin::Guessed || timing.accepted.is_empty() {
            continue;
        }
        let mut trial = problem.clone();
        // Under another name, these runs have a cache of their own. So the limit stays the same in the next command.
        trial.name += " (timing)";
        trial.submissions = timing.accepted.into_iter().map(Submission::passing).collect();
        set_limit(&mut trial, *problem.timeout);
        if let Some(slowest) = slowest_run(trial, session)? {
            let steps = (slowest.as_secs_f64() * timing.multiplier / timing.step).ceil().max(1.0);
            set_limit(problem, Duration::from_secs_f64(steps * timing.step));
        }
    }
    Ok(())
}

fn set_limit(problem: &mut Problem, limit: Duration) {
    problem.time_limit = Setting { value: limit, origin: Origin::Declared };
    for test in &mut problem.tests {
        test.time_limit = limit;
    }
}

/// `None` unless every submission passes every test, since a run that failed might have been the slowest.
fn slowest_run(problem: Problem, session: &Session) -> Result<Option<Duration>> {
    let problems = [Arc::new(problem)];
    let jobs = jobs(&problems, &Selection::default(), None, Entrants::Submissions);
    let slowest = Mutex::new(Some(Duration::ZERO));
    Pipeline::new(&problems, &Steps::JUDGE, session)?.try_out(&jobs, |_, outcome| {
        let mut slowest = lock(&slowest);
        if outcome.verdict != Verdict::Ok {
            *slowest = None;
            return Next::STOP;
        }
        *slowest = slowest.map(|time| time.max(outcome.usage.unwrap_or_default().cpu));
        Next::GoOn
    });
    interrupt::check()?;
    Ok(into_inner(slowest))
}

/// A limit that is only a guess fails no one.
pub(super) fn review(problem: &Problem, outcome: Outcome) -> Outcome {
    let Some(&Reason::Ended { ending: Ending::TimeLimit(limit), .. }) = outcome.reason.as_deref() else {
        return outcome;
    };
    if problem.time_limit.origin != Origin::Guessed || outcome.verdict != Verdict::TimeLimit {
        return outcome;
    }
    let finding = say!(
        "the program computed for more than {seconds} s\n\
         The package has no time limit, so this may or may not be too slow.",
        seconds = limit.as_secs_f64()
    );
    let doubt = Doubt { finding, remedy: say!("Give the time limit of the online judge with --time-limit.") };
    Failure::new(Verdict::CheckerError, doubt).having_used(outcome.usage).into()
}
