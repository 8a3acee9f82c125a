//! The comparers, which find the first place where an answer differs from the expected one.

use std::fmt;
use std::io;

use unicode_normalization::UnicodeNormalization;

use super::buffer::Buffer;
use super::forms::shared_length;
use super::{Readable, Words, same_but_for_line_ends};
use crate::base::wording::{characters, printable, shortened, shortened_bytes};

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
    /// The same words, but numbers may differ by this much, absolutely or relatively.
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

impl Comparer {
    pub const DEFAULT: Self = NAMED[0].1;

    pub fn names() -> Vec<&'static str> {
        NAMED.iter().map(|(name, _)| *name).chain(["float:1e-6"]).collect()
    }

    pub fn named(name: &str) -> Option<Self> {
        match name.strip_prefix("float:") {
            Some(error) => error
                .trim()
                .parse()
                .ok()
                .filter(|error| (0.0..f64::INFINITY).contains(error))
                .map(Self::Float),
            None => NAMED.iter().find(|(known, _)| *known == name).map(|&(_, comparer)| comparer),
        }
    }

    pub fn ignores_case(self) -> bool {
        matches!(self, Self::Lines { ignore_case: true } | Self::Words { ignore_case: true })
    }

    /// `None` if they agree.
    pub fn difference(self, found: &dyn Readable, expected: &dyn Readable) -> io::Result<Option<String>> {
        match self {
            Self::Bytes => return byte_difference(found, expected),
            Self::Lines { .. } | Self::FilledLines | Self::Words { .. }
                if same_but_for_line_ends(found.reader()?, expected.reader()?)? =>
            {
                return Ok(None);
            }
            _ => {}
        }
        let (mut found, mut expected) = (Words::new(found.reader()?)?, Words::new(expected.reader()?)?);
        if self == Self::FilledLines {
            found.pass_over_blank_lines();
            expected.pass_over_blank_lines();
        }
        let (mut before, mut before_line) = (Vec::new(), 1);
        while !(found.is_done() && expected.is_done()) {
            let same_place =
                found.line == expected.line || !matches!(self, Self::Lines { .. } | Self::FilledLines);
            if !same_place || found.is_rest != expected.is_rest || !self.accepts(&found.text, &expected.text)
            {
                return describe([found, expected], same_place, &before, before_line).map(Some);
            }
            if found.line != before_line || before.len() > 1024 {
                before.drain(..if found.line == before_line { 512 } else { before.len() });
            }
            before.extend((!found.is_rest && !before.is_empty()).then_some(b' '));
            before.extend(&found.text[found.text.len().saturating_sub(256)..]);
            before_line = found.line;
            found.advance()?;
            expected.advance()?;
        }
        Ok(None)
    }

    fn accepts(self, found: &[u8], expected: &[u8]) -> bool {
        let lower_case = |word| str::from_utf8(word).map(str::to_lowercase);
        match self {
            _ if self.ignores_case() => {
                found.eq_ignore_ascii_case(expected)
                    || lower_case(found).is_ok_and(|word| lower_case(expected) == Ok(word))
            }
            Self::Float(error) => {
                match [found, expected].map(|word| str::from_utf8(word).ok()?.parse::<f64>().ok()) {
                    [Some(ours), Some(theirs)] if ours.is_finite() && theirs.is_finite() => {
                        // Both numbers were rounded to binary, which must not tip a difference of exactly `error`.
                        let rounding = 2.0 * f64::EPSILON * ours.abs().max(theirs.abs()).max(error);
                        (ours - theirs).abs()
                            <= error * theirs.abs().max(1.0) + if error > 0.0 { rounding } else { 0.0 }
                    }
                    [ours, _] => found == expected && !ours.is_some_and(f64::is_nan),
                }
            }
            _ => found == expected,
        }
    }
}

/// `before` is the text that both have ahead of the difference, on `before_line`.
fn describe(mut sides: [Words; 2], same_place: bool, before: &[u8], before_line: u64) -> io::Result<String> {
    let live = sides.iter().filter(|side| !side.is_done());
    let place = if same_place { live.clone().next() } else { live.min_by_key(|side| side.line) };
    let (line, number) = place.map_or((0, 0), |side| (side.line, side.number));
    let shared = shared_length(&sides[0].text, &sides[1].text);
    // What is shown starts between characters.
    let mut skipped = shared.saturating_sub(CONTEXT);
    skipped -= (0..skipped.min(4)).find(|back| sides[0].text[skipped - back] & 0xC0 != 0x80).unwrap_or(0);
    let before: Vec<_> = characters(if line == before_line && skipped == 0 { before } else { &[] }).collect();
    let start = before.len().saturating_sub(CONTEXT + 1);
    let lead = format!("{}{}", if start > 0 { "…" } else { "" }, before[start..].concat());
    let spelled = |word: &[u8]| printable(shortened_bytes(word, 2 * CONTEXT));
    // As a byte does with its escape typed out, or a letter with both spellings of its diacritics.
    let [ours, theirs] = [0, 1].map(|side| &sides[side].text[skipped..]);
    let look_alike = ours != theirs && spelled(ours).nfc().eq(spelled(theirs).nfc());

    let mut shown = Vec::new();
    for side in &mut sides {
        if side.is_done() || !same_place && side.line > line {
            shown.push((
                if side.is_done() { "the end of the file" } else { "the end of the line" }.to_owned(),
                lead.clone(),
            ));
            continue;
        }
        side.text.drain(..skipped.min(side.text.len() - 1));
        let mark = if skipped > 0 || side.is_rest { "…" } else { "" };
        let word = match look_alike {
            true => shortened(&side.text.escape_ascii().to_string(), 8 * CONTEXT),
            false => spelled(&side.text),
        };
        let word = format!("`{mark}{word}`");
        let rest = side.take_line()?.map(|line| shortened(&line.text, CONTEXT)).unwrap_or_default();
        shown.push((word, format!("{lead} {rest}")));
    }
    let mut message = format!("line {line}, word {number}: found {}, expected {}", shown[0].0, shown[1].0);
    if skipped == 0 && shown.iter().any(|(_, context)| context.trim().contains(' ')) {
        let [found, expected] = [0, 1].map(|side| printable(shown[side].1.trim()));
        message += &format!("\nfound:    {found}\nexpected: {expected}");
    }
    Ok(message)
}

fn byte_difference(found: &dyn Readable, expected: &dyn Readable) -> io::Result<Option<String>> {
    let (mut found, mut expected) = (Buffer::raw(found.reader()?), Buffer::raw(expected.reader()?));
    let mut line = 1;
    loop {
        let (ours, theirs) = (found.fill(CONTEXT)?, expected.fill(CONTEXT)?);
        let shared = shared_length(ours, theirs);
        if shared == 0 {
            let [ours, theirs] = [ours, theirs].map(|rest| match &rest[..rest.len().min(CONTEXT)] {
                [] => "the end of the file".to_owned(),
                rest => format!("`{}`", rest.escape_ascii()),
            });
            let message = format!(
                "line {line}, byte {} of the file: found {ours}, expected {theirs}",
                found.offset() + 1
            );
            return Ok((ours != theirs).then_some(message));
        }
        line += memchr::memchr_iter(b'\n', &ours[..shared]).count();
        found.consume(shared);
        expected.consume(shared);
    }
}

impl fmt::Display for Comparer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Float(error) => write!(formatter, "float:{error:e}"),
            _ => formatter
                .write_str(NAMED.iter().find(|(_, known)| known == self).map_or("", |(name, _)| name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(comparer: &str, found: &str, expected: &str) -> Option<String> {
        Comparer::named(comparer).unwrap().difference(&found.as_bytes(), &expected.as_bytes()).unwrap()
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
            let (a, b) = (text(), text());
            let (lower_a, lower_b) = (a.to_lowercase(), b.to_lowercase());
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
        let cases = [
            (
                "a\n1 2 3 4",
                "a\n1 2 5 4",
                "line 2, word 3: found `3`, expected `5`\nfound:    1 2 3 4\nexpected: 1 2 5 4".to_owned(),
            ),
            (
                "1\n2",
                "1 2",
                "line 1, word 2: found the end of the line, expected `2`\nfound:    1\nexpected: 1 2"
                    .to_owned(),
            ),
            ("", "\u{FEFF}5\x1A", "line 1, word 1: found the end of the file, expected `5`".to_owned()),
            (
                &format!("{long}1"),
                &format!("{long}2"),
                format!("line 1, word 1: found `…{0}1`, expected `…{0}2`", &long[..30]),
            ),
        ];
        for (found, expected, message) in cases {
            assert_eq!(difference("lines", found, expected), Some(message));
        }
        assert!(difference("words", &format!("{} {}", &long[..4096], &long[4096..]), &long).is_some());
    }
}
