//! Holds all the readers of a user's file to one version of it, though an editor may save it at any time.
//!
//! A short file is read once, into memory. A long file is read from the disk each time. Each reading must then give
//! the hash that the file is known by, or if it has none, must find the file's stamp as it was.

use std::collections::HashMap;
use std::fs::Metadata;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::SystemTime;

use crate::base::sync::lock;
use crate::base::{Hasher128, say};
use crate::model::{Answer, Test};
use crate::os;
use crate::text::{self, Readable};

const LONGEST_IN_MEMORY: u64 = 64 << 10;

/// What the system says of a file. Writing or replacing the file changes it.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    changed: Option<(SystemTime, u64)>,
}

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        Self { length: file.len(), modified: file.modified().ok(), changed: os::change_stamp(file) }
    }

    /// Leaves out what `chmod` changes too.
    pub fn without_change_time(self) -> Self {
        Self { changed: self.changed.map(|(_, inode)| (SystemTime::UNIX_EPOCH, inode)), ..self }
    }

    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::of)
    }
}

pub struct Pinned<'a> {
    path: &'a Path,
    /// The test whose input it is, which words its own errors.
    test: Option<&'a Test>,
    stamp: Option<Stamp>,
    is_in_memory: bool,
    bytes: OnceLock<Vec<u8>>,
    hash: OnceLock<u128>,
    was_read: AtomicBool,
    /// A reader got another version.
    is_mixed: AtomicBool,
}

/// The error for a result that may come from a version of `file` that is gone.
pub fn changed_in_use(file: &Path) -> io::Error {
    say!("{file} changed while it was in use\nRun the command again.", file).into()
}

impl<'a> Pinned<'a> {
    fn new(path: &'a Path, stamp: Option<Stamp>) -> Self {
        Self {
            path,
            test: None,
            is_in_memory: stamp.as_ref().is_some_and(|stamp| stamp.length <= LONGEST_IN_MEMORY),
            stamp,
            bytes: OnceLock::new(),
            hash: OnceLock::new(),
            was_read: AtomicBool::new(false),
            is_mixed: AtomicBool::new(false),
        }
    }

    pub fn input_of(test: &'a Test) -> Self {
        Self { test: Some(test), ..Self::new(&test.input, Stamp::at(&test.input)) }
    }

    /// An answer that appears after its folder was listed counts as changed.
    pub fn answer(answer: &'a Answer) -> Self {
        Self::new(&answer.path, if answer.exists { Stamp::at(&answer.path) } else { None })
    }

    /// A file that many tests may share, as it was when the command first asked for it.
    pub fn for_command(path: &Path) -> &'static Pinned<'static> {
        static FILES: LazyLock<Mutex<HashMap<PathBuf, &Pinned>>> = LazyLock::new(Mutex::default);
        lock(&FILES).entry(path.to_owned()).or_insert_with(|| {
            // There may be thousands, so none stays in memory.
            let file = Pinned { is_in_memory: false, ..Pinned::new(Box::leak(path.into()), Stamp::at(path)) };
            let _ = file.content_hash(); // Its readers report a file that cannot be read.
            Box::leak(Box::new(file))
        })
    }

    pub fn size(&self) -> u64 {
        self.stamp.as_ref().map_or(0, |stamp| stamp.length)
    }

    /// The hash of the bytes that its readers get.
    pub fn content_hash(&self) -> io::Result<u128> {
        if let Some(&hash) = self.hash.get() {
            return Ok(hash);
        }
        let hash = text::content_hash(self)?;
        Ok(*self.hash.get_or_init(|| hash))
    }

    /// Tells whether the file was left alone, so that whoever opened it by its path got this version too.
    pub fn is_untouched(&self) -> bool {
        Stamp::at(self.path) == self.stamp
    }

    /// Fails unless every reader got the bytes that are on the disk now.
    pub fn require_unchanged(&self) -> io::Result<()> {
        let is_same = !self.was_read.load(Relaxed) || self.is_untouched() || self.has_same_content();
        if is_same && !self.is_mixed.load(Relaxed) { Ok(()) } else { Err(changed_in_use(self.path)) }
    }

    fn has_same_content(&self) -> bool {
        let is_known = self.bytes.get().is_some() || self.hash.get().is_some();
        is_known && self.content_hash().is_ok_and(|old| text::content_hash(&self.path).ok() == Some(old))
    }

    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        match self.test {
            Some(test) => test.reader(),
            None => self.path.reader(),
        }
    }
}

impl Readable for Pinned<'_> {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        self.was_read.store(true, Relaxed);
        if !self.is_in_memory {
            let hasher = self.hash.get().map(|_| Hasher128::default());
            return Ok(Box::new(CheckedReader {
                file: self,
                source: self.open()?,
                hasher,
                has_ended: false,
            }));
        }
        if let Some(bytes) = self.bytes.get() {
            return Ok(Box::new(&bytes[..]));
        }
        let mut bytes = Vec::with_capacity(self.size() as usize);
        // A `File` would ask the system for its size again.
        self.open()?.take(u64::MAX).read_to_end(&mut bytes)?;
        Ok(Box::new(&self.bytes.get_or_init(|| bytes)[..]))
    }
}

struct CheckedReader<'a> {
    file: &'a Pinned<'a>,
    source: Box<dyn Read + 'a>,
    /// `None` if the file is known by its stamp alone.
    hasher: Option<Hasher128>,
    has_ended: bool,
}

impl Read for CheckedReader<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(bytes)?;
        if let Some(hasher) = &mut self.hasher {
            hasher.write_all(&bytes[..length])?;
        }
        if length == 0 && !bytes.is_empty() {
            self.has_ended = true;
            let is_same = match &self.hasher {
                Some(hasher) => self.file.hash.get() == Some(&hasher.finish_128()),
                None => self.file.is_untouched(),
            };
            if !is_same {
                self.file.is_mixed.store(true, Relaxed);
                return Err(changed_in_use(self.file.path));
            }
        }
        Ok(length)
    }
}

/// A reader that stops early, as at the first difference, may have seen another version too.
impl Drop for CheckedReader<'_> {
    fn drop(&mut self) {
        if !self.has_ended && !self.file.is_untouched() && io::copy(self, &mut io::sink()).is_err() {
            self.file.is_mixed.store(true, Relaxed);
        }
    }
}
