//! Carries jobs out.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::answers::AnswerWriter;
use super::cached::Caches;
use super::generated::TestWriter;
use super::lints::Lints;
use super::outdated::OutdatedAnswers;
use super::roles::{self, Further, Input, Roles, Solved};
use super::{AnswerSource, OrderedResults, OutputSource, Steps, Storage, Validation, pool};
use crate::model::{EventSink, Failure, Job, Outcome, Problem, Test, TestResult, Verdict};
use crate::program::Programs;
use crate::store::{self, PendingOutput};
use crate::text::{Digested, Readable};

pub struct Pipeline<'a> {
    pub problems: &'a [Arc<Problem>],
    /// Those of each problem.
    pub roles: Vec<Roles>,
    steps: &'a Steps,
    writer: Option<Writer<'a>>,
    caches: Caches<'a>,
    use_cache: bool,
    lints: Lints,
    pub(super) outdated: OutdatedAnswers<'a>,
    pub(super) events: &'a dyn EventSink,
}

enum Writer<'a> {
    Answers(AnswerWriter<'a>),
    Tests(TestWriter<'a>),
}

/// A job with its input at hand.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub problem: &'a Problem,
    pub roles: &'a Roles,
    /// `None` for the input of a stress test.
    pub test: Option<&'a Test>,
    pub submission: Option<usize>,
    pub input: Input<'a>,
}

/// What the solver and the submission write.
pub(super) struct Outputs<'a> {
    pub answer: PendingOutput<'a>,
    pub output: PendingOutput<'a>,
    /// The solver's other output files.
    pub further: Vec<PendingOutput<'static>>,
}

impl<'a> Outputs<'a> {
    pub fn new(answer: PendingOutput<'a>) -> Self {
        Self { answer, output: PendingOutput::temporary(), further: Vec::new() }
    }
}

/// A step that failed before there was anything to check.
pub(super) enum Stopped {
    Input(Failure),
    Answer(Failure),
}

impl From<Stopped> for Failure {
    fn from((Stopped::Input(failure) | Stopped::Answer(failure)): Stopped) -> Self {
        failure
    }
}

impl<'a> Pipeline<'a> {
    /// Reads the programs that the steps need. `state` is the tool's own folder.
    pub fn new(
        problems: &'a [Arc<Problem>],
        steps: &'a Steps,
        state: &Path,
        use_cache: bool,
        events: &'a dyn EventSink,
    ) -> Result<Self> {
        let mut programs = Programs::new(use_cache);
        let roles = problems
            .iter()
            .map(|problem| Roles::load(problem, steps, &mut programs))
            .collect::<Result<Vec<_>>>()?;
        let writer = steps.storage.as_ref().map(|storage| match storage {
            Storage::Answers { store } => Writer::Answers(AnswerWriter::new(store, problems)),
            Storage::Tests { store, force, is_sharded } => {
                Writer::Tests(TestWriter::new(store, *force, *is_sharded, state))
            }
        });
        Ok(Self {
            problems,
            roles,
            steps,
            writer,
            caches: Caches::new(problems, steps, state),
            use_cache,
            lints: Lints::default(),
            outdated: OutdatedAnswers::new(problems),
            events,
        })
    }

    /// Builds, all at once, the programs that are sure to be needed. Any other is built when it first runs.
    pub fn build(&self) {
        roles::build_all(self.roles.iter().flat_map(|roles| roles.programs_to_build(self.steps)));
    }

    /// Carries out `jobs` on the pool, and emits their results.
    pub fn run(&self, jobs: &[Job], fail_fast: bool) -> Arc<Vec<TestResult>> {
        self.build();
        if self.steps.storage.as_ref().is_some_and(|storage| !storage.store().dry_run) {
            self.problems.iter().for_each(|problem| store::remove_leftovers(&problem.folder.leftovers));
        }
        let sizes: Vec<_> = jobs.iter().map(|job| self.test(*job).size.unwrap_or(0)).collect();
        let results = OrderedResults::start(self.problems, jobs, self.events);
        pool::run(
            &sizes,
            fail_fast,
            |index| self.outcome(jobs[index]),
            |index, outcome| results.record(index, outcome),
        );
        let results = results.finish();
        match &self.writer {
            Some(Writer::Answers(writer)) => writer.finish(&results, self.events),
            Some(Writer::Tests(writer)) => writer.finish(&results, self.events),
            None => self.outdated.warn(self.events),
        }
        if self.steps.lints {
            self.lints.warn(self.problems, self.events);
        }
        self.caches.save(&self.roles, self.events);
        self.warn_of_programs(&results);
        results
    }

    /// Tells, once each, what compilers, the checker's trial and the runs have found suspect.
    pub fn warn_of_programs(&self, results: &[TestResult]) {
        let programs = self.roles.iter().flat_map(|roles| roles.programs_to_build(self.steps));
        let built = programs.flat_map(|program| program.warnings()).cloned();
        let tried = self.roles.iter().filter_map(|roles| roles.checker.warning());
        let seen = results.iter().flat_map(|result| &result.outcome.warnings).cloned();
        let mut told = HashSet::new();
        built
            .chain(tried)
            .chain(seen)
            .filter(|text| told.insert(text.clone()))
            .for_each(|text| self.events.warn(text));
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
        Outcome { points: outcome.points.or(job.submission.map(|_| 0.0)), ..outcome }
    }

    fn carry_out(&self, job: Job) -> Result<Outcome, Failure> {
        let (problem, roles, test) = (&*self.problems[job.problem], &self.roles[job.problem], self.test(job));
        if let Some(fault) = &test.fault {
            return Err(Failure::clone(fault));
        }
        let case = Case { problem, roles, test: Some(test), submission: job.submission, input: test.into() };
        let pending = || {
            self.steps
                .storage
                .as_ref()
                .map_or_else(PendingOutput::temporary, |storage| storage.store().pending(test))
        };
        let mut outputs = Outputs::new(pending());
        match &self.writer {
            None if self.steps.answer == AnswerSource::Stored => Ok(self.evaluate(case, &mut outputs)?),
            None => Ok(self.outdated.review(job, self.evaluate(case, &mut outputs)?)),
            Some(Writer::Answers(writer)) => {
                let input = Digested::new(test);
                let case = Case { input: Input { text: &input, ..case.input }, ..case };
                let (entry, store) = (self.caches.entry(job, case, test), writer.store);
                if let Some(known) =
                    entry.as_ref().filter(|_| self.use_cache && !store.force).and_then(|entry| entry.known())
                {
                    return writer.keep(job.problem, test, &input).map(|()| known);
                }
                let solved = self.evaluate(case, &mut outputs)?;
                let mut saved = writer.save(job.problem, case, (test, &input), solved, outputs)?;
                saved.warnings.extend(roles.checker.warning());
                entry.iter().filter(|_| !store.dry_run).for_each(|entry| entry.remember(&saved));
                Ok(saved)
            }
            Some(Writer::Tests(writer)) => {
                let mut input = pending();
                let warnings = roles.generator().test(test.index, &mut input)?;
                let generated = Input { text: &input, size: input.len()?, ..case.input };
                match self.evaluate(Case { input: generated, ..case }, &mut outputs) {
                    Ok(mut solved) => {
                        solved.warnings.extend(warnings);
                        writer.save(case, test, input, solved, outputs)
                    }
                    Err(Stopped::Answer(failure)) => {
                        writer.save_unsolved(problem, test, input).and(Err(failure))
                    }
                    Err(Stopped::Input(failure)) => Err(failure),
                }
            }
        }
    }

    /// Validates the input, gets the answer and the output, and checks the one against the other.
    pub(super) fn evaluate(&self, case: Case, outputs: &mut Outputs) -> Result<Outcome, Stopped> {
        let (Case { problem, roles, test, input, .. }, steps) = (case, self.steps);
        self.validate(case).map_err(Stopped::Input)?;
        let is_stored_read =
            steps.answer == AnswerSource::Stored || steps.output == Some(OutputSource::Stored);
        let stored = test.filter(|_| is_stored_read).into_iter().flat_map(Test::with_further).map(|test| {
            problem.stored_answer(test).and_then(|answer| Ok(answer.reader().map(|_| answer)?))
        });
        let stored: Vec<_> = stored.collect::<Result<_, _>>().map_err(Stopped::Input)?;
        let about_stored =
            |outcome| Outcome { answer: stored.first().map(|answer| answer.path.clone()), ..outcome };
        let stored: Vec<_> = stored.iter().map(|&answer| answer as &dyn Readable).collect();

        let mut solved = Solved::default();
        if steps.answer == AnswerSource::Solver && !problem.has_solver() {
            return Ok(about_stored(Outcome::new(Verdict::Unverified)));
        }
        if steps.answer == AnswerSource::Solver && roles.needs_answer(steps) {
            solved = roles
                .solve(problem, input, &mut outputs.answer, problem.solution_limits(test))
                .map_err(Stopped::Answer)?;
        }
        let Solved { usage, warnings, further } = solved;
        outputs.further = further;
        let answers = match steps.answer {
            AnswerSource::Stored => stored.clone(),
            AnswerSource::Solver => readables(&outputs.answer, &outputs.further),
        };
        Ok(match (steps.output, case.submission) {
            (Some(OutputSource::Submission), Some(index)) => {
                match roles.submissions[index].solve(input, &mut outputs.output, problem.contest_limits(test))
                {
                    Ok(Solved { usage, warnings, further }) => Outcome {
                        usage,
                        warnings,
                        ..check(case, &readables(&outputs.output, &further), &answers)
                    },
                    Err(failure) => failure.into(),
                }
            }
            (Some(OutputSource::Stored), _) if roles.checks(steps) => {
                about_stored(roles.with_hint(Outcome { usage, warnings, ..check(case, &stored, &answers) }))
            }
            _ => Outcome { usage, warnings, ..Outcome::new(Verdict::Ok) },
        })
    }

    fn validate(&self, case: Case) -> Result<(), Failure> {
        if self.steps.answer == AnswerSource::Stored {
            case.input.text.reader()?; // No solver will find out that it cannot be read.
        }
        let linted = case.test.filter(|_| self.steps.lints);
        linted.map(|test| self.lints.note_content(case.problem, test)).transpose()?;
        match (self.steps.validation, &case.roles.validator) {
            (Validation::Full, Some(validator)) => validator.require_legal(case.input)?,
            (Validation::Program, Some(validator)) if validator.program().is_some() => {
                validator.require_legal(case.input)?
            }
            _ => {}
        }
        linted.map(|test| self.lints.note_format(case.problem, test)).transpose()?;
        Ok(())
    }
}

fn readables<'a>(first: &'a PendingOutput, further: &'a [PendingOutput<'static>]) -> Vec<&'a dyn Readable> {
    let further = further.iter().map(|next| next as &dyn Readable);
    [first as &dyn Readable].into_iter().chain(further).collect()
}

/// Takes one of each for every output file. A submission earns the test's points times the checker's score.
fn check(case: Case, outputs: &[&dyn Readable], answers: &[&dyn Readable]) -> Outcome {
    let others = case.problem.io.further_outputs().iter().zip(&outputs[1..]).zip(&answers[1..]);
    let further: Vec<_> = others.map(|((name, &output), &answer)| Further { name, output, answer }).collect();
    let input = Input { further: &further, ..case.input };
    let (score, outcome) = match case.roles.checker.rejection(input, outputs[0], answers[0]) {
        Ok(None) => (1.0, Outcome::new(Verdict::Ok)),
        Ok(Some(rejection)) => (rejection.score, Failure::from(rejection).into()),
        Err(failure) => (0.0, failure.into()),
    };
    Outcome { points: case.submission.and(case.test).map(|test| test.points * score), ..outcome }
}
