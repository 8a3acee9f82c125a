//! The limits of a package, and what is lost where a judge cannot keep the problem's limits.

use std::time::Duration;

use super::PackageSpec;
use crate::base::wording::memory;
use crate::base::{Message, say};
use crate::formats::{Difference, Package};
use crate::model::{Problem, Test};

impl PackageSpec<'_> {
    /// A sample earns nothing, so its limits count only where there is no other test.
    fn limited_tests(&self) -> impl Iterator<Item = &Test> {
        let tests = &self.problem.tests;
        let has_only_samples = tests.iter().all(|test| test.membership.is_sample);
        tests.iter().filter(move |test| has_only_samples || !test.membership.is_sample)
    }

    /// The largest time limit of any test.
    fn time_limit(&self) -> Duration {
        self.limited_tests().map(|test| test.time_limit).max().unwrap_or_default()
    }

    pub fn seconds(&self) -> f64 {
        self.time_limit().as_secs_f64()
    }

    /// The largest memory limit of any test, in bytes.
    pub fn memory_limit(&self) -> u64 {
        self.limited_tests().map(|test| test.memory_limit).max().unwrap_or(0)
    }

    pub fn mebibytes(&self) -> u64 {
        self.memory_limit().div_ceil(1 << 20)
    }

    /// The contest's limits, as a person is to enter them.
    pub fn limits(&self) -> Message {
        say!("{seconds} s and {mebibytes} MiB", seconds = self.seconds(), mebibytes = self.mebibytes())
    }

    /// For a judge that gives all tests the same limits.
    pub fn lose_limits_per_test(&self, package: &mut Package) {
        let time_limit = self.time_limit();
        let memory_limit = self.memory_limit();
        let is_tighter = |test: &&Test| test.time_limit < time_limit || test.memory_limit < memory_limit;
        if let Some(test) = self.limited_tests().find(is_tighter) {
            package.lose(Difference(say!(
                "{judge} has no limits per test\n\
                 Every test gets {limits}, which is more than {input} has.",
                judge = self.format,
                limits = self.limits(),
                input = test.input
            )));
        }
    }

    /// In bytes: the declared limit, or else room for other spacing and other right answers. `None` if the judge's
    /// `usual` MiB will do.
    pub fn output_limit(&self, usual: u64) -> Option<u64> {
        if let Some(&declared) = self.problem.output_limit.declared() {
            return Some(declared);
        }
        let needed = (2 * (self.largest_answer() + 1)).div_ceil(1 << 20);
        (needed > usual).then_some(needed << 20)
    }

    /// For a judge that has no setting for it.
    pub fn lose_output_limit(&self, package: &mut Package) {
        let limit = *self.problem.output_limit;
        if limit < Problem::DEFAULT_OUTPUT_LIMIT {
            package.lose(Difference(say!(
                "{judge} has no output limit\nAn output of more than {limit} can pass there.",
                judge = self.format,
                limit = memory(limit)
            )));
        }
    }
}
