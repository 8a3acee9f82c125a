//! Finds out, before the tests are numbered, how many each run gives, and whether a generator repeats itself.
//!
//! A generator that prints its first input gives one test a run. If it writes files, every run is needed.

use std::collections::HashMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::program::{GeneratorProgram, Invocation};
use super::{Generator, Group, Maker};
use crate::base::{hash_of, interrupt};
use crate::model::{EventSink, Failure};
use crate::os;
use crate::store::{Dependencies, record, user_cache};

/// What runs have shown of one generator. Later commands find it in the cache.
#[derive(Default, Serialize, Deserialize)]
struct GeneratorFacts {
    dependencies: Dependencies,
    prints: bool,
    is_repeatable: bool,
    /// By a hash of the invocation.
    counts: HashMap<u128, usize>,
}

pub struct GroupCount {
    pub group: usize,
    /// The list ends early where the other runs are not needed.
    pub tests_per_run: Vec<Result<usize, Failure>>,
}

impl Generator {
    /// Leaves out the groups that are known to give one test a run.
    pub fn count_tests(&self, use_cache: bool, events: &dyn EventSink) -> Vec<GroupCount> {
        let indexes = (0..self.programs.len()).into_par_iter().with_max_len(1);
        indexes.flat_map_iter(|index| self.count_tests_of(index, use_cache, events)).collect()
    }

    fn count_tests_of(&self, index: usize, use_cache: bool, events: &dyn EventSink) -> Vec<GroupCount> {
        let program = &self.programs[index];
        let is_used = |group: &Group| group.maker == Maker::Program(index) && group.plan.count > 0;
        let groups: Vec<_> = (0..self.groups.len()).filter(|&group| is_used(&self.groups[group])).collect();
        let Some(&first) = groups.first() else { return Vec::new() };
        let first = self.invocation(&self.groups[first], 0);
        // An executable may look for files beside itself, and a copy of the project has its own.
        let here = if program.runner.program.is_executable() { std::env::current_dir().ok() } else { None };
        let file = user_cache::entry("generator", hash_of((os::own_version(), program, &first, here)));
        let mut cached = None;
        if use_cache && let Some(file) = &file {
            cached = record::read::<GeneratorFacts>(file).filter(|facts| facts.dependencies.are_current());
        }
        let cached_runs = cached.as_ref().map(|facts| facts.counts.len());
        let mut facts = match cached.map_or_else(|| self.find_facts(program, &first), Ok) {
            Ok(facts) => facts,
            Err(failure) => {
                let tests_per_run = vec![Err(program.traced(&first, failure))];
                let failed = |group| GroupCount { group, tests_per_run: tests_per_run.clone() };
                return groups.into_iter().map(failed).collect();
            }
        };
        if !facts.is_repeatable {
            events.advise(program.unrepeatable());
        }
        let mut counted = Vec::new();
        if !facts.prints {
            for group in groups {
                let tests_per_run = self.count_group(program, &self.groups[group], &mut facts.counts);
                counted.push(GroupCount { group, tests_per_run });
            }
        }
        if cached_runs != Some(facts.counts.len())
            && let Some(file) = &file
            && let Some(dependencies) = program.runner.program.observed.dependencies()
        {
            facts.dependencies.add(dependencies);
            let _ = record::write(file, &facts); // The cache only saves time.
        }
        counted
    }

    fn find_facts(&self, program: &GeneratorProgram, first: &Invocation) -> Result<GeneratorFacts, Failure> {
        let made = self.runs.get(program, first, true)?;
        let is_repeatable = program.repeats(first, &made);
        interrupt::check()?;
        Ok(GeneratorFacts { prints: made.is_printed, is_repeatable, ..GeneratorFacts::default() })
    }

    fn count_group(
        &self,
        program: &GeneratorProgram,
        group: &Group,
        known: &mut HashMap<u128, usize>,
    ) -> Vec<Result<usize, Failure>> {
        let count = |run: usize| {
            let invocation = self.invocation(group, run);
            if let Some(&count) = known.get(&hash_of(&invocation)) {
                return Ok(count);
            }
            let made = self.runs.get(program, &invocation, true);
            made.map(|made| made.files.len()).map_err(|failure| program.traced(&invocation, failure))
        };
        let is_one_enough = group.plan.has_default_count && count(0).is_ok_and(|count| count > 1);
        let runs = if is_one_enough { 1 } else { group.plan.count };
        let counts: Vec<_> = (0..runs).into_par_iter().with_max_len(1).map(count).collect();
        for (run, count) in counts.iter().enumerate() {
            if let Ok(count) = count {
                known.insert(hash_of(self.invocation(group, run)), *count);
            }
        }
        counts
    }
}
