//! Makes a failing input smaller: with the user's generator, and by the rules of a built-in type.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{Find, StressTest, Trial, arguments, has_time};
use crate::base::hash_of;
use crate::builtin::ProblemType;
use crate::eval::roles::StressRun;
use crate::model::Counterexample;

/// How long each way of shrinking may take, which matters when each attempt runs into a time limit.
const SHRINKING: Duration = Duration::from_secs(10);
/// This many more runs of the plan are tried for a smaller failure, for this long.
const FURTHER: (usize, Duration) = (400, Duration::from_secs(3));
/// How many seeds each set of arguments has had by the end of each round.
const SEEDS: [usize; 3] = [0, 4, 24];
/// A generator may loop on arguments that its author never meant. It gets this much more than it first took.
const PATIENCE: Duration = Duration::from_millis(250);

/// What the search for lower arguments keeps track of.
struct Descent {
    deadline: Instant,
    patience: Duration,
    /// By its hash, whether each input that was of no use was legal.
    inputs: Mutex<HashMap<u128, bool>>,
    /// The arguments that gave nothing legal, and get no more seeds.
    hopeless: HashSet<Vec<String>>,
}

impl StressTest<'_> {
    /// `count` bounds the runs of the plan.
    pub(super) fn smallest(&self, find: Find, count: usize) -> Find {
        if find.failing.answer_and_output.is_none() || self.generator.is_builtin(&find.recipe) {
            return find;
        }
        let (index, args) = (find.recipe.stream, find.recipe.args.clone());
        let find = self.lowered(find);
        if self.problem.plan.len() == 1 && find.recipe.args != args {
            return find;
        }
        self.shortest_of_plan(index + 1..count.min(index + FURTHER.0), &find)
            .map_or(find, |other| self.lowered(other))
    }

    /// The submission's failure on `input`, if the input is legal.
    fn failure_on(&self, group: usize, input: Vec<u8>) -> Option<Counterexample> {
        let Trial::Failed(failing) = self.attempt(group, input) else { return None };
        failing.answer_and_output.is_some().then_some(failing)
    }

    fn shortest_of_plan(&self, indices: Range<usize>, known: &Find) -> Option<Find> {
        let (deadline, length) = (Instant::now() + FURTHER.1, known.failing.input.len());
        let shortest = AtomicUsize::new(length.checked_sub(1)?);
        let shorter = |index: usize| {
            let recipe = has_time(deadline).then(|| self.generator.stress_run(index))?;
            let mut inputs = self.generator.inputs(&recipe, None).ok()?;
            inputs.sort_by_key(Vec::len);
            let short = inputs.into_iter().filter(|input| input.len() <= shortest.load(Relaxed));
            let failing = short.filter_map(|input| self.failure_on(recipe.group, input)).next()?;
            shortest.fetch_min(failing.input.len(), Relaxed);
            Some(Find { recipe, failing })
        };
        indices
            .par_bridge()
            .filter_map(shorter)
            .min_by_key(|find| (find.failing.input.len(), find.recipe.stream))
    }

    fn lowered(&self, mut best: Find) -> Find {
        // Only a validator can tell that a size of 0 is legal.
        let least = u64::from(self.roles.validator.is_none());
        if arguments::lowered(&best.recipe.args, least).is_empty() {
            return best;
        }
        let started = Instant::now();
        let _ = self.generator.inputs(&best.recipe, None);
        let patience = PATIENCE + 2 * started.elapsed();
        let mut descent = Descent {
            deadline: started + SHRINKING,
            patience,
            inputs: Mutex::default(),
            hopeless: HashSet::new(),
        };
        for seeds in SEEDS.windows(2).map(|pair| pair[0]..pair[1]) {
            let mut tried = descent.hopeless.clone();
            while let Some(lower) = arguments::lowered(&best.recipe.args, least)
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
        let (is_refused, has_hope) = (AtomicBool::new(false), AtomicBool::new(false));
        let known = || descent.inputs.lock().unwrap_or_else(PoisonError::into_inner);
        let try_input = |input: Vec<u8>| {
            let hash = hash_of(&input);
            let was_legal = known().get(&hash).copied();
            let is_legal = match was_legal {
                Some(was_legal) => was_legal,
                None if input.len() > best.failing.input.len() => true,
                None => match self.attempt(best.recipe.group, input) {
                    Trial::Failed(failing) if failing.answer_and_output.is_none() => false,
                    Trial::Failed(failing) if failing.failure.verdict == best.failing.failure.verdict => {
                        return Some(failing);
                    }
                    _ => true,
                },
            };
            known().insert(hash, is_legal);
            has_hope.fetch_or(is_legal, Relaxed);
            None
        };
        let found =
            seeds.into_par_iter().by_uniform_blocks(rayon::current_num_threads()).find_map_first(|seed| {
                // Each set of arguments gets seeds of its own.
                let stream = (hash_of(&args) as u32 >> 1) as usize + seed;
                let recipe = StressRun { group: best.recipe.group, args: args.clone(), stream };
                let is_wanted = has_time(descent.deadline) && !is_refused.load(Relaxed);
                let inputs = is_wanted.then(|| self.generator.inputs(&recipe, Some(descent.patience)))?;
                let inputs = inputs.inspect_err(|_| is_refused.store(true, Relaxed)).ok()?;
                let failing =
                    inputs.into_iter().take_while(|_| has_time(descent.deadline)).find_map(try_input)?;
                Some(Find { recipe, failing })
            });
        descent.hopeless.extend((found.is_none() && !has_hope.into_inner()).then_some(args));
        found
    }

    fn failure_like(&self, known: &Counterexample, group: usize, input: Vec<u8>) -> Option<Counterexample> {
        self.failure_on(group, input).filter(|found| found.failure.verdict == known.failure.verdict)
    }

    /// Says how the input was made, unless it is no longer the generator's.
    pub(super) fn shrunk_by_type(&self, Find { recipe, failing }: Find) -> Counterexample {
        let deadline = Instant::now() + SHRINKING;
        let kind = self.problem.builtin.filter(|_| failing.answer_and_output.is_some());
        let simpler = |failing: &Counterexample| self.simpler(kind?, recipe.group, failing, deadline);
        match std::iter::successors(simpler(&failing), simpler).last() {
            Some(simplest) => simplest,
            None => Counterexample { failure: self.generator.traced_to(&recipe, failing.failure), ..failing },
        }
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
