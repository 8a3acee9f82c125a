//! Finds out, before the tests are numbered, how many each run gives, and whether a generator repeats itself.
//!
//! A generator that prints its first input gives one test a run. Of one that writes files, every run is needed.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::program::{Call, GeneratorProgram, Made};
use super::{Generator, Maker};
use crate::base::{hash_of, interrupt};
use crate::model::{EventSink, Failure};
use crate::os;
use crate::store::{Dependencies, record, user_cache};

/// What runs have shown of one generator.
#[derive(Serialize, Deserialize)]
struct Habits {
    dependencies: Dependencies,
    prints: bool,
    is_repeatable: bool,
    /// By a hash of the call.
    counts: HashMap<u128, usize>,
}

/// A group, and how many tests each of its runs gives. The list ends early where the other runs are not needed.
pub type Yields = (usize, Vec<Result<usize, Failure>>);

impl Generator {
    /// Leaves out the groups that are known to give one test a run.
    pub fn survey(&self, use_cache: bool, events: &dyn EventSink) -> Vec<Yields> {
        let each = (0..self.programs.len()).into_par_iter().with_max_len(1);
        each.flat_map_iter(|own| self.survey_program(own, use_cache, events)).collect()
    }

    fn survey_program(&self, own: usize, use_cache: bool, events: &dyn EventSink) -> Vec<Yields> {
        let program = &self.programs[own];
        let groups = self.groups.iter().enumerate().filter(|(_, group)| {
            matches!(group.maker, Maker::Program(other) if other == own) && group.plan.count > 0
        });
        let groups: Vec<_> = groups.collect();
        let Some(first) = groups.first().map(|(_, group)| self.call(group, 0)) else { return Vec::new() };
        let key =
            program.files.fingerprint().map(|own| hash_of((os::own_version(), own, program.limits, &first)));
        let file = key.and_then(|key| user_cache::entry("generator", key));
        let known = file.as_deref().filter(|_| use_cache).and_then(record::read::<Habits>);
        let known = known.filter(|known| known.dependencies.are_current());
        let is_known = known.is_some();
        let mut habits = match known.map_or_else(|| self.habits(program, &first), Ok) {
            Ok(habits) => habits,
            Err(failure) => {
                let failure =
                    if failure.shared_cause.is_some() { failure } else { program.traced(&first, failure) };
                return groups.iter().map(|&(index, _)| (index, vec![Err(failure.clone())])).collect();
            }
        };
        if !habits.is_repeatable {
            events.advise(program.unrepeatable());
        }

        let (mut yields, counted) = (Vec::new(), habits.counts.len());
        for &(index, group) in groups.iter().filter(|_| !habits.prints) {
            let count = |run: usize| {
                let call = self.call(group, run);
                let made = || self.stock.take(program, &call, true).map(|made| made.count());
                let count = habits.counts.get(&hash_of(&call)).copied().map_or_else(made, Ok);
                (hash_of(&call), count.map_err(|failure| program.traced(&call, failure)))
            };
            let is_one_enough = group.plan.has_default_count && count(0).1.is_ok_and(|count| count > 1);
            let runs = if is_one_enough { 1 } else { group.plan.count };
            let counts: Vec<_> = (0..runs).into_par_iter().with_max_len(1).map(count).collect();
            habits
                .counts
                .extend(counts.iter().filter_map(|(call, count)| Some((*call, *count.as_ref().ok()?))));
            yields.push((index, counts.into_iter().map(|(_, count)| count).collect()));
        }
        if let Some(file) = file.filter(|_| !is_known || habits.counts.len() > counted)
            && let Some(dependencies) = program.files.program.observed.dependencies()
        {
            habits.dependencies.add(dependencies);
            let _ = record::write(&file, &habits); // It only saves time.
        }
        yields
    }

    fn habits(&self, program: &GeneratorProgram, first: &Call) -> Result<Habits, Failure> {
        let made = self.stock.take(program, first, true)?;
        let is_repeatable = program.repeats(first, &made);
        interrupt::check()?;
        Ok(Habits {
            dependencies: Dependencies::default(),
            prints: made.is_printed,
            is_repeatable,
            counts: HashMap::new(),
        })
    }
}

impl GeneratorProgram {
    /// Tells whether `call` makes the same again.
    pub(super) fn repeats(&self, call: &Call, made: &Made) -> bool {
        // Within one second, a seed from the real clock would pass for a fixed one.
        if self.files.program.may_read_real_clock() {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            std::thread::sleep(Duration::from_millis(1020 - u64::from(now.subsec_millis())));
        }
        let again = self.run(call, self.limits);
        again.is_ok_and(|again| again.is_same_as(made))
    }
}
