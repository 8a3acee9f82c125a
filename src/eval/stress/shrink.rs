//! Makes a failing input smaller: with the user's generator, and by a description or the rules of a built-in type.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{Find, InputResult, StressTest, arguments, has_time};
use crate::base::hash_of;
use crate::base::sync::lock;
use crate::builtin::ProblemType;
use crate::eval::roles::StressRun;
use crate::model::{Counterexample, TestGroup};

/// How long each way of shrinking may take, which matters when each attempt runs into a time limit.
const SHRINKING: Duration = Duration::from_secs(10);
/// After a failure, so many more runs of the plan are tried for a smaller failure, for at most `EXTRA_TIME`.
const EXTRA_RUNS: usize = 400;
const EXTRA_TIME: Duration = Duration::from_secs(3);
/// How many seeds each set of arguments has had by the end of each round.
const SEEDS: [usize; 3] = [0, 4, 24];
/// A generator may loop on arguments that its author never meant. It gets this much more than it first took.
const PATIENCE: Duration = Duration::from_millis(250);

/// What the search for lower arguments keeps track of.
struct Descent {
    deadline: Instant,
    patience: Duration,
    /// The hash of each input that did not fail, and whether the input was legal.
    inputs: Mutex<HashMap<u128, bool>>,
    /// The arguments that gave nothing legal, and get no more seeds.
    hopeless: HashSet<Vec<String>>,
}

impl StressTest<'_> {
    /// `count` bounds the runs of the plan.
    pub(super) fn smallest(&self, find: Find, count: usize) -> Find {
        if find.failing.answer_and_output.is_none() || self.generator.is_builtin(&find.run) {
            return find;
        }
        let index = find.run.stream;
        let args = find.run.args.clone();
        let find = self.lowered(find);
        if self.problem.plan.len() == 1 && find.run.args != args {
            return find;
        }
        self.shortest_of_plan(index + 1..count.min(index + EXTRA_RUNS), &find)
            .map_or(find, |other| self.lowered(other))
    }

    /// The submission's failure on `input`, if the input is legal.
    fn failure_on(&self, group: usize, input: Vec<u8>) -> Option<Counterexample> {
        let InputResult::Failed(failing) = self.attempt(group, input) else { return None };
        if failing.answer_and_output.is_some() { Some(failing) } else { None }
    }

    fn shortest_of_plan(&self, indices: Range<usize>, known: &Find) -> Option<Find> {
        let deadline = Instant::now() + EXTRA_TIME;
        let shortest = AtomicUsize::new(known.failing.input.len().checked_sub(1)?);
        let shorter = |index: usize| {
            if !has_time(deadline) {
                return None;
            }
            let run = self.generator.stress_run(index);
            let mut inputs = self.generator.inputs(&run, None).ok()?;
            inputs.sort_by_key(Vec::len);
            let short = inputs.into_iter().filter(|input| input.len() <= shortest.load(Relaxed));
            let failing = short.filter_map(|input| self.failure_on(run.group, input)).next()?;
            shortest.fetch_min(failing.input.len(), Relaxed);
            Some(Find { run, failing })
        };
        indices
            .par_bridge()
            .filter_map(shorter)
            .min_by_key(|find| (find.failing.input.len(), find.run.stream))
    }

    fn lowered(&self, mut best: Find) -> Find {
        // Only a validator can tell that a size of 0 is legal.
        let least = u64::from(self.roles.validator.is_none());
        if arguments::lowered(&best.run.args, least).is_empty() {
            return best;
        }
        let started = Instant::now();
        let _ = self.generator.inputs(&best.run, None);
        let patience = PATIENCE + 2 * started.elapsed();
        let mut descent = Descent {
            deadline: started + SHRINKING,
            patience,
            inputs: Mutex::default(),
            hopeless: HashSet::new(),
        };
        for seeds in SEEDS.windows(2).map(|pair| pair[0]..pair[1]) {
            let mut tried = descent.hopeless.clone();
            while let Some(lower) = arguments::lowered(&best.run.args, least)
                .into_iter()
                .filter(|args| tried.insert(args.clone()))
                .find_map(|args| self.failure_with(args, seeds.clone(), &best, &mut descent))
            {
                best = lower;
            }
        }
        best
    }

    /// The first failure of the same kind as `best`, and no longer, that these arguments give.
    fn failure_with(
        &self,
        args: Vec<String>,
        seeds: Range<usize>,
        best: &Find,
        descent: &mut Descent,
    ) -> Option<Find> {
        let is_refused = AtomicBool::new(false);
        let has_hope = AtomicBool::new(false);
        let try_input = |input: Vec<u8>| {
            let hash = hash_of(&input);
            let was_legal = lock(&descent.inputs).get(&hash).copied();
            let is_legal = match was_legal {
                Some(was_legal) => was_legal,
                None if input.len() > best.failing.input.len() => true,
                None => match self.attempt(best.run.group, input) {
                    InputResult::Failed(failing) if failing.answer_and_output.is_none() => false,
                    InputResult::Failed(failing)
                        if failing.failure.verdict == best.failing.failure.verdict =>
                    {
                        return Some(failing);
                    }
                    _ => true,
                },
            };
            lock(&descent.inputs).insert(hash, is_legal);
            has_hope.fetch_or(is_legal, Relaxed);
            None
        };
        let found =
            seeds.into_par_iter().by_uniform_blocks(rayon::current_num_threads()).find_map_first(|seed| {
                // Each set of arguments gets seeds of its own.
                let stream = (hash_of(&args) as u32 >> 1) as usize + seed;
                let run = StressRun { group: best.run.group, args: args.clone(), stream };
                if !has_time(descent.deadline) || is_refused.load(Relaxed) {
                    return None;
                }
                let Ok(inputs) = self.generator.inputs(&run, Some(descent.patience)) else {
                    is_refused.store(true, Relaxed);
                    return None;
                };
                let failing =
                    inputs.into_iter().take_while(|_| has_time(descent.deadline)).find_map(try_input)?;
                Some(Find { run, failing })
            });
        if found.is_none() && !has_hope.into_inner() {
            descent.hopeless.insert(args);
        }
        found
    }

    fn failure_like(&self, known: &Counterexample, group: usize, input: Vec<u8>) -> Option<Counterexample> {
        self.failure_on(group, input).filter(|found| found.failure.verdict == known.failure.verdict)
    }

    /// Shrinks the input by the built-in type and the description. If it stays, the failure says how to make it again.
    pub(super) fn shrunk_by_rules(&self, Find { run, failing }: Find) -> Counterexample {
        let deadline = Instant::now() + SHRINKING;
        let simpler = |failing: &Counterexample| {
            failing.answer_and_output.as_ref()?;
            self.simpler(self.problem.builtin?, run.group, failing, deadline)
        };
        let by_type = std::iter::successors(simpler(&failing), simpler).last();
        match self
            .shrunk_by_description(run.group, by_type.as_ref().unwrap_or(&failing), deadline)
            .or(by_type)
        {
            Some(simplest) => simplest,
            None => Counterexample { failure: self.generator.traced_to(&run, failing.failure), ..failing },
        }
    }

    fn shrunk_by_description(
        &self,
        group: usize,
        failing: &Counterexample,
        deadline: Instant,
    ) -> Option<Counterexample> {
        failing.answer_and_output.as_ref()?;
        // A group's own constraints only choose what it generates.
        let wider = TestGroup { description: None, ..self.problem.plan[group].clone() };
        let mut smallest = None;
        self.problem.description_of(&wider)?.shrink(&failing.input, &|| has_time(deadline), &mut |input| {
            let Some(found) = self.failure_like(failing, group, input.to_vec()) else { return false };
            smallest = Some(found);
            true
        });
        smallest
    }

    /// The first simpler input on which the program fails in the same way.
    fn simpler(
        &self,
        kind: ProblemType,
        group: usize,
        failing: &Counterexample,
        deadline: Instant,
    ) -> Option<Counterexample> {
        let mut candidates = kind.simpler(&failing.input).filter(|input| kind.validate(&input[..]).is_ok());
        std::iter::repeat_with(|| candidates.by_ref().take(rayon::current_num_threads()).collect::<Vec<_>>())
            .take_while(|batch| !batch.is_empty() && has_time(deadline))
            .find_map(|batch| {
                batch.into_par_iter().find_map_first(|input| self.failure_like(failing, group, input))
            })
    }
}
