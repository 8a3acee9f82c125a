//! What the name of a file says about its purpose. These are only hints, which a run then confirms.

use std::path::Path;

use crate::base::names::{folded, matches_any, unicode};
use crate::program::is_input_like;

/// The last part of a path, with either slash, as Windows compares it.
pub fn key(name: &str) -> String {
    folded(last_part(name))
}

pub fn last_part(name: &str) -> &str {
    name.rsplit(['/', '\\', ':']).next().unwrap_or(name)
}

pub fn stem(key: &str) -> &str {
    key.rsplit_once('.').map_or(key, |(stem, _)| stem)
}

fn extension(key: &str) -> &str {
    key.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Tells whether two names differ in their numbers, and in nothing else.
pub fn are_in_series(first: &str, second: &str) -> bool {
    let without_digits = |name: &str| folded(name).replace(|digit: char| digit.is_ascii_digit(), "");
    folded(first) != folded(second) && without_digits(first) == without_digits(second)
}

pub fn is_log_like(key: &str) -> bool {
    let starts = ["debug", "dbg", "trace", "stderr", "error", "log_"];
    ["log", "err", "dbg", "tmp"].contains(&extension(key))
        || ["log", "err", "tmp", "temp", "gmon"].contains(&stem(key))
        || starts.iter().any(|start| key.starts_with(start))
}

/// Tells whether a text has a word with which programs report on their work.
pub fn is_progress_like(text: &str) -> bool {
    let words = "ok done finish* complete* success* written wrote writing saved saving processing processed working \
        running solving solved computing calculating loading reading generat* passed progress elapsed xong ghi hoàn đang đã";
    text.split(|letter: char| !letter.is_alphabetic()).any(|word| matches_any(&word.to_lowercase(), words))
}

/// Loaders, shells and interpreters look for such names in the working folder by themselves.
pub fn is_for_runtime(name: &str) -> bool {
    let key = key(name);
    let is_hidden =
        name.split('/').any(|part| part.starts_with('.') && !part.contains('\\')) && !is_input_like(name);
    let folders =
        ["tls", "glibc-hwcaps", "x86_64", "haswell", "avx512_1", "aarch64", "node_modules", "__pycache__"];
    is_hidden
        || key.starts_with('<')
        || key.contains(".so.")
        || ["so", "py", "pyc", "class", "jar", "js", "pm", "rb"].contains(&extension(&key))
        || ["package.json", "pyvenv.cfg", "pybuilddir.txt"].contains(&&key[..])
        || folders.contains(&&key[..])
}

/// Tells whether a path outside the program's folder comes from the program's author, and not from its runtime.
pub fn is_authors(path: &Path) -> bool {
    let name = unicode(path.file_name().unwrap_or_default());
    let is_data = ["txt", "dat", "data", "csv", "out", "ans"].contains(&extension(&folded(&name)));
    let is_installed = || {
        let folders = ["lib", "lib64", "share", "bin", "site-packages", "dist-packages"];
        path.iter().any(|part| folders.iter().any(|folder| part == *folder))
    };
    let is_systems = || ["/proc", "/sys", "/etc"].iter().any(|folder| path.starts_with(folder));
    (is_input_like(&name) || is_data && !is_installed()) && !is_systems()
}
