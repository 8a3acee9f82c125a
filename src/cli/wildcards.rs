//! Expands `*.INP`, which the shells of Windows leave to each program.
//!
//! The value of a flag stays as it is, even without quotes, since PowerShell takes those off `--files "CAU1*"`.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use super::default_command::takes_value;
use crate::base::names::{folded, natural_order};
use crate::base::paths;

/// A pattern that matches nothing stays, and is later reported as a missing path.
pub fn expand(words: Vec<OsString>) -> Vec<OsString> {
    if !words.iter().any(|word| is_pattern(word) || word.as_encoded_bytes().starts_with(b"'")) {
        return words;
    }
    let mut expanded = Vec::new();
    let mut keeps_next = true;
    for word in words {
        let is_flag = word.as_encoded_bytes().starts_with(b"-");
        let found =
            if keeps_next || is_flag || !is_pattern(&word) { Vec::new() } else { matches(word.as_ref()) };
        keeps_next = !keeps_next && takes_value(&word);
        if found.is_empty() {
            expanded.push(without_single_quotes(word));
        }
        for path in found {
            let looks_like_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
            expanded.push(if looks_like_flag { Path::new(".").join(path) } else { path }.into());
        }
    }
    expanded
}

/// `cmd` keeps the quotes of `--files 'A*'`.
fn without_single_quotes(word: OsString) -> OsString {
    match word.to_str().and_then(|text| text.strip_prefix('\'')?.strip_suffix('\'')) {
        Some(inner) => inner.into(),
        None => word,
    }
}

/// Brackets are no pattern, since Themis names a submission `[contestant][problem].cpp`.
fn is_pattern(word: &OsStr) -> bool {
    word.as_encoded_bytes().iter().any(|byte| b"*?".contains(byte))
}

fn matches(pattern: &Path) -> Vec<PathBuf> {
    let mut found = vec![PathBuf::new()];
    for part in pattern.components() {
        match part {
            Component::Normal(name) if is_pattern(name) => {
                found = found.iter().flat_map(|folder| entries_like(folder, name)).collect();
            }
            _ => {
                for path in &mut found {
                    path.push(part);
                }
            }
        }
    }
    let wants_folders = pattern.to_string_lossy().ends_with(std::path::is_separator);
    found.retain(|path| if wants_folders { path.is_dir() } else { path.exists() });
    found.sort_by(|left, right| natural_order(left, right));
    found
}

/// Letter case does not count. As on other systems, `*` passes over names such as `.git`.
fn entries_like(folder: &Path, pattern: &OsStr) -> Vec<PathBuf> {
    let pattern = folded(pattern);
    let expression = regex::escape(&pattern).replace(r"\*", ".*").replace(r"\?", ".");
    let Ok(expression) = regex::Regex::new(&format!("^{expression}$")) else { return Vec::new() };
    let mut found = Vec::new();
    for entry in paths::tidy(folder).read_dir().into_iter().flatten().flatten() {
        let name = folded(entry.file_name());
        if expression.is_match(&name) && (pattern.starts_with('.') || !name.starts_with('.')) {
            found.push(folder.join(entry.file_name()));
        }
    }
    found
}
