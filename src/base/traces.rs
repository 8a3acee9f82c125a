//! Finds, in a stream of any length, the words in which a runtime tells of an exception.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use memchr::memmem;
use serde::{Deserialize, Serialize};

/// Parts of traces, and the usual messages of the exceptions of each language. Each holds an `a`, an `e` or an `o`.
const SIGNS: [&str; 22] = [
    "Traceback (most recent call last)",
    "Error('",
    "index out of range",
    "division by zero",
    "modulo by zero",
    "invalid literal for int",
    "values to unpack",
    "EOF when reading a line",
    "maximum recursion depth exceeded",
    ")\n\tat ",
    ")\r\n\tat ",
    "/ by zero",
    "out of bounds for length",
    "For input string: ",
    " panicked at ",
    "terminate called ",
    "::_M_range_check",
    "basic_string::",
    "map::at",
    "std::bad_",
    "Access violation",
    "Range check error",
];
/// Java prints an exception by its full name.
const JAVA: &str = "java.";
/// So many bytes are kept on each side of a sign, and of the end of a piece.
const CONTEXT: usize = 200;
const MOST: usize = 64;

#[derive(Clone, Serialize, Deserialize)]
pub struct Trace {
    pub sign: String,
    /// The line that holds the sign.
    pub line: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Traces {
    /// The first place of each sign.
    pub found: Vec<Trace>,
    last_bytes: Vec<u8>,
}

impl Traces {
    pub fn push(&mut self, bytes: &[u8]) {
        self.search(bytes);
        // A sign may lie across two pieces.
        let mut seam = std::mem::take(&mut self.last_bytes);
        let is_first = seam.is_empty();
        seam.extend(&bytes[..bytes.len().min(CONTEXT)]);
        if !is_first {
            self.search(&seam);
        }
        let end = if bytes.len() > CONTEXT { bytes } else { &seam[..] };
        self.last_bytes = end[end.len().saturating_sub(CONTEXT)..].to_vec();
    }

    /// Searches what is read from `source`.
    pub fn watch(&mut self, source: impl Read) -> impl Read {
        Watched { traces: self, source }
    }

    pub fn search_file(&mut self, file: &Path) -> io::Result<()> {
        io::copy(&mut self.watch(File::open(file)?), &mut io::sink()).map(drop)
    }

    fn search(&mut self, text: &[u8]) {
        // Most output is numbers.
        if memchr::memchr3(b'a', b'e', b'o', text).is_none() {
            return;
        }
        for sign in SIGNS {
            if let Some(start) = memmem::find(text, sign.as_bytes()) {
                self.add(text, start, start + sign.len());
            }
        }
        for start in memmem::find_iter(text, JAVA) {
            let rest = text[start..].iter().take(CONTEXT);
            let end = start + rest.take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'.').count();
            if text[..end].ends_with(b"Exception") || text[..end].ends_with(b"Error") {
                self.add(text, start, end);
            }
        }
    }

    fn add(&mut self, text: &[u8], start: usize, end: usize) {
        let sign = String::from_utf8_lossy(&text[start..end]).into_owned();
        if self.found.len() == MOST || self.found.iter().any(|trace| trace.sign == sign) {
            return;
        }
        let before = text[..start].iter().rev().take(CONTEXT).take_while(|&&byte| byte != b'\n').count();
        let after = text[start..].iter().take(CONTEXT).take_while(|&&byte| byte != b'\n').count();
        let line = String::from_utf8_lossy(&text[start - before..start + after]).trim().to_owned();
        self.found.push(Trace { sign, line });
    }
}

struct Watched<'a, R> {
    traces: &'a mut Traces,
    source: R,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.traces.push(&buffer[..length]);
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_is_found_wherever_the_stream_is_cut() {
        for sign in SIGNS.into_iter().chain(["java.util.NoSuchElementException"]) {
            let text = format!("{}{sign}\n{}", "1 ".repeat(200), "2 ".repeat(200));
            for size in [1, 7, 201, 403, 999] {
                let mut traces = Traces::default();
                for piece in text.as_bytes().chunks(size) {
                    traces.push(piece);
                }
                assert_eq!(traces.found[0].sign, sign);
            }
        }
    }
}
