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
/// Other names for a folder of tests. It has its problem's name from the folder above.
const TEST_FOLDERS: &str = "testcase testcases testdata testset teste testes testy testi testove testovi testai testid \
    tesztek testfall pruebas casos тесты тести тестове";
const SUBTASK_WORDS: [&str; 7] = ["subtask", "subtarefa", "subtarea", "sub", "group", "batch", "st"];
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
    !letters.is_empty() && TEST_WORDS.contains(&word) || is_folder_of_tests(word) || is_folder_of_tests(name)
}

pub fn is_folder_of_tests(name: &str) -> bool {
    TEST_FOLDERS.split(' ').any(|known| known == name)
}

/// What the tests of one series share: `add` for `add1`, `add1a`, `add_2_03` and `add-subtask1-0`.
///
/// `has_source` tells that a name with a number is a problem's own, as `bai1` is in `bai1_03`.
pub fn before_label(name: &str, has_source: impl Fn(&str) -> bool) -> Option<&str> {
    let is_problem = |name: &str| is_numbered_problem(name) || has_source(name);
    let head = name.trim_end_matches(|c: char| !c.is_ascii_digit());
    if head != name && is_numbered_problem(head) {
        return None;
    }
    let start = trimmed(before_number(head)?);
    let outer = before_number(start).unwrap_or(start);
    let word = trimmed(outer).rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    if SUBTASK_WORDS.contains(&word) && word != trimmed(outer) {
        let start = trimmed(trimmed(outer).strip_suffix(word)?);
        return Some(if is_problem(start) { start } else { trimmed(before_number(start).unwrap_or(start)) });
    }
    let has_two_numbers = trimmed(outer) != outer && !is_problem(start);
    Some(if has_two_numbers { trimmed(outer) } else { start })
}

/// A folder that holds a part of a problem's tests, such as `Sub1` or `secret`.
pub fn is_subtask(name: &str) -> bool {
    letters(name) == "secret" || is_of_samples(name) || is_numbered_subtask(name)
}

pub fn is_numbered_subtask(name: &str) -> bool {
    before_number(&letters(name)).is_some_and(|word| SUBTASK_WORDS.contains(&word))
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
