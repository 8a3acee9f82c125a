//! Decides whether a new answer replaces the old one, and hands it to the writer.
//!
//! Every change to a test or an answer comes this way. So this is where a dry run stops, and where `--diff` looks.

use std::io::{self, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::journal::Action;
use super::{NO_SUBJECT, Origins, PairLock, PendingOutput, Staged, Writer, cannot_replace, privacy};
use crate::base::paths::{folder_of, join, tidy};
use crate::base::say;
use crate::model::{Answer, Doubt, Place, Problem, Test, Verdict};
use crate::os::{self, Audience};
use crate::text::{self, CrlfWriter, Readable};

pub struct Store {
    pub place: Place,
    pub writer: Arc<Writer>,
    /// Also replace an answer that differs only in blanks or line ends.
    pub force: bool,
    pub dry_run: bool,
}

impl Store {
    pub fn pending<'a>(&'a self, test: &'a Test) -> PendingOutput<'a> {
        if self.dry_run {
            return PendingOutput::temporary();
        }
        let path = &test.answer(self.place).path;
        let audience = privacy::of_test(test, self.place, path);
        if self.place == Place::Out && audience != Audience::EVERYONE {
            let depth = test.relative.iter().count();
            let folders: Vec<_> = test.input.ancestors().zip(path.ancestors()).skip(1).take(depth).collect();
            for (tests, answers) in folders.into_iter().rev() {
                let _ = privacy::create_folder_for(&tidy(tests), answers); // Storing the answer tells of a failure.
            }
        }
        PendingOutput::in_folder(folder_of(path), audience)
    }

    pub fn save(&self, problem: &Problem, test: &Test, pending: PendingOutput) -> io::Result<Verdict> {
        let Answer { path, exists, is_input } = test.answer(self.place);
        if !exists
            && !is_input
            && !self.dry_run
            && !self.writer.review.is_on()
            && pending
                .in_memory()
                .is_some_and(|bytes| self.writer.write_new(path, bytes, pending.audience).is_ok())
        {
            if self.place == Place::Out {
                self.writer.claim(path, pending.exact_hash(), NO_SUBJECT);
            }
            return Ok(Verdict::Created);
        }
        let (verdict, staged) = self.stage_answer(problem, test, pending)?;
        if let Some(staged) = staged {
            staged.commit()?;
        }
        Ok(verdict)
    }

    /// Stores a test's other output files. Takes the verdict of its first file, and returns the verdict of all.
    pub fn save_other_outputs(
        &self,
        problem: &Problem,
        test: &Test,
        outputs: Vec<PendingOutput>,
        mut verdict: Verdict,
    ) -> io::Result<Verdict> {
        for (other, output) in test.other_outputs.iter().zip(outputs) {
            let mut pending = self.pending(other);
            io::copy(&mut output.reader()?, &mut pending)?;
            if self.save(problem, other, pending)? != verdict {
                verdict = Verdict::Updated;
            }
        }
        Ok(verdict)
    }

    /// Stages no file if nothing is to change.
    pub fn stage_answer<'t>(
        &self,
        problem: &Problem,
        test: &'t Test,
        pending: PendingOutput,
    ) -> io::Result<(Verdict, Option<Staged<'t>>)> {
        let Answer { path, is_input, .. } = test.answer(self.place);
        let test_name = (self.place == Place::Beside).then(|| backup_name(problem, &test.relative_answer()));
        let stage = |pending: PendingOutput| self.stage(path, pending, test_name.as_deref());
        let mut old = match os::open_regular(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok((Verdict::Created, stage(pending)?));
            }
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
                let finding = say!("{path} is not replaced: {error}", path, error);
                let remedy = say!("Move it away, and run the command again.");
                return Err(io::Error::other(Doubt { finding, remedy }));
            }
            opened => opened.map_err(cannot_replace(path))?,
        };
        // A link to an input gives way even to the same text.
        let is_text = !problem.is_bytewise() && !is_input;
        if is_text && !self.force && text::same_but_for_line_ends(&old, pending.reader()?)? {
            return Ok((Verdict::Unchanged, None));
        }
        old.rewind()?;
        let pending =
            if is_text && text::uses_crlf(&old)? { self.with_crlf(test, &pending)? } else { pending };
        old.rewind()?;
        if !is_input && text::same_bytes(&old, pending.reader()?)? {
            return Ok((Verdict::Unchanged, None));
        }
        Ok((Verdict::Updated, stage(pending)?))
    }

    /// Stages exactly these bytes, as [`Writer::stage`] does. A dry run stages no file.
    pub fn stage<'t>(
        &self,
        path: &'t Path,
        pending: PendingOutput,
        test_name: Option<&Path>,
    ) -> io::Result<Option<Staged<'t>>> {
        self.writer.review.write(path, &pending)?;
        if self.dry_run { Ok(None) } else { self.writer.stage(path, pending, test_name).map(Some) }
    }

    /// Moves a file or a folder. A file that also gets a new text must get it first.
    pub fn rename(&self, path: &Path, to: &Path) -> io::Result<()> {
        self.writer.review.rename(path, to);
        if self.dry_run { Ok(()) } else { self.writer.rename(path, to) }
    }

    pub fn stage_input<'t>(
        &self,
        problem: &Problem,
        test: &'t Test,
        pending: PendingOutput,
    ) -> io::Result<Option<Staged<'t>>> {
        let staged = self.stage(&test.input, pending, Some(&backup_name(problem, &test.relative)))?;
        if staged.is_some() {
            for output in test.each_output() {
                self.writer.journal.note_transfer(Action::Paired, &test.input, &output.beside.path)?;
            }
        }
        Ok(staged)
    }

    /// Moves the answer beside the input to the backups.
    pub fn remove_answer(&self, problem: &Problem, test: &Test) -> io::Result<()> {
        self.writer.review.remove(&test.beside.path)?;
        if self.dry_run {
            return Ok(());
        }
        self.back_up(problem, test, &test.beside.path, &test.relative_answer())?;
        self.writer.remove(&test.beside.path)
    }

    /// Moves the input and the answer beside it to the backups.
    pub fn remove_test(&self, problem: &Problem, test: &Test) -> io::Result<()> {
        self.writer.review.remove(&test.input)?;
        if test.beside.path.symlink_metadata().is_ok() {
            self.writer.review.remove(&test.beside.path)?;
        }
        if self.dry_run {
            return Ok(());
        }
        let lock = PairLock::take(test)?;
        self.back_up(problem, test, &test.input, &test.relative)?;
        if test.beside.path.exists() {
            self.back_up(problem, test, &test.beside.path, &test.relative_answer())?;
            self.writer.note_removed(&test.beside.path)?;
        }
        lock.without_answer(|| self.writer.remove(&test.input))?;
        drop(lock);
        self.remove_empty_folders(&join(&problem.dir, ""), &test.input);
        Ok(())
    }

    /// Removes an answer that `run` wrote at `relative` in the problem's `out`, and whose test is gone.
    pub fn remove_orphan(&self, problem: &Problem, relative: &Path, origins: &Origins) -> io::Result<()> {
        let path = problem.out.join(relative);
        self.writer.review.remove(&path)?;
        if self.dry_run {
            return Ok(());
        }
        origins.forget(relative)?;
        self.writer.remove_own(&path)?;
        self.remove_empty_folders(&problem.out, &path);
        Ok(())
    }

    /// Removes the empty folders between `top` and `file`, since Themis would take an empty folder for a test.
    pub(super) fn remove_empty_folders(&self, top: &Path, file: &Path) {
        let Ok(relative) = file.strip_prefix(top) else { return };
        for folder in file.ancestors().take(relative.iter().count()).skip(1) {
            if self.dry_run || !self.writer.remove_empty_folder(folder) {
                break;
            }
        }
    }

    fn back_up(&self, problem: &Problem, test: &Test, file: &Path, relative: &Path) -> io::Result<()> {
        self.writer.back_up(
            file,
            &backup_name(problem, relative),
            privacy::of_test(test, Place::Beside, file),
        )
    }

    fn with_crlf<'a>(&'a self, test: &'a Test, pending: &PendingOutput) -> io::Result<PendingOutput<'a>> {
        let mut converted = CrlfWriter(self.pending(test));
        io::copy(&mut BufReader::with_capacity(1 << 16, pending.reader()?), &mut converted)?;
        Ok(converted.0)
    }
}

/// `relative` is a path from the problem's folder.
fn backup_name(problem: &Problem, relative: &Path) -> PathBuf {
    Path::new(&problem.name).join(relative)
}
