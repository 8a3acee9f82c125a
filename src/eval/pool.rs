//! Spreads work over the rayon pool: order, cancellation and panics. Knows no command.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Instant;

use crate::base::interrupt;
use crate::model::{Failure, Outcome, Verdict};

/// Smaller inputs take about the same time each, and keep their order.
const LARGE: u64 = 32 * 1024;

/// Items that can start once the same builds are over.
pub struct Batch {
    pub items: Range<usize>,
    /// Builds are numbered from 0, with no gaps.
    pub needs: Vec<usize>,
}

/// Runs `work` on each index of `sizes`, and hands what it finishes to `done`, from any thread.
///
/// Large items go first, so that none is left to run alone at the end. One thread builds for as long as there is
/// something to build; the others do too while no item can start.
pub fn run(
    sizes: &[u64],
    batches: &[Batch],
    fail_fast: bool,
    build: impl Fn(usize) + Sync,
    work: impl Fn(usize) -> Outcome + Sync,
    done: impl Fn(usize, Outcome) + Sync,
) {
    let (queue, built) = (Mutex::new(Queue::new(sizes, batches)), Condvar::new());
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let next =
        || built.wait_while(lock(), |queue| queue.must_wait()).unwrap_or_else(PoisonError::into_inner).take();
    rayon::broadcast(|_| {
        while let Some(task) = next() {
            match task {
                Task::Build(index) => {
                    let _ = catch_unwind(AssertUnwindSafe(|| build(index))); // Its first item will meet the panic again.
                    lock().end_build(index);
                    built.notify_all();
                }
                Task::Item(index) => {
                    let outcome = timed(|| work(index));
                    if outcome.verdict.is_failure() {
                        if interrupt::requested() {
                            break; // The interruption failed it, and that is no verdict.
                        }
                        lock().is_stopped |= fail_fast;
                    }
                    done(index, outcome);
                }
            }
        }
    });
}

enum Task {
    Build(usize),
    Item(usize),
}

struct Queue<'a> {
    sizes: &'a [u64],
    batches: &'a [Batch],
    ready: BinaryHeap<(u64, Reverse<usize>)>,
    /// For each build, the batches that need it; and for each batch, how many builds it still needs.
    waiting: Vec<Vec<usize>>,
    lacks: Vec<usize>,
    builds_started: usize,
    builds_running: usize,
    is_stopped: bool,
}

impl<'a> Queue<'a> {
    fn new(sizes: &'a [u64], batches: &'a [Batch]) -> Self {
        let builds = batches.iter().flat_map(|batch| &batch.needs).max().map_or(0, |last| last + 1);
        let (waiting, lacks) =
            (vec![Vec::new(); builds], batches.iter().map(|batch| batch.needs.len()).collect());
        let (ready, builds_started, builds_running, is_stopped) = Default::default();
        let mut queue =
            Self { sizes, batches, ready, waiting, lacks, builds_started, builds_running, is_stopped };
        for (index, batch) in batches.iter().enumerate() {
            batch.needs.iter().for_each(|&build| queue.waiting[build].push(index));
            queue.release_if_ready(index);
        }
        queue
    }

    fn release_if_ready(&mut self, batch: usize) {
        let is_shared = rayon::current_num_threads() > 1;
        let weight = |size| if is_shared && size >= LARGE { size } else { 0 };
        if self.lacks[batch] == 0 {
            self.ready.extend(
                self.batches[batch].items.clone().map(|item| (weight(self.sizes[item]), Reverse(item))),
            );
        }
    }

    fn must_wait(&self) -> bool {
        self.ready.is_empty() && self.builds_started == self.waiting.len() && self.builds_running > 0
    }

    fn take(&mut self) -> Option<Task> {
        if self.is_stopped || interrupt::requested() {
            return None;
        }
        if self.builds_started < self.waiting.len() && (self.builds_running == 0 || self.ready.is_empty()) {
            (self.builds_started, self.builds_running) = (self.builds_started + 1, self.builds_running + 1);
            return Some(Task::Build(self.builds_started - 1));
        }
        self.ready.pop().map(|(_, Reverse(item))| Task::Item(item))
    }

    fn end_build(&mut self, build: usize) {
        self.builds_running -= 1;
        for batch in std::mem::take(&mut self.waiting[build]) {
            self.lacks[batch] -= 1;
            self.release_if_ready(batch);
        }
    }
}

fn timed(work: impl FnOnce() -> Outcome) -> Outcome {
    let start = Instant::now();
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| explain(&*panic).into());
    // One that was worked out earlier brings its own time.
    Outcome { wall: outcome.wall + start.elapsed(), ..outcome }
}

fn explain(panic: &(dyn Any + Send)) -> Failure {
    let reason = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    let message =
        format!("a bug in inp2out ({}); please report it with this input", reason.unwrap_or("no details"));
    Failure::new(Verdict::Crashed, message)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn pool(threads: usize) -> rayon::ThreadPool {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
    }

    #[test]
    fn a_panic_fails_its_own_test_and_no_other() {
        let statuses = Mutex::new(Vec::new());
        let work = |index| if index == 1 { panic!("broken solver") } else { Outcome::new(Verdict::Created) };
        pool(1).install(|| {
            run(&[0; 3], &[Batch { items: 0..3, needs: Vec::new() }], false, drop, work, |_, outcome| {
                statuses.lock().unwrap().push(outcome.verdict)
            })
        });
        assert_eq!(*statuses.lock().unwrap(), [Verdict::Created, Verdict::Crashed, Verdict::Created]);
    }

    #[test]
    fn one_problems_tests_run_while_anothers_program_builds() {
        let (order, both) = (Mutex::new(Vec::new()), Barrier::new(2));
        let build = |index| {
            (index == 0).then(|| both.wait());
        };
        let work = |index| {
            order.lock().unwrap().push(index);
            (index == 2).then(|| both.wait());
            Outcome::new(Verdict::Created)
        };
        let batches = [Batch { items: 0..1, needs: vec![0, 1] }, Batch { items: 1..3, needs: vec![1] }];
        pool(2).install(|| run(&[0; 3], &batches, false, build, work, |_, _| {}));
        assert_eq!(*order.lock().unwrap(), [1, 2, 0]);
    }

    #[test]
    fn large_tests_start_first() {
        let (started, both) = (Mutex::new(Vec::new()), Barrier::new(2));
        let work = |index| {
            started.lock().unwrap().push(index);
            both.wait();
            Outcome::new(Verdict::Created)
        };
        let all = [Batch { items: 0..6, needs: Vec::new() }];
        pool(2).install(|| run(&[1, 2, 3, 1 << 20, 5, 1 << 30], &all, false, drop, work, |_, _| {}));
        let started = started.into_inner().unwrap();
        assert!(started[..2].contains(&3) && started[..2].contains(&5), "{started:?}");
    }
}
