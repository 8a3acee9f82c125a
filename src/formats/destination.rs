//! Where packages go: a folder or a zip, which appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::mem::ManuallyDrop;
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::package::{Content, Package};
use crate::base::names::unicode;
use crate::base::paths::folder_of;
use crate::base::wording::printable;
use crate::base::{cannot, interrupt};
use crate::os;
use crate::store::{self, Backups};

/// Tripled by a change of encoding and line ends, a larger file could outgrow a plain zip.
const LARGE: u64 = 1 << 30;

pub struct Destination<'a>(pub &'a Path);

impl Destination<'_> {
    pub fn is_zip(&self) -> bool {
        self.0.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    }

    pub fn name(&self) -> String {
        unicode(self.0.file_name().unwrap_or_default())
    }

    pub fn exists(&self) -> bool {
        self.0.symlink_metadata().is_ok()
    }

    /// What was there goes to `backups`, once the new one is complete.
    pub fn write(&self, packages: &[Package], backups: &Backups) -> io::Result<()> {
        let files = packages.iter().flat_map(|package| &package.files);
        let write = || {
            if self.is_zip() {
                let mut pending = store::create_in(folder_of(self.0))?;
                write_zip(files, pending.as_file())?;
                return self.replace_with(pending.path(), backups).map(|()| pending.disable_cleanup(true));
            }
            let mut pending = store::create_folder_in(folder_of(self.0))?;
            for (name, content) in files {
                write_file(&pending.path().join(name), content)?;
            }
            self.replace_with(pending.path(), backups).map(|()| pending.disable_cleanup(true))
        };
        write().map_err(cannot("write", self.0))
    }

    /// The old one waits beside its place, from where one rename brings it back if anything fails.
    fn replace_with(&self, new: &Path, backups: &Backups) -> io::Result<()> {
        interrupt::check()?;
        if !self.exists() {
            return os::rename(new, self.0);
        }
        // Not named as a temporary folder, which a later run would remove if this one were killed.
        let mut aside = tempfile::Builder::new().prefix("replaced-").tempdir_in(folder_of(self.0))?;
        let old = aside.path().join(self.name());
        os::rename(self.0, &old)?;
        let replace = || {
            os::rename(new, self.0)?;
            backups.take(&old, self.name().as_ref()).inspect_err(|_| drop(os::rename(self.0, new)))
        };
        let Err(error) = replace() else { return Ok(()) };
        if os::rename(&old, self.0).is_err() {
            aside.disable_cleanup(true);
            return Err(io::Error::other(format!("{error}; the old one is now {}", printable(&old))));
        }
        Err(error)
    }
}

fn write_file(path: &Path, content: &Content) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    let mut file = File::create_new(path)?;
    content.write_to(&mut file)?;
    if matches!(content, Content::Executable(_)) { os::make_executable(&file) } else { Ok(()) }
}

/// Nothing in it depends on the time or the system.
fn write_zip<'a>(files: impl Iterator<Item = &'a (String, Content<'a>)>, file: &File) -> io::Result<()> {
    // Dropped after a failure, it would try to finish, and print that it cannot.
    let mut zip = ManuallyDrop::new(ZipWriter::new(BufWriter::new(file)));
    for (name, content) in files {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .system(System::Unix)
            .unix_permissions(if matches!(content, Content::Executable(_)) { 0o755 } else { 0o644 })
            .large_file(matches!(content, Content::Test { size: LARGE.., .. }));
        zip.start_file(name, options)?;
        content.write_to(&mut *zip)?;
    }
    ManuallyDrop::into_inner(zip).finish()?.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_package_comes_back_if_the_new_one_cannot_take_its_place() {
        let home = tempfile::tempdir().unwrap();
        let (old, backups) = (home.path().join("old"), Backups::under(home.path()));
        fs::write(&old, "mine").unwrap();
        assert!(Destination(&old).replace_with(&home.path().join("gone"), &backups).is_err());
        assert_eq!(fs::read(&old).unwrap(), b"mine");
        assert_eq!(home.path().read_dir().unwrap().count(), 1);
    }
}
