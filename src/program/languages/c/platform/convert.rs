//! Rewrites the copies, so that they mean here what they mean on Windows.
//!
//! The new text needs no option of the compiler, so a judge can build it too.

use super::library::{HEADER, Library, has_long_format};
use super::long::{self, Types, has_bare_long};
use super::parts::{Part, parts};
use crate::base::{Message, say};
use crate::model::Language;
use crate::program::languages::c::source::includes_testlib;
use crate::program::source::tokens::{C_LIKE, Token, calls, contains, follows, lines, tokenize};
use crate::program::source::{Edit, Sources, edited, is_testlib, may_be_thinned};

const RAND: &str = include_str!("../../compat/rand.h");
/// The `random_shuffle` of Clang's library does not call `rand`.
const NEEDS_GCC_LIBRARY: &str =
    "#ifdef _LIBCPP_VERSION\n#error random_shuffle needs the library of GCC\n#endif\n";
const OF_ONE_SYSTEM: &str = "\n#error this `long` is in a branch that Windows may not take\n";
/// With these words, a program can tell `long` from an `int` of the same width.
const COMPARES_TYPES: [&str; 7] =
    ["is_same", "is_same_v", "same_as", "typeid", "_Generic", "__builtin_types_compatible_p", "catch"];

/// The text of each file. The error says why the meaning cannot be kept.
pub fn converted(sources: &Sources) -> Result<Vec<Vec<u8>>, Message> {
    // The source comes from a package of ours.
    if !sources.is_of_contestant && sources.has_text("inp2out_narrowed(") {
        return Ok(sources.files.iter().map(|file| file.text.clone()).collect());
    }
    if !sources.is_complete {
        return Err(say!("not all of its text can be read, as when a macro names a header"));
    }
    // testlib is right with either width, and has overloads for both `int` and `long`.
    let mut tokens = Vec::new();
    for file in &sources.files {
        tokens.push(if is_testlib(&file.original) { Vec::new() } else { tokenize(&file.text, &C_LIKE) });
    }
    let files: Vec<_> = tokens.iter().map(|tokens| parts(tokens, false)).collect();
    let all_parts = || files.iter().flatten().copied();
    let types = Types::of(all_parts());
    let library = Library::of(all_parts());
    let quoters: Vec<_> =
        all_parts().filter(|&part| quotes_argument(part)).filter_map(Part::defined).collect();
    let has_int64_t = sources.has_any("int64_t uint64_t");
    let has_testlib = includes_testlib(sources);

    let mut texts = Vec::new();
    let mut needs_header = false;
    for ((file, tokens), parts) in sources.files.iter().zip(&tokens).zip(&files) {
        let mut edits = Vec::new();
        for &part in parts {
            let body = part.body();
            if part.is_of_one_system && (has_bare_long(body) || body.iter().any(has_long_format)) {
                let start = part.tokens[0].place.start - usize::from(part.tokens[0].is_string());
                edits.push((start..start, OF_ONE_SYSTEM.into()));
            }
            edits.extend(types.edits(part));
            edits.extend(library.edits(body, &file.text, has_testlib));
            edits.extend(long::literals(body, &file.text, has_int64_t));
        }
        for twin in long::twin_overloads(tokens) {
            edits.retain(|(place, _)| !twin.contains(&place.start));
        }
        require_plain(tokens, &edits, &quoters)?;
        needs_header |= edits.iter().any(Library::needs_header);
        texts.push(edited(&file.text, edits));
    }

    let prelude = [if needs_header { HEADER } else { "" }, types.prelude()].concat();
    if !prelude.is_empty() {
        // The guard is for a package, whose main file includes the other sources.
        let prelude = format!("#ifndef INP2OUT_LONG\n#define INP2OUT_LONG\n{prelude}#endif\n#line 1\n");
        for &index in [0].iter().chain(&sources.units) {
            texts[index].splice(..0, prelude.bytes());
        }
    }
    // testlib defines a `rand` that stops the program.
    if sources.has_any("rand random_shuffle") && !has_testlib && !defines_rand(sources) {
        texts[0].extend(RAND.bytes());
        if sources.has_any("random_shuffle") {
            texts[0].extend(NEEDS_GCC_LIBRARY.bytes());
        }
    }
    Ok(texts)
}

/// A macro with `#x` turns its argument into a string. A macro that writes a log changes no answer.
fn quotes_argument(part: Part) -> bool {
    let has = |words: &[&str]| part.body().iter().any(|token| token.is_any(words));
    has(&["#"]) && !has(&["cerr", "clog", "stderr"])
}

/// Fails for the forms that would compile after the edits, and mean something else.
fn require_plain(tokens: &[Token], edits: &[Edit], quoters: &[&str]) -> Result<(), Message> {
    if may_be_thinned(tokens) && !edits.is_empty() {
        return Err(say!("the source is too long to be rewritten"));
    }
    if ["L", "UL", "LU"].iter().any(|suffix| contains(tokens, &["##", suffix])) {
        return Err(say!("a macro pastes the suffix of `long` to a number"));
    }
    for line in lines(tokens) {
        let compares = line.iter().any(|token| token.is_any(&COMPARES_TYPES));
        if (compares || contains(line, &["template", "<", ">"])) && has_bare_long(line) {
            return Err(say!("the source tells `long` from other types"));
        }
    }
    let mut starts: Vec<_> = edits.iter().map(|(place, _)| place.start).collect();
    starts.sort_unstable();
    for (index, _) in calls(tokens, quoters) {
        let open = &tokens[index + 1];
        let next_edit = starts.get(starts.partition_point(|&start| start < open.place.start));
        if let (Some(close), Some(&edit)) = (tokens.get(index + 1 + open.span), next_edit)
            && edit < close.place.start
        {
            return Err(say!(
                "the macro {name} quotes code that depends on `long`",
                name = tokens[index].text
            ));
        }
    }
    Ok(())
}

/// Tells whether the linker knows something of the source's own as `rand` or `srand`.
fn defines_rand(sources: &Sources) -> bool {
    for file in &sources.files {
        let tokens = &file.tokens;
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            if token.is_any(&["rand", "srand"])
                && index > 0
                && tokens[index - 1].is_any(&["int", "void", "long"])
            {
                let after = index + 1 + tokens.get(index + 1).map_or(0, |open| open.span);
                // In C++ another list of parameters makes another function.
                let is_overload = sources.language == Language::Cpp && token.is("rand") && after > index + 3;
                if !follows(tokens, index + 1, &["("]) || follows(tokens, after, &[")", "{"]) && !is_overload
                {
                    return true;
                }
            }
            index += 1 + token.span;
        }
    }
    false
}
