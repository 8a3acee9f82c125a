//! The type `long` and its literals become `int`, which has the same 32 bits as `long` on Windows.
//!
//! A form that is not understood, such as `long long` pasted by a macro, becomes `int int`, which no compiler takes.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::parts::Part;
use crate::program::source::Edit;
use crate::program::source::tokens::{LONGEST_EXPRESSION, Token, follows};

const TYPE_WORDS: [&str; 6] = ["long", "int", "unsigned", "signed", "double", "const"];
/// Stands for `long` in a source that makes `long` a macro, so that the preprocessor still decides what it means.
const STAND_IN: &str = "inp2out_long";
const STAND_IN_AS_INT: &str = "#define inp2out_long int\n";

/// Tells whether some type has one `long`, as against `long long` or `long double`.
pub fn has_bare_long(tokens: &[Token]) -> bool {
    let mut types = tokens.chunk_by(|a, b| a.is_any(&TYPE_WORDS) && b.is_any(&TYPE_WORDS));
    types.any(|words| {
        let count = |wanted| words.iter().filter(|word| word.is(wanted)).count();
        count("long") == 1 && count("double") == 0
    })
}

/// What the macros of a program do to its types.
#[derive(Default)]
pub struct Types<'a> {
    /// The macros that may be a part of a type, as `L` is in `#define L long`.
    pieces: HashMap<&'a str, &'a [Token]>,
    is_int_a_macro: bool,
    is_long_a_macro: bool,
}

impl<'a> Types<'a> {
    pub fn of(parts: impl Iterator<Item = Part<'a>>) -> Self {
        let mut types = Self::default();
        let mut defined = HashSet::new();
        for part in parts {
            let Some(name) = part.defined() else { continue };
            let body = part.body();
            let is_piece = !body.is_empty()
                && body.iter().all(|word| word.is_any(&TYPE_WORDS) && !word.is(name))
                && body.iter().filter(|word| word.is("long")).count() < 2;
            if defined.insert(name) && is_piece && name != "long" {
                types.pieces.insert(name, body);
            } else {
                types.pieces.remove(name);
            }
        }
        types.is_int_a_macro = defined.contains("int");
        types.is_long_a_macro = defined.contains("long");
        types
    }

    /// The lines that the edits need before the source.
    pub fn prelude(&self) -> &'static str {
        if self.is_long_a_macro { STAND_IN_AS_INT } else { "" }
    }

    pub fn edits(&self, part: Part) -> Vec<Edit> {
        let mut edits = Vec::new();
        if let [hash, order, name, ..] = part.tokens
            && self.is_long_a_macro
            && hash.is("#")
            && name.is("long")
            && order.is_any(&["define", "undef"])
        {
            let next = if order.is("define") { &format!("#define {STAND_IN}") } else { STAND_IN_AS_INT };
            edits.push((hash.place.start..name.place.end, format!("#undef {STAND_IN}\n{next}").into()));
        }
        let is_piece = |token: &Token| !token.is_string() && self.pieces.contains_key(&token.text[..]);
        let is_part = |token: &Token| token.is_any(&TYPE_WORDS) || is_piece(token);
        for run in part.body().chunk_by(|a, b| is_part(a) && is_part(b)) {
            if run.len() == 1 && !run[0].is("long") {
                continue;
            }
            let words: Vec<_> = run.iter().flat_map(|token| self.expanded(token)).collect();
            let longs = words.iter().filter(|word| word.is("long")).count();
            let is_bare = longs == 1 && !words.iter().any(|word| word.is("double"));
            let narrow = if !is_bare {
                "long"
            } else if self.is_long_a_macro && part.defined() != Some("long") {
                STAND_IN
            } else if words.iter().any(|word| word.is_any(&["int", "signed", "unsigned"])) {
                ""
            } else if self.is_int_a_macro && part.defined() != Some("int") {
                "signed"
            } else {
                "int"
            };
            for token in run {
                if is_bare && token.is("long") || longs > 0 && is_piece(token) {
                    let mut new = Vec::new();
                    for word in self.expanded(token) {
                        new.push(if word.is("long") { narrow } else { &word.text[..] });
                    }
                    edits.push((token.place.clone(), new.join(" ").into()));
                }
            }
        }
        edits
    }

    fn expanded<'b>(&'b self, token: &'b Token) -> &'b [Token] {
        self.pieces.get(&token.text[..]).copied().unwrap_or(std::slice::from_ref(token))
    }
}

/// `1L` loses its suffix. A number that is too large for 32 bits is a `long long` on Windows, whatever its suffix.
///
/// A source with `int64_t` keeps its plain large numbers, since here both are `long`, and `max` needs equal types.
pub fn literals(tokens: &[Token], text: &[u8], has_int64_t: bool) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut end = 0;
    for token in tokens {
        let start = token.place.start;
        if token.is_string() || start < end || !text[start].is_ascii_digit() {
            continue;
        }
        end = number_end(text, start);
        let number = String::from_utf8_lossy(&text[start..end]).to_ascii_lowercase().replace('\'', "");
        let digits = number.trim_end_matches(['l', 'u']);
        let suffix = &number[digits.len()..];
        let (radix, digits) = match digits.split_at_checked(2) {
            Some(("0x", rest)) => (16, rest),
            Some(("0b", rest)) => (2, rest),
            _ => (if digits.starts_with('0') { 8 } else { 10 }, digits),
        };
        let Ok(value) = u64::from_str_radix(digits, radix) else { continue };
        if text[..start].ends_with(b".") || suffix.contains("ll") {
            continue;
        }
        let sign = if suffix.contains('u') { "U" } else { "" };
        let fits = value < if sign.is_empty() && radix == 10 { 1 << 31 } else { 1 << 32 };
        if suffix.contains('l') || !fits && !has_int64_t {
            edits.push((end - suffix.len()..end, [sign, if fits { "" } else { "LL" }].concat().into()));
        }
    }
    edits
}

/// The tokens cut `1.5e-9L` into several.
fn number_end(text: &[u8], start: usize) -> usize {
    let mut end = start + 1;
    while let Some(&byte) = text.get(end)
        && (byte.is_ascii_alphanumeric()
            || b"._'".contains(&byte)
            || b"+-".contains(&byte) && b"eEpP".contains(&text[end - 1]))
    {
        end += 1;
    }
    end
}

/// The places of the overloads for `long` that only repeat one for `int`, as in many templates for debugging.
///
/// Such an overload stays as it is. It would otherwise clash with its twin, which now gets its calls.
pub fn twin_overloads(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut for_int = HashSet::new();
    let mut for_long = Vec::new();
    for (index, open) in tokens.iter().enumerate().skip(2) {
        let close = index + open.span;
        if !tokens[index - 2].is("void") || !open.is("(") || !follows(tokens, close, &[")", "{"]) {
            continue;
        }
        let Some(function) = tokens.get(index - 1..close + 2 + tokens[close + 1].span) else { continue };
        if function.len() > LONGEST_EXPRESSION {
            continue;
        }
        let has_long = has_bare_long(&tokens[index..close]);
        let mut words = Vec::new();
        for token in function {
            if !(token.is_any(&["int", "signed", "int32_t"]) || has_long && token.is("long")) {
                words.push(&token.text);
            }
        }
        if has_long {
            for_long.push((words, open.place.start..function[function.len() - 1].place.end));
        } else {
            for_int.insert(words);
        }
    }
    for_long.into_iter().filter(|(words, _)| for_int.contains(words)).map(|(_, place)| place).collect()
}
