//! Tidies the files of each test, as far as its answer allows.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::case::{Case, TestFiles};
use super::driver::{Batch, Next, drive};
use super::evaluate::Outputs;
use super::outdated::is_same_answer;
use super::roles::Input;
use super::timed::timed;
use super::{OrderedResults, Pipeline};
use crate::base::{interrupt, say};
use crate::model::{Failure, Job, Outcome, Problem, Test, TestResult, Verdict};
use crate::store::{NewTexts, PendingOutput, Pinned, Rewriter};
use crate::text::{self, Form, Readable, Screened, Tidiness};

/// The steps of the `pipeline` must solve, and do nothing else.
pub struct Tidier<'a> {
    pub pipeline: &'a Pipeline<'a>,
    pub rewriter: &'a Rewriter<'a>,
    pub crlf: bool,
}

/// A new text for a file, and the highest level that made a difference to it.
struct Tidied<'a> {
    text: PendingOutput<'a>,
    level: Tidiness,
}

impl<'a> Tidier<'a> {
    /// Carries out `jobs`, and emits their results. A solution is built only if some test needs it.
    pub fn run(&self, jobs: &[Job]) -> Arc<Vec<TestResult>> {
        let Pipeline { problems, events, .. } = *self.pipeline;
        let results = OrderedResults::start(problems, jobs, events);
        let work = |index: usize| {
            let outcome = timed(|| self.tidy(jobs[index]).unwrap_or_else(Outcome::from));
            if outcome.verdict.is_failure() && interrupt::requested() {
                return Next::STOP;
            }
            results.record(index, Outcome { is_dry_run: self.rewriter.store.dry_run, ..outcome });
            Next::GoOn
        };
        drive(&[Batch { items: 0..jobs.len(), needs: Vec::new() }], &[], |_| {}, work);
        let results = results.finish();
        self.pipeline.warn_of_programs(&results);
        results
    }

    fn tidy(&self, job: Job) -> Result<Outcome, Failure> {
        let problem = &*self.pipeline.problems[job.problem];
        let test = &problem.tests[job.test];
        if let Some(fault) = &test.fault {
            return Err(Failure::clone(fault));
        }
        let files = self.pipeline.pin(job);
        let mut outcome = Outcome::new(Verdict::Unchanged);
        let mut new = NewTexts { input: None, answers: Vec::new() };
        let mut level = Tidiness::Blanks;
        if self.may_tidy(&test.input, &files.input, &mut outcome)? {
            new.input = self.tidied_input(job, test, &files, &mut level)?;
        }
        if level != Tidiness::Blanks {
            let input = &test.input;
            let kept = if level == Tidiness::LastLine {
                say!("{input} keeps its trailing blanks\nIts answer would change without them.", input)
            } else {
                say!(
                    "{input} keeps its blanks and its last line as they are\n\
                     Its answer would change if they were tidied.",
                    input
                )
            };
            outcome.advice.push(kept.into());
        }
        for (output, old) in test.each_output().zip(&files.answers) {
            let answer = output.answer(problem.answers);
            let mut text = None;
            if answer.exists
                && !answer.is_input
                && !problem.is_bytewise()
                && self.may_tidy(&answer.path, old, &mut outcome)?
            {
                let tidied = self.tidied(&answer.path, old, level.max(Tidiness::LastLine))?;
                text = tidied.map(|tidied| tidied.text);
            }
            if text.is_some() && new.input.is_none() {
                outcome = outcome.about(answer);
            }
            new.answers.push(text);
        }
        if new.input.is_some() || new.answers.iter().any(Option::is_some) {
            files.require_unchanged()?;
            self.rewriter.replace(job.problem, test, new)?;
            outcome.verdict = Verdict::Updated;
        }
        Ok(outcome)
    }

    /// False for a file that is to stay as it is. A warning names the file, unless it is tidy already.
    fn may_tidy(&self, path: &Path, file: &Pinned, outcome: &mut Outcome) -> Result<bool, Failure> {
        let screened = Screened::new(file);
        let form = Form::of(&screened);
        if let Some(stand_in) = screened.stand_in()? {
            return Err(Failure::new(
                Verdict::IoError,
                say!("cannot tidy {path}: {stand_in}", path, stand_in),
            ));
        }
        let form = form?;
        if form.is_binary {
            outcome.advice.push(say!("{path} is not plain text, so it stays as it is", path).into());
            return Ok(false);
        }
        if path.is_symlink() {
            if form.is_untidy != self.crlf || form.is_untidy && !text::uses_crlf(file.reader()?)? {
                outcome.advice.push(say!("{path} is a link, so it stays as it is", path).into());
            }
            return Ok(false);
        }
        Ok(form.is_untidy || self.crlf)
    }

    /// `None` if tidying would not change the file.
    fn tidied(&self, path: &'a Path, old: &Pinned, level: Tidiness) -> io::Result<Option<Tidied<'a>>> {
        let mut text = self.rewriter.pending(path);
        let level = text::copy_tidied(old.reader()?, &mut text, level, self.crlf)?;
        if text::same_bytes(old.reader()?, text.reader()?)? {
            return Ok(None);
        }
        Ok(Some(Tidied { text, level }))
    }

    /// Lowers `level` until the solver gives the answer that the test has.
    fn tidied_input(
        &self,
        job: Job,
        test: &'a Test,
        files: &TestFiles,
        level: &mut Tidiness,
    ) -> Result<Option<PendingOutput<'a>>, Failure> {
        let case = self.pipeline.case(job, files);
        let stored: Vec<_> = files.answers.iter().map(|answer| answer as &dyn Readable).collect();
        let has_stored = test.each_output().all(|output| output.answer(case.problem.answers).exists);
        let mut before = None;
        while let Some(new) = self.tidied(&test.input, &files.input, *level)? {
            if new.level == Tidiness::LineEnds || !case.problem.has_solver() {
                return Ok(Some(new.text));
            }
            let input = Input { text: &new.text, size: new.text.len()?, ..case.input };
            let after = self.solve(Case { input, ..case });
            if has_stored
                && let Ok(after) = &after
                && is_same(case.problem, after, &stored)?
            {
                return Ok(Some(new.text));
            }
            let stays = match (&*before.get_or_insert_with(|| self.solve(case)), &after) {
                (Ok(before), Ok(after)) => is_same(case.problem, after, &before.answers())?,
                // The blanks were what the solver failed on.
                (Err(failure), Ok(_)) if failure.verdict != Verdict::IoError => !has_stored,
                (Ok(_), Err(failure)) if failure.verdict != Verdict::IoError => false,
                (Err(failure), _) | (_, Err(failure)) => {
                    return Err(failure
                        .clone()
                        .noting(say!("The input stays as it is, since its answer might change.")));
                }
            };
            if stays {
                return Ok(Some(new.text));
            }
            *level = if new.level == Tidiness::Blanks { Tidiness::LastLine } else { Tidiness::LineEnds };
        }
        Ok(None)
    }

    fn solve(&self, case: Case) -> Result<Outputs<'static>, Failure> {
        let mut outputs = Outputs::new(PendingOutput::temporary());
        let outcome = self.pipeline.steps.evaluate(case, &mut outputs)?;
        match outcome.failure() {
            Some(failure) => Err(failure),
            None => Ok(outputs),
        }
    }
}

impl Outputs<'_> {
    fn answers(&self) -> Vec<&dyn Readable> {
        super::evaluate::readables(&self.answer, &self.others)
    }
}

/// Compares each output file.
fn is_same(problem: &Problem, made: &Outputs, known: &[&dyn Readable]) -> io::Result<bool> {
    for (made, known) in made.answers().into_iter().zip(known) {
        if !is_same_answer(problem, made, *known)? {
            return Ok(false);
        }
    }
    Ok(true)
}
