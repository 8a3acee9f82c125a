//! Who may read a file. Here a new file inherits that from its folder.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub struct Audience;

impl Audience {
    pub const EVERYONE: Self = Self;
    pub const ONLY_ME: Self = Self;

    pub fn of(_: &Metadata) -> Self {
        Self
    }

    pub fn and(self, _: Self) -> Self {
        self
    }

    pub fn create(self, path: &Path) -> io::Result<File> {
        File::create_new(path)
    }

    pub fn create_folder(self, path: &Path) -> io::Result<()> {
        fs::create_dir(path)
    }

    pub fn close_folder(self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    /// A read-only file stays so.
    pub fn copy_rights(self, old: &Path, new: &Path) -> io::Result<()> {
        if let Ok(found) = old.metadata()
            && found.is_file()
            && found.permissions().readonly()
        {
            let _ = fs::set_permissions(new, found.permissions());
        }
        Ok(())
    }
}
