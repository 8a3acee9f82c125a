//! Decides whether a new answer replaces the old one, and puts it in place.

use std::io::{self, BufReader, Seek};
use std::path::{Path, PathBuf};

use super::{Backups, Draft, Place, Test, TestSet, temporary};
use crate::config::paths::folder_of;
use crate::os;
use crate::outcome::{Status, cannot};
use crate::text::{self, CrlfWriter, Readable};

pub struct Store {
    pub place: Place,
    pub backups: Backups,
    force: bool,
    /// In a dry run, where long answers wait in place of their real folder.
    elsewhere: Option<PathBuf>,
}

impl Store {
    pub fn new(place: Place, backups: Backups, force: bool, dry_run: bool) -> Self {
        Self { place, backups, force, elsewhere: dry_run.then(std::env::temp_dir) }
    }

    pub fn draft<'a>(&'a self, test: &'a Test) -> Draft<'a> {
        Draft::in_folder(
            self.elsewhere.as_deref().unwrap_or_else(|| folder_of(&test.answer(self.place).path)),
        )
    }

    pub fn save(&self, set: &TestSet, test: &Test, draft: Draft) -> io::Result<Status> {
        let path = &test.answer(self.place).path;
        let mut old = match os::open_regular(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.write(draft, path, None)?;
                return Ok(Status::Created);
            }
            opened => opened.map_err(cannot("replace", path))?,
        };
        if !self.force && text::same_but_for_line_ends(&old, draft.reader()?)? {
            return Ok(Status::Unchanged);
        }
        old.rewind()?;
        let draft = if text::uses_crlf(&old)? { self.with_crlf(test, &draft)? } else { draft };
        old.rewind()?;
        if text::same_bytes(&old, draft.reader()?)? {
            return Ok(Status::Unchanged);
        }
        let permissions = old.metadata()?.permissions();
        drop(old);
        if self.place == Place::Beside && self.elsewhere.is_none() {
            let below = test.below.with_file_name(path.file_name().unwrap_or_default());
            self.backups.keep(path, &Path::new(&set.problem.name).join(below))?;
        }
        self.write(draft, path, Some(permissions))?;
        Ok(Status::Updated)
    }

    fn with_crlf<'a>(&'a self, test: &'a Test, draft: &Draft) -> io::Result<Draft<'a>> {
        let mut converted = CrlfWriter(self.draft(test));
        io::copy(&mut BufReader::with_capacity(1 << 16, draft.reader()?), &mut converted)?;
        Ok(converted.0)
    }

    fn write(&self, draft: Draft, path: &Path, permissions: Option<std::fs::Permissions>) -> io::Result<()> {
        if self.elsewhere.is_some() {
            return Ok(());
        }
        let file = draft.into_file().map_err(cannot("write", path))?;
        if let Some(permissions) = permissions {
            let _ = file.as_file().set_permissions(permissions); // FAT has none to set.
        }
        temporary::put_in_place(file, path).map_err(cannot("write", path))
    }
}
