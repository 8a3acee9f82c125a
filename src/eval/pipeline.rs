//! Carries jobs out.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::answers::AnswerWriter;
use super::builds::Builds;
use super::cached::{Caches, Entry};
use super::case::{Case, TestFiles};
use super::driver::{Next, drive};
use super::evaluate::Outputs;
use super::generated::TestWriter;
use super::lints::Lints;
use super::outdated::{OutdatedAnswers, require_one_answer};
use super::remeasure::Remeasurer;
use super::roles::{Input, Roles};
use super::silence::Silence;
use super::time_limit;
use super::timed::timed;
use super::{Inspection, KnownOutcomes, OrderedResults, Session, Steps, Storage};
use crate::base::sync::{into_inner, lock};
use crate::base::{Message, interrupt};
use crate::model::{
    Entrant, Event, EventSink, Failure, Job, Outcome, Points, Problem, Test, TestResult, Verdict,
};
use crate::program::{Sandbox, require_sandbox};
use crate::store::{self, PendingOutput};
use crate::text::Readable;

pub struct Pipeline<'a> {
    pub problems: &'a [Arc<Problem>],
    /// The roles of each problem.
    pub roles: Vec<Roles>,
    pub(super) steps: &'a Steps,
    writer: Option<FileWriter<'a>>,
    pub(super) caches: Caches<'a>,
    /// Outcomes that need not be worked out again.
    pub known_outcomes: KnownOutcomes,
    lints: Lints,
    pub(super) silences: Vec<Silence>,
    remeasurer: Remeasurer,
    pub(super) outdated: OutdatedAnswers<'a>,
    pub(super) events: &'a dyn EventSink,
}

pub(super) enum FileWriter<'a> {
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
            Storage::Answers { store } => FileWriter::Answers(AnswerWriter::new(store, state, problems)),
            Storage::Tests { store, force, .. } => {
                FileWriter::Tests(TestWriter::new(store, *force, state, problems).into())
            }
        });
        Ok(Self {
            problems,
            roles,
            steps,
            writer,
            caches: Caches::new(problems, steps, state, use_cache),
            known_outcomes: KnownOutcomes::new(),
            lints: Lints::default(),
            silences: problems.iter().map(|_| Silence::default()).collect(),
            remeasurer: Remeasurer::default(),
            outdated: OutdatedAnswers::new(problems, state),
            events,
        })
    }

    /// Builds, all at once, what a stress test needs.
    pub fn build(&self) {
        let job = Job { problem: 0, test: 0, entrant: Entrant::Program(0) };
        let builds = Builds::for_jobs(&[job], &self.roles, self.steps);
        drive(&builds.batches, &[], |program| builds.build(program, self.events), |_| Next::GoOn);
    }

    /// Carries out `jobs`, and hands each outcome to `done` with the index of its job. See [`drive`] for `sizes`.
    fn drive(&self, jobs: &[Job], sizes: &[u64], done: impl Fn(usize, Outcome) -> Next + Sync) {
        let builds = Builds::for_jobs(jobs, &self.roles, self.steps);
        let left: Vec<_> = builds.batches.iter().map(|batch| AtomicUsize::new(batch.items.len())).collect();
        let build = |program| self.remeasurer.beside_others(|| builds.build(program, self.events));
        drive(&builds.batches, sizes, build, |index| {
            let job = jobs[index];
            let outcome = timed(|| self.outcome(job));
            // A job that the interruption has failed has no verdict.
            if outcome.verdict.is_failure() && interrupt::requested() {
                return Next::STOP;
            }
            let next = done(index, outcome);
            // A long run that is killed then loses only the submissions that it was in the middle of.
            let batch = builds.batches.partition_point(|batch| batch.items.end <= index);
            if left[batch].fetch_sub(1, SeqCst) == 1 && job.entrant != Entrant::Solution {
                let _ = self.caches.save_one(&self.roles, job.problem, job.entrant);
            }
            next
        });
    }

    /// Carries out `jobs`, and emits their results.
    pub fn run(&self, jobs: &[Job], fail_fast: bool) -> Arc<Vec<TestResult>> {
        if self.steps.storage.as_ref().is_some_and(|storage| !storage.store().dry_run) {
            for problem in self.problems {
                store::remove_leftovers(&problem.folder.leftovers);
            }
        }
        let sizes: Vec<_> = jobs.iter().map(|job| self.test(*job).size.unwrap_or(0)).collect();
        let results = OrderedResults::start(self.problems, jobs, self.events);
        self.drive(jobs, &sizes, |index, outcome| {
            let next = if fail_fast && outcome.verdict.is_failure() { Next::STOP } else { Next::GoOn };
            results.record(index, outcome);
            next
        });
        let results = results.finish();
        match &self.writer {
            Some(FileWriter::Answers(writer)) => writer.finish(&results, self.events),
            Some(FileWriter::Tests(writer)) => {
                let is_sharded = matches!(self.steps.storage, Some(Storage::Tests { is_sharded: true, .. }));
                writer.finish(&results, is_sharded, self.events);
            }
            None => {}
        }
        if self.steps.inspection >= Inspection::Lints {
            self.lints.warn(self.problems, self.events);
        }
        for (problem, roles) in self.problems.iter().zip(&self.roles) {
            for advice in roles.deep.iter().flat_map(|deep| deep.advice(problem)) {
                self.events.advise(advice);
            }
        }
        self.caches.save(&self.roles, self.events);
        self.warn_of_programs(&results);
        results
    }

    /// Carries out `jobs` in order, for as long as `done` wants them. Emits only progress.
    pub fn try_out(&self, jobs: &[Job], done: impl Fn(usize, Outcome) -> Next + Sync) {
        self.events.emit(Event::Started { jobs: Some(jobs.len()) });
        self.drive(jobs, &[], |index, outcome| {
            self.events.emit(Event::Progress);
            done(index, outcome)
        });
        self.caches.save(&self.roles, self.events);
        self.events.emit(Event::Ended(Arc::default()));
    }

    /// Tells, once each, what the checker and the runs have found suspect.
    pub fn warn_of_programs(&self, results: &[TestResult]) {
        let mut all = Vec::new();
        all.extend(self.roles.iter().filter_map(|roles| roles.checker.advice()));
        all.extend(results.iter().flat_map(|result| &result.outcome.advice).cloned());
        let mut told = HashSet::new();
        for advice in all {
            if told.insert(advice.clone()) {
                self.events.advise(advice);
            }
        }
    }

    /// What builds the submission of a job.
    pub fn compiler_of(&self, job: Job) -> Option<Message> {
        let (Entrant::Contestant(index) | Entrant::Program(index)) = job.entrant else { return None };
        self.roles[job.problem].submissions[index].program().compiler()
    }

    /// The first of `jobs` that fails. Emits no result.
    pub fn first_failure(&self, jobs: &[Job]) -> Option<TestResult> {
        let failures = Mutex::new(BTreeMap::new());
        self.drive(jobs, &[], |index, outcome| {
            if !outcome.verdict.is_failure() {
                return Next::GoOn;
            }
            lock(&failures).insert(index, outcome);
            Next::EndAt(index)
        });
        let (index, outcome) = into_inner(failures).pop_first()?;
        let job = jobs[index];
        Some(TestResult { problem: Arc::clone(&self.problems[job.problem]), job, outcome })
    }

    pub(super) fn test(&self, job: Job) -> &Test {
        &self.problems[job.problem].tests[job.test]
    }

    pub(super) fn pin(&self, job: Job) -> TestFiles<'_> {
        let place = match &self.steps.storage {
            Some(storage) => storage.store().place,
            None => self.problems[job.problem].answers,
        };
        TestFiles::pin(self.test(job), place)
    }

    pub(super) fn case<'b>(&'b self, job: Job, files: &'b TestFiles) -> Case<'b> {
        let test = self.test(job);
        Case {
            problem: &self.problems[job.problem],
            roles: &self.roles[job.problem],
            test: Some(test),
            entrant: job.entrant,
            shares: &test.membership.shares,
            input: Input { text: &files.input, size: files.input.size(), ..test.into() },
            answers: &files.answers,
        }
    }

    pub(super) fn is_cached(&self, job: Job) -> bool {
        let files = self.pin(job);
        let entry = self.caches.entry(job, self.case(job, &files), &files);
        entry.as_ref().and_then(Entry::known).is_some()
    }

    fn outcome(&self, job: Job) -> Outcome {
        let outcome = self.carry_out(job).unwrap_or_else(Outcome::from);
        let outcome = time_limit::review(&self.problems[job.problem], outcome);
        let score = outcome.score.or(job.entrant.submission().map(|_| Points::ZERO));
        let is_dry_run = self.steps.storage.as_ref().is_some_and(|storage| storage.store().dry_run);
        Outcome { score, is_dry_run, ..outcome }
    }

    fn carry_out(&self, job: Job) -> Result<Outcome, Failure> {
        let problem = &*self.problems[job.problem];
        let roles = &self.roles[job.problem];
        let test = self.test(job);
        if let Some(fault) = &test.fault {
            return Err(Failure::clone(fault));
        }
        let files = self.pin(job);
        let case = self.case(job, &files);
        let mut known = None;
        let mut entry = None;
        if !self.known_outcomes.is_empty() {
            known = self.known_outcomes.get(&(problem.name.clone(), test.index)).cloned();
        }
        if known.is_none() {
            entry = self.caches.entry(job, case, &files);
            known = entry.as_ref().and_then(Entry::known);
        }
        let mut outcome = if let Some(known) = known {
            self.require_some_answer(job, None)?;
            self.keep(job, &files)?;
            known
        } else {
            let run = || self.work_out(job, case, &files, entry.as_ref()).unwrap_or_else(Outcome::from);
            let mut outcome = if case.is_contestants() {
                self.remeasurer.outcome(job, test.time_limit, run)
            } else {
                run()
            };
            outcome.advice.extend(roles.checker.advice());
            if let Some(entry) = entry {
                entry.remember(&outcome);
            }
            outcome
        };
        let stored_in = self.steps.storage.as_ref().map(Storage::store);
        if !outcome.verdict.is_failure() && (stored_in.is_some() || self.steps.inspection != Inspection::None)
        {
            let place = stored_in.map_or(problem.answers, |store| store.place);
            require_one_answer(problem, &roles.checker, test, place)?;
        }
        if self.steps.inspection == Inspection::None {
            return Ok(outcome);
        }
        if outcome.verdict != Verdict::IoError {
            outcome.is_untidy = self.lints.note_content(problem, test, &files)?;
            if outcome.verdict != Verdict::InvalidInput {
                self.lints.note_format(problem, test, &files)?;
            }
        }
        Ok(self.outdated.review(job, outcome))
    }

    /// Tells the writer that the files of a job with a known outcome stay.
    fn keep(&self, job: Job, files: &TestFiles) -> Result<(), Failure> {
        let test = self.test(job);
        match &self.writer {
            None => Ok(()),
            Some(FileWriter::Answers(writer)) => writer.keep(job.problem, test, files),
            Some(FileWriter::Tests(writer)) => writer.keep(&self.problems[job.problem], test),
        }
    }

    fn work_out(
        &self,
        job: Job,
        case: Case,
        files: &TestFiles,
        entry: Option<&Entry>,
    ) -> Result<Outcome, Failure> {
        let test = self.test(job);
        if let (Some(writer), Some(storage)) = (&self.writer, &self.steps.storage) {
            return self.make_and_store(writer, storage.store(), job, case, files, entry);
        }
        let mut outputs = Outputs::new(PendingOutput::temporary());
        let mut outcome =
            self.steps.evaluate(case, &mut outputs).unwrap_or_else(|stopped| Failure::from(stopped).into());
        if let Some(deep) = &case.roles.deep {
            let is_solved =
                outcome.usage.is_some() && [Verdict::Ok, Verdict::WrongAnswer].contains(&outcome.verdict);
            let answer = if is_solved { Some(&outputs.answer as &dyn Readable) } else { None };
            outcome = deep.review(case.roles, case.problem, test, answer, outcome);
        }
        files.require_unchanged()?;
        Ok(outcome)
    }
}
