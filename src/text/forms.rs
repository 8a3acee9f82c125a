//! BOMs, UTF-16 and line ends: the ways in which two files hold the same text.

use std::io::{self, BufRead, BufReader, Read, Write};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::buffer::Buffer;
use super::{CTRL_Z, CrlfWriter};

pub const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";
/// The first byte of any BOM is at least this.
pub const BOM_START: u8 = 0xEF;

pub fn is_utf16(head: &[u8]) -> bool {
    matches!(head, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

/// Drops a BOM and turns UTF-16 into UTF-8. Other bytes pass unchanged.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// Tells whether the first line ends in CRLF.
pub fn uses_crlf(source: impl Read) -> io::Result<bool> {
    let mut text = BufReader::new(decoded(source));
    let mut previous = 0;
    loop {
        let bytes = text.fill_buf()?;
        match (memchr::memchr(b'\n', bytes), bytes.last()) {
            (Some(0), _) => return Ok(previous == b'\r'),
            (Some(end), _) => return Ok(bytes[end - 1] == b'\r'),
            (None, Some(&last)) => previous = last,
            (None, None) => return Ok(false),
        }
        let length = bytes.len();
        text.consume(length);
    }
}

pub fn same_bytes(left: impl Read, right: impl Read) -> io::Result<bool> {
    let mut left = Buffer::raw(left);
    let mut right = Buffer::raw(right);
    loop {
        let shared = shared_length(left.fill(1)?, right.fill(1)?);
        if shared == 0 {
            return Ok(left.fill(1)?.is_empty() && right.fill(1)?.is_empty());
        }
        left.consume(shared);
        right.consume(shared);
    }
}

/// Tells whether `write` succeeds, and writes exactly `text`, or that with CRLF. It is stopped at a difference.
pub fn is_written_by(text: impl Read, write: impl FnOnce(&mut dyn Write) -> bool) -> io::Result<bool> {
    let mut expected = Expected(Buffer::raw(text));
    let has_crlf = uses_crlf(expected.0.fill(1)?)?;
    let is_start = if has_crlf { write(&mut CrlfWriter(&mut expected)) } else { write(&mut expected) };
    Ok(is_start && expected.0.fill(1)?.is_empty())
}

/// Takes only the bytes that come next in its text.
struct Expected<'a>(Buffer<'a>);

impl Write for Expected<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let next = self.0.fill(1)?;
        let length = next.len().min(bytes.len());
        let taken = if next[..length] == bytes[..length] { length } else { 0 };
        self.0.consume(taken);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn shared_length(left: &[u8], right: &[u8]) -> usize {
    let blocks = left.as_chunks::<32>().0.iter().zip(right.as_chunks::<32>().0);
    let whole = blocks.take_while(|(a, b)| a == b).count() * 32;
    whole + left[whole..].iter().zip(&right[whole..]).take_while(|(a, b)| a == b).count()
}

/// Tells whether a text holds nothing but blanks and line ends.
pub fn is_blank(text: impl Read) -> io::Result<bool> {
    same_but_for_line_ends(text, &b""[..])
}

/// Tells whether two texts differ at most in encoding, line ends, and blanks after a line or the last one.
pub fn same_but_for_line_ends(left: impl Read, right: impl Read) -> io::Result<bool> {
    let mut left = Buffer::new(left)?;
    let mut right = Buffer::new(right)?;
    loop {
        // A CR waits for the byte after it, which tells whether it is a line end by itself.
        let bytes = left.fill(1)?;
        let shared = shared_length(bytes, right.fill(1)?);
        let shared = shared - usize::from(bytes[..shared].ends_with(b"\r"));
        if shared > 0 {
            left.consume(shared);
            right.consume(shared);
            continue;
        }
        match (pass_rest_of_line(&mut left)?, pass_rest_of_line(&mut right)?) {
            (Rest::Text, _) | (_, Rest::Text) => return Ok(false),
            (Rest::EndOfFile, Rest::EndOfFile) => return Ok(true),
            _ => {}
        }
    }
}

enum Rest {
    Text,
    LineEnd,
    EndOfFile,
}

fn pass_rest_of_line(text: &mut Buffer) -> io::Result<Rest> {
    loop {
        match text.fill(2)? {
            [] | [CTRL_Z] => return Ok(Rest::EndOfFile),
            [b' ' | b'\t', ..] => text.consume(1),
            bytes @ [b'\r' | b'\n', ..] => {
                let length = if bytes.starts_with(b"\r\n") { 2 } else { 1 };
                text.consume(length);
                return Ok(Rest::LineEnd);
            }
            _ => return Ok(Rest::Text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sameness_agrees_with_trimming_every_line() {
        let trimmed = |text: &str| {
            let text = text.replace("\r\n", "\n").replace('\r', "\n");
            text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_end().to_owned()
        };
        let mut random = fastrand::Rng::with_seed(2);
        let mut text = || -> String {
            (0..random.usize(..6)).map(|_| ['a', ' ', '\r', '\n'][random.usize(..4)]).collect()
        };
        for _ in 0..20_000 {
            let left = text();
            let right = text();
            let same = same_but_for_line_ends(left.as_bytes(), right.as_bytes()).unwrap();
            assert_eq!(same, trimmed(&left) == trimmed(&right), "{left:?} {right:?}");
        }
    }
}
