//! Decides whether a new answer replaces the old one, and puts it in place.

use std::io::{self, BufReader, Seek};
use std::path::Path;

use super::{Answer, Backups, Draft, Place, Test, TestSet, temporary};
use crate::config::paths::folder_of;
use crate::os;
use crate::outcome::{Status, cannot};
use crate::text::{self, CrlfWriter, Readable};

pub struct Store {
    pub place: Place,
    pub backups: Backups,
    force: bool,
    dry_run: bool,
}

impl Store {
    pub fn new(place: Place, backups: Backups, force: bool, dry_run: bool) -> Self {
        Self { place, backups, force, dry_run }
    }

    pub fn draft<'a>(&'a self, test: &'a Test) -> Draft<'a> {
        if self.dry_run {
            Draft::temporary()
        } else {
            Draft::in_folder(folder_of(&test.answer(self.place).path))
        }
    }

    pub fn save(&self, set: &TestSet, test: &Test, draft: Draft) -> io::Result<Status> {
        let Answer { path, exists } = test.answer(self.place);
        if !exists
            && !self.dry_run
            && draft.in_memory().is_some_and(|bytes| os::create_at_once(path, bytes).is_ok())
        {
            return Ok(Status::Created);
        }
        let mut old = match os::open_regular(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.write(draft, path, None)?;
                return Ok(Status::Created);
            }
            opened => opened.map_err(cannot("replace", path))?,
        };
        let is_text = !set.is_bytewise();
        if is_text && !self.force && text::same_but_for_line_ends(&old, draft.reader()?)? {
            return Ok(Status::Unchanged);
        }
        old.rewind()?;
        let draft = if is_text && text::uses_crlf(&old)? { self.with_crlf(test, &draft)? } else { draft };
        old.rewind()?;
        if text::same_bytes(&old, draft.reader()?)? {
            return Ok(Status::Unchanged);
        }
        let permissions = old.metadata()?.permissions();
        drop(old);
        if self.place == Place::Beside && !self.dry_run {
            let below = test.below.with_file_name(path.file_name().unwrap_or_default());
            self.backups.keep(path, &Path::new(&set.problem.name).join(below))?;
        }
        self.write(draft, path, Some(permissions))?;
        Ok(Status::Updated)
    }

    /// Only `gen` writes inputs.
    pub fn save_input(&self, set: &TestSet, test: &Test, draft: Draft) -> io::Result<()> {
        if test.input.exists() && !self.dry_run {
            self.backups.keep(&test.input, &Path::new(&set.problem.name).join(&test.below))?;
        }
        self.write(draft, &test.input, None)
    }

    fn with_crlf<'a>(&'a self, test: &'a Test, draft: &Draft) -> io::Result<Draft<'a>> {
        let mut converted = CrlfWriter(self.draft(test));
        io::copy(&mut BufReader::with_capacity(1 << 16, draft.reader()?), &mut converted)?;
        Ok(converted.0)
    }

    fn write(&self, draft: Draft, path: &Path, permissions: Option<std::fs::Permissions>) -> io::Result<()> {
        if self.dry_run {
            return Ok(());
        }
        let file = draft.into_file().map_err(cannot("write", path))?;
        if let Some(permissions) = permissions {
            let _ = file.as_file().set_permissions(permissions); // FAT has none to set.
        }
        temporary::put_in_place(file, path).map_err(cannot("write", path))
    }
}
