//! A hash of a text that is blind to its encoding and line ends, and can be taken while the text is read.

use std::hash::Hasher as _;
use std::io::{self, Read};
use std::sync::OnceLock;

use twox_hash::XxHash3_64;

use super::forms::BOM_START;
use super::{Readable, decoded};
use crate::base::interrupt;

/// Digests are stored, so the same text must give the same one in every release.
pub fn digest(text: &dyn Readable) -> io::Result<u64> {
    if let Some(known) = text.known_digest() {
        return Ok(known);
    }
    let mut reader = decoded(text.reader()?);
    let mut hasher = Hasher::default();
    let mut bytes = [0; 1 << 14];
    while let length @ 1.. = reader.read(&mut bytes)? {
        interrupt::check()?;
        hasher.update(&bytes[..length]);
    }
    Ok(hasher.finish())
}

/// Takes the [`digest`] of a text whose bytes pass by, unless it would have to be decoded first.
#[derive(Clone, Default)]
pub struct Digester {
    hasher: Hasher,
    may_have_bom: bool,
}

impl Digester {
    pub fn update(&mut self, bytes: &[u8]) {
        self.may_have_bom |= self.hasher.last.is_none() && bytes.first() >= Some(&BOM_START);
        if !self.may_have_bom {
            self.hasher.update(bytes);
        }
    }

    pub fn finish(self) -> Option<u64> {
        if self.may_have_bom { None } else { Some(self.hasher.finish()) }
    }
}

/// A text that gets its [`digest`] from whoever first reads it to the end, which saves reading it again.
pub struct Digested<'a> {
    text: &'a dyn Readable,
    digest: OnceLock<u64>,
}

impl<'a> Digested<'a> {
    pub fn new(text: &'a dyn Readable) -> Self {
        Self { text, digest: OnceLock::new() }
    }

    pub fn digest(&self) -> io::Result<u64> {
        self.digest.get().map_or_else(|| digest(self.text), |&known| Ok(known))
    }
}

impl Readable for Digested<'_> {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        let digester = self.digest.get().is_none().then(Digester::default);
        Ok(Box::new(Tee { source: self.text.reader()?, digester, digest: &self.digest }))
    }
}

struct Tee<'a> {
    source: Box<dyn Read + 'a>,
    /// `None` if the digest is known, or the text has ended.
    digester: Option<Digester>,
    digest: &'a OnceLock<u64>,
}

impl Read for Tee<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(bytes)?;
        if length == 0 && !bytes.is_empty() {
            if let Some(digest) = self.digester.take().and_then(Digester::finish) {
                let _ = self.digest.set(digest); // Another reader may have been quicker.
            }
        } else if let Some(digester) = &mut self.digester {
            digester.update(&bytes[..length]);
        }
        Ok(length)
    }
}

/// Takes CRLF and CR for LF, and ends the last line.
///
/// The hash is a third as fast if its state straddles cache lines.
#[derive(Clone, Default)]
#[repr(C, align(64))]
struct Hasher {
    state: XxHash3_64,
    last: Option<u8>,
    converted: Vec<u8>,
}

impl Hasher {
    fn update(&mut self, bytes: &[u8]) {
        let ends_crlf = self.last == Some(b'\r') && bytes.starts_with(b"\n");
        let fresh = if ends_crlf { &bytes[1..] } else { bytes };
        self.last = bytes.last().copied().or(self.last);
        let mut start = 0;
        self.converted.clear();
        for at in memchr::memchr_iter(b'\r', fresh) {
            self.converted.extend_from_slice(&fresh[start..at]);
            if fresh.get(at + 1) != Some(&b'\n') {
                self.converted.push(b'\n');
            }
            start = at + 1;
        }
        self.state.write(&self.converted);
        self.state.write(&fresh[start..]);
    }

    fn finish(mut self) -> u64 {
        if self.last.is_some_and(|last| !b"\r\n".contains(&last)) {
            self.update(b"\n");
        }
        self.state.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_is_that_of_the_plain_text_however_it_is_read() {
        let mut random = fastrand::Rng::with_seed(6);
        for length in (0..2000).map(|round| round % 20).chain([16_383, 16_384, 16_385, 70_000]) {
            let text: String = (0..length).map(|_| ['a', '\r', '\n'][random.usize(..3)]).collect();
            let plain =
                text.replace("\r\n", "\n").replace('\r', "\n") + if text.ends_with('a') { "\n" } else { "" };
            let marked = format!("\u{FEFF}{text}");
            let wide: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            for bytes in [text.as_bytes(), marked.as_bytes(), &wide] {
                let digested = Digested::new(&bytes);
                let mut reader = digested.reader().unwrap();
                while reader.read(&mut [0; 7][..random.usize(1..=7)]).unwrap() > 0 {}
                assert_eq!(digested.digest.get().is_some(), bytes == text.as_bytes());
                let found = [digested.digest().unwrap(), digest(&bytes).unwrap()];
                assert_eq!(found, [XxHash3_64::oneshot(plain.as_bytes()); 2], "{text:?}");
            }
        }
    }
}
