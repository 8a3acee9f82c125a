//! Tells whether a source opens one file after another, as it does to go through all the tests.

use std::ops::Range;

use super::source::outline::Outline;
use super::source::tokens::{Syntax, Token};
use super::source::values::StringEvaluator;
use super::source::{Open, SourceFile, Sources};

/// The words that start a loop, with the usual macros.
const LOOPS: [&str; 12] =
    ["for", "while", "repeat", "loop", "FOR", "For", "FORU", "REP", "rep", "forn", "foru", "fto"];
/// So many places are followed up to their callers.
const MOST_PLACES: usize = 64;

/// The places where a source opens a file whose name is neither constant nor straight from the command line.
pub fn varying_opens(sources: &Sources, tokens: &[Token]) -> Vec<usize> {
    let outline = Outline::of(tokens);
    let evaluator = StringEvaluator::new(tokens, &sources.support().syntax);
    let varies = |Open { name, .. }: &Open| {
        !name.iter().any(|token| token.is_any(&["argv", "args", "paramstr"]))
            && evaluator.evaluate(name).is_none()
    };
    let opens = (sources.support().opens)(tokens).into_iter().filter(varies);
    opens.filter_map(|open| outline.place(open.name.first()?)).take(MOST_PLACES).collect()
}

/// Only [`varying_opens`] count.
pub fn opens_files_in_a_loop(sources: &Sources, file: &SourceFile) -> bool {
    let tokens = &file.tokens[..];
    let syntax = &sources.support().syntax;
    let mut places = varying_opens(sources, tokens);
    if places.is_empty() {
        return false;
    }
    let outline = Outline::of(tokens);
    let mut loops = Vec::<Range<usize>>::new();
    for (at, token) in tokens.iter().enumerate() {
        if token.is_any(&LOOPS) && loops.last().is_none_or(|outer| at >= outer.end) {
            loops.push(at..end_of_block(file, syntax, at, false));
        }
    }
    for next in 0..MOST_PLACES {
        let Some(&place) = places.get(next) else { break };
        if loops.iter().any(|body| body.contains(&place)) {
            return true;
        }
        if let Some(name) = outline.header_before(place).or_else(|| procedure_before(tokens, place))
            && place < end_of_block(file, syntax, name, true)
        {
            let uses = outline.places_of(&tokens[name].text).iter().filter(|&&used| used != name);
            places.extend(uses.take(MOST_PLACES));
        }
    }
    false
}

/// In Pascal, a procedure without parameters has no brackets.
fn procedure_before(tokens: &[Token], place: usize) -> Option<usize> {
    tokens[..place].iter().rposition(|token| token.is("procedure")).map(|keyword| keyword + 1)
}

/// The place after the loop or function that starts at `start`.
fn end_of_block(file: &SourceFile, syntax: &Syntax, start: usize, is_function: bool) -> usize {
    let tokens = &file.tokens;
    let indentation = |token: &Token| {
        let before = file.text.get(..token.place.start).unwrap_or_default();
        let line = &before[memchr::memrchr(b'\n', before).map_or(0, |end| end + 1)..];
        line.iter().take_while(|byte| byte.is_ascii_whitespace()).count()
    };
    let start_indentation = if syntax.by_lines { indentation(&tokens[start]) } else { 0 };
    let mut at = start;
    let mut depth = 0;
    while let Some(token) = tokens.get(at) {
        let is_last = if syntax.by_lines {
            if at > start && token.line > tokens[at - 1].line && indentation(token) <= start_indentation {
                return at;
            }
            false
        } else if syntax.blind_to_case {
            let closes = token.is_any(&["end", "until"]);
            depth += i32::from(token.is_any(&["begin", "case", "try", "repeat"])) - i32::from(closes);
            depth <= 0 && (closes || token.is(";") && !is_function)
        } else {
            token.is_any(&["{", ";"]) || token.is("#")
        };
        at += 1 + token.span;
        if is_last {
            break;
        }
    }
    at.min(tokens.len())
}
