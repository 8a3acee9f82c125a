//! The constants, functions and formats of the library that depend on `long`, and `RAND_MAX`.

use std::collections::HashSet;

use super::parts::Part;
use crate::base::names::matches_any;
use crate::program::languages::c::formats;
use crate::program::source::Edit;
use crate::program::source::tokens::{Kind, Token, arguments, before, follows, is_after};

/// Has a macro `inp2out_name` for each function that no other function can stand for.
pub const HEADER: &str = include_str!("../../compat/long.h");

/// What each name is replaced by.
const RENAMED: &str = "LONG_MAX=2147483647 __LONG_MAX__=2147483647 LONG_MIN=(-2147483647-1) ULONG_MAX=4294967295U \
    __SIZEOF_LONG__=4 RAND_MAX=32767 atol=atoi stol=stoi ldiv=div ldiv_t=div_t __builtin_labs=__builtin_abs \
    __builtin_clzl=__builtin_clz __builtin_ctzl=__builtin_ctz __builtin_ffsl=__builtin_ffs \
    __builtin_clrsbl=__builtin_clrsb __builtin_popcountl=__builtin_popcount __builtin_parityl=__builtin_parity \
    __builtin_saddl_overflow=__builtin_sadd_overflow __builtin_uaddl_overflow=__builtin_uadd_overflow \
    __builtin_ssubl_overflow=__builtin_ssub_overflow __builtin_usubl_overflow=__builtin_usub_overflow \
    __builtin_smull_overflow=__builtin_smul_overflow __builtin_umull_overflow=__builtin_umul_overflow";
const WRAPPED: [&str; 10] =
    ["labs", "strtol", "strtoul", "stoul", "lround", "lroundf", "lroundl", "lrint", "lrintf", "lrintl"];

/// Each function comes with the number of arguments before its format. [`HEADER`] lacks the wide ones.
#[rustfmt::skip]
const FORMATTERS: [(&str, usize); 20] = [
    ("printf", 0), ("scanf", 0), ("fprintf", 1), ("fscanf", 1), ("sprintf", 1), ("sscanf", 1), ("snprintf", 2),
    ("vprintf", 0), ("vscanf", 0), ("vfprintf", 1), ("vfscanf", 1), ("vsprintf", 1), ("vsscanf", 1), ("vsnprintf", 2),
    ("wprintf", 0), ("wscanf", 0), ("fwprintf", 1), ("fwscanf", 1), ("swprintf", 2), ("swscanf", 1),
];
const OF_TESTLIB: [(&str, usize); 6] =
    [("format", 0), ("quitf", 1), ("quitp", 1), ("ensuref", 1), ("quitif", 2), ("expectedButFound", 3)];

pub struct Library<'a> {
    /// The names that the source gives to things of its own.
    own: HashSet<&'a str>,
    /// Some format is not a plain string in its call, so all are rewritten as the program runs.
    has_hidden_formats: bool,
}

impl<'a> Library<'a> {
    pub fn of(parts: impl Iterator<Item = Part<'a>>) -> Self {
        let mut own = HashSet::new();
        let mut has_other_format = false;
        let mut may_have_long_format = false;
        for part in parts {
            own.extend(part.defined());
            let body = part.body();
            for (index, token) in body.iter().enumerate() {
                let is_declared = before(body, index, 1).is_some_and(|kind| {
                    kind.kind == Kind::Word
                        && !kind.is_any(&[
                            "return", "else", "do", "case", "sizeof", "defined", "and", "or", "not", "xor",
                        ])
                });
                if is_declared && !token.is("ldiv_t") && token.kind == Kind::Word {
                    own.insert(&token.text[..]);
                }
                may_have_long_format |= may_be_in_long_format(token);
                if let Some(&(_, position)) = FORMATTERS.iter().find(|(name, _)| token.is(name)) {
                    has_other_format |= plain_format(body, index, position).is_none();
                }
            }
        }
        Self { own, has_hidden_formats: has_other_format && may_have_long_format }
    }

    /// Tells whether `edit` needs [`HEADER`].
    pub fn needs_header((_, new): &Edit) -> bool {
        new.starts_with(b"inp2out_") && new != b"inp2out_long"
    }

    pub fn edits(&self, tokens: &[Token], text: &[u8], has_testlib: bool) -> Vec<Edit> {
        let mut edits = Vec::new();
        let of_testlib = if has_testlib { &OF_TESTLIB[..] } else { &[] };
        for (index, token) in tokens.iter().enumerate() {
            if token.kind != Kind::Word {
                continue;
            }
            let name = &token.text[..];
            if let Some(&(_, position)) = of_testlib.iter().find(|(known, _)| name == *known) {
                edits.extend(narrowed_format(tokens, index, position, text));
            }
            let is_member =
                is_after(tokens, index, 1, &["."]) || index >= 2 && follows(tokens, index - 2, &["-", ">"]);
            if is_member
                || is_after(tokens, index, 1, &["defined"])
                || is_after(tokens, index, 2, &["defined"])
            {
                continue;
            }
            // A macro of the header cannot follow `std::`.
            let wrapped = || {
                let scope = if is_after(tokens, index, 1, &["::"]) {
                    1 + usize::from(is_after(tokens, index, 2, &["std"]))
                } else {
                    0
                };
                (tokens[index - scope].place.start..token.place.end, format!("inp2out_{name}").into_bytes())
            };
            if let Some(&(_, position)) = FORMATTERS.iter().find(|(known, _)| name == *known) {
                if self.has_hidden_formats {
                    edits.push(wrapped());
                } else {
                    edits.extend(narrowed_format(tokens, index, position, text));
                }
            } else if self.own.contains(name) {
                continue;
            } else if WRAPPED.contains(&name) && follows(tokens, index + 1, &["("]) {
                edits.push(wrapped());
            } else if let Some(new) =
                RENAMED.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
            {
                edits.push((token.place.clone(), new.into()));
            } else if self.has_hidden_formats && is_wide_format_macro(name) {
                // Here `PRId64` is "ld", which would be taken for a format of 32 bits.
                edits.push((token.place.clone(), format!("\"ll{}\"", &name[3..4]).into()));
            }
        }
        edits
    }
}

fn is_wide_format_macro(name: &str) -> bool {
    let Some(rest) = name.strip_prefix("PRI").or(name.strip_prefix("SCN")) else { return false };
    let size = rest.strip_prefix(['d', 'i', 'o', 'u', 'x', 'X']);
    size.is_some_and(|size| matches_any(size, "64 LEAST64 FAST16 FAST32 FAST64 MAX PTR"))
}

/// The format of the call at `index`, if that is one string.
fn plain_format(tokens: &[Token], index: usize, position: usize) -> Option<&Token> {
    if !follows(tokens, index + 1, &["("]) {
        return None;
    }
    match arguments(&tokens[index + 1..]).get(position) {
        Some([format]) if format.is_string() => Some(format),
        _ => None,
    }
}

fn narrowed_format(tokens: &[Token], index: usize, position: usize, text: &[u8]) -> Vec<Edit> {
    plain_format(tokens, index, position).map_or(Vec::new(), |format| formats::resized(format, text, "l", ""))
}

/// `%ld`, `%5lu`, or a string or a character that may be a piece of one.
fn may_be_in_long_format(token: &Token) -> bool {
    let is_long = |piece: &str| {
        let rest = piece.trim_start_matches(|c| "-+ #'.*$0123456789".contains(c)).strip_prefix('l');
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['d', 'i', 'o', 'u', 'x', 'X', 'n']))
    };
    token.is_string() && token.text.split('%').any(is_long)
}

pub fn has_long_format(token: &Token) -> bool {
    token.text.contains('%') && may_be_in_long_format(token)
}
