//! Text that is still being written: in memory while it is short, and then in a temporary file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;
use twox_hash::XxHash3_128;

use super::{RunFolder, temporary};
use crate::base::{Hasher128, explained, interrupt, say};
use crate::os::Audience;
use crate::text::{Digester, Readable};

/// Most answers fit in one block, and touch the disk only if they turn out to be new. The others are
/// written in whole blocks, which cost Linux half as much as writes that end anywhere.
const BLOCK: usize = 128 * 1024;

pub struct PendingOutput<'a> {
    /// A long answer waits in the folder that it is meant for, so that it can be renamed into place.
    /// `None` if the text will not be stored.
    folder: Option<&'a Path>,
    pub(super) audience: Audience,
    file: Option<NamedTempFile>,
    /// What follows the part in `file`.
    tail: Vec<u8>,
    /// Has seen the part in `file`. `None` if the text will not be stored.
    digester: Option<Digester>,
    /// Has seen the exact bytes in `file`, if they will be stored.
    hasher: Option<Box<Hasher128>>,
}

impl<'a> PendingOutput<'a> {
    pub fn in_folder(folder: &'a Path, audience: Audience) -> Self {
        Self { folder: Some(folder), audience, digester: Some(Digester::default()), ..Self::temporary() }
    }

    /// Holds text that will not be stored.
    pub fn temporary() -> Self {
        Self {
            folder: None,
            audience: Audience::ONLY_ME,
            file: None,
            tail: Vec::new(),
            digester: None,
            hasher: None,
        }
    }

    pub fn len(&self) -> io::Result<u64> {
        let in_file = self.file.as_ref().map(|file| file.as_file().metadata()).transpose()?;
        Ok(in_file.map_or(0, |file| file.len()) + self.tail.len() as u64)
    }

    pub fn into_bytes(self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader()?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn is_empty(&self) -> bool {
        self.file.is_none() && self.tail.is_empty()
    }

    /// The whole text, if it is short.
    pub(super) fn in_memory(&self) -> Option<&[u8]> {
        if self.file.is_none() { Some(&self.tail) } else { None }
    }

    /// The hash of the exact bytes of a text that is to be stored.
    pub(super) fn exact_hash(&self) -> u128 {
        let Some(mut hasher) = self.hasher.clone() else { return XxHash3_128::oneshot(&self.tail) };
        hasher.update(&self.tail);
        hasher.finish_128()
    }

    pub(super) fn into_file(mut self) -> io::Result<NamedTempFile> {
        self.take_file_with_tail()
    }

    fn folder(&self) -> io::Result<&'a Path> {
        match self.folder {
            Some(folder) => Ok(folder),
            None => RunFolder::for_files(),
        }
    }

    fn take_file_with_tail(&mut self) -> io::Result<NamedTempFile> {
        let file =
            self.file.take().map_or_else(|| temporary::create_in(self.folder()?, self.audience), Ok)?;
        file.as_file().write_all(&self.tail)?;
        Ok(file)
    }
}

impl Readable for PendingOutput<'_> {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match &self.file {
            Some(file) => Box::new(File::open(file.path())?.chain(&self.tail[..])),
            None => Box::new(&self.tail[..]),
        })
    }

    fn known_digest(&self) -> Option<u64> {
        let mut digester = self.digester.clone()?;
        digester.update(&self.tail);
        digester.finish()
    }
}

impl Write for PendingOutput<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        interrupt::check()?;
        if self.tail.len() == BLOCK {
            let folder = self.folder()?;
            let explain = |error| say!("cannot write the answer in {folder}: {error}", folder, error);
            self.file = Some(self.take_file_with_tail().map_err(explained(explain))?);
            if let Some(digester) = &mut self.digester {
                digester.update(&self.tail);
                self.hasher.get_or_insert_default().update(&self.tail);
            }
            self.tail.clear();
        }
        self.tail.write(&bytes[..bytes.len().min(BLOCK - self.tail.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::digest;

    #[test]
    fn a_text_and_its_digest_are_whole_wherever_the_blocks_end() {
        let folder = tempfile::tempdir().unwrap();
        let mut random = fastrand::Rng::with_seed(8);
        for length in [0, 5, BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK, 3 * BLOCK + 77] {
            for start in ["", "\u{FEFF}"] {
                let letters = std::iter::repeat_with(|| b"a\r\n"[random.usize(..3)]);
                let text: Vec<_> = start.bytes().chain(letters).take(length).collect();
                let mut pending = PendingOutput::in_folder(folder.path(), Audience::EVERYONE);
                for piece in text.chunks(random.usize(1..2 * BLOCK)) {
                    pending.write_all(piece).unwrap();
                }
                assert_eq!(pending.len().unwrap(), length as u64);
                assert_eq!(pending.known_digest().is_none(), length > 0 && !start.is_empty());
                assert_eq!(pending.exact_hash(), XxHash3_128::oneshot(&text));
                assert_eq!(digest(&pending).unwrap(), digest(&&text[..]).unwrap());
                assert!(crate::text::same_bytes(pending.reader().unwrap(), &text[..]).unwrap());
                assert!(std::fs::read(pending.into_file().unwrap()).unwrap() == text);
            }
        }
    }
}
