//! Decides whether a new answer replaces the old one, and puts it in place.

use std::io::{self, BufReader, Seek};
use std::path::Path;
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::{Backups, PendingOutput, temporary};
use crate::base::cannot;
use crate::base::paths::folder_of;
use crate::model::{Answer, Place, Problem, Test, Verdict};
use crate::os;
use crate::text::{self, CrlfWriter, Readable};

pub struct Store {
    pub place: Place,
    pub backups: Arc<Backups>,
    /// Also replace an answer that differs only in blanks or line ends.
    pub force: bool,
    pub dry_run: bool,
}

impl Store {
    pub fn pending<'a>(&'a self, test: &'a Test) -> PendingOutput<'a> {
        if self.dry_run {
            PendingOutput::temporary()
        } else {
            PendingOutput::in_folder(folder_of(&test.answer(self.place).path))
        }
    }

    pub fn save(&self, problem: &Problem, test: &Test, pending: PendingOutput) -> io::Result<Verdict> {
        let Answer { path, exists, .. } = test.answer(self.place);
        if !exists
            && !self.dry_run
            && pending.in_memory().is_some_and(|bytes| os::create_at_once(path, bytes).is_ok())
        {
            return Ok(Verdict::Created);
        }
        let (verdict, file) = self.prepare(problem, test, pending)?;
        self.commit(test, file).map(|()| verdict)
    }

    /// Stores a test's other output files. `verdict` is that of its first, and the result that of them all.
    pub fn save_further(
        &self,
        problem: &Problem,
        test: &Test,
        outputs: Vec<PendingOutput>,
        mut verdict: Verdict,
    ) -> io::Result<Verdict> {
        for (further, output) in test.other_outputs.iter().zip(outputs) {
            let mut pending = self.pending(further);
            io::copy(&mut output.reader()?, &mut pending)?;
            if self.save(problem, further, pending)? != verdict {
                verdict = Verdict::Updated;
            }
        }
        Ok(verdict)
    }

    /// Writes the new answer under a hidden name, and backs the old one up. No file means that nothing is to change.
    pub fn prepare(
        &self,
        problem: &Problem,
        test: &Test,
        pending: PendingOutput,
    ) -> io::Result<(Verdict, Option<NamedTempFile>)> {
        let Answer { path, is_input, .. } = test.answer(self.place);
        let mut old = match os::open_regular(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok((Verdict::Created, self.written(pending, path)?));
            }
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
                return Err(cannot("replace", path)(io::Error::other(format!("{error}; move it away"))));
            }
            opened => opened.map_err(cannot("replace", path))?,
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
        let file = self.written(pending, path)?;
        if let Some(file) = &file {
            let _ = file.as_file().set_permissions(old.metadata()?.permissions()); // FAT has none to set.
            if self.place == Place::Beside {
                self.back_up(problem, path, &test.relative_answer())?;
            }
        }
        Ok((Verdict::Updated, file))
    }

    /// Puts a prepared answer in place.
    pub fn commit(&self, test: &Test, file: Option<NamedTempFile>) -> io::Result<()> {
        let path = &test.answer(self.place).path;
        file.map_or(Ok(()), |file| temporary::put_in_place(file, path).map_err(cannot("write", path)))
    }

    /// As [`Self::prepare`]. Only `gen` writes inputs.
    pub fn prepare_input(
        &self,
        problem: &Problem,
        test: &Test,
        pending: PendingOutput,
    ) -> io::Result<NamedTempFile> {
        let file = pending.into_file().map_err(cannot("write", &test.input))?;
        if test.input.exists() {
            self.back_up(problem, &test.input, &test.relative)?;
        }
        Ok(file)
    }

    /// `relative` is `path` from the problem's folder.
    pub fn back_up(&self, problem: &Problem, path: &Path, relative: &Path) -> io::Result<()> {
        self.backups.keep(path, &Path::new(&problem.name).join(relative))
    }

    fn with_crlf<'a>(&'a self, test: &'a Test, pending: &PendingOutput) -> io::Result<PendingOutput<'a>> {
        let mut converted = CrlfWriter(self.pending(test));
        io::copy(&mut BufReader::with_capacity(1 << 16, pending.reader()?), &mut converted)?;
        Ok(converted.0)
    }

    fn written(&self, pending: PendingOutput, path: &Path) -> io::Result<Option<NamedTempFile>> {
        (!self.dry_run).then(|| pending.into_file().map_err(cannot("write", path))).transpose()
    }
}
