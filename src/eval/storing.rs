//! A job of `run` or `gen`: makes its files, or takes them from a dry run, and hands them to the writer.

use super::Pipeline;
use super::cached::Entry;
use super::case::{Case, TestFiles};
use super::evaluate::{Outputs, Stopped};
use super::generated::TestWriter;
use super::kept::Made;
use super::pipeline::FileWriter;
use super::roles::Input;
use crate::model::{Failure, Job, Outcome, Test};
use crate::store::Store;
use crate::text::{Digested, Readable};

impl Pipeline<'_> {
    pub(super) fn make_and_store(
        &self,
        writer: &FileWriter,
        store: &Store,
        job: Job,
        case: Case,
        files: &TestFiles,
        entry: Option<&Entry>,
    ) -> Result<Outcome, Failure> {
        let test = self.test(job);
        let stored_input = Digested::new(&files.input);
        let case = Case { input: Input { text: &stored_input, ..case.input }, ..case };
        let kept = self.caches.kept_entry(job, case, files);
        let made = match (kept.as_ref().and_then(|kept| kept.restore(|| store.pending(test))), writer) {
            (Some(made), _) => Ok(made),
            (None, FileWriter::Answers(_)) => self.solve(store, case, test),
            (None, FileWriter::Tests(writer)) => self.generate(writer, store, case, test),
        };
        if let Ok(made) = &made {
            self.require_some_answer(job, Some(&made.outputs))?;
        }
        if let FileWriter::Answers(_) = writer {
            files.input.require_unchanged()?;
        }
        let made = made?;
        if store.dry_run {
            if let Some(kept) = &kept
                && !made.outcome.cached
            {
                kept.keep(&made);
            }
        } else if let Some(entry) = entry {
            entry.note_made(&made.outputs, made.input.as_ref().map(|input| input as &dyn Readable));
        }
        let Made { outcome, outputs, input } = made;
        let outcome = match (writer, input) {
            (FileWriter::Answers(writer), _) => {
                writer.save(job.problem, case, test, &stored_input, outcome, outputs)?
            }
            (FileWriter::Tests(writer), Some(input)) => {
                writer.save(job.problem, case, test, input, outcome, outputs)?
            }
            (FileWriter::Tests(_), None) => unreachable!("`gen` makes an input"),
        };
        if let Some(kept) = kept
            && !store.dry_run
        {
            kept.forget();
        }
        Ok(outcome)
    }

    fn solve<'b>(&self, store: &'b Store, case: Case, test: &'b Test) -> Result<Made<'b>, Failure> {
        let mut outputs = Outputs::new(store.pending(test));
        let outcome = self.steps.evaluate(case, &mut outputs)?;
        Ok(Made { outcome, outputs, input: None })
    }

    fn generate<'b>(
        &self,
        writer: &TestWriter,
        store: &'b Store,
        case: Case,
        test: &'b Test,
    ) -> Result<Made<'b>, Failure> {
        let mut outputs = Outputs::new(store.pending(test));
        let mut input = store.pending(test);
        let traced = |failure| case.roles.generator().traced(test.index, failure);
        let advice = case.roles.generator().test(test.index, &mut input).map_err(traced)?;
        let generated = Input { text: &input, size: input.len()?, ..case.input };
        match self.steps.evaluate(Case { input: generated, ..case }, &mut outputs) {
            Ok(mut outcome) => {
                outcome.advice.extend(advice);
                Ok(Made { outcome, outputs, input: Some(input) })
            }
            Err(Stopped::Answer(failure)) => {
                writer.save_unsolved(case.problem, test, input).and(Err(traced(failure)))
            }
            Err(Stopped::Input(failure)) => Err(traced(failure)),
        }
    }
}
