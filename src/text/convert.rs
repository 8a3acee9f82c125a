//! Copies text from one form into another, in constant memory.

use std::io::{self, Read, Write};

use super::buffer::Buffer;
use super::{CTRL_Z, Readable, decoded};

/// The text as a Windows program would get it: no BOM, no UTF-16, LF line ends and no final Ctrl-Z.
/// Tells whether its last line is ended.
pub fn copy_as_plain_text(source: impl Read, sink: &mut dyn Write) -> io::Result<bool> {
    const LOOKAHEAD: usize = 256;
    let mut text = Buffer::new(source)?;
    let mut plain = Vec::new();
    let mut last = b'\n';
    loop {
        let mut bytes = text.fill(2 * LOOKAHEAD)?;
        let is_end = bytes.len() < 2 * LOOKAHEAD;
        if is_end {
            let is_text = |byte: &u8| ![CTRL_Z, b'\r', b'\n'].contains(byte);
            let after_text = bytes.iter().rposition(is_text).map_or(0, |last| last + 1);
            if let Some(at) = memchr::memchr(CTRL_Z, &bytes[after_text..]) {
                bytes = &bytes[..after_text + at];
            }
        }
        let end = if is_end { bytes.len() } else { bytes.len() - LOOKAHEAD };
        let mut at = 0;
        // Most texts have no CR, and need no second copy.
        if end > 0 && memchr::memchr(b'\r', &bytes[..end]).is_none() {
            sink.write_all(&bytes[..end])?;
            last = bytes[end - 1];
            at = end;
        }
        while at < end {
            let line_end = memchr::memchr(b'\r', &bytes[at..end]).map_or(end, |length| at + length);
            plain.extend_from_slice(&bytes[at..line_end]);
            at = line_end;
            if at < end {
                plain.push(b'\n');
                at += match bytes[at + 1..] {
                    [b'\n', ..] => 2,
                    [b'\r', b'\n', ..] => 3, // A file that was made CRLF twice has CR CR LF.
                    _ => 1,
                };
            }
        }
        sink.write_all(&plain)?;
        last = plain.last().copied().unwrap_or(last);
        if is_end {
            return Ok(last == b'\n');
        }
        plain.clear();
        text.consume(at);
    }
}

/// Copies a data file for a program. A text file is made plain, and a binary file keeps every byte.
pub fn copy_as_data(source: &dyn Readable, sink: &mut dyn Write) -> io::Result<()> {
    let mut head = Vec::new();
    decoded(source.reader()?).take(1 << 16).read_to_end(&mut head)?;
    if head.iter().any(|&byte| byte < b' ' && !byte.is_ascii_whitespace() && byte != CTRL_Z) {
        io::copy(&mut source.reader()?, sink).map(drop)
    } else {
        copy_as_plain_text(source.reader()?, sink).map(drop)
    }
}

/// Turns each CRLF into LF, and keeps every other byte.
pub fn copy_with_lf(source: impl Read, sink: &mut dyn Write) -> io::Result<()> {
    let mut text = Buffer::raw(source);
    let mut converted = Vec::new();
    while let bytes @ [_, ..] = text.fill(2)? {
        // A last CR waits for the byte after it.
        let bytes = bytes.strip_suffix(b"\r").filter(|rest| !rest.is_empty()).unwrap_or(bytes);
        let mut start = 0;
        for at in memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) == Some(&b'\n')) {
            converted.extend_from_slice(&bytes[start..at]);
            start = at + 1;
        }
        converted.extend_from_slice(&bytes[start..]);
        sink.write_all(&converted)?;
        converted.clear();
        let length = bytes.len();
        text.consume(length);
    }
    Ok(())
}

/// Writes each LF as CRLF.
pub struct CrlfWriter<W>(pub W);

impl<W: Write> Write for CrlfWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut converted = Vec::with_capacity(bytes.len() * 2);
        for &byte in bytes {
            if byte == b'\n' {
                converted.push(b'\r');
            }
            converted.push(byte);
        }
        self.0.write_all(&converted)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conversions_agree_with_replacing_in_a_whole_string() {
        let mut random = fastrand::Rng::with_seed(9);
        for length in (0..3000)
            .map(|round| round % 20)
            .chain([511, 512, 513, 65_535, 65_536, 65_537, 200_000].repeat(9))
        {
            let text: String = (0..length).map(|_| ['a', '\r', '\n'][random.usize(..3)]).collect();
            let mut plain = Vec::new();
            let is_ended = copy_as_plain_text(format!("\u{FEFF}{text}\x1A").as_bytes(), &mut plain).unwrap();
            let expected = text.replace("\r\r\n", "\r\n").replace("\r\n", "\n").replace('\r', "\n");
            assert!(plain == expected.as_bytes(), "{text:?}");
            assert_eq!(is_ended, !text.ends_with('a'));
            let mut with_lf = Vec::new();
            copy_with_lf(text.as_bytes(), &mut with_lf).unwrap();
            assert!(with_lf == text.replace("\r\n", "\n").as_bytes(), "{text:?}");
        }
    }
}
