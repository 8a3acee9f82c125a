//! The comparers, which find the first place where an answer differs from the expected one.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::io;

use unicode_normalization::UnicodeNormalization;

use super::buffer::Buffer;
use super::decimal::Decimal;
use super::forms::shared_length;
use super::{Readable, Words, same_text};
use crate::base::wording::{characters, printable, shortened, shortened_bytes};
use crate::base::{Message, say};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparer {
    /// The same words on the same lines.
    Lines {
        ignore_case: bool,
    },
    /// As `Lines`, but blank lines do not count. DMOJ compares so.
    FilledLines,
    Words {
        ignore_case: bool,
    },
    Bytes,
    /// `Bytes`, where texts come from Windows. A program there cannot help writing CRLF for each LF.
    WindowsBytes,
    /// The same words, but numbers may differ by this much, absolutely or relatively. With 0, every digit counts.
    Float(f64),
}

const NAMED: [(&str, Comparer); 6] = [
    ("lines", Comparer::Lines { ignore_case: false }),
    ("words", Comparer::Words { ignore_case: false }),
    ("lines-ignore-case", Comparer::Lines { ignore_case: true }),
    ("words-ignore-case", Comparer::Words { ignore_case: true }),
    ("filled-lines", Comparer::FilledLines),
    ("bytes", Comparer::Bytes),
];
/// The characters shown on each side of a difference.
const CONTEXT: usize = 30;

/// The name has the tolerance, which as a float cannot be hashed.
impl Hash for Comparer {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.to_string().hash(hasher);
    }
}

impl Comparer {
    pub const DEFAULT: Self = NAMED[0].1;
    /// Numbers are rounded to about 16 digits, so a finer tolerance could not be kept.
    pub const FINEST_TOLERANCE: f64 = 1e-15;

    pub fn names() -> Vec<&'static str> {
        NAMED.iter().map(|(name, _)| *name).chain(["float:1e-6"]).collect()
    }

    pub fn named(name: &str) -> Option<Self> {
        if let Some(error) = name.strip_prefix("float:") {
            let is_zero = Decimal::parse(error.trim())?.is_zero();
            let error: f64 = error.trim().parse().ok()?;
            let is_fit = is_zero || (Self::FINEST_TOLERANCE..1.0).contains(&error);
            return is_fit.then_some(Self::Float(error.abs()));
        }
        NAMED.iter().find(|(known, _)| *known == name).map(|&(_, comparer)| comparer)
    }

    pub fn counts_bytes(self) -> bool {
        matches!(self, Self::Bytes | Self::WindowsBytes)
    }

    pub fn ignores_case(self) -> bool {
        matches!(self, Self::Lines { ignore_case: true } | Self::Words { ignore_case: true })
    }

    /// `None` if the texts agree.
    pub fn difference(self, found: &dyn Readable, expected: &dyn Readable) -> io::Result<Option<Message>> {
        if self.counts_bytes() {
            return byte_difference(found, expected, self == Self::WindowsBytes);
        }
        // Equal texts pass without being split into words. Floats take no short cut, since `nan` equals nothing.
        if !matches!(self, Self::Float(_)) && same_text(found, expected)? {
            return Ok(None);
        }
        let mut found = Words::new(found.reader()?)?;
        let mut expected = Words::new(expected.reader()?)?;
        if self == Self::FilledLines {
            found.pass_over_blank_lines();
            expected.pass_over_blank_lines();
        }
        let minds_lines = matches!(self, Self::Lines { .. } | Self::FilledLines);
        let mut before = Vec::new();
        let mut before_line = 1;
        while !(found.is_done() && expected.is_done()) {
            let same_place = found.line == expected.line || !minds_lines;
            // The later pieces of a long word are no numbers of their own.
            let rule = if found.is_rest && matches!(self, Self::Float(_)) { Self::DEFAULT } else { self };
            if !same_place || found.is_rest != expected.is_rest || !rule.accepts(&found.text, &expected.text)
            {
                return describe(found, expected, same_place, &before, before_line).map(Some);
            }
            if found.line != before_line {
                before.clear();
            } else if before.len() > 1024 {
                before.drain(..512);
            }
            if !found.is_rest && !before.is_empty() {
                before.push(b' ');
            }
            before.extend(&found.text[found.text.len().saturating_sub(256)..]);
            before_line = found.line;
            found.advance()?;
            expected.advance()?;
        }
        Ok(None)
    }

    fn accepts(self, found: &[u8], expected: &[u8]) -> bool {
        if self.ignores_case() {
            let lower_case = |word| str::from_utf8(word).map(str::to_lowercase);
            return found.eq_ignore_ascii_case(expected)
                || lower_case(found).is_ok_and(|word| lower_case(expected) == Ok(word));
        }
        let Self::Float(error) = self else { return found == expected };
        let decimal = |word| Decimal::parse(str::from_utf8(word).ok()?);
        if error == 0.0 && found != expected {
            return decimal(found).is_some_and(|found| decimal(expected) == Some(found));
        }
        let number = |word| str::from_utf8(word).ok()?.parse::<f64>().ok();
        match (number(found), number(expected)) {
            (Some(found), Some(expected)) if found.is_finite() && expected.is_finite() => {
                // Both numbers were rounded to binary, which must not tip a difference of exactly `error`.
                let rounding = 2.0 * f64::EPSILON * found.abs().max(expected.abs()).max(error);
                (found - expected).abs() <= error * expected.abs().max(1.0) + rounding
            }
            (value, _) => found == expected && !value.is_some_and(f64::is_nan),
        }
    }
}

/// What one of the two texts has at a difference.
enum Token {
    Text(String),
    EndOfLine,
    EndOfFile,
}

fn contrast(found: Token, expected: Token) -> Message {
    let found = match found {
        Token::Text(text) => say!("found `{text}`", text),
        Token::EndOfLine => say!("found the end of the line"),
        Token::EndOfFile => say!("found the end of the file"),
    };
    let expected = match expected {
        Token::Text(text) => say!("expected `{text}`", text),
        Token::EndOfLine => say!("expected the end of the line"),
        Token::EndOfFile => say!("expected the end of the file"),
    };
    Message::joined(", ", [found, expected])
}

/// `before` is the text that both sides have ahead of the difference, on `before_line`.
fn describe(
    mut found: Words,
    mut expected: Words,
    same_place: bool,
    before: &[u8],
    before_line: u64,
) -> io::Result<Message> {
    let is_expected_first = !same_place && !expected.is_done() && expected.line < found.line;
    let first = if found.is_done() || is_expected_first { &expected } else { &found };
    let line = first.line;
    let number = first.number;

    // The shared start of two long words is skipped, up to the start of a character.
    let mut skipped = shared_length(&found.text, &expected.text).saturating_sub(CONTEXT);
    skipped -= (0..skipped.min(4)).find(|back| found.text[skipped - back] & 0xC0 != 0x80).unwrap_or(0);
    let before: Vec<_> = characters(if line == before_line && skipped == 0 { before } else { &[] }).collect();
    let start = before.len().saturating_sub(CONTEXT + 1);
    let lead = format!("{}{}", if start > 0 { "…" } else { "" }, before[start..].concat());

    // A byte looks like its escape typed out, and a letter looks the same in both spellings of its diacritics.
    let spelled = |word: &[u8]| printable(shortened_bytes(word, 2 * CONTEXT));
    let look_alike = found.text != expected.text
        && spelled(&found.text[skipped..]).nfc().eq(spelled(&expected.text[skipped..]).nfc());

    let token_and_context = |side: &mut Words| -> io::Result<(Token, String)> {
        if side.is_done() {
            return Ok((Token::EndOfFile, lead.clone()));
        }
        if !same_place && side.line > line {
            return Ok((Token::EndOfLine, lead.clone()));
        }
        side.text.drain(..skipped.min(side.text.len() - 1));
        let mark = if skipped > 0 || side.is_rest { "…" } else { "" };
        let word = if look_alike {
            shortened(&side.text.escape_ascii().to_string(), 8 * CONTEXT)
        } else {
            spelled(&side.text)
        };
        let rest = side.take_line()?.map(|line| shortened(&line.text, CONTEXT)).unwrap_or_default();
        Ok((Token::Text(format!("{mark}{word}")), format!("{lead} {rest}")))
    };
    let (found_token, found) = token_and_context(&mut found)?;
    let (expected_token, expected) = token_and_context(&mut expected)?;
    let difference = contrast(found_token, expected_token);
    let message = say!("line {line}, word {number}: {difference}", line, number, difference);
    if skipped > 0 || !found.trim().contains(' ') && !expected.trim().contains(' ') {
        return Ok(message);
    }
    let context =
        say!("found:    {found}\nexpected: {expected}", found = found.trim(), expected = expected.trim());
    Ok(Message::lines([message, context]))
}

fn byte_difference(
    found: &dyn Readable,
    expected: &dyn Readable,
    crlf_is_lf: bool,
) -> io::Result<Option<Message>> {
    let mut found = Buffer::raw(found.reader()?);
    let mut expected = Buffer::raw(expected.reader()?);
    let mut line = 1;
    loop {
        let found_bytes = found.fill(CONTEXT)?;
        let expected_bytes = expected.fill(CONTEXT)?;
        if found_bytes.is_empty() && expected_bytes.is_empty() {
            return Ok(None);
        }
        let mut shared = shared_length(found_bytes, expected_bytes);
        if crlf_is_lf {
            let found_has_crlf = found_bytes.starts_with(b"\r\n");
            let expected_has_crlf = expected_bytes.starts_with(b"\r\n");
            if found_has_crlf || expected_has_crlf {
                found.consume(found_has_crlf.into());
                expected.consume(expected_has_crlf.into());
                continue;
            }
            // A last CR waits for the byte after it, which tells whether it belongs to a line end.
            if shared > 1 && found_bytes[shared - 1] == b'\r' {
                shared -= 1;
            }
        }
        if shared == 0 {
            let token = |rest: &[u8]| match &rest[..rest.len().min(CONTEXT)] {
                [] => Token::EndOfFile,
                rest => Token::Text(rest.escape_ascii().to_string()),
            };
            let difference = contrast(token(found_bytes), token(expected_bytes));
            let byte = found.offset() + 1;
            let message = say!("line {line}, byte {byte} of the file: {difference}", line, byte, difference);
            return Ok(Some(message));
        }
        line += memchr::memchr_iter(b'\n', &found_bytes[..shared]).count();
        found.consume(shared);
        expected.consume(shared);
    }
}

impl fmt::Display for Comparer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Float(error) => write!(formatter, "float:{error:e}"),
            Self::WindowsBytes => formatter.write_str("bytes, with CRLF for LF"),
            _ => formatter
                .write_str(NAMED.iter().find(|(_, known)| known == self).map_or("", |(name, _)| name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(comparer: &str, found: &str, expected: &str) -> Option<String> {
        let difference =
            Comparer::named(comparer).unwrap().difference(&found.as_bytes(), &expected.as_bytes());
        difference.unwrap().map(|message| message.to_string())
    }

    #[test]
    fn comparers_agree_with_splitting_whole_strings() {
        let mut random = fastrand::Rng::with_seed(10);
        let mut text = || -> String {
            (0..random.usize(..6)).map(|_| ["đ", "Đ", " ", "\n", "\r\n"][random.usize(..5)]).collect()
        };
        let lines = |text: &str| -> Vec<_> {
            text.trim_end()
                .lines()
                .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
                .collect()
        };
        let filled = |text: &str| Vec::from_iter(lines(text).into_iter().filter(|line| !line.is_empty()));
        for _ in 0..10_000 {
            let a = text();
            let b = text();
            let lower_a = a.to_lowercase();
            let lower_b = b.to_lowercase();
            let verdicts = [
                ("bytes", a == b),
                ("lines", lines(&a) == lines(&b)),
                ("filled-lines", filled(&a) == filled(&b)),
                ("words", a.split_whitespace().eq(b.split_whitespace())),
                ("lines-ignore-case", lines(&lower_a) == lines(&lower_b)),
                ("words-ignore-case", lower_a.split_whitespace().eq(lower_b.split_whitespace())),
            ];
            for (comparer, same) in verdicts {
                assert_eq!(difference(comparer, &a, &b).is_none(), same, "{comparer} {a:?} {b:?}");
            }
        }
    }

    #[test]
    fn windows_bytes_agree_with_replacing_each_crlf() {
        let mut random = fastrand::Rng::with_seed(11);
        let mut text =
            || -> String { (0..random.usize(..6)).map(|_| ['a', '\r', '\n'][random.usize(..3)]).collect() };
        for _ in 0..20_000 {
            let a = text();
            let b = text();
            let difference = Comparer::WindowsBytes.difference(&a.as_bytes(), &b.as_bytes()).unwrap();
            assert_eq!(
                difference.is_none(),
                a.replace("\r\n", "\n") == b.replace("\r\n", "\n"),
                "{a:?} {b:?}"
            );
        }
    }

    #[test]
    fn floats_may_differ_by_exactly_the_error() {
        let right = [
            ("0.100001", "0.1"),
            ("0.999999", "1"),
            ("1000001", "1e6"),
            ("-0.0", "0"),
            ("YES 2", "YES\n2.0"),
        ];
        let wrong = [
            ("0.1000011", "0.1"),
            ("1000001.1", "1e6"),
            ("nan", "1"),
            ("nan", "nan"),
            ("inf", "1e308"),
            ("yes", "YES"),
            ("1", "1 1"),
        ];
        for (found, expected) in right {
            assert_eq!(difference("float:1e-6", found, expected), None);
        }
        for (found, expected) in wrong {
            assert!(difference("float:1e-6", found, expected).is_some(), "{found} {expected}");
        }
    }

    #[test]
    fn a_difference_is_shown_in_its_place() {
        let long = "7".repeat(10_000);
        let shown = |found: &str, expected: &str| difference("lines", found, expected).unwrap();
        assert_eq!(
            shown("a\n1 2 3 4", "a\n1 2 5 4"),
            "line 2, word 3: found `3`, expected `5`\nfound:    1 2 3 4\nexpected: 1 2 5 4"
        );
        assert_eq!(
            shown("1\n2", "1 2"),
            "line 1, word 2: found the end of the line, expected `2`\nfound:    1\nexpected: 1 2"
        );
        assert_eq!(shown("", "\u{FEFF}5\x1A"), "line 1, word 1: found the end of the file, expected `5`");
        assert_eq!(
            shown(&format!("{long}1"), &format!("{long}2")),
            format!("line 1, word 1: found `…{0}1`, expected `…{0}2`", &long[..30])
        );
        assert!(difference("words", &format!("{} {}", &long[..4096], &long[4096..]), &long).is_some());
    }
}
