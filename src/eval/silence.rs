//! Catches a solution that gives nothing on every test, as when its `main` is never called.
//!
//! One empty answer is ordinary. So an empty answer waits until the solution is seen to give something on any test of
//! its problem, selected or not. The order of the jobs therefore changes no verdict. An answer that may be only
//! progress text, such as `OK`, waits in the same way.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::case::Case;
use super::evaluate::Outputs;
use super::roles::Input;
use super::{Pipeline, Storage};
use crate::base::{interrupt, say};
use crate::model::{Doubt, Failure, Job, Place, Problem, Test, Verdict};
use crate::store::PendingOutput;
use crate::text::{self, Readable};

/// What is known of one problem's solution.
#[derive(Default)]
pub struct Silence {
    has_given_something: AtomicBool,
    /// This field and the next are worked out when an answer first needs them.
    gives_something_elsewhere: OnceLock<bool>,
    has_only_blank_answers: OnceLock<bool>,
}

impl Pipeline<'_> {
    /// Fails if the job's answer is empty, and must not be stored. `None` is the answer that the cache has kept.
    pub(super) fn require_some_answer(&self, job: Job, new: Option<&Outputs>) -> Result<(), Failure> {
        let problem = &self.problems[job.problem];
        let silence = &self.silences[job.problem];
        let Some(storage) = &self.steps.storage else { return Ok(()) };
        // The answer of an interactive test is the interactor's log.
        let is_exempt = storage.is_forced() || problem.interactor.is_some();
        let Some(solution) = &problem.solution else { return Ok(()) };
        if is_exempt || silence.has_given_something.load(Relaxed) {
            return Ok(());
        }
        let is_empty = match new {
            Some(outputs) => has_no_answer(outputs),
            None => has_blank_answer(&problem.tests[job.test], storage.store().place),
        };
        if !is_empty {
            silence.has_given_something.store(true, Relaxed);
            return Ok(());
        }
        let doubtful = new.filter(|outputs| outputs.doubt.is_some());
        let is_as_stored = match doubtful {
            Some(outputs) => {
                text::same_text(problem.tests[job.test].answer(problem.answers), &outputs.answer)
                    .unwrap_or(false)
            }
            None => *silence.has_only_blank_answers.get_or_init(|| has_only_blank_answers(problem)),
        };
        let search = || self.gives_something_elsewhere(job, storage);
        if is_as_stored || *silence.gives_something_elsewhere.get_or_init(search) {
            return Ok(());
        }
        if let Some(doubt) = doubtful.and_then(|outputs| outputs.doubt.clone()) {
            return Err(Failure::new(Verdict::NoOutput, doubt));
        }
        let file = &solution.file;
        let finding = if problem.folder.is_read_in_part {
            say!("{file} gives an empty answer on every test that you named", file)
        } else {
            say!("{file} gives nothing on every test", file)
        };
        let remedy = say!("If empty answers are right, add --force to store them.");
        Err(Failure::new(Verdict::NoOutput, Doubt { finding, remedy }).caused_by((&problem.name, file)))
    }

    /// Asks the cache first, and then runs the solution on the smallest tests first.
    fn gives_something_elsewhere(&self, empty: Job, storage: &Storage) -> bool {
        let tests = &self.problems[empty.problem].tests;
        let has_given_something = || self.silences[empty.problem].has_given_something.load(Relaxed);
        let mut unknown = Vec::new();
        for (position, test) in tests.iter().enumerate() {
            if position == empty.test || test.fault.is_some() {
                continue;
            }
            let job = Job { test: position, ..empty };
            if !self.is_cached(job) {
                unknown.push(job);
            } else if !has_blank_answer(test, storage.store().place) {
                return true;
            }
            if has_given_something() {
                return true;
            }
        }
        unknown.sort_by_key(|job| tests[job.test].size);
        for job in unknown {
            if interrupt::requested() {
                return false;
            }
            if has_given_something() || self.gives_something(job, storage).unwrap_or(false) {
                return true;
            }
        }
        false
    }

    fn gives_something(&self, job: Job, storage: &Storage) -> Result<bool, Failure> {
        let files = self.pin(job);
        let mut case = self.case(job, &files);
        let kept = self.caches.kept_entry(job, case, &files);
        if let Some(made) = kept.and_then(|kept| kept.restore(PendingOutput::temporary)) {
            return Ok(!has_no_answer(&made.outputs));
        }
        let mut generated = PendingOutput::temporary();
        if let Storage::Tests { .. } = storage {
            case.roles.generator().test(case.problem.tests[job.test].index, &mut generated)?;
            case = Case { input: Input { text: &generated, size: generated.len()?, ..case.input }, ..case };
        }
        let mut outputs = Outputs::new(PendingOutput::temporary());
        self.steps.evaluate(case, &mut outputs)?;
        Ok(!has_no_answer(&outputs))
    }
}

fn is_blank(text: &dyn Readable) -> bool {
    text.reader().and_then(text::is_blank).unwrap_or(false)
}

fn has_no_answer(outputs: &Outputs) -> bool {
    outputs.doubt.is_some() || is_blank(&outputs.answer) && outputs.others.iter().all(|other| is_blank(other))
}

fn has_blank_answer(test: &Test, place: Place) -> bool {
    test.each_output().all(|test| is_blank(test.answer(place)))
}

/// False if the problem has no stored answer.
pub fn has_only_blank_answers(problem: &Problem) -> bool {
    let mut answered = problem.tests.iter().filter(|test| test.answer(problem.answers).exists).peekable();
    answered.peek().is_some() && answered.all(|test| has_blank_answer(test, problem.answers))
}
