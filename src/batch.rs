//! Spreads work over the rayon pool: order, shards, cancellation and panics. Knows no command.

use std::any::Any;
use std::cmp::Reverse;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use crate::interrupt;
use crate::outcome::{Failure, Outcome, Status};

/// Smaller inputs take about the same time each, and keep their order.
const LARGE: u64 = 32 * 1024;

/// Runs `work` on each index of `sizes`, and hands what it finishes to `done`, from any thread.
///
/// Large items go first, so that none is left to run alone at the end.
pub fn run(
    sizes: &[u64],
    fail_fast: bool,
    work: impl Fn(usize) -> Outcome + Sync,
    done: impl Fn(usize, Outcome) + Sync,
) {
    let mut order: Vec<_> = (0..sizes.len()).collect();
    if rayon::current_num_threads() > 1 {
        order.sort_by_key(|&index| Reverse(if sizes[index] < LARGE { 0 } else { sizes[index] }));
    }
    let (next, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
    rayon::broadcast(|_| {
        while !stopped.load(Relaxed) && !interrupt::requested() {
            let Some(&index) = order.get(next.fetch_add(1, Relaxed)) else { break };
            let outcome = timed(|| work(index));
            if outcome.status.is_failure() {
                if interrupt::requested() {
                    break; // The interruption failed it, and that is no verdict.
                }
                stopped.fetch_or(fail_fast, Relaxed);
            }
            done(index, outcome);
        }
    });
}

fn timed(work: impl FnOnce() -> Outcome) -> Outcome {
    let start = Instant::now();
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| explain(&*panic).into());
    Outcome { wall: start.elapsed(), ..outcome }
}

fn explain(panic: &(dyn Any + Send)) -> Failure {
    let reason = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    let message =
        format!("a bug in inp2out ({}); please report it with this input", reason.unwrap_or("no details"));
    Failure::new(Status::Crashed, message)
}

/// One of several disjoint parts of the tests.
#[derive(Clone, Copy)]
pub struct Shard {
    /// Counted from 1.
    part: usize,
    parts: usize,
}

impl Shard {
    /// Tests are dealt out in turn, so that each part gets small and large ones.
    pub fn takes(self, index: usize) -> bool {
        index % self.parts + 1 == self.part
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
        match numbers {
            Some((part, parts)) if (1..=parts).contains(&part) => Ok(Self { part, parts }),
            _ => Err("expected K/N with K from 1 to N, such as 1/4"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-of-{}", self.part, self.parts)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    fn pool(threads: usize) -> rayon::ThreadPool {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
    }

    #[test]
    fn a_panic_fails_its_own_test_and_no_other() {
        let statuses = Mutex::new(Vec::new());
        let work = |index| if index == 1 { panic!("broken solver") } else { Outcome::new(Status::Created) };
        pool(1).install(|| {
            run(&[0; 3], false, work, |_, outcome| statuses.lock().unwrap().push(outcome.status))
        });
        assert_eq!(*statuses.lock().unwrap(), [Status::Created, Status::Crashed, Status::Created]);
    }

    #[test]
    fn large_tests_start_first() {
        let (started, both) = (Mutex::new(Vec::new()), std::sync::Barrier::new(2));
        let work = |index| {
            started.lock().unwrap().push(index);
            both.wait();
            Outcome::new(Status::Created)
        };
        pool(2).install(|| run(&[1, 2, 3, 1 << 20, 5, 1 << 30], false, work, |_, _| {}));
        let started = started.into_inner().unwrap();
        assert!(started[..2].contains(&3) && started[..2].contains(&5), "{started:?}");
    }
}
