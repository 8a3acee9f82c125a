//! What the name of a folder in a class says about it.

use std::ffi::OsStr;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::base::names::folded;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static DAY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:\b(?:ngay|day|vong|round|buoi)(?: thi| thu)?|^[nd]) 0?(\d)\b"));
static PART: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(ngay|day|vong|round|buoi)( thi| thu)? \d\d?\b|^(bai|cau|problem|task) \d\d?$|^buoi (sang|chieu)$|^(morning|afternoon)$",
    )
});
static ROOM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^((phong|room|lop|class|khoi|lab|ca)( thi| may| so)* (\d+|[a-z])|\d\d? [a-z])( [a-z])?( \d+)?$")
});
static SHORT_ROOM: LazyLock<Regex> = LazyLock::new(|| pattern(r"^p \d+$"));
static OLD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(old|backups?|bak|copy|nhap|ban sao)\b|^cu$"));
static OWN: LazyLock<Regex> = LazyLock::new(|| {
    let words = "bai|bailam|baitap|baithi|cau|nop|problems?|tasks?|src|sources?|codes?|work|solutions?|projects?|tests?|bin|\
                 obj|debug|release|desktop|documents|downloads|final|new|cpp|py|python|pas|pascal|java";
    pattern(&format!(
        r"^({words})\b|^(v|n|d|de|lan|ver|version|tuan|week) \d\b|^de \d+$|^20\d\d \d\d? \d\d?\b|^\d\d? \d\d? 20\d\d\b"
    ))
});
static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b\d{3,}\b|^[a-z]+ \d\d\b|^(sbd|hs|ts) \d"));

/// A name as words in lower case with no diacritics, and each number as a word: `Phòng_01` is `phong 01`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Words(String);

impl Words {
    pub fn of(name: impl AsRef<OsStr>) -> Self {
        let mut text = String::new();
        let mut previous = ' ';
        for letter in folded(name).replace('đ', "d").nfd().filter(|&letter| !is_combining_mark(letter)) {
            if letter.is_alphanumeric() {
                let goes_on = previous.is_alphanumeric() && previous.is_numeric() == letter.is_numeric();
                if !goes_on && !text.is_empty() {
                    text.push(' ');
                }
                text.push(letter);
            }
            previous = letter;
        }
        Self(text)
    }

    /// `Ngày 01`, `Day1` and `N1` give the same words.
    pub fn day(&self) -> Option<Self> {
        Some(Self(format!("day {}", &DAY.captures_iter(&self.0).last()?[1])))
    }

    /// The form in which a folder of the class is compared with a folder of the tests.
    pub fn label(&self) -> Self {
        self.day().unwrap_or_else(|| self.clone())
    }

    /// A day or a problem of the contest.
    pub fn is_part(&self) -> bool {
        PART.is_match(&self.0)
    }

    pub fn is_room(&self) -> bool {
        ROOM.is_match(&self.0)
    }

    /// `P01` may be a room or a contestant.
    pub fn may_be_room(&self) -> bool {
        self.is_room() || SHORT_ROOM.is_match(&self.0)
    }

    pub fn is_old(&self) -> bool {
        OLD.is_match(&self.0)
    }

    /// A name that people give to a folder of their own work.
    pub fn is_own(&self) -> bool {
        self.is_part() || self.is_old() || OWN.is_match(&self.0)
    }

    /// A contestant's number, such as `007` or `SBD12`.
    pub fn is_code(&self) -> bool {
        CODE.is_match(&self.0)
    }

    /// Tells whether both are codes that differ only in their digits.
    pub fn is_code_like(&self, other: &Self) -> bool {
        let shape = |words: &Self| words.0.replace(char::is_numeric, "0");
        self.is_code() && shape(self) == shape(other)
    }

    pub fn starts_with(&self, other: &Self) -> bool {
        self.0.strip_prefix(&other.0).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    }
}
