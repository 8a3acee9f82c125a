//! The last step of `run`: stores each answer.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::audit::warn_if_most_disagree;
use super::case::{Case, TestFiles};
use super::evaluate::Outputs;
use super::orphans;
use crate::base::wording::duration;
use crate::base::{interrupt, say};
use crate::model::{EventSink, Failure, Outcome, Place, Problem, Test, TestResult, Verdict, by_problem};
use crate::store::{Manifest, Origins, PendingOutput, Store};
use crate::text::{self, Digested, Readable, Screened};

pub struct AnswerWriter<'a> {
    store: &'a Store,
    problems: &'a [Arc<Problem>],
    state: PathBuf,
    /// The origins of each problem. Empty in a dry run.
    origins: Vec<Origins>,
    /// What `gen` wrote, if the answers go beside the inputs.
    generated: Option<Box<Manifest>>,
    /// For each problem, the answers beside the inputs that differ from the new answers in `out`.
    disagreeing: Vec<AtomicUsize>,
    /// For each problem, the old answers that were right within a tolerance, and were replaced.
    refined: Vec<AtomicUsize>,
    empty: AtomicUsize,
}

impl<'a> AnswerWriter<'a> {
    pub fn new(store: &'a Store, state: &Path, problems: &'a [Arc<Problem>]) -> Self {
        let load = |problem| Origins::load(problem, store.place, state);
        let origins = if store.dry_run { Vec::new() } else { problems.iter().map(load).collect() };
        let counts = || problems.iter().map(|_| 0.into()).collect();
        let mut generated = None;
        if store.place == Place::Beside && !store.dry_run {
            generated = Some(Box::new(Manifest::load(state)));
        }
        Self {
            store,
            problems,
            state: state.to_owned(),
            generated,
            origins,
            disagreeing: counts(),
            refined: counts(),
            empty: 0.into(),
        }
    }

    /// Takes note of an answer that is up to date, so that it gets the warnings that a new answer would.
    pub fn keep(&self, problem: usize, test: &Test, files: &TestFiles) -> Result<(), Failure> {
        let stored = &files.answers[0];
        self.compare_with_beside(problem, test, stored);
        if stored.size() == 0 {
            self.empty.fetch_add(1, Relaxed);
        }
        self.note_origin(problem, test, &Digested::new(&files.input), stored)
    }

    pub fn save(
        &self,
        problem: usize,
        case: Case,
        test: &Test,
        input: &Digested,
        solved: Outcome,
        Outputs { answer, others, .. }: Outputs,
    ) -> Result<Outcome, Failure> {
        self.compare_with_beside(problem, test, &answer);
        if solved.usage.is_some() && answer.is_empty() {
            self.empty.fetch_add(1, Relaxed);
        }
        self.note_origin(problem, test, input, &answer)?;
        let verdict = if others.is_empty() && self.keeps_stored(problem, case, test, &answer)? {
            Verdict::Unchanged
        } else {
            self.note_generated(case.problem, test, &answer, &others)?;
            self.store.save(case.problem, test, answer)?
        };
        // The old answer stayed, and its blanks may differ. Another command may have replaced it by now.
        if verdict == Verdict::Unchanged
            && let Some(origins) = self.origins.get(problem)
            && let Ok(old) = text::digest(&case.answers[0])
            && case.answers[0].is_untouched()
        {
            origins.note(test, input.digest()?, old);
        }
        let verdict = self.store.save_other_outputs(case.problem, test, others, verdict)?;
        Ok(Outcome { verdict, ..solved }.about(test.answer(self.store.place)))
    }

    /// Records that `answer` was made for `input`. For a new answer, this comes before it is stored.
    fn note_origin(
        &self,
        problem: usize,
        test: &Test,
        input: &Digested,
        answer: &dyn Readable,
    ) -> Result<(), Failure> {
        if let Some(origins) = self.origins.get(problem) {
            origins.note(test, input.digest()?, text::digest(answer)?);
        }
        Ok(())
    }

    /// Lets `gen` replace these answers as it would its own.
    fn note_generated(
        &self,
        problem: &Problem,
        test: &Test,
        answer: &PendingOutput,
        others: &[PendingOutput],
    ) -> io::Result<()> {
        let Some(manifest) = &self.generated else { return Ok(()) };
        if manifest.may_have_made(problem, test) {
            manifest.add_answer(&test.relative_answer(), answer)?;
            for (other, output) in test.other_outputs.iter().zip(others) {
                manifest.add_file(&other.relative_answer(), output)?;
            }
        }
        Ok(())
    }

    fn remove_orphans(&self, events: &dyn EventSink) {
        for (index, problem) in self.problems.iter().enumerate() {
            match self.origins.get(index) {
                Some(origins) => orphans::remove(problem, origins, self.store, events),
                None => orphans::remove(
                    problem,
                    &Origins::load(problem, Place::Out, &self.state),
                    self.store,
                    events,
                ),
            }
        }
    }

    /// The user's answer stays if a declared checker takes it as another right answer.
    fn keeps_stored(
        &self,
        problem: usize,
        case: Case,
        test: &Test,
        new: &dyn Readable,
    ) -> Result<bool, Failure> {
        if self.store.place == Place::Out || self.store.force || case.problem.checker.declared().is_none() {
            return Ok(false);
        }
        // The store deals with an answer that is missing, unreadable or the same.
        let same = text::same_text(&test.beside, new);
        let checker = &case.roles.checker;
        if !matches!(same, Ok(false))
            || Screened::new(&test.beside).stand_in()?.is_some()
            || checker.rejection(case.input, &test.beside, new)?.is_some()
        {
            return Ok(false);
        }
        let is_refined = checker.may_tolerate(&test.beside, new)?;
        self.refined[problem].fetch_add(is_refined.into(), Relaxed);
        Ok(!is_refined)
    }

    fn compare_with_beside(&self, problem: usize, test: &Test, new: &dyn Readable) {
        if self.store.place == Place::Out
            && test.beside.exists
            && !text::same_text(&test.beside, new).unwrap_or(false)
        {
            self.disagreeing[problem].fetch_add(1, Relaxed);
        }
    }

    /// Saves the origins, and warns of what is suspect but no failure.
    pub fn finish(&self, results: &[TestResult], events: &dyn EventSink) {
        if self.store.place == Place::Out && !interrupt::requested() {
            self.remove_orphans(events);
        }
        if let Some(manifest) = &self.generated {
            manifest.finish();
        }
        if let Some(error) = self.origins.iter().filter_map(|origins| origins.finish().err()).last() {
            events.advise(say!(
                "cannot record which inputs these answers are for: {error}\n\
                 `check`, `judge` and `pack` will not notice if an input changes.",
                error
            ));
        }
        for (problem, results) in by_problem(results) {
            warn_of_slow_tests(problem, results, events);
            let compared = results
                .iter()
                .filter(|result| result.test().beside.exists && !result.outcome.verdict.is_failure());
            let disagreeing = match self.store.place {
                Place::Out => self.disagreeing[results[0].job.problem].load(Relaxed),
                Place::Beside if self.store.force => 0,
                Place::Beside => {
                    let updated =
                        compared.clone().filter(|result| result.outcome.verdict == Verdict::Updated);
                    updated.count().saturating_sub(self.refined[results[0].job.problem].load(Relaxed))
                }
            };
            warn_if_most_disagree(problem, disagreeing, compared.count(), events);
        }
        let count = self.empty.load(Relaxed);
        if count > 0 {
            events.advise(say!("the solution gave an empty answer for {count} {count|test|tests}", count));
        }
        let count: usize = self.disagreeing.iter().map(|count| count.load(Relaxed)).sum();
        if count > 0 {
            events.advise(say!(
                "{count} {count|answer|answers} beside the inputs {count|disagrees|disagree} with the new {count|one|ones}\n\
                 Repeat the command with `check` in place of `run` to see the differences.",
                count
            ));
        }
    }
}

fn warn_of_slow_tests(problem: &Problem, results: &[TestResult], events: &dyn EventSink) {
    let solved = results.iter().filter(|result| !result.outcome.verdict.is_failure());
    let times = solved.filter_map(|result| Some((result.outcome.usage?.cpu, result.test())));
    let slow: Vec<_> = times.filter(|(cpu, test)| *cpu > test.time_limit).collect();
    if let Some((cpu, test)) = slow.iter().max_by_key(|(cpu, _)| cpu) {
        events.advise(say!(
            "{name}: the solution is over the time limit on {count} {count|test|tests}\n\
             The limit is {limit} s, and the solution takes {time} on {input}.",
            name = problem.name,
            limit = test.time_limit.as_secs_f64(),
            count = slow.len(),
            time = duration(*cpu),
            input = test.input
        ));
    }
}
