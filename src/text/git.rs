//! Finds what Git leaves in place of a file's text: a pointer to the text, or a merge conflict.

use std::io::{self, Read};
use std::sync::OnceLock;

use super::forms::BOM_START;
use super::{Readable, decoded};
use crate::base::{Message, ToMessage, interrupt, say};

/// The start of a line is enough to tell a pointer or a marker.
const LINE_START: usize = 512;
/// The markers of a conflict, in their order, each with the line end before it.
const MARKERS: [&[u8]; 3] = [b"\n<<<<<<<", b"\n=======", b"\n>>>>>>>"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StandIn {
    LfsPointer,
    AnnexPointer,
    Conflict,
}

impl ToMessage for StandIn {
    fn to_message(&self) -> Message {
        match self {
            Self::LfsPointer => {
                say!("it is a Git LFS pointer\nFetch the real file with `git lfs pull`.")
            }
            Self::AnnexPointer => {
                say!("it is a git-annex pointer\nFetch the real file with `git annex get`.")
            }
            Self::Conflict => {
                say!(
                    "the file holds a merge conflict, from `<<<<<<<` to `>>>>>>>`\n\
                     Resolve the conflict."
                )
            }
        }
    }
}

/// A text that is searched for a stand-in by whoever reads it first, which saves reading it again.
pub struct Screened<'a> {
    text: &'a dyn Readable,
    finding: OnceLock<Option<StandIn>>,
}

impl<'a> Screened<'a> {
    pub fn new(text: &'a dyn Readable) -> Self {
        Self { text, finding: OnceLock::new() }
    }

    /// Reads the text only if no reader has settled the question.
    pub fn stand_in(&self) -> io::Result<Option<StandIn>> {
        if let Some(&finding) = self.finding.get() {
            return Ok(finding);
        }
        let mut reader = decoded(self.text.reader()?);
        let mut search = Search::default();
        let mut bytes = [0; 1 << 14];
        loop {
            interrupt::check()?;
            let length = reader.read(&mut bytes)?;
            search.update(&bytes[..length]);
            if length == 0 || search.found.is_some() {
                return Ok(search.found);
            }
        }
    }
}

impl Readable for Screened<'_> {
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        let source = self.text.reader()?;
        if self.finding.get() == Some(&None) {
            return Ok(source);
        }
        Ok(Box::new(Screen { source, search: Some(Search::default()), finding: Some(&self.finding) }))
    }
}

/// Passes a stream on, and fails as soon as it proves to be a stand-in.
pub fn screened<'a>(source: impl Read + 'a) -> impl Read + 'a {
    Screen { source, search: Some(Search::default()), finding: None }
}

struct Screen<'a, R> {
    source: R,
    /// `None` if the text would have to be decoded first.
    search: Option<Search>,
    finding: Option<&'a OnceLock<Option<StandIn>>>,
}

impl<R: Read> Read for Screen<'_, R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(bytes)?;
        let Some(search) = &mut self.search else { return Ok(length) };
        if bytes.is_empty() {
            return Ok(0);
        }
        if !search.is_past_first_line && search.line.is_empty() && length > 0 && bytes[0] >= BOM_START {
            self.search = None;
            return Ok(length);
        }
        search.update(&bytes[..length]);
        if let Some(finding) = self.finding
            && (length == 0 || search.found.is_some())
        {
            let _ = finding.set(search.found); // Another reader may have been quicker.
        }
        match search.found {
            Some(stand_in) => Err(stand_in.to_message().into()),
            None => Ok(length),
        }
    }
}

#[derive(Default)]
struct Search {
    /// The start of the line that the last piece of text has left open.
    line: Vec<u8>,
    is_past_first_line: bool,
    /// How many of the markers have been seen.
    markers: usize,
    found: Option<StandIn>,
}

impl Search {
    /// An empty piece is the end of the text.
    fn update(&mut self, piece: &[u8]) {
        let first_end = memchr::memchr(b'\n', piece);
        self.extend_line(&piece[..first_end.unwrap_or(piece.len())]);
        if first_end.is_none() && !piece.is_empty() {
            return;
        }
        self.end_line();
        let (Some(first_end), Some(last_end)) = (first_end, memchr::memrchr(b'\n', piece)) else { return };
        let mut lines = &piece[first_end..last_end];
        // A single byte is found twice as fast, and few texts have it.
        while self.found.is_none()
            && memchr::memchr(MARKERS[self.markers][1], lines).is_some()
            && let Some(at) = memchr::memmem::find(lines, MARKERS[self.markers])
        {
            lines = &lines[at + 1..];
            self.extend_line(&lines[..memchr::memchr(b'\n', lines).unwrap_or(lines.len())]);
            self.end_line();
        }
        self.extend_line(&piece[last_end + 1..]);
    }

    fn extend_line(&mut self, bytes: &[u8]) {
        self.line.extend_from_slice(&bytes[..bytes.len().min(LINE_START - self.line.len())]);
    }

    fn end_line(&mut self) {
        let line = self.line.trim_ascii_end();
        if !self.is_past_first_line {
            self.is_past_first_line = true;
            self.found = pointer(line);
        }
        if self.found.is_none() && is_marker(line, &MARKERS[self.markers][1..]) {
            self.markers += 1;
            if self.markers == MARKERS.len() {
                self.found = Some(StandIn::Conflict);
            }
        }
        self.line.clear();
    }
}

fn pointer(first_line: &[u8]) -> Option<StandIn> {
    let line = str::from_utf8(first_line).ok()?;
    if line.starts_with("version https://git-lfs.github.com/spec/")
        || line.starts_with("version https://hawser.github.com/spec/")
    {
        return Some(StandIn::LfsPointer);
    }
    // Where links cannot be made, a locked file holds the target of its link.
    let path = line.trim_start_matches("../").trim_start_matches(".git");
    let key = path.strip_prefix("/annex/objects/")?;
    key.contains("--").then_some(StandIn::AnnexPointer)
}

/// Git names a side after each outer marker, which tells a conflict from an input made of `<`, `=` and `>`.
fn is_marker(line: &[u8], marker: &[u8]) -> bool {
    let sign = marker[0];
    let label = &line[line.iter().take_while(|&&byte| byte == sign).count()..];
    let has_label = |is_named: fn(&u8) -> bool| {
        label.starts_with(b" ") && label.iter().any(|byte| is_named(byte) || !byte.is_ascii())
    };
    line.starts_with(marker)
        && match sign {
            b'<' => has_label(u8::is_ascii_alphabetic),
            b'=' => label.is_empty(),
            _ => has_label(u8::is_ascii_alphanumeric),
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_does_not_depend_on_where_the_pieces_end() {
        let texts = [
            ("1\n<<<<<<< HEAD\r\n=======\r\n2\n>>>>>>> 1234567", Some(StandIn::Conflict)),
            ("\u{FEFF}<<<<<<<< a\n||||||| b\n========\n>>>>>>>> c\n3\n", Some(StandIn::Conflict)),
            ("../.git/annex/objects/a/b/MD5-s1--0/MD5-s1--0", Some(StandIn::AnnexPointer)),
            ("<<<<<<< 1\n=======\n>>>>>>> 2\n", None),
            ("x<<<<<<< a\n=======\n>>>>>>> b\n", None),
            ("", None),
        ];
        for (text, expected) in texts {
            for size in 1..=text.len() + 1 {
                let bytes = text.as_bytes();
                let screened = Screened::new(&bytes);
                let mut reader = screened.reader().unwrap();
                while let Ok(1..) = reader.read(&mut vec![0; size]) {}
                assert_eq!(screened.finding.get().is_some(), text.is_ascii());
                assert_eq!(screened.stand_in().unwrap(), expected, "{text:?} {size}");
            }
        }
    }
}
