//! BOMs, UTF-16 and line ends: the ways in which two files hold the same text.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::CTRL_Z;
use super::buffer::Buffer;

pub const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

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
    let (mut left, mut right) = (Buffer::raw(left), Buffer::raw(right));
    loop {
        let (ours, theirs) = (left.fill(1)?, right.fill(1)?);
        match shared_length(ours, theirs) {
            0 => return Ok(ours.is_empty() && theirs.is_empty()),
            shared => [&mut left, &mut right].map(|text| text.consume(shared)),
        };
    }
}

pub(super) fn shared_length(ours: &[u8], theirs: &[u8]) -> usize {
    let blocks = ours.as_chunks::<32>().0.iter().zip(theirs.as_chunks::<32>().0);
    let whole = blocks.take_while(|(a, b)| a == b).count() * 32;
    whole + ours[whole..].iter().zip(&theirs[whole..]).take_while(|(a, b)| a == b).count()
}

/// Tells whether a text holds nothing but blanks and line ends.
pub fn is_blank(text: impl Read) -> io::Result<bool> {
    same_but_for_line_ends(text, &b""[..])
}

/// Tells whether two texts differ at most in encoding, line ends, and blanks after a line or the last one.
pub fn same_but_for_line_ends(left: impl Read, right: impl Read) -> io::Result<bool> {
    let (mut left, mut right) = (Buffer::new(left)?, Buffer::new(right)?);
    loop {
        // A CR waits for the byte after it, which tells whether it is a line end by itself.
        let (ours, theirs) = (left.fill(1)?, right.fill(1)?);
        let shared = shared_length(ours, theirs);
        let shared = shared - usize::from(ours[..shared].ends_with(b"\r"));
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
        let (length, rest) = match text.fill(2)? {
            [] | [CTRL_Z] => return Ok(Rest::EndOfFile),
            [b' ' | b'\t', ..] => (1, None),
            [b'\r', b'\n', ..] => (2, Some(Rest::LineEnd)),
            [b'\r' | b'\n', ..] => (1, Some(Rest::LineEnd)),
            _ => return Ok(Rest::Text),
        };
        text.consume(length);
        if let Some(rest) = rest {
            return Ok(rest);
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
            let (left, right) = (text(), text());
            let same = same_but_for_line_ends(left.as_bytes(), right.as_bytes()).unwrap();
            assert_eq!(same, trimmed(&left) == trimmed(&right), "{left:?} {right:?}");
        }
    }
}
