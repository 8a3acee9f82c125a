//! The words in the name of a source or a folder, and what they say of a program.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::stems;
use crate::base::names::folded;

pub const SOLUTION_NAMES: [&str; 6] = ["main", "sol", "solution", "solve", "ac", "code"];
pub const CHECKER_NAMES: [&str; 3] = ["check", "checker", "chk"];
#[rustfmt::skip]
const RIGHT: [&str; 14] = [
    "ac", "accepted", "full", "sol", "solution", "solutions", "main", "model", "official", "correct", "std", "jury",
    "chuan", "dapan",
];
#[rustfmt::skip]
const WEAK: [&str; 25] = [
    "bf", "wa", "tle", "tl", "mle", "rte", "slow", "naive", "wrong", "sai", "sub", "subtask", "partial", "partially",
    "exceeded", "error", "incorrect", "old", "bad", "bug", "brut", "stupid", "silly", "krivo", "bulan",
];
/// These count inside a longer word too.
const WEAK_PARTS: [&str; 4] = ["brute", "trau", "vetcan", "tempcoderunner"];
#[rustfmt::skip]
const JURY: [&str; 14] = [
    "gen", "gens", "sinh", "chk", "val", "grader", "stress", "maketest", "taotest", "sinhtest", "gentest", "testgen",
    "trinhcham", "testlib",
];
/// These count at the start of a longer word too.
const JURY_STARTS: [&str; 5] = ["check", "generat", "validat", "interact", "verif"];
/// A folder of such a name sorts programs, and names no problem or contest.
#[rustfmt::skip]
const PLAIN: [&str; 33] = [
    "code", "codes", "src", "source", "sources", "sourcecode", "sols", "solve", "submissions", "loigiai", "baigiai",
    "bailam", "cpp", "pascal", "python", "java", "tasks", "problems", "contestants", "files", "author",
    "authors", "prog", "surse", "solutii", "rozwiazania", "rjesenja", "riesenia", "solucoes", "soluciones", "soluzioni",
    "solusi", "решения",
];
/// A name has a run for each pair of its words, so a long name is cut.
const MOST_WORDS: usize = 12;

/// Without diacritics and separators. A number is a word of its own, with no zeros in front.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.replace('đ', "d").nfd().filter(|&c| !is_combining_mark(c)).collect();
    let class = |c: &char| (c.is_alphabetic(), c.is_ascii_digit());
    let chunks =
        letters.chunk_by(|a, b| class(a) == class(b)).filter(|chunk| class(&chunk[0]) != (false, false));
    let word = |chunk: &[char]| {
        let zeros = chunk[..chunk.len() - 1].iter().take_while(|&&c| c == '0').count();
        chunk[zeros..].iter().collect()
    };
    chunks.map(word).collect()
}

pub fn of_source(source: &Path) -> Vec<String> {
    words(&stems::of(source))
}

/// An archive counts as a folder without its extension.
pub fn of_folder(name: impl AsRef<std::ffi::OsStr>) -> Vec<String> {
    let name = folded(name);
    words([".zip", ".rar", ".7z"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name))
}

/// The names that may lie in a longer name: `sum` in `sum_ac`, `SumTrau`, `sum2` and `bai1 sum`.
pub fn parts(words: &[String]) -> Vec<String> {
    let words = &words[..words.len().min(MOST_WORDS)];
    let runs =
        (0..words.len()).flat_map(|start| (start..words.len()).map(move |end| words[start..=end].concat()));
    let whole = words.concat();
    let marks = RIGHT.iter().chain(&WEAK).chain(&WEAK_PARTS).chain(&SOLUTION_NAMES);
    let unmarked = marks.flat_map(|mark| [whole.strip_suffix(mark), whole.strip_prefix(mark)]).flatten();
    runs.chain(unmarked.filter(|name| name.len() > 1).map(String::from)).collect()
}

/// The names that a problem in a folder of these words goes by: `Bai 1 - SUM tests` is also `bai1` and `sum`.
pub fn aliases(words: &[String]) -> Vec<String> {
    let is_filler = |word: &&String| word.starts_with("test") && stems::is_about_tests(word);
    let rest: Vec<_> = words.iter().filter(|word| !is_filler(word)).cloned().collect();
    let label = match &rest[..] {
        [word, number, _, ..] if stems::is_numbered_problem(&format!("{word}{number}")) => 2,
        [first, second, ..] if (first.len() == 1 || is_number(first)) && !is_number(second) => 1,
        _ => 0,
    };
    vec![words.concat(), rest.concat(), rest[..label].concat(), rest[label..].concat()]
}

/// Every contest has a `bai1`, so a distant `bai1` is most likely another contest's.
pub fn is_common(name: &str) -> bool {
    stems::is_numbered_problem(name)
        || stems::is_about_tests(name)
        || name.chars().count() == 1
        || SOLUTION_NAMES.contains(&name)
}

pub fn is_plain_folder(words: &[String]) -> bool {
    let name = words.concat();
    [&PLAIN[..], &RIGHT, &WEAK, &WEAK_PARTS].iter().any(|list| list.contains(&&name[..]))
        || stems::is_about_tests(&name) && !words.iter().any(|word| is_number(word))
}

pub fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The points in a name such as `sum-100` or `anna_40p`. A small number counts sources.
pub fn score(words: &[String]) -> Option<u32> {
    let numbers = words.iter().filter_map(|word| word.parse().ok());
    numbers.filter(|number| (20..=100).contains(number) && number % 5 == 0).max()
}

pub fn says_right(word: &str) -> bool {
    RIGHT.contains(&word)
}

pub fn says_weak(word: &str) -> bool {
    WEAK.contains(&word) || WEAK_PARTS.iter().any(|part| word.contains(part))
}

/// A generator, validator, interactor or checker.
pub fn says_jury(word: &str) -> bool {
    JURY.contains(&word)
        || JURY_STARTS.iter().any(|start| word.starts_with(start))
        || word.ends_with("checker")
}
