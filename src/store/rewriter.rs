//! Gives tests another form or another number. They stay the same tests to the manifest.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Manifest, Origins, PairLock, PendingOutput, Store, privacy};
use crate::base::paths::folder_of;
use crate::model::{Place, Problem, Renumbering, Test};
use crate::text::Readable;

pub struct Rewriter<'a> {
    pub store: &'a Store,
    problems: &'a [Arc<Problem>],
    state: &'a Path,
    generated: Manifest,
    /// For each problem, the origins of its answers in both places. They are read when they are first needed.
    origins: Vec<OnceLock<[(Place, Origins); 2]>>,
}

/// `None` for a file that stays as it is.
pub struct NewTexts<'a> {
    pub input: Option<PendingOutput<'a>>,
    /// One for each output file, in the place of the problem's stored answers.
    pub answers: Vec<Option<PendingOutput<'a>>>,
}

impl<'a> Rewriter<'a> {
    pub fn new(store: &'a Store, problems: &'a [Arc<Problem>], state: &'a Path) -> Self {
        let origins = problems.iter().map(|_| OnceLock::new()).collect();
        Self { store, problems, state, generated: Manifest::load(state), origins }
    }

    /// Holds a new text for the file at `path`.
    pub fn pending<'p>(&self, path: &'p Path) -> PendingOutput<'p> {
        if self.store.dry_run {
            return PendingOutput::temporary();
        }
        PendingOutput::in_folder(folder_of(path), privacy::of_file(path, path))
    }

    pub fn replace(&self, index: usize, test: &Test, new: NewTexts) -> io::Result<()> {
        let problem = &self.problems[index];
        let mut _turn = None;
        if !self.store.dry_run {
            _turn = Some(PairLock::take(test)?);
            self.carry_over(index, test, test, &new)?;
        }
        let mut staged = Vec::new();
        if let Some(input) = new.input {
            staged.extend(self.store.stage_input(problem, test, input)?);
        }
        for (output, answer) in test.each_output().zip(new.answers) {
            let Some(answer) = answer else { continue };
            let path = &output.answer(problem.answers).path;
            let name = match problem.answers {
                Place::Beside => Path::new(&problem.name).join(output.relative_answer()),
                Place::Out => name_in_out(problem, path),
            };
            staged.extend(self.store.stage(path, answer, Some(&name))?);
        }
        for file in staged {
            file.commit()?;
        }
        Ok(())
    }

    /// The test moves whole before the next one does, so no input ever lies beside another's answer.
    pub fn renumber(&self, index: usize, change: &Renumbering) -> io::Result<()> {
        let problem = &self.problems[index];
        let writer = &self.store.writer;
        let test = &problem.tests[change.test];
        if !self.store.dry_run {
            self.carry_over(index, test, &change.new, &NewTexts { input: None, answers: Vec::new() })?;
        }
        for path in &change.stale {
            writer.review.remove(path)?;
            if !self.store.dry_run {
                writer.back_up(path, &name_in_out(problem, path), privacy::of_file(path, path))?;
                writer.remove(path)?;
            }
        }
        for (path, to) in &change.renames {
            self.store.rename(path, to)?;
        }
        Ok(())
    }

    /// Removes the folders in `out` that the answers have left.
    pub fn remove_empty_folders(&self, index: usize, changes: &[Renumbering]) {
        let problem = &self.problems[index];
        for change in changes {
            let answers = problem.tests[change.test].each_output().map(|output| &output.in_out.path);
            for answer in answers.chain(&change.stale) {
                self.store.remove_empty_folders(&problem.out, answer);
            }
        }
    }

    /// What the manifest says of `test`, it will also say of `moved` with the `new` texts. Call before the change.
    fn carry_over(&self, index: usize, test: &Test, moved: &Test, new: &NewTexts) -> io::Result<()> {
        let problem = &self.problems[index];
        let input = text_of(new.input.as_ref(), test);
        let new_answer = |output: usize, place: Place| {
            if place == problem.answers { new.answers.get(output)?.as_ref() } else { None }
        };
        if self.generated.has(&test.relative, test) {
            self.generated.add_file(&moved.relative, input)?;
        }
        if let Some(group) = self.generated.group_of(problem, test) {
            self.generated.add_group(problem, moved, group)?;
        }
        for (output, (old, moved)) in test.each_output().zip(moved.each_output()).enumerate() {
            if old.beside.exists && self.generated.has(&old.relative_answer(), &old.beside) {
                let answer = text_of(new_answer(output, Place::Beside), &old.beside);
                self.generated.add_file(&moved.relative_answer(), answer)?;
            }
        }
        let load = |place| (place, Origins::load(problem, place, self.state));
        for (place, origins) in self.origins[index].get_or_init(|| [Place::Beside, Place::Out].map(load)) {
            let old = test.answer(*place);
            if old.exists {
                let answer = text_of(new_answer(0, *place), old);
                origins.carry_over(test, moved, input, answer)?;
            }
        }
        Ok(())
    }

    /// Merges the manifests. The old entries stay, for the files that `undo` may bring back.
    pub fn finish(self) {
        if self.store.dry_run {
            return;
        }
        self.generated.finish();
        for (_, origins) in self.origins.iter().filter_map(OnceLock::get).flatten() {
            origins.finish_keeping_all();
        }
    }
}

fn text_of<'t>(new: Option<&'t PendingOutput>, old: &'t dyn Readable) -> &'t dyn Readable {
    match new {
        Some(new) => new,
        None => old,
    }
}

/// The name among the backups of an answer in `out`.
fn name_in_out(problem: &Problem, answer: &Path) -> PathBuf {
    Path::new("out")
        .join(&problem.name)
        .join(answer.strip_prefix(&problem.out).unwrap_or(Path::new("answer")))
}
