//! `%I64d`, which other C libraries than Windows' take for a 32-bit number that is 64 characters wide.
//!
//! A string that is plainly a format is rewritten in the copy. Any other string may be mere text, so it stays,
//! and `compat/i64.c` rewrites it if it reaches `printf` or `scanf` at run time.

use std::ffi::OsString;
use std::path::Path;

use super::source::may_hold;
use crate::program::build::{Build, BuildError};
use crate::program::source::tokens::{LONGEST_TEXT, Token, calls, contains, follows, is_after};
use crate::program::source::{Edit, SourceFile};

const WRAPPERS: &str = include_str!("../compat/i64.c");

/// Each function comes with the number of arguments before its format.
const FUNCTIONS: [(&str, usize); 7] = [
    ("printf", 0),
    ("scanf", 0),
    ("fprintf", 1),
    ("fscanf", 1),
    ("sprintf", 1),
    ("sscanf", 1),
    ("snprintf", 2),
];

/// Rewrites each string that is the whole format of a call.
pub fn patch(file: &SourceFile) -> Vec<Edit> {
    let tokens = &file.tokens;
    let mut edits = Vec::new();
    for (name, position) in FUNCTIONS {
        if contains(tokens, &["define", name]) {
            continue;
        }
        for (index, items) in calls(tokens, &[name]) {
            let is_method = is_after(tokens, index, 1, &[".", ">"]);
            if !is_method
                && let Some([format]) = items.get(position)
                && format.place.len() <= LONGEST_TEXT
            {
                edits.extend(rewritten(format, &file.text));
            }
        }
    }
    edits
}

/// A judge links no wrappers, so there each string is taken for a format unless it is plainly printed.
pub fn patch_for_export(_: &Path, text: &[u8], tokens: &[Token]) -> Vec<Edit> {
    possible_formats(tokens).flat_map(|string| rewritten(string, text)).collect()
}

pub fn has_i64(tokens: &[Token], text: &[u8]) -> bool {
    possible_formats(tokens).any(|string| !resized(string, text, "I64", "").is_empty())
}

fn possible_formats(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let is_printed = |index: usize| {
        [["<", "<"], ["puts", "("], ["fputs", "("]]
            .iter()
            .any(|start| index >= 2 && follows(tokens, index - 2, start))
    };
    (0..tokens.len()).filter(move |&index| !is_printed(index)).map(|index| &tokens[index])
}

fn rewritten(string: &Token, text: &[u8]) -> Vec<Edit> {
    [resized(string, text, "I64", "ll"), resized(string, text, "I32", "")].concat()
}

/// Gives the size `new` to each whole number that has the size `old` in a format.
pub fn resized(string: &Token, text: &[u8], old: &str, new: &str) -> Vec<Edit> {
    let text = if string.is_string() { &text[..string.place.end] } else { return Vec::new() };
    let mut edits = Vec::new();
    let mut at = string.place.start;
    while let Some(distance) = text.get(at..).and_then(|rest| memchr::memchr(b'%', rest)) {
        at += distance + 1;
        at += text[at..].iter().take_while(|byte| b"-+ #'.*$0123456789".contains(byte)).count();
        if let Some([kind, ..]) = text[at..].strip_prefix(old.as_bytes())
            && b"diouxXn".contains(kind)
        {
            edits.push((at..at + old.len(), new.into()));
        }
        // The first character of a set may be `]`.
        if let [b'[', b'^', _, rest @ ..] | [b'[', _, rest @ ..] = &text[at..] {
            at = text.len() - rest.len() + memchr::memchr(b']', rest).unwrap_or(rest.len());
        }
        at += 1;
    }
    edits
}

/// Compiles the wrappers if a format may still need them. Returns the arguments that link them in.
pub fn wrappers(build: &Build) -> Result<Vec<OsString>, BuildError> {
    let flags = build.flags(&[]);
    let is_there = |piece: &&str| {
        may_hold(build.sources, piece) || flags.iter().any(|flag| flag.to_string_lossy().contains(piece))
    };
    // A format may be split anywhere: `"%I" "64d"`.
    if !["I64", "I32", "%I", "\"64", "\"32", "I6\""].iter().any(is_there) {
        return Ok(Vec::new());
    }
    build.add("compat/i64.c", WRAPPERS.as_bytes())?;
    build.compile(super::hook_compiler(build).with(["-O1", "compat/i64.c", "-o", "compat/i64.o"]))?;
    if cfg!(target_vendor = "apple") {
        return Ok(vec!["compat/i64.o".into()]);
    }
    let names = WRAPPERS.lines().filter_map(|line| line.strip_prefix("WRAP("));
    let names = names.flat_map(|line| line.split(", ").take(2));
    Ok(names.map(|name| format!("-Wl,--wrap={name}").into()).chain(["compat/i64.o".into()]).collect())
}
