//! What the name of a file or folder says about it. All names here are folded.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::base::names::folded;

/// With a number, these name a problem: `Cau1` to `Cau5` are five of them.
const PROBLEM_WORDS: [&str; 14] =
    ["bai", "baitap", "bt", "cau", "de", "b", "c", "p", "q", "ex", "prob", "problem", "task", "question"];
/// These name a test, or a folder of tests.
#[rustfmt::skip]
const TEST_WORDS: [&str; 22] = [
    "", "t", "tc", "test", "tests", "testcase", "testcases", "case", "in", "inp", "input", "inputs", "data", "sample",
    "samples", "example", "vd", "secret", "sub", "subtask", "group", "botest",
];
const SAMPLE_WORDS: [&str; 7] = ["sample", "samples", "example", "examples", "dummy", "vd", "vidu"];

pub fn of(file: &Path) -> String {
    folded(file.file_stem().unwrap_or_default())
}

/// `test_01` gives `test_`; a name with no number at its end gives `None`.
pub fn before_number(name: &str) -> Option<&str> {
    Some(name.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|start| start.len() < name.len())
}

pub fn trimmed(name: &str) -> &str {
    name.trim_matches([' ', '_', '-', '.', '$'])
}

/// Without diacritics, since `Bài` and `Bai` are one word.
fn letters(name: &str) -> String {
    name.replace('đ', "d").nfd().filter(char::is_ascii_alphanumeric).collect()
}

pub fn is_numbered_problem(name: &str) -> bool {
    before_number(&letters(name)).is_some_and(|word| PROBLEM_WORDS.contains(&word))
}

/// `7`, `test03`, `sample-1`, `01_small`, `tests`.
pub fn is_about_tests(name: &str) -> bool {
    let letters = letters(name);
    let word = letters.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    !letters.is_empty() && TEST_WORDS.contains(&word)
}

/// A folder that holds a part of a problem's tests, such as `Sub1` or `secret`.
pub fn is_subtask(name: &str) -> bool {
    letters(name) == "secret" || is_of_samples(name) || is_numbered_subtask(name)
}

pub fn is_numbered_subtask(name: &str) -> bool {
    before_number(&letters(name)).is_some_and(|word| ["sub", "subtask", "group"].contains(&word))
}

/// A folder such as `samples`, `sample2` or `Ví dụ`.
pub fn is_of_samples(name: &str) -> bool {
    let letters = letters(name);
    SAMPLE_WORDS.contains(&before_number(&letters).unwrap_or(&letters))
}

/// `d_dummy_1` gives `d`, and `sample2` nothing; a name that does not end as a sample's gives `None`.
pub fn before_sample(name: &str) -> Option<&str> {
    let name = name.trim_end_matches(|c: char| !c.is_alphabetic());
    let start = name.trim_end_matches(char::is_alphabetic);
    SAMPLE_WORDS.contains(&&name[start.len()..]).then(|| trimmed(start))
}
