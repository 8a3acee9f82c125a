//! Carries jobs out.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rayon::prelude::*;

use super::answers::AnswerWriter;
use super::builds::Builds;
use super::cached::{Caches, Entry};
use super::evaluate::{Case, Outputs, Stopped};
use super::generated::TestWriter;
use super::lints::Lints;
use super::outdated::OutdatedAnswers;
use super::remeasure::Remeasurer;
use super::roles::{Input, Roles};
use super::{Findings, OrderedResults, Scrutiny, Steps, Storage, pool};
use crate::model::Points;
use crate::model::{
    Advice, Entrant, Event, EventSink, Failure, Job, Outcome, Problem, Test, TestResult, Verdict,
};
use crate::program::{Programs, Sandbox, require_sandbox};
use crate::store::{self, Manifest, PendingOutput};
use crate::text::Digested;

/// What the pipelines of one command share.
pub struct Session<'a> {
    /// The tool's own folder beside the tests.
    pub(super) state: PathBuf,
    pub(super) use_cache: bool,
    pub sandbox: Sandbox,
    programs: Mutex<Programs>,
    pub(super) events: &'a dyn EventSink,
}

impl<'a> Session<'a> {
    pub fn new(state: PathBuf, use_cache: bool, sandbox: Sandbox, events: &'a dyn EventSink) -> Self {
        Self {
            state,
            use_cache,
            sandbox,
            programs: Programs::new(use_cache).with_sandbox(sandbox).into(),
            events,
        }
    }

    pub(super) fn programs(&self) -> MutexGuard<'_, Programs> {
        self.programs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Pipeline<'a> {
    pub problems: &'a [Arc<Problem>],
    /// Those of each problem.
    pub roles: Vec<Roles>,
    pub(super) steps: &'a Steps,
    writer: Option<Writer<'a>>,
    caches: Caches<'a>,
    /// Outcomes that need not be worked out again.
    pub findings: Findings,
    lints: Lints,
    remeasurer: Remeasurer,
    pub(super) outdated: OutdatedAnswers<'a>,
    pub(super) events: &'a dyn EventSink,
}

enum Writer<'a> {
    Answers(AnswerWriter<'a>),
    Tests(Box<TestWriter<'a>>),
}

impl<'a> Pipeline<'a> {
    /// Reads the programs that the steps need.
    pub fn new(problems: &'a [Arc<Problem>], steps: &'a Steps, session: &'a Session) -> Result<Self> {
        let &Session { ref state, use_cache, events, .. } = session;
        if session.sandbox == Sandbox::All {
            require_sandbox(problems.iter().map(|problem| &*problem.dir))?;
        }
        let mut programs = session.programs();
        let roles = problems
            .iter()
            .map(|problem| Roles::load(problem, steps, &mut programs))
            .collect::<Result<Vec<_>>>()?;
        let writer = steps.storage.as_ref().map(|storage| match storage {
            Storage::Answers { store } => Writer::Answers(AnswerWriter::new(store, problems)),
            Storage::Tests { store, force, is_sharded, .. } => {
                Writer::Tests(TestWriter::new(store, *force, *is_sharded, state, problems).into())
            }
        });
        Ok(Self {
            problems,
            roles,
            steps,
            writer,
            caches: Caches::new(problems, steps, state, use_cache),
            findings: Findings::new(),
            lints: Lints::default(),
            remeasurer: Remeasurer::default(),
            outdated: OutdatedAnswers::new(problems, Manifest::load(state)),
            events,
        })
    }

    /// Builds, all at once, what a stress test needs.
    pub fn build(&self) {
        let builds = Builds::for_jobs(
            &[Job { problem: 0, test: 0, entrant: Entrant::Program(0) }],
            &self.roles,
            self.steps,
        );
        builds.batches[0]
            .needs
            .par_iter()
            .with_max_len(1)
            .for_each(|&program| builds.build(program, self.events));
    }

    /// Carries out `jobs` on the pool, and emits their results.
    pub fn run(&self, jobs: &[Job], fail_fast: bool) -> Arc<Vec<TestResult>> {
        if self.steps.storage.as_ref().is_some_and(|storage| !storage.store().dry_run) {
            self.problems.iter().for_each(|problem| store::remove_leftovers(&problem.folder.leftovers));
        }
        let sizes: Vec<_> = jobs.iter().map(|job| self.test(*job).size.unwrap_or(0)).collect();
        let results = OrderedResults::start(self.problems, jobs, self.events);
        let builds = Builds::for_jobs(jobs, &self.roles, self.steps);
        let left: Vec<_> = builds.batches.iter().map(|batch| AtomicUsize::new(batch.items.len())).collect();
        let done = |index: usize, outcome| {
            results.record(index, outcome);
            // A long run that is killed then loses only the submissions that it was in the middle of.
            let (job, batch) =
                (jobs[index], builds.batches.partition_point(|batch| batch.items.end <= index));
            if left[batch].fetch_sub(1, SeqCst) == 1 && job.entrant.submission().is_some() {
                let _ = self.caches.save_one(&self.roles, job.problem, job.entrant.submission());
            }
        };
        pool::run(
            &sizes,
            &builds.batches,
            fail_fast,
            |program| self.remeasurer.in_company(|| builds.build(program, self.events)),
            |index| self.outcome(jobs[index]),
            done,
        );
        let results = results.finish();
        match &self.writer {
            Some(Writer::Answers(writer)) => writer.finish(&results, self.events),
            Some(Writer::Tests(writer)) => writer.finish(&results, self.events),
            None => self.outdated.warn(self.events),
        }
        if self.steps.scrutiny >= Scrutiny::Lints {
            self.lints.warn(self.problems, self.events);
        }
        for (problem, roles) in self.problems.iter().zip(&self.roles) {
            roles
                .deep
                .iter()
                .flat_map(|deep| deep.warnings(problem))
                .for_each(|text| self.events.advise(text));
        }
        self.caches.save(&self.roles, self.events);
        self.warn_of_programs(&results);
        results
    }

    /// Carries out those of `jobs` that are still wanted when their turn comes, in order. Emits only progress.
    pub fn try_out(
        &self,
        jobs: &[Job],
        is_wanted: impl Fn(Job) -> bool + Sync,
        done: impl Fn(Job, Outcome) + Sync,
    ) {
        self.events.emit(Event::Started { jobs: Some(jobs.len()) });
        let builds = Builds::for_jobs(jobs, &self.roles, self.steps);
        // No job of a problem with a solution is `unverified`, so that can stand for one that was passed over.
        let work = |index: usize| {
            if is_wanted(jobs[index]) { self.outcome(jobs[index]) } else { Outcome::new(Verdict::Unverified) }
        };
        let build = |program| builds.build(program, self.events);
        pool::run(&vec![0; jobs.len()], &builds.batches, false, build, work, |index, outcome| {
            self.events.emit(Event::Progress);
            if outcome.verdict != Verdict::Unverified {
                done(jobs[index], outcome);
            }
        });
        self.caches.save(&self.roles, self.events);
        self.events.emit(Event::Ended(Arc::default()));
    }

    /// Tells, once each, what compilers, the checker's trial and the runs have found suspect.
    pub fn warn_of_programs<'b>(&'b self, results: &[TestResult]) {
        let each = |roles: &'b Roles| {
            (0..=roles.submissions.len())
                .flat_map(|slot| roles.programs_to_build(self.steps, slot.checked_sub(1)))
        };
        let built = self.roles.iter().flat_map(each).flat_map(|program| program.warnings()).cloned();
        let tried = self.roles.iter().flat_map(Roles::trial_warnings).map(Advice::from);
        let seen = results.iter().flat_map(|result| &result.outcome.advice).cloned();
        let mut told = HashSet::new();
        built
            .chain(tried)
            .chain(seen)
            .filter(|text| told.insert(text.clone()))
            .for_each(|text| self.events.advise(text));
    }

    /// The first of `jobs` that fails. Emits nothing.
    pub fn first_failure(&self, jobs: &[Job]) -> Option<TestResult> {
        let outcomes = jobs.par_iter().map(|&job| (job, self.outcome(job)));
        let (job, outcome) = outcomes.find_first(|(_, outcome)| outcome.verdict.is_failure())?;
        Some(TestResult { problem: Arc::clone(&self.problems[job.problem]), job, outcome })
    }

    fn test(&self, job: Job) -> &Test {
        &self.problems[job.problem].tests[job.test]
    }

    fn outcome(&self, job: Job) -> Outcome {
        let outcome = self.carry_out(job).unwrap_or_else(Outcome::from);
        Outcome { score: outcome.score.or(job.entrant.submission().map(|_| Points::ZERO)), ..outcome }
    }

    fn carry_out(&self, job: Job) -> Result<Outcome, Failure> {
        let (problem, roles, test) = (&*self.problems[job.problem], &self.roles[job.problem], self.test(job));
        if let Some(fault) = &test.fault {
            return Err(Failure::clone(fault));
        }
        let case = Case {
            problem,
            roles,
            test: Some(test),
            submission: job.entrant.submission(),
            shares: &test.membership.shares,
            input: test.into(),
        };
        let found = (!self.findings.is_empty())
            .then(|| self.findings.get(&(problem.name.clone(), test.index)))
            .flatten();
        let entry = found.is_none().then(|| self.caches.entry(job, case, test)).flatten();
        let outcome = match found.cloned().or_else(|| entry.as_ref().and_then(Entry::known)) {
            Some(known) => self.keep(job, test).map(|()| known)?,
            None => {
                let run = || self.work_out(job, case, test).unwrap_or_else(Outcome::from);
                let mut outcome = if case.is_contestants() {
                    self.remeasurer.outcome(job, test.time_limit, run)
                } else {
                    run()
                };
                outcome.advice.extend(roles.trial_warnings().map(Advice::from));
                entry.iter().for_each(|entry| entry.remember(&outcome));
                outcome
            }
        };
        if self.steps.scrutiny >= Scrutiny::Lints && outcome.verdict != Verdict::IoError {
            self.lints.note_content(problem, test)?;
            (outcome.verdict != Verdict::InvalidInput)
                .then(|| self.lints.note_format(problem, test))
                .transpose()?;
        }
        Ok(if self.steps.scrutiny >= Scrutiny::Lints { self.outdated.review(job, outcome) } else { outcome })
    }

    /// For a job whose outcome is known.
    fn keep(&self, job: Job, test: &Test) -> Result<(), Failure> {
        match &self.writer {
            None => Ok(()),
            Some(Writer::Answers(writer)) => writer.keep(job.problem, test, &Digested::new(test)),
            Some(Writer::Tests(writer)) => writer.keep(&self.problems[job.problem], test),
        }
    }

    fn work_out(&self, job: Job, case: Case, test: &Test) -> Result<Outcome, Failure> {
        let storage = self.steps.storage.as_ref();
        let pending =
            || storage.map_or_else(PendingOutput::temporary, |storage| storage.store().pending(test));
        let mut outputs = Outputs::new(pending());
        match &self.writer {
            None => {
                let outcome = self
                    .steps
                    .evaluate(case, &mut outputs)
                    .unwrap_or_else(|stopped| Failure::from(stopped).into());
                let Some(deep) = &case.roles.deep else { return Ok(outcome) };
                let is_solved =
                    outcome.usage.is_some() && [Verdict::Ok, Verdict::WrongAnswer].contains(&outcome.verdict);
                Ok(deep.review(case.roles, case.problem, test, is_solved.then_some(&outputs.answer), outcome))
            }
            Some(Writer::Answers(writer)) => {
                let input = Digested::new(test);
                let case = Case { input: Input { text: &input, ..case.input }, ..case };
                let solved = self.steps.evaluate(case, &mut outputs)?;
                writer.save(job.problem, case, (test, &input), solved, outputs)
            }
            Some(Writer::Tests(writer)) => {
                let mut input = pending();
                let traced = |failure| case.roles.generator().traced(test.index, failure);
                let warnings = case.roles.generator().test(test.index, &mut input).map_err(traced)?;
                let generated = Input { text: &input, size: input.len()?, ..case.input };
                match self.steps.evaluate(Case { input: generated, ..case }, &mut outputs) {
                    Ok(mut solved) => {
                        solved.advice.extend(warnings.into_iter().map(Advice::from));
                        writer.save(case, test, input, solved, outputs)
                    }
                    Err(Stopped::Answer(failure)) => {
                        writer.save_unsolved(case.problem, test, input).and(Err(traced(failure)))
                    }
                    Err(Stopped::Input(failure)) => Err(traced(failure)),
                }
            }
        }
    }
}
