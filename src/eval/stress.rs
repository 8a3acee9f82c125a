//! Looks for an input on which a program fails, and then for a smaller one.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Pipeline;
use super::evaluate::{Case, Outputs, Stopped};
use super::generated::SEED_ADVICE;
use super::roles::{Input, Roles};
use crate::base::wording::counted;
use crate::base::{hash_of, interrupt};
use crate::builtin::ProblemType;
use crate::model::{Counterexample, Event, Failure, Problem};
use crate::store::PendingOutput;

/// How long shrinking may take, which matters when each attempt runs into a time limit.
const SHRINKING: Duration = Duration::from_secs(10);
/// With no way to shrink, this many more inputs are tried for a smaller failure, for this long.
const FURTHER: (usize, Duration) = (400, Duration::from_secs(3));

/// For the first submission of a pipeline's first problem.
pub struct StressTest<'a> {
    pipeline: &'a Pipeline<'a>,
    problem: &'a Problem,
    roles: &'a Roles,
    tried: AtomicUsize,
    /// A hash of each input that the user's generator made.
    distinct: Mutex<HashSet<u128>>,
}

impl<'a> StressTest<'a> {
    pub fn new(pipeline: &'a Pipeline) -> Self {
        Self {
            pipeline,
            problem: &pipeline.problems[0],
            roles: &pipeline.roles[0],
            tried: 0.into(),
            distinct: Mutex::default(),
        }
    }

    /// Tries at most `count` inputs, for at most `time`.
    pub fn search(&self, count: Option<usize>, time: Duration) -> Option<Counterexample> {
        if let Err(failure) = self.roles.submissions[0].program().build() {
            return Some(of_jury(Vec::new(), failure));
        }
        self.pipeline.events.emit(Event::Started { jobs: count });
        let count = count.unwrap_or(usize::MAX);
        let first = self.first_failure(count, Instant::now() + time).filter(|_| !interrupt::requested());
        let smallest = first.map(|(index, failing)| self.smallest(failing, index, count));
        self.pipeline.events.emit(Event::Ended(Default::default()));
        if smallest.is_none() {
            self.warn_of_repeats();
        }
        self.pipeline.warn_of_programs(&[]);
        smallest
    }

    /// Small inputs repeat by chance. When half of them do, the count of those tried misleads.
    fn warn_of_repeats(&self) {
        let (distinct, tried) =
            (self.distinct.lock().unwrap_or_else(PoisonError::into_inner).len(), self.tried());
        if (1..=tried / 2).contains(&distinct) {
            let inputs = counted(distinct, "distinct input");
            self.pipeline
                .events
                .warn(format!("the generator gave only {inputs} in {tried} runs{SEED_ADVICE}"));
        }
    }

    fn note_input(&self, input: &[u8]) {
        if self.roles.generator().program().is_some() {
            self.distinct.lock().unwrap_or_else(PoisonError::into_inner).insert(hash_of(input));
        }
    }

    pub fn tried(&self) -> usize {
        self.tried.load(Relaxed)
    }

    /// The failure with the lowest index, whichever thread meets it, and that index.
    fn first_failure(&self, count: usize, deadline: Instant) -> Option<(usize, Counterexample)> {
        let (next, end, first) = (AtomicUsize::new(0), AtomicUsize::new(count), Mutex::new(None));
        rayon::broadcast(|_| {
            while Instant::now() < deadline && !interrupt::requested() {
                let index = next.fetch_add(1, Relaxed);
                if index >= end.load(Relaxed) {
                    break;
                }
                let failing = match self.roles.generator().stress_input(index) {
                    Ok(input) => {
                        self.note_input(&input);
                        self.attempt(input)
                    }
                    Err(failure) => Some(of_jury(Vec::new(), failure)),
                };
                self.tried.fetch_add(1, Relaxed);
                self.pipeline.events.emit(Event::Progress);
                if let (Some(failing), Ok(mut first)) = (failing, first.lock())
                    && end.fetch_min(index, Relaxed) > index
                {
                    *first = Some((index, failing));
                }
            }
        });
        first.into_inner().ok().flatten()
    }

    fn attempt(&self, text: Vec<u8>) -> Option<Counterexample> {
        let (problem, roles, bytes) = (self.problem, self.roles, &text[..]);
        let name = problem.tests.first().map_or(problem.io.input_files[0].as_ref(), |test| test.file_name());
        let input = Input { text: &bytes, name, size: text.len() as u64, folder: None, further: &[] };
        let mut outputs = Outputs::new(PendingOutput::temporary());
        let case = Case { problem, roles, test: None, submission: Some(0), shares: &[], input };
        let failure = match self.pipeline.steps.evaluate(case, &mut outputs) {
            Ok(outcome) => outcome.failure()?,
            Err(Stopped::Input(failure)) => return Some(of_jury(text, failure)),
            Err(Stopped::Answer(failure)) => {
                return Some(of_jury(text, failure.blaming("the trusted solution:")));
            }
        };
        Some(match (outputs.answer.into_bytes(), outputs.output.into_bytes()) {
            _ if failure.verdict.is_jury_fault() => of_jury(text, failure),
            (Ok(answer), Ok(output)) => {
                Counterexample { input: text, failure, answer_and_output: Some([answer, output]) }
            }
            (Err(error), _) | (_, Err(error)) => of_jury(text, error.into()),
        })
    }

    /// `index` is that of `failing`, and `count` bounds the inputs that may be generated.
    fn smallest(&self, failing: Counterexample, index: usize, count: usize) -> Counterexample {
        if failing.answer_and_output.is_none() {
            return failing;
        }
        let failing = match self.roles.generator().program() {
            Some(_) => self.smallest_generated(failing, index + 1..count.min(index + FURTHER.0)),
            None => failing,
        };
        match self.problem.builtin {
            Some(kind) => self.shrunk(kind, failing),
            None => failing,
        }
    }

    fn smallest_generated(&self, failing: Counterexample, indices: std::ops::Range<usize>) -> Counterexample {
        let (deadline, shortest) = (Instant::now() + FURTHER.1, AtomicUsize::new(failing.input.len()));
        let smaller = |index: usize| {
            let has_time = Instant::now() < deadline && !interrupt::requested();
            let input = has_time
                .then(|| self.roles.generator().stress_input(index).ok())?
                .filter(|input| input.len() <= shortest.load(Relaxed))?;
            let found = self.attempt(input).filter(|found| found.answer_and_output.is_some())?;
            shortest.fetch_min(found.input.len(), Relaxed);
            Some((index, found))
        };
        let best =
            indices.par_bridge().filter_map(smaller).min_by_key(|(index, found)| (found.input.len(), *index));
        best.map(|(_, found)| found)
            .filter(|found| found.input.len() < failing.input.len())
            .unwrap_or(failing)
    }

    fn shrunk(&self, kind: ProblemType, mut failing: Counterexample) -> Counterexample {
        let deadline = Instant::now() + SHRINKING;
        while let Some(simpler) = self.simpler(kind, &failing, deadline) {
            failing = simpler;
        }
        failing
    }

    /// The first simpler input on which the program fails in the same way.
    fn simpler(
        &self,
        kind: ProblemType,
        failing: &Counterexample,
        deadline: Instant,
    ) -> Option<Counterexample> {
        let fails_alike = |input| {
            self.attempt(input).filter(|found| {
                found.answer_and_output.is_some() && found.failure.verdict == failing.failure.verdict
            })
        };
        let mut candidates = kind.simpler(&failing.input).filter(|input| kind.validate(&input[..]).is_ok());
        std::iter::repeat_with(|| candidates.by_ref().take(rayon::current_num_threads()).collect::<Vec<_>>())
            .take_while(|batch| !batch.is_empty() && Instant::now() < deadline && !interrupt::requested())
            .find_map(|batch| batch.into_par_iter().find_map_first(fails_alike))
    }
}

/// The generator, the validator, the trusted solver or the checker failed.
fn of_jury(input: Vec<u8>, failure: Failure) -> Counterexample {
    Counterexample { input, failure, answer_and_output: None }
}
