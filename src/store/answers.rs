//! Decides whether a new answer replaces the old one, and puts it in place.

use std::io::{self, BufReader, Seek};
use std::path::Path;
use std::sync::Arc;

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
        let Answer { path, exists } = test.answer(self.place);
        if !exists
            && !self.dry_run
            && pending.in_memory().is_some_and(|bytes| os::create_at_once(path, bytes).is_ok())
        {
            return Ok(Verdict::Created);
        }
        let mut old = match os::open_regular(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.write(pending, path, None)?;
                return Ok(Verdict::Created);
            }
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
                return Err(cannot("replace", path)(io::Error::other(format!("{error}; move it away"))));
            }
            opened => opened.map_err(cannot("replace", path))?,
        };
        let is_text = !problem.is_bytewise();
        if is_text && !self.force && text::same_but_for_line_ends(&old, pending.reader()?)? {
            return Ok(Verdict::Unchanged);
        }
        old.rewind()?;
        let pending =
            if is_text && text::uses_crlf(&old)? { self.with_crlf(test, &pending)? } else { pending };
        old.rewind()?;
        if text::same_bytes(&old, pending.reader()?)? {
            return Ok(Verdict::Unchanged);
        }
        let permissions = old.metadata()?.permissions();
        drop(old);
        if self.place == Place::Beside && !self.dry_run {
            self.backups.keep(path, &Path::new(&problem.name).join(test.relative_answer()))?;
        }
        self.write(pending, path, Some(permissions))?;
        Ok(Verdict::Updated)
    }

    /// Only `gen` writes inputs.
    pub fn save_input(&self, problem: &Problem, test: &Test, pending: PendingOutput) -> io::Result<()> {
        if test.input.exists() && !self.dry_run {
            self.backups.keep(&test.input, &Path::new(&problem.name).join(&test.relative))?;
        }
        self.write(pending, &test.input, None)
    }

    fn with_crlf<'a>(&'a self, test: &'a Test, pending: &PendingOutput) -> io::Result<PendingOutput<'a>> {
        let mut converted = CrlfWriter(self.pending(test));
        io::copy(&mut BufReader::with_capacity(1 << 16, pending.reader()?), &mut converted)?;
        Ok(converted.0)
    }

    fn write(
        &self,
        pending: PendingOutput,
        path: &Path,
        permissions: Option<std::fs::Permissions>,
    ) -> io::Result<()> {
        if self.dry_run {
            return Ok(());
        }
        let file = pending.into_file().map_err(cannot("write", path))?;
        if let Some(permissions) = permissions {
            let _ = file.as_file().set_permissions(permissions); // FAT has none to set.
        }
        temporary::put_in_place(file, path).map_err(cannot("write", path))
    }
}
