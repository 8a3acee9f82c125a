//! Finds the forms of a legal input that this tool reads, but a contestant's `scanf` may not.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::buffer::Buffer;
use super::forms::{UTF8_BOM, is_utf16};
use super::{CTRL_Z, Readable};

/// How the lines after the first should look.
#[derive(Clone, Copy)]
pub struct LineFormat {
    /// In their right case.
    pub letters: &'static [u8],
    /// One space separates the characters.
    pub is_spaced: bool,
}

/// Each fault, worded to follow "the input has", with the first line that shows it.
pub type FormatLints = BTreeMap<&'static str, u64>;

pub fn format_lints(input: &dyn Readable, line_format: LineFormat) -> io::Result<FormatLints> {
    let (mut found, mut head) = (FormatLints::new(), Vec::new());
    input.reader()?.take(3).read_to_end(&mut head)?;
    found.extend(is_utf16(&head).then_some(("the encoding UTF-16", 1)));
    found.extend((head == UTF8_BOM).then_some(("a BOM", 1)));

    let mut text = Buffer::new(input.reader()?)?;
    let (mut line, mut is_header, mut has_text, mut gap, mut previous) = (1, true, false, 0, 0);
    while let bytes @ [_, ..] = text.fill(1)? {
        for &byte in bytes {
            let form = match byte {
                b'\n' if previous == b'\r' => None,
                b'\n' | b'\r' => (!has_text).then_some("a blank line"),
                b' ' | b'\t' | CTRL_Z => None,
                0x80.. => Some("a no-break space"),
                _ if !has_text && gap > 0 => Some("blanks at the start of a line"),
                _ if has_text && gap > 0 && !is_header && !line_format.is_spaced => {
                    Some("blanks between cells")
                }
                _ if has_text && gap > 1 => Some("a tab or several blanks in place of one"),
                _ if has_text && gap == 0 && !is_header && line_format.is_spaced => {
                    Some("no blank between two characters")
                }
                b'A'..=b'Z' | b'a'..=b'z' if !line_format.letters.contains(&byte) => {
                    Some("a letter in the wrong case")
                }
                _ => None,
            };
            if let Some(form) = form {
                found.entry(form).or_insert(line);
            }
            match byte {
                b'\n' | b'\r' => {
                    line += u64::from(byte == b'\r' || previous != b'\r');
                    (is_header, has_text, gap) = (is_header && !has_text, false, 0);
                }
                b' ' | 0xA0 => gap += 1u64,
                b'\t' => gap += 2,
                CTRL_Z | 0x80.. => {}
                _ => (has_text, gap) = (true, 0),
            }
            previous = byte;
        }
        let length = bytes.len();
        text.consume(length);
    }
    found.extend(has_text.then_some(("no final newline", line)));
    Ok(found)
}

/// The first line that ends in CR CR LF, as in a file that was made CRLF twice.
pub fn first_doubled_line_end(text: &dyn Readable) -> io::Result<Option<u64>> {
    const DOUBLED: &[u8] = b"\r\r\n";
    let (mut text, mut line) = (Buffer::new(text.reader()?)?, 1);
    while let bytes @ [_, _, _, ..] = text.fill(DOUBLED.len())? {
        let found = memchr::memmem::find(bytes, DOUBLED);
        // The last two bytes may be the start of one.
        let passed = found.unwrap_or(bytes.len() - 2);
        line += memchr::memchr_iter(b'\n', &bytes[..passed]).count() as u64;
        if found.is_some() {
            return Ok(Some(line));
        }
        text.consume(passed);
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::buffer::CAPACITY;

    #[test]
    fn a_doubled_line_end_is_found_wherever_the_buffer_ends() {
        for lines in (0..4).chain(CAPACITY - 5..CAPACITY + 2) {
            let first = |end: &str| first_doubled_line_end(&("\n".repeat(lines) + end).as_bytes()).unwrap();
            assert_eq!(first("\r\r\n"), Some(lines as u64 + 1));
            assert_eq!(first("\r\n\r\n\r\r"), None);
        }
    }
}
