//! The PATHs that come from another program, such as git.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::{ByteSlice, ByteVec};

use super::args::TestArgs;
use crate::base::{fail, paths, say};

const STANDARD_INPUT: &str = "-";

pub fn are_on_standard_input(tests: &TestArgs) -> bool {
    tests.paths.iter().any(|path| path.as_os_str() == STANDARD_INPUT)
}

/// Puts the paths on standard input in the place of `-`, and finds the changed files of `--affected`.
pub fn expand(tests: &mut TestArgs) -> Result<()> {
    let is_dash = |path: &PathBuf| path.as_os_str() == STANDARD_INPUT;
    let mut listed = Vec::new();
    if are_on_standard_input(tests) {
        let mut bytes = Vec::new();
        io::stdin()
            .read_to_end(&mut bytes)
            .with_context(|| say!("cannot read the paths on standard input"))?;
        listed = split(&bytes);
        if listed.is_empty() && tests.paths.len() == 1 && !tests.affected {
            fail!("standard input names no path, so there is nothing to do");
        }
    }
    let mut all = Vec::new();
    for path in std::mem::take(&mut tests.paths) {
        if is_dash(&path) {
            all.append(&mut listed);
        } else if tests.affected && path.symlink_metadata().is_err() {
            // `$(git diff --name-only)` keeps the quotes, and `xargs` takes them off but keeps the escapes.
            let word = path.as_os_str().as_encoded_bytes();
            all.push(
                unquoted(word)
                    .or_else(|| unescaped(word).filter(|name| !name.is_ascii()))
                    .map_or(path, path_of),
            );
        } else {
            all.push(path);
        }
    }
    if tests.affected {
        all.retain(|path| !path.as_os_str().is_empty());
        all = all.iter().map(|path| changed_file(path)).collect();
    }
    tests.paths = all;
    Ok(())
}

/// Without `--relative`, git names a file from the top of the checkout.
fn changed_file(path: &Path) -> PathBuf {
    let found = paths::find_at_start(Path::new(""), path);
    if found.symlink_metadata().is_ok() || paths::folder_of(&found).is_dir() && found.iter().count() > 1 {
        return found;
    }
    let here = paths::real(Path::new("."));
    let Some(top) = paths::top_of_checkout(&here) else { return found };
    let from_top = top.join(path);
    if from_top.exists() || from_top.starts_with(&here) { paths::way_from(&here, &from_top) } else { found }
}

fn split(bytes: &[u8]) -> Vec<PathBuf> {
    if bytes.contains(&0) {
        return bytes
            .split_str("\0")
            .filter(|name| !name.is_empty())
            .map(|name| path_of(name.into()))
            .collect();
    }
    let lines = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).lines();
    lines
        .filter(|line| !line.trim_ascii().is_empty())
        .map(|line| path_of(unquoted(line).unwrap_or(line.into())))
        .collect()
}

fn path_of(name: Vec<u8>) -> PathBuf {
    name.into_path_buf().unwrap_or_else(|error| error.into_vec().into_path_buf_lossy())
}

/// Git writes `"b\303\240i 1.inp"` for `bài 1.inp`.
fn unquoted(line: &[u8]) -> Option<Vec<u8>> {
    unescaped(line.strip_prefix(b"\"")?.strip_suffix(b"\"")?)
}

/// `None` if a backslash starts no escape of C.
fn unescaped(mut text: &[u8]) -> Option<Vec<u8>> {
    let mut name = Vec::new();
    while let Some(&byte) = text.split_off_first() {
        if byte != b'\\' {
            name.push(byte);
        } else if let Some(place) = b"abtnvfr\"\\".iter().position(|letter| Some(letter) == text.first()) {
            name.push(b"\x07\x08\t\n\x0B\x0C\r\"\\"[place]);
            text = &text[1..];
        } else {
            name.push(u8::from_str_radix(str::from_utf8(text.split_off(..3)?).ok()?, 8).ok()?);
        }
    }
    Some(name)
}
