//! Learns which sizes of input are too large for the trusted solution, so that the search need not wait for them.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::base::sync::lock;

/// A size is too large once the trusted solution has passed a limit on so many inputs.
const ENOUGH: usize = 2;

#[derive(Default)]
pub struct Oversized(Mutex<HashMap<usize, Sizes>>);

#[derive(Default)]
struct Sizes {
    largest_solved: Option<usize>,
    overruns: Vec<usize>,
}

impl Oversized {
    fn with<T>(&self, group: usize, work: impl FnOnce(&mut Sizes) -> T) -> T {
        work(lock(&self.0).entry(group).or_default())
    }

    pub fn note_solved(&self, group: usize, size: usize) {
        self.with(group, |sizes| sizes.largest_solved = sizes.largest_solved.max(Some(size)));
    }

    pub fn note_overrun(&self, group: usize, size: usize) {
        self.with(group, |sizes| sizes.overruns.push(size));
    }

    /// Inputs of the same arguments differ a little in size, so a tenth less still counts.
    pub fn is_known(&self, group: usize, size: usize) -> bool {
        self.with(group, |sizes| {
            let speaks_against =
                |&&other: &&usize| Some(other) > sizes.largest_solved && other - other / 10 <= size;
            Some(size) > sizes.largest_solved
                && sizes.overruns.iter().filter(speaks_against).count() >= ENOUGH
        })
    }
}
