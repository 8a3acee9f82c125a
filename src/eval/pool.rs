//! Spreads work over the rayon pool: order, cancellation and panics. Knows no command.

use std::any::Any;
use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use crate::base::interrupt;
use crate::model::{Failure, Outcome, Verdict};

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
            if outcome.verdict.is_failure() {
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
    Failure::new(Verdict::Crashed, message)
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
        let work = |index| if index == 1 { panic!("broken solver") } else { Outcome::new(Verdict::Created) };
        pool(1).install(|| {
            run(&[0; 3], false, work, |_, outcome| statuses.lock().unwrap().push(outcome.verdict))
        });
        assert_eq!(*statuses.lock().unwrap(), [Verdict::Created, Verdict::Crashed, Verdict::Created]);
    }

    #[test]
    fn large_tests_start_first() {
        let (started, both) = (Mutex::new(Vec::new()), std::sync::Barrier::new(2));
        let work = |index| {
            started.lock().unwrap().push(index);
            both.wait();
            Outcome::new(Verdict::Created)
        };
        pool(2).install(|| run(&[1, 2, 3, 1 << 20, 5, 1 << 30], false, work, |_, _| {}));
        let started = started.into_inner().unwrap();
        assert!(started[..2].contains(&3) && started[..2].contains(&5), "{started:?}");
    }
}
