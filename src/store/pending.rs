//! Text that is still being written: in memory while it is short, and then in a temporary file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use tempfile::NamedTempFile;

use super::temporary;
use crate::base::{cannot, interrupt};
use crate::text::Readable;

/// Most answers stay below this, and touch the disk only if they turn out to be new.
const IN_MEMORY: usize = 64 * 1024;

pub struct PendingOutput<'a> {
    /// Where a long answer waits. The folder it is meant for, so that it can be renamed into place.
    folder: &'a Path,
    bytes: Vec<u8>,
    file: Option<NamedTempFile>,
}

impl<'a> PendingOutput<'a> {
    pub fn in_folder(folder: &'a Path) -> Self {
        Self { folder, bytes: Vec::new(), file: None }
    }

    /// For text that will not be stored.
    pub fn temporary() -> Self {
        static FOLDER: LazyLock<PathBuf> = LazyLock::new(std::env::temp_dir);
        Self::in_folder(&FOLDER)
    }

    pub fn len(&self) -> io::Result<u64> {
        self.file.as_ref().map_or(Ok(self.bytes.len() as u64), |file| Ok(file.as_file().metadata()?.len()))
    }

    pub fn into_bytes(self) -> io::Result<Vec<u8>> {
        self.file.map_or(Ok(self.bytes), |file| std::fs::read(file.path()))
    }

    pub fn is_empty(&self) -> bool {
        self.file.is_none() && self.bytes.is_empty()
    }

    /// All of it, if it is short.
    pub(super) fn in_memory(&self) -> Option<&[u8]> {
        self.file.is_none().then_some(&self.bytes)
    }

    pub(super) fn into_file(mut self) -> io::Result<NamedTempFile> {
        self.file.take().map_or_else(|| self.spill(), Ok)
    }

    fn spill(&mut self) -> io::Result<NamedTempFile> {
        let file = temporary::create_in(self.folder)?;
        file.as_file().write_all(&std::mem::take(&mut self.bytes))?;
        Ok(file)
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.file.is_none() && self.bytes.len() + bytes.len() > IN_MEMORY {
            self.file = Some(self.spill()?);
        }
        match &self.file {
            Some(file) => file.as_file().write_all(bytes),
            None => self.bytes.write_all(bytes),
        }
    }
}

impl Readable for PendingOutput<'_> {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match &self.file {
            Some(file) => Box::new(File::open(file.path())?),
            None => Box::new(&self.bytes[..]),
        })
    }
}

impl Write for PendingOutput<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        interrupt::check()?;
        self.append(bytes).map_err(cannot("write the answer in", self.folder))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
