//! The one driver of jobs. It spreads builds and numbered items over the rayon pool, and knows no command.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, PoisonError};

use crate::base::interrupt;
use crate::base::sync::lock;

/// Smaller inputs take about the same time each, and keep their order.
const LARGE: u64 = 32 * 1024;

/// Items that can start once the same builds are over.
pub struct Batch {
    pub items: Range<usize>,
    /// Builds are numbered from 0, with no gaps.
    pub needs: Vec<usize>,
}

/// The rule for when to stop, which each item gives as it ends.
///
/// Every item before an end is still carried out. So what a caller finds there is the same on any number of threads.
#[derive(Clone, Copy)]
pub enum Next {
    GoOn,
    /// Starts no item of the same batch from this number on.
    EndBatchAt(usize),
    /// Starts no item at all from this number on.
    EndAt(usize),
}

impl Next {
    pub const STOP: Self = Self::EndAt(0);
}

/// Calls `work` on each item of the batches, from any thread.
///
/// Large items go first, so that none is left to run alone at the end. With no `sizes`, items start in order. One
/// thread builds for as long as there is something to build, and the other threads build too while no item can start.
pub fn drive(
    batches: &[Batch],
    sizes: &[u64],
    build: impl Fn(usize) + Sync,
    work: impl Fn(usize) -> Next + Sync,
) {
    let queue = Mutex::new(Queue::new(batches, sizes));
    let built = Condvar::new();
    let next_work = || {
        let ready = built.wait_while(lock(&queue), |queue| queue.must_wait());
        ready.unwrap_or_else(PoisonError::into_inner).take()
    };
    rayon::broadcast(|_| {
        while let Some(next) = next_work() {
            match next {
                Work::Build(index) => {
                    // The first item that needs this build meets the panic again, and reports it.
                    let _ = catch_unwind(AssertUnwindSafe(|| build(index)));
                    lock(&queue).end_build(index);
                    built.notify_all();
                }
                Work::Item { item, batch } => match work(item) {
                    Next::GoOn => {}
                    Next::EndBatchAt(end) => lock(&queue).end_at(batch..batch + 1, end),
                    Next::EndAt(end) => lock(&queue).end_at(0..batches.len(), end),
                },
            }
        }
    });
}

enum Work {
    Build(usize),
    Item { item: usize, batch: usize },
}

/// Consecutive items that can start. The greatest value goes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Ready {
    /// It is 0 for small items.
    size: u64,
    first: Reverse<usize>,
    end: usize,
    batch: usize,
}

struct Queue<'a> {
    batches: &'a [Batch],
    sizes: &'a [u64],
    ready: BinaryHeap<Ready>,
    /// For each batch, the first item that is not wanted.
    ends: Vec<usize>,
    /// For each batch, how many builds it still needs.
    lacks: Vec<usize>,
    /// For each build, the batches that need it.
    waiting: Vec<Vec<usize>>,
    builds_started: usize,
    builds_running: usize,
}

impl<'a> Queue<'a> {
    fn new(batches: &'a [Batch], sizes: &'a [u64]) -> Self {
        let builds = batches.iter().flat_map(|batch| &batch.needs).max().map_or(0, |last| last + 1);
        let mut queue = Self {
            batches,
            sizes: if rayon::current_num_threads() > 1 { sizes } else { &[] },
            ready: BinaryHeap::new(),
            ends: batches.iter().map(|batch| batch.items.end).collect(),
            lacks: batches.iter().map(|batch| batch.needs.len()).collect(),
            waiting: vec![Vec::new(); builds],
            builds_started: 0,
            builds_running: 0,
        };
        for (index, batch) in batches.iter().enumerate() {
            for &build in &batch.needs {
                queue.waiting[build].push(index);
            }
            queue.release_if_ready(index);
        }
        queue
    }

    fn release_if_ready(&mut self, batch: usize) {
        if self.lacks[batch] > 0 {
            return;
        }
        let items = self.batches[batch].items.start..self.ends[batch];
        if self.sizes.is_empty() && !items.is_empty() {
            self.ready.push(Ready { size: 0, first: Reverse(items.start), end: items.end, batch });
            return;
        }
        for item in items {
            let size = if self.sizes[item] >= LARGE { self.sizes[item] } else { 0 };
            self.ready.push(Ready { size, first: Reverse(item), end: item + 1, batch });
        }
    }

    fn must_wait(&self) -> bool {
        self.ready.is_empty() && self.builds_started == self.waiting.len() && self.builds_running > 0
    }

    fn take(&mut self) -> Option<Work> {
        if interrupt::requested() {
            return None;
        }
        while self.builds_started < self.waiting.len() && (self.builds_running == 0 || self.ready.is_empty())
        {
            let build = self.builds_started;
            self.builds_started += 1;
            if self.waiting[build].iter().any(|&batch| self.batches[batch].items.start < self.ends[batch]) {
                self.builds_running += 1;
                return Some(Work::Build(build));
            }
        }
        let Ready { size, first: Reverse(item), end, batch } = self.ready.pop()?;
        if item + 1 < end.min(self.ends[batch]) {
            self.ready.push(Ready { size, first: Reverse(item + 1), end, batch });
        }
        Some(Work::Item { item, batch })
    }

    fn end_build(&mut self, build: usize) {
        self.builds_running -= 1;
        for batch in std::mem::take(&mut self.waiting[build]) {
            self.lacks[batch] -= 1;
            self.release_if_ready(batch);
        }
    }

    fn end_at(&mut self, batches: Range<usize>, end: usize) {
        for batch in batches {
            self.ends[batch] = self.ends[batch].min(end);
        }
        self.ready.retain(|ready| ready.first.0 < self.ends[ready.batch]);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn batch(items: Range<usize>, needs: &[usize]) -> Batch {
        Batch { items, needs: needs.to_vec() }
    }

    /// Gives the items in the order in which they started.
    fn started(
        threads: usize,
        batches: &[Batch],
        sizes: &[u64],
        build: impl Fn(usize) + Sync,
        work: impl Fn(usize) -> Next + Sync,
    ) -> Vec<usize> {
        let order = Mutex::new(Vec::new());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            drive(batches, sizes, &build, |item| {
                lock(&order).push(item);
                work(item)
            });
        });
        order.into_inner().unwrap()
    }

    #[test]
    fn the_tests_of_one_problem_run_while_the_program_of_another_builds() {
        let both = Barrier::new(2);
        let build = |index| {
            if index == 0 {
                both.wait();
            }
        };
        let work = |item| {
            if item == 2 {
                both.wait();
            }
            Next::GoOn
        };
        assert_eq!(started(2, &[batch(0..1, &[0, 1]), batch(1..3, &[1])], &[], build, work), [1, 2, 0]);
    }

    #[test]
    fn large_tests_start_first() {
        let both = Barrier::new(2);
        let work = |_| {
            both.wait();
            Next::GoOn
        };
        let order = started(2, &[batch(0..6, &[])], &[1, 2, 3, 1 << 20, 5, 1 << 30], drop, work);
        assert!(order[..2].contains(&3) && order[..2].contains(&5), "{order:?}");
    }

    #[test]
    fn an_end_holds_for_one_batch_or_for_all() {
        let batches = [batch(0..4, &[]), batch(4..8, &[]), batch(8..usize::MAX, &[0])];
        let work = |item| match item {
            0 => Next::EndBatchAt(2),
            4 => Next::EndAt(10),
            _ => Next::GoOn,
        };
        assert_eq!(started(1, &batches, &[], drop, work), [0, 1, 4, 5, 6, 7, 8, 9]);
    }
}
