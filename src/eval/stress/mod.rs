//! Looks for an input on which a program fails, and then for a smaller one.

mod arguments;
mod oversized;
mod shrink;

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use self::oversized::Oversized;
use super::Pipeline;
use super::case::Case;
use super::driver::{Batch, Next, drive};
use super::evaluate::{Outputs, Stopped};
use super::roles::{Generator, Input, Roles, StressRun};
use super::time_limit;
use crate::base::sync::{into_inner, lock};
use crate::base::{hash_of, interrupt, say};
use crate::model::{Counterexample, Entrant, Event, Failure, Points, Problem, Share, Verdict};
use crate::store::PendingOutput;

/// Tests the first submission of the pipeline's first problem.
pub struct StressTest<'a> {
    pipeline: &'a Pipeline<'a>,
    problem: &'a Problem,
    roles: &'a Roles,
    generator: &'a Generator,
    tried: AtomicUsize,
    passed_over: AtomicUsize,
    oversized: Oversized,
    /// A hash of each input that was tried from the user's generator.
    distinct: Mutex<HashSet<u128>>,
}

/// What came of one input.
enum InputResult {
    Passed,
    /// The input is too large for the trusted solution.
    TooLarge,
    Failed(Counterexample),
}

/// A failure, with the run that made its input.
struct Find {
    run: StressRun,
    failing: Counterexample,
}

impl<'a> StressTest<'a> {
    pub fn new(pipeline: &'a Pipeline) -> Self {
        Self {
            pipeline,
            problem: &pipeline.problems[0],
            roles: &pipeline.roles[0],
            generator: pipeline.roles[0].generator(),
            tried: 0.into(),
            passed_over: 0.into(),
            oversized: Oversized::default(),
            distinct: Mutex::default(),
        }
    }

    /// Runs the generator at most `count` times, for at most `time`.
    pub fn search(&self, count: Option<usize>, time: Duration) -> Option<Counterexample> {
        if let Err(failure) = self.roles.submissions[0].program().build() {
            return Some(of_jury(Vec::new(), failure));
        }
        let events = self.pipeline.events;
        events.emit(Event::Started { jobs: count });
        let count = count.unwrap_or(usize::MAX);
        let smallest = match self.first_failure(count, Instant::now() + time) {
            Some(find) if !interrupt::requested() => Some(self.smallest(find, count)),
            _ => None,
        };
        events.emit(Event::Ended(Default::default()));
        match &smallest {
            _ if interrupt::requested() => {}
            Some(find) => {
                for advice in self.generator.advice(&find.run) {
                    events.advise(advice);
                }
            }
            None => self.warn_of_repeats(),
        }
        self.pipeline.warn_of_programs(&[]);
        smallest.map(|find| self.shrunk_by_rules(find))
    }

    /// Small inputs repeat by chance. When half of them do, the count of tried inputs misleads.
    fn warn_of_repeats(&self) {
        let distinct = lock(&self.distinct).len();
        let tried = self.tried();
        if (1..=tried / 2).contains(&distinct) {
            self.pipeline.events.advise(say!(
                "the generator gave only {distinct} distinct {distinct|input|inputs} in {tried} runs\n\
                 Check that the generator uses its seed, which is its last argument.",
                distinct,
                tried
            ));
        }
    }

    pub fn tried(&self) -> usize {
        self.tried.load(Relaxed)
    }

    /// The inputs that were too large for the trusted solution. They do not count as tried.
    pub fn passed_over(&self) -> usize {
        self.passed_over.load(Relaxed)
    }

    /// The failure of the earliest run, whichever thread meets it.
    fn first_failure(&self, count: usize, deadline: Instant) -> Option<Find> {
        let finds = Mutex::new(BTreeMap::new());
        drive(&[Batch { items: 0..count, needs: Vec::new() }], &[], drop, |index| {
            if !has_time(deadline) {
                return Next::STOP;
            }
            let run = self.generator.stress_run(index);
            let failing = self.try_run(&run, deadline);
            self.pipeline.events.emit(Event::Progress);
            let Some(failing) = failing else { return Next::GoOn };
            lock(&finds).insert(index, Find { run, failing });
            Next::EndAt(index)
        });
        into_inner(finds).into_values().next()
    }

    /// Tries each input of one run of the generator.
    fn try_run(&self, run: &StressRun, deadline: Instant) -> Option<Counterexample> {
        let inputs = match self.generator.inputs(run, None) {
            Ok(inputs) => inputs,
            Err(failure) => {
                self.tried.fetch_add(1, Relaxed);
                return Some(of_jury(Vec::new(), failure));
            }
        };
        for input in inputs {
            let failing = self.counted_attempt(run, input);
            if failing.is_some() || !has_time(deadline) {
                return failing;
            }
        }
        None
    }

    fn counted_attempt(&self, run: &StressRun, input: Vec<u8>) -> Option<Counterexample> {
        let hash = if self.generator.is_builtin(run) { None } else { Some(hash_of(&input)) };
        let failing = match self.attempt(run.group, input) {
            InputResult::TooLarge => {
                self.passed_over.fetch_add(1, Relaxed);
                return None;
            }
            InputResult::Passed => None,
            InputResult::Failed(failing) => Some(failing),
        };
        self.tried.fetch_add(1, Relaxed);
        lock(&self.distinct).extend(hash);
        failing
    }

    /// The input must be legal for the subtask of its `group`.
    fn attempt(&self, group: usize, text: Vec<u8>) -> InputResult {
        let Self { problem, roles, .. } = *self;
        let bytes = &text[..];
        if self.oversized.is_known(group, text.len()) {
            return InputResult::TooLarge;
        }
        let input = Input::generated(problem, &bytes, text.len() as u64);
        let subtask = problem
            .subtasks
            .iter()
            .position(|subtask| Some(&subtask.name) == problem.plan[group].subtask.as_ref());
        let share = subtask.map(|subtask| Share { subtask, points: Points::ZERO });
        let mut outputs = Outputs::new(PendingOutput::temporary());
        let case = Case {
            problem,
            roles,
            test: None,
            entrant: Entrant::Program(0),
            shares: share.as_slice(),
            input,
            answers: &[],
        };
        let outcome = match self.pipeline.steps.evaluate(case, &mut outputs) {
            Ok(outcome) => time_limit::review(problem, outcome),
            Err(Stopped::Input(failure)) => return InputResult::Failed(of_jury(text, failure)),
            Err(Stopped::Answer(failure))
                if matches!(failure.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) =>
            {
                self.oversized.note_overrun(group, text.len());
                return InputResult::TooLarge;
            }
            Err(Stopped::Answer(failure)) => {
                return InputResult::Failed(of_jury(
                    text,
                    failure.explained(|cause| say!("the trusted solution failed: {cause}", cause)),
                ));
            }
        };
        self.oversized.note_solved(group, text.len());
        let Some(failure) = outcome.failure() else { return InputResult::Passed };
        InputResult::Failed(match (outputs.answer.into_bytes(), outputs.output.into_bytes()) {
            _ if failure.verdict.is_jury_fault() => of_jury(text, failure),
            (Ok(answer), Ok(output)) => {
                Counterexample { input: text, failure, answer_and_output: Some([answer, output]) }
            }
            (Err(error), _) | (_, Err(error)) => of_jury(text, error.into()),
        })
    }
}

fn has_time(deadline: Instant) -> bool {
    Instant::now() < deadline && !interrupt::requested()
}

/// The generator, the validator, the trusted solver or the checker failed.
fn of_jury(input: Vec<u8>, failure: Failure) -> Counterexample {
    Counterexample { input, failure, answer_and_output: None }
}
