//! Keeps a contestant's marks from depending on what else the machine is doing.
//!
//! A core that shares its caches can take up to twice the CPU time. So a test that ends over its limit, but within
//! what load could explain, runs again while nothing else of this command does. The best run counts.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::Duration;

use super::cached::NEAR;
use crate::base::interrupt;
use crate::base::sync::lock;
use crate::model::{Entrant, Job, Outcome, Verdict};
use crate::program::CONTEST_OVERTIME;

/// A test is run again if its last run took less than so many times its limit. There is a factor for each new run.
const SECOND_CHANCES: [f64; 2] = [CONTEST_OVERTIME, 1.0 + NEAR];

#[derive(Default)]
pub struct Remeasurer {
    /// Shared by all work but a run that is to be alone.
    machine: RwLock<()>,
    /// The submissions that have been seen to wait for the timeout twice running.
    sleepers: Mutex<HashSet<(usize, Entrant)>>,
}

impl Remeasurer {
    pub fn beside_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    pub fn outcome(&self, job: Job, limit: Duration, run: impl Fn() -> Outcome) -> Outcome {
        // For a test that ran out of time, its CPU time as a part of the limit.
        let share = |outcome: &Outcome| {
            if outcome.verdict != Verdict::TimeLimit || interrupt::requested() {
                return None;
            }
            outcome.usage.map(|usage| usage.cpu.div_duration_f64(limit))
        };
        let has_waited = |outcome: &Outcome| share(outcome).is_some_and(|share| share <= 1.0);
        let submission = (job.problem, job.entrant);
        let mut outcome = self.beside_others(&run);
        // A busy disk may have kept the program waiting.
        if has_waited(&outcome) && !lock(&self.sleepers).contains(&submission) {
            outcome = self.beside_others(&run);
            if has_waited(&outcome) {
                lock(&self.sleepers).insert(submission);
            }
        }
        for most in SECOND_CHANCES {
            let is_far_over = outcome.usage.is_some_and(|usage| usage.is_far_over);
            if !is_far_over && share(&outcome).is_some_and(|share| share > 1.0 && share < most) {
                let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
                outcome = run();
            }
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::resources::Usage;

    #[test]
    fn only_a_time_that_a_busy_machine_could_explain_is_measured_again() {
        // The milliseconds of CPU time in each run, against a limit of 1000. Below 100 it has waited for the timeout.
        const STOPPED: u64 = 1280;
        let cases: [(&[u64], Verdict); 7] = [
            (&[STOPPED], Verdict::TimeLimit),
            (&[900], Verdict::Ok),
            (&[2010], Verdict::TimeLimit),
            (&[1700, 900], Verdict::Ok),
            (&[1700, 1600], Verdict::TimeLimit),
            (&[1100, 1100, 990], Verdict::Ok),
            (&[1, 500], Verdict::Ok),
        ];
        for (times, expected) in cases {
            let rest = Mutex::new(times.iter());
            let run = || {
                let time = *rest.lock().unwrap().next().unwrap();
                let verdict = if (100..=1000).contains(&time) { Verdict::Ok } else { Verdict::TimeLimit };
                Outcome {
                    usage: Some(Usage {
                        cpu: Duration::from_millis(time),
                        memory: 0,
                        is_far_over: time == STOPPED,
                    }),
                    ..Outcome::new(verdict)
                }
            };
            let job = Job { problem: 0, test: 0, entrant: Entrant::Contestant(0) };
            let outcome = Remeasurer::default().outcome(job, Duration::from_secs(1), run);
            assert_eq!((outcome.verdict, rest.lock().unwrap().len()), (expected, 0), "{times:?}");
        }
    }
}
