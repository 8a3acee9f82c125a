//! The names that judges can take.

use unicode_normalization::UnicodeNormalization;

/// Only `a-z` and `0-9`, as judges name problems: `Bài 1` is `bai1`.
pub fn as_code(name: &str) -> String {
    let code: String =
        name.to_lowercase().replace('đ', "d").nfd().filter(char::is_ascii_alphanumeric).collect();
    if code.is_empty() { "problem".into() } else { code }
}

pub fn safe_on_windows(name: &str) -> String {
    name.replace(|character: char| character.is_control() || "<>:\"|?*/\\".contains(character), "_")
}
