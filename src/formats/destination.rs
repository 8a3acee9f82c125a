//! Where packages go: a folder or a zip, which appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::mem::ManuallyDrop;
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::package::{Content, Package};
use crate::base::cannot_write;
use crate::base::names::unicode;
use crate::base::paths::folder_of;
use crate::os::{self, Audience};
use crate::store::{self, TemporaryFolder, Writer, privacy};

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

    /// An old package moves to the backups, once the new package is complete.
    pub fn write(&self, packages: &[Package], writer: &Writer, audience: Audience) -> io::Result<()> {
        let files = packages.iter().flat_map(|package| &package.files);
        writer.will_write_in(folder_of(self.0));
        let while_hidden = audience.and(privacy::of_file(self.0, self.0));
        let write = || {
            if self.is_zip() {
                let mut pending = store::create_in(folder_of(self.0), while_hidden)?;
                write_zip(files, pending.as_file())?;
                return writer
                    .install(pending.path(), self.0, audience)
                    .map(|()| pending.disable_cleanup(true));
            }
            let pending = TemporaryFolder::new(folder_of(self.0), while_hidden)?;
            for (name, content) in files {
                write_file(&pending.path().join(name), content, audience)?;
            }
            writer.install(pending.path(), self.0, audience)
        };
        write().map_err(cannot_write(self.0))
    }
}

fn write_file(path: &Path, content: &Content, audience: Audience) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    let mut file = audience.create(path)?;
    content.write_to(&mut file)?;
    if matches!(content, Content::Executable(_)) { os::make_executable(&file) } else { Ok(()) }
}

/// Nothing in the zip depends on the time or the system.
fn write_zip<'a>(files: impl Iterator<Item = &'a (String, Content<'a>)>, file: &File) -> io::Result<()> {
    // Dropped after a failure, the zip writer would try to finish, and print that it cannot.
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
