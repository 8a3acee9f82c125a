//! The last step of `gen`: stores each input with its answer, over nothing but its own files.

use std::io;
use std::path::Path;

use super::pipeline::Case;
use super::roles::Input;
use crate::base::wording::printable;
use crate::model::{Failure, Outcome, Problem, Test, Verdict};
use crate::store::{Manifest, PendingOutput, Store};
use crate::text::{self, Readable};

pub struct TestWriter<'a> {
    store: &'a Store,
    manifest: Manifest,
    force: bool,
}

impl<'a> TestWriter<'a> {
    pub fn new(store: &'a Store, force: bool, state: &Path) -> Self {
        Self { store, manifest: Manifest::load(state), force }
    }

    pub fn save(
        &self,
        case: Case,
        test: &Test,
        input: PendingOutput,
        solved: Outcome,
        answer: PendingOutput,
    ) -> Result<Outcome, Failure> {
        let (is_new, stored, relative) = (self.is_new(test, &input)?, &test.beside, test.relative_answer());
        let is_users_answer =
            !is_new && !self.force && stored.exists && !self.manifest.has(&relative, stored);
        let generated = Input { text: &input, size: input.len()?, ..case.input };
        if is_users_answer && case.roles.checker.rejection(generated, stored, &answer)?.is_none() {
            return Ok(Outcome { verdict: Verdict::Unchanged, ..solved }.about(stored));
        }
        self.require_replaceable(&stored.path, &relative)?;
        if is_new {
            self.save_input(case.problem, test, input)?;
        }
        let verdict = self.store.save(case.problem, test, answer)?;
        self.note(&relative, stored)?;
        let verdict = if is_new && verdict == Verdict::Unchanged { Verdict::Updated } else { verdict };
        Ok(Outcome { verdict, ..solved }.about(stored))
    }

    /// An input whose solver failed is stored to be looked at, unless an old answer would then pass for its own.
    pub fn save_unsolved(&self, problem: &Problem, test: &Test, input: PendingOutput) -> Result<(), Failure> {
        if self.is_new(test, &input)? && !test.beside.exists {
            self.save_input(problem, test, input)?;
        }
        Ok(())
    }

    /// Fails if the input is new, and the old one must stay.
    fn is_new(&self, test: &Test, input: &PendingOutput) -> Result<bool, Failure> {
        let same = test.reader().and_then(|old| text::same_but_for_line_ends(old, input.reader()?));
        if same.unwrap_or(false) {
            Ok(false)
        } else {
            self.require_replaceable(&test.input, &test.relative).map(|()| true)
        }
    }

    fn save_input(&self, problem: &Problem, test: &Test, input: PendingOutput) -> io::Result<()> {
        self.note(&test.relative, &input)?;
        self.store.save_input(problem, test, input)
    }

    fn note(&self, relative: &Path, content: &dyn Readable) -> io::Result<()> {
        if self.store.dry_run { Ok(()) } else { self.manifest.add(relative, content) }
    }

    fn require_replaceable(&self, path: &Path, relative: &Path) -> Result<(), Failure> {
        if self.force || path.symlink_metadata().is_err() || self.manifest.has(relative, &path) {
            return Ok(());
        }
        let message = format!(
            "{} is not as `gen` wrote it, so it stays; --force replaces it, with a backup",
            printable(path)
        );
        Err(Failure::new(Verdict::IoError, message))
    }
}
