//! Patches the copy of a generator, so that what it seeds from a clock comes from the seed of its run.
//!
//! Each patch leads to one of the `hooks/`. What they miss is found by running the generator twice.

mod clocks;

use std::ops::Range;

use self::clocks::Reading;
use crate::program::source::tokens::{
    Kind, Token, before, calls, contains, follows, is_after, lines, tokenize,
};
use crate::program::source::{Edit, SourceFile, Sources};

const CHRONO: [&str; 3] = ["steady_clock", "system_clock", "high_resolution_clock"];
/// In C, these functions take no arguments, and give a number that varies.
const COUNTERS: [&str; 7] =
    ["clock", "getpid", "_getpid", "__rdtsc", "__builtin_ia32_rdtsc", "GetTickCount", "GetTickCount64"];

pub fn c(file: &SourceFile, sources: &Sources) -> Vec<Edit> {
    let tokens = &file.tokens[..];
    let renamed =
        |index: usize| (tokens[index].place.clone(), format!("inp2out_{}", tokens[index].text).into());
    let reading = |index: usize| {
        let running = (tokens[index].place.clone(), format!("inp2out_running_{}", tokens[index].text).into());
        Reading { index, ticking: renamed(index), running: Some(running) }
    };
    let mut readings = Vec::new();
    for (index, items) in calls(tokens, &["time", "gettimeofday", "clock_gettime"]) {
        let is_clock = match items[..] {
            [[only]] => only.is_any(&["0", "NULL", "nullptr"]),
            [[first, .., last]] => first.is("&") || last.is("NULL"),
            _ => !tokens[index].is("time"),
        };
        if is_clock && is_free_call(tokens, index) {
            readings.push(reading(index));
        }
    }
    for (index, items) in calls(tokens, &COUNTERS) {
        if items.is_empty() && is_free_call(tokens, index) {
            let ticking = (tokens[index].place.clone(), "inp2out_counter".into());
            readings.push(Reading { index, ticking, running: None });
        }
    }
    // A source that only measures time takes differences, and needs no epoch.
    let has_epoch = tokens.iter().any(|token| token.is_any(&["time_since_epoch", "to_time_t"]));
    let mut header = "seed.h";
    for (index, token) in tokens.iter().enumerate() {
        if has_epoch && token.is_any(&CHRONO) && follows(tokens, index + 1, &["::", "now"]) {
            readings.push(reading(index));
            header = "seed_chrono.h";
        }
    }

    let mut edits = clocks::patches(tokens, readings, sources);
    edits.extend((0..tokens.len()).filter(|&index| tokens[index].is("random_device")).map(renamed));
    if !edits.is_empty() {
        edits.extend(narrow_rand(tokens));
        for (index, items) in calls(tokens, &["fork"]) {
            if items.is_empty() && is_free_call(tokens, index) {
                edits.push(renamed(index));
            }
        }
    }
    if let Some(first) = edits.iter().map(|(place, _)| place.start).min() {
        let at = after_first_include(file).filter(|&at| at <= first).unwrap_or(0);
        let line = 1 + memchr::memchr_iter(b'\n', &file.text[..at]).count();
        let has_linear_engine = sources.has_any("default_random_engine minstd_rand minstd_rand0");
        let setting = if has_linear_engine { "#define INP2OUT_SCRAMBLES\n" } else { "" };
        edits.insert(0, (at..at, format!("{setting}#include \"compat/{header}\"\n#line {line}\n").into()));
    }
    edits
}

/// `rand() * (RAND_MAX + 1)` is written for the 15 bits of Windows. With 31 it overflows, and numbers leave their range.
fn narrow_rand(tokens: &[Token]) -> Vec<Edit> {
    if !contains(tokens, &["(", "RAND_MAX", "+", "1", ")"]) {
        return Vec::new();
    }
    let draws =
        calls(tokens, &["rand"]).filter(|(index, items)| items.is_empty() && is_free_call(tokens, *index));
    let draws = draws.map(|(index, _)| (&tokens[index], "inp2out_rand"));
    let bounds = tokens.iter().filter(|token| token.is("RAND_MAX")).map(|token| (token, "32767"));
    draws.chain(bounds).map(|(token, new)| (token.place.clone(), new.into())).collect()
}

/// Tells whether the call is of no method, and declares nothing.
fn is_free_call(tokens: &[Token], index: usize) -> bool {
    let is_after = |distance, codes: &[&str]| is_after(tokens, index, distance, codes);
    let is_after_word = before(tokens, index, 1).is_some_and(|token| token.kind == Kind::Word);
    let is_declared = is_after_word && !is_after(1, &["return", "else"]) && !is_after(2, &["define"]);
    let is_initializer = follows(tokens, index + 2 + tokens[index + 1].span, &["{"]);
    !(is_declared || is_initializer || is_after(1, &["."]) || is_after(1, &[">"]) && is_after(2, &["-"]))
}

/// After the first `#include`, a precompiled header has come already, and the author's macros mostly have not.
fn after_first_include(file: &SourceFile) -> Option<usize> {
    let mut depth = 0;
    let line = lines(&file.tokens).find(|line| {
        let is = |orders: &[&str]| orders.iter().any(|order| follows(line, 0, &["#", order]));
        depth += i32::from(is(&["if", "ifdef", "ifndef"])) - i32::from(is(&["endif"]));
        depth == 0 && is(&["include"])
    })?;
    let end = line.last()?.place.end;
    let rest = &file.text[end..end + memchr::memchr(b'\n', &file.text[end..])?];
    // A comment that starts here may go on.
    memchr::memmem::find(rest, b"/*").is_none().then_some(end + rest.len() + 1)
}

/// The `random` module needs no patch.
pub fn python(file: &SourceFile, sources: &Sources) -> Vec<Edit> {
    const CLOCKS: [&str; 8] =
        ["time", "time_ns", "perf_counter", "perf_counter_ns", "monotonic", "monotonic_ns", "getpid", "now"];
    let tokens = &file.tokens[..];
    let is_imported = contains(tokens, &["from", "time", "import"]);
    let reading = |(index, items): (usize, Vec<_>)| {
        let is_of = |owner| index >= 2 && follows(tokens, index - 2, &[owner, "."]);
        let units = if tokens[index].text.ends_with("_ns") { "10**9" } else { "1" };
        let (first, new) = match &tokens[index].text[..] {
            _ if !items.is_empty() => return None,
            "now" if is_of("datetime") => (index, "fromtimestamp(inp2out_clock())"),
            "now" => return None,
            _ if is_of("os") => (index - 2, "(inp2out_clock() * 40503 % 4194301)"),
            _ if is_of("time") => (index - 2, "inp2out_clock()"),
            _ if is_imported && is_free_call(tokens, index) => (index, "inp2out_clock()"),
            _ => return None,
        };
        let place = span(tokens, first..index + 3)?;
        // The stand-in counts whole seconds, so a seed from the fraction of a second would always be 0.
        let line = tokens[index..].iter().take_while(|token| token.line == tokens[index].line);
        let takes_fraction = sources.has_any("microsecond") || line.take(32).any(|token| token.is("%"));
        let mut new = new.to_owned();
        if takes_fraction && units == "1" && !tokens[index].is("getpid") {
            new = new.replace("inp2out_clock()", "(inp2out_clock() + inp2out_fraction)");
        }
        let running = if tokens[index].is("getpid") {
            new.clone()
        } else {
            new.replace("inp2out_clock()", &format!("inp2out_running_clock({units})"))
        };
        Some(Reading {
            index: first,
            ticking: (place.clone(), new.into()),
            running: Some((place, running.into())),
        })
    };
    clocks::patches(tokens, calls(tokens, &CLOCKS).filter_map(reading).collect(), sources)
}

/// Tells whether a Python source uses both the functions of `random` and the system's randomness.
pub fn draws_from_random_and_system(sources: &Sources) -> bool {
    let draws = |words: &[Token]| follows(words, 0, &["random", "."]) && !words[2].is("SystemRandom");
    sources.has_any("urandom secrets SystemRandom")
        && sources.files.iter().any(|file| file.tokens.windows(3).any(draws))
}

pub fn java(file: &SourceFile, sources: &Sources) -> Vec<Edit> {
    let tokens = &file.tokens[..];
    let mut edits = Vec::new();
    let mut readings = Vec::new();
    let declares_random = contains(tokens, &["class", "Random"]);
    for (index, token) in tokens.iter().enumerate() {
        let is_qualified = is_after(tokens, index, 1, &["."]);
        let replaced = |code: &[&str], new: &str| {
            if is_qualified || !follows(tokens, index, code) {
                return None;
            }
            Some((span(tokens, index..index + code.len())?, new.into()))
        };
        for (clock, ticking, running) in [
            ("currentTimeMillis", "inp2out.Seed.clock", "inp2out.Seed.runningClock"),
            ("nanoTime", "inp2out.Seed.counter", "inp2out.Seed.runningCounter"),
        ] {
            let code = ["System", ".", clock];
            if let Some(ticking) = replaced(&code, ticking) {
                readings.push(Reading { index, ticking, running: replaced(&code, running) });
            }
        }
        edits.extend(replaced(&["Math", ".", "random"], "inp2out.Seed.current().nextDouble"));
        edits.extend(replaced(&["ThreadLocalRandom"], "inp2out.Seed"));
        if token.is_any(&["Random", "SplittableRandom"])
            && follows(tokens, index + 1, &["(", ")"])
            && !declares_random
        {
            // SplittableRandom scrambles its seed by itself.
            let seed = if token.is("Random") { "(inp2out.Seed.clock()" } else { "(inp2out.Seed.tick()" };
            edits.push((tokens[index + 1].place.clone(), seed.into()));
        }
    }
    for (index, items) in calls(tokens, &["shuffle"]) {
        let is_unseeded = items.len() == 1 && index >= 2 && follows(tokens, index - 2, &["Collections", "."]);
        if is_unseeded
            && let Some(close) = tokens.get(index + 1 + tokens[index + 1].span)
            && close.is(")")
        {
            edits.push((close.place.clone(), ", inp2out.Seed.current())".into()));
        }
    }
    edits.extend(clocks::patches(tokens, readings, sources));
    edits
}

fn span(tokens: &[Token], indices: Range<usize>) -> Option<Range<usize>> {
    let tokens = tokens.get(indices)?;
    Some(tokens.first()?.place.start..tokens.last()?.place.end)
}

/// Tells whether a call with a name like a clock's is left after the patches.
pub fn may_read_real_clock(sources: &Sources) -> bool {
    let syntax = &sources.support().syntax;
    let is_clock = |token: &Token| {
        let word = token.text.to_ascii_lowercase();
        let is_named_so =
            ["now", "today"].contains(&&word[..]) || ["time", "date"].iter().any(|end| word.ends_with(end));
        token.kind == Kind::Word && is_named_so && !word.starts_with("inp2out") && !word.ends_with("update")
    };
    sources.without_testlib().any(|file| {
        let tokens = tokenize(&file.text, syntax);
        tokens.windows(2).any(|pair| is_clock(&pair[0]) && (pair[1].is("(") || syntax.blind_to_case))
    })
}
