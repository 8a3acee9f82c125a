//! Finds out whether a text is tidy, and makes it so.

use std::io::{self, Read, Write};

use super::buffer::Buffer;
use super::forms::{UTF8_BOM, is_utf16};
use super::simd::Simd;
use super::{CTRL_Z, CrlfWriter, Readable, copy_as_plain_text};

/// What one reading tells of a file's form.
#[derive(Debug, Default)]
pub struct Form {
    /// The first line that ends in CR CR LF, as in a file that was made CRLF twice.
    pub doubled_line_end: Option<u64>,
    /// Tidying might destroy something. Damaged UTF-16 counts too.
    pub is_binary: bool,
    /// It is a text that tidying with LF would change.
    pub is_untidy: bool,
}

impl Form {
    pub fn of(text: &dyn Readable) -> io::Result<Self> {
        const DOUBLED: &[u8] = b"\r\r\n";
        let mut source = text.reader()?;
        let mut head = Vec::new();
        source.by_ref().take(3).read_to_end(&mut head)?;
        let is_wide = is_utf16(&head);
        let mut form = Self { is_untidy: is_wide || head == UTF8_BOM, ..Self::default() };
        let mut text = Buffer::new(head.as_slice().chain(source))?;
        let mut line = 1;
        let mut has_ctrl_z = false;
        // Any bytes can be read as UTF-16, but seldom do they give ASCII.
        let mut seems_text = !is_wide || head.len() == 2;
        loop {
            if !is_wide && !has_ctrl_z {
                line += pass_tidy_blocks(&mut text)?;
            }
            let bytes = text.fill(DOUBLED.len())?;
            let is_end = bytes.len() < DOUBLED.len();
            // The last two bytes may be the start of a match.
            let passed = if is_end { bytes } else { &bytes[..bytes.len() - 2] };
            if form.doubled_line_end.is_none() {
                let found = memchr::memmem::find(bytes, DOUBLED);
                line += memchr::memchr_iter(b'\n', &passed[..found.unwrap_or(passed.len())]).count() as u64;
                form.doubled_line_end = found.map(|_| line);
            }
            // With no early exit, the compiler makes vector code of this.
            form.is_binary |= passed.iter().fold(false, |found, &byte| found | is_control(byte));
            form.is_untidy = form.is_untidy || has_stray_bytes(bytes);
            if let Some(at) = if has_ctrl_z { Some(0) } else { memchr::memchr(CTRL_Z, passed) } {
                has_ctrl_z = true;
                form.is_binary |= passed[at..].iter().any(|byte| ![CTRL_Z, b'\r', b'\n'].contains(byte));
            }
            if is_wide {
                form.is_binary |= memchr::memmem::find(bytes, "\u{FFFD}".as_bytes()).is_some();
                seems_text = seems_text || bytes.iter().any(u8::is_ascii);
            }
            if is_end {
                form.is_binary |= !seems_text;
                form.is_untidy |= has_ctrl_z || bytes.last().is_some_and(|&last| last != b'\n');
                form.is_untidy &= !form.is_binary;
                return Ok(form);
            }
            let length = passed.len();
            text.consume(length);
        }
    }
}

/// Passes ASCII that has no control character but LF, and no space before that. Returns the lines passed.
///
/// It leaves the end of the text, and any buffer that has something else, to a closer look.
fn pass_tidy_blocks(text: &mut Buffer) -> io::Result<u64> {
    let mut lines = 0;
    loop {
        let bytes = text.fill(128)?;
        let blocks = bytes[..bytes.len().saturating_sub(1)].as_chunks::<64>().0;
        let count = Simd::best().run(
            #[inline(always)]
            |simd| {
                let mut count = 0;
                let mut odd = 0;
                for (index, block) in blocks.iter().enumerate() {
                    let ends = simd.positions(block, b'\n');
                    let before_ends = ends >> 1 | u64::from(bytes[index * 64 + 64] == b'\n') << 63;
                    odd |= !(simd.above(block, 0x1F) | ends) | simd.positions(block, b' ') & before_ends;
                    count += u64::from(ends.count_ones());
                }
                (odd == 0).then_some(count)
            },
        );
        let length = blocks.len() * 64;
        match count {
            Some(count) if length > 0 => lines += count,
            _ => return Ok(lines),
        }
        text.consume(length);
    }
}

fn is_control(byte: u8) -> bool {
    (byte < b' ') & !matches!(byte, b'\t' | b'\n' | b'\x0C' | b'\r' | CTRL_Z)
}

fn is_blank(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\t')
}

/// Looks for a CR, and for a blank before an LF.
fn has_stray_bytes(bytes: &[u8]) -> bool {
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    memchr::memchr(b'\r', bytes).is_some()
        || pairs.fold(false, |found, (&byte, &next)| found | (is_blank(byte) & (next == b'\n')))
}

/// How far to tidy. Each level includes the level before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tidiness {
    /// The encoding, the line ends and a final Ctrl-Z. No program that this tool runs can tell the difference.
    LineEnds,
    /// The last line gets a line end.
    LastLine,
    /// Lines lose their trailing blanks. Empty lines stay, since they may be data.
    Blanks,
}

/// Returns the highest level that made a difference.
pub fn copy_tidied(
    source: impl Read,
    sink: &mut dyn Write,
    level: Tidiness,
    crlf: bool,
) -> io::Result<Tidiness> {
    let mut with_crlf;
    let sink: &mut dyn Write = if crlf {
        with_crlf = CrlfWriter(sink);
        &mut with_crlf
    } else {
        sink
    };
    let mut trimmer = Trimmer { sink, blanks: Vec::new(), is_in_line: false, has_trimmed: false };
    let is_ended = if level == Tidiness::Blanks {
        copy_as_plain_text(source, &mut trimmer)?;
        !trimmer.is_in_line
    } else {
        copy_as_plain_text(source, trimmer.sink)? || level == Tidiness::LineEnds
    };
    if !is_ended {
        trimmer.sink.write_all(b"\n")?;
    }
    if trimmer.has_trimmed || !trimmer.blanks.is_empty() {
        return Ok(Tidiness::Blanks);
    }
    Ok(if is_ended { Tidiness::LineEnds } else { Tidiness::LastLine })
}

/// Drops the blanks before each LF.
struct Trimmer<'a> {
    sink: &'a mut dyn Write,
    /// These wait until it is known whether more text follows in their line.
    blanks: Vec<u8>,
    /// A part of the current line has been passed on.
    is_in_line: bool,
    has_trimmed: bool,
}

impl Write for Trimmer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut kept = Vec::with_capacity(bytes.len());
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]) {
            let line = &bytes[start..end];
            let length = line.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1);
            if length > 0 {
                kept.append(&mut self.blanks);
                kept.extend_from_slice(&line[..length]);
                self.is_in_line = true;
            }
            self.blanks.extend_from_slice(&line[length..]);
            if end < bytes.len() {
                self.has_trimmed |= !self.blanks.is_empty();
                self.blanks.clear();
                self.is_in_line = false;
                kept.push(b'\n');
            }
            start = end + 1;
        }
        self.sink.write_all(&kept)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::buffer::CAPACITY;

    #[test]
    fn a_doubled_line_end_is_found_wherever_the_buffer_ends() {
        for lines in (0..4).chain(CAPACITY - 5..CAPACITY + 2) {
            let first =
                |end: &str| Form::of(&("\n".repeat(lines) + end).as_bytes()).unwrap().doubled_line_end;
            assert_eq!(first("\r\r\n"), Some(lines as u64 + 1));
            assert_eq!(first("\r\n\r\n\r\r"), None);
        }
    }

    #[test]
    fn a_flaw_is_found_wherever_the_blocks_end() {
        for length in (0..200).chain(CAPACITY - 70..CAPACITY + 3) {
            let form = |flaw: &str| {
                Form::of(&format!("{}{flaw}{:b<200}\n", "a".repeat(length), "").as_bytes()).unwrap()
            };
            assert!(!form(" a\n").is_untidy);
            assert!(form(" \n").is_untidy && form("\t\n").is_untidy && form("\r\n").is_untidy);
            assert!(form("\0").is_binary && form("\x1A").is_binary);
        }
    }
}
