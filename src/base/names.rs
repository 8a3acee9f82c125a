//! File names as text: compared as Windows compares them, and put in natural order.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::{MAIN_SEPARATOR, Path};

use unicode_normalization::UnicodeNormalization;

use super::unpacked;

/// A name as Unicode. A byte that is not UTF-8 becomes `\xFF`, so that two names never merge.
pub fn unicode(name: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.as_ref().as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// A path as Unicode with `/` between its parts on every system.
pub fn with_slashes(path: &Path) -> String {
    let path = &*unpacked::shown(path);
    match MAIN_SEPARATOR {
        '/' => unicode(path),
        separator => unicode(path).replace(separator, "/"),
    }
}

/// A key that is equal for names that Windows or macOS would take as one.
pub fn folded(name: impl AsRef<OsStr>) -> String {
    let mut text = unicode(name);
    if text.is_ascii() {
        text.make_ascii_lowercase();
        return text;
    }
    text.to_lowercase().nfc().collect()
}

/// Equal for paths that Windows would take as one.
pub fn path_key(path: &Path) -> String {
    folded(with_slashes(path))
}

/// Gives out names that differ in more than their letter case: `SUM`, then `SUM-2`.
#[derive(Default)]
pub struct FreeNames {
    /// For each folded name that is taken, the last number that was put after it.
    taken: HashMap<String, usize>,
}

impl FreeNames {
    pub fn besides<'a>(names: impl Iterator<Item = &'a String>) -> Self {
        Self { taken: names.map(|name| (folded(name), 1)).collect() }
    }

    pub fn take(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.taken.contains_key(&folded(&name)) {
            let number = self.taken.entry(folded(wanted)).or_default();
            *number += 1;
            name = format!("{wanted}-{number}");
        }
        self.taken.insert(folded(&name), 1);
        name
    }
}

/// Orders paths as people count, 2 before 10, and blind to case unless nothing else differs.
pub fn natural_order(left: &Path, right: &Path) -> Ordering {
    let left = left.as_os_str().as_encoded_bytes();
    let right = right.as_os_str().as_encoded_bytes();
    let rank = |byte: u8| if std::path::is_separator(byte.into()) { 0 } else { byte.to_ascii_lowercase() };
    let mut ours = left;
    let mut theirs = right;
    while let (Some(&a), Some(&b)) = (ours.first(), theirs.first()) {
        let order = if a.is_ascii_digit() && b.is_ascii_digit() {
            let a = take_number(&mut ours);
            let b = take_number(&mut theirs);
            (a.len(), a).cmp(&(b.len(), b))
        } else {
            ours = &ours[1..];
            theirs = &theirs[1..];
            rank(a).cmp(&rank(b))
        };
        if order.is_ne() {
            return order;
        }
    }
    ours.len().cmp(&theirs.len()).then_with(|| left.cmp(right))
}

/// Takes the digits that `text` starts with, and returns them without leading zeros.
fn take_number<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    *text = rest;
    &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..]
}

/// `patterns` are separated by blanks, and `*` stands for any text.
pub fn matches_any(name: &str, patterns: &str) -> bool {
    patterns.split_whitespace().any(|pattern| fits(name, pattern))
}

fn fits(name: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return name == pattern };
    let Some(tail) = name.strip_prefix(start) else { return false };
    rest.is_empty() || tail.char_indices().any(|(at, _)| fits(&tail[at..], rest))
}

/// Tells whether `name` is one part of a path, which cannot lead out of its folder.
pub fn is_plain(name: &str) -> bool {
    let has_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    !(name.trim_matches(['.', ' ']).is_empty() || name.contains(['/', '\\', '\0']) || has_drive)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_count_and_case_does_not() {
        let sorted = ["2.inp", "10.inp", "a/z", "a.inp", "Test01/a", "test1/a", "Test2/a", "test010/a"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| natural_order(a.as_ref(), b.as_ref()));
        assert_eq!(names, sorted);
    }

    #[test]
    fn folding_joins_cases_and_both_spellings_of_diacritics() {
        assert_eq!(folded("BÀI ĐỀ.INP"), folded("ba\u{300}i đe\u{302}\u{300}.inp"));
        assert_ne!(folded("bài"), folded("bai"));
    }
}
