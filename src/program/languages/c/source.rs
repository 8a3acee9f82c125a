//! C and C++: what a source includes and opens, and what it takes from Windows.

use std::collections::HashMap;

use super::platform;
use crate::base::names::matches_any;
use crate::model::Platform;
use crate::program::source::tokens::{
    Kind, Token, arguments, before, calls, follows, is_after, lines, rest_of_line,
};
use crate::program::source::{Edit, Fit, Mode, Open, SourceFile, Sources, Use};

pub fn includes(SourceFile { tokens, text, .. }: &SourceFile) -> Vec<Use> {
    let directives = (0..tokens.len()).filter(|&index| follows(tokens, index, &["#", "include"]));
    let included = |index: usize| {
        let at = match rest_of_line(tokens, index + 1) {
            [name, ..] if name.kind == Kind::Text => name.place.clone(),
            [open, .., close] if open.is("<") => open.place.end..close.place.start,
            _ => return Use::Unknown,
        };
        Use::Included { path: String::from_utf8_lossy(&text[at.clone()]).into_owned(), at }
    };
    directives.map(included).collect()
}

/// A jury that keeps its own `bits/stdc++.h` means it to be used.
pub fn fit(file: &SourceFile, sources: &Sources) -> Fit {
    const OTHERS: &str =
        "windows.h conio.h unistd.h memory.h malloc.h strings.h stdbool.h fcntl.h sys/time.h ext/*";
    let name = file.name.to_ascii_lowercase().replace('\\', "/");
    let name_in_cpp = name.strip_suffix(".h").map_or(name.clone(), |stem| format!("c{stem}"));
    let is_standard = include_str!("../compat/stdc++.h").contains(&format!("#include <{name_in_cpp}>"))
        || matches_any(&name, OTHERS)
        || name == "bits/stdc++.h" && sources.is_of_contestant;
    if is_standard { Fit::IfNeeded } else { Fit::Yes }
}

/// Windows finds `<Math.h>` and `<bits\stdc++.h>`. Other libraries' headers do have capitals, so only the standard headers change.
pub fn respelled_headers(file: &SourceFile) -> Vec<Edit> {
    const HEADERS: &str =
        "bits/stdc++.h windows.h conio.h stdio.h stdlib.h string.h math.h time.h ctype.h limits.h assert.h";
    let respelled = |used| {
        let Use::Included { path, at } = used else { return None };
        let plain = path.to_ascii_lowercase().replace('\\', "/");
        let is_of_cpp = plain.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_');
        let is_standard = is_of_cpp || HEADERS.split(' ').any(|name| name == plain);
        (plain != path && is_standard).then(|| (at, plain.into_bytes()))
    };
    includes(file).into_iter().filter_map(respelled).collect()
}

/// False only if `piece` is surely nowhere in the patched text.
pub fn may_hold(sources: &Sources, piece: &str) -> bool {
    !sources.is_complete || sources.has_text(piece)
}

pub fn includes_testlib(sources: &Sources) -> bool {
    let names_it =
        |token: &Token| token.is("testlib") || token.text.to_ascii_lowercase().ends_with("testlib.h");
    let mut all = sources.files.iter().flat_map(|file| lines(&file.tokens));
    all.any(|line| follows(line, 0, &["#", "include"]) && line.iter().any(names_it))
}

pub fn unportable_features(sources: &Sources) -> Vec<&'static str> {
    if sources.platform == Some(Platform::Windows) {
        return Vec::new();
    }
    let is_called = |call: &[&str]| {
        sources.without_testlib().any(|SourceFile { tokens, .. }| {
            let is_method = |index| is_after(tokens, index, 1, &["."]);
            (0..tokens.len()).any(|index| follows(tokens, index, call) && !is_method(index))
        })
    };
    let features = [
        ("`rand()`", is_called(&["rand", "(", ")"])),
        ("`random_shuffle`", is_called(&["random_shuffle", "("])),
        ("`long`", platform::uses_long(sources)),
    ];
    features.into_iter().filter(|&(_, is_used)| is_used).map(|(name, _)| name).collect()
}

/// Defines Microsoft's integer types, but for the types that the source declares itself.
pub fn integer_types(sources: &Sources) -> impl Iterator<Item = String> {
    let is_declared = |name: &str| {
        sources.files.iter().flat_map(|file| file.tokens.windows(3)).any(|tokens| {
            let [kind, declared, next] = tokens else { return false };
            let follows_type = kind.kind == Kind::Word && !kind.is_any(&["unsigned", "signed", "const"]);
            declared.is(name) && follows_type && next.is_any(&[";", "="])
        })
    };
    let types = [
        ("__int64", "long long"),
        ("_int64", "long long"),
        ("__int32", "int"),
        ("__int16", "short"),
        ("__int8", "char"),
    ];
    let needed = types.into_iter().filter(move |(name, _)| may_hold(sources, name) && !is_declared(name));
    needed.map(|(name, meaning)| format!("-D{name}={meaning}"))
}

const STREAMS: [&str; 5] = ["ifstream", "wifstream", "ofstream", "wofstream", "fstream"];

pub fn opens(tokens: &[Token]) -> Vec<Open<'_>> {
    let mut opens = Vec::new();
    for (index, items) in calls(tokens, &["fopen", "freopen", "fopen_s", "freopen_s"]) {
        let items = items.get(usize::from(tokens[index].text.ends_with("_s"))..).unwrap_or_default();
        let is_log = items.get(2).is_some_and(|stream| stream[0].is("stderr"));
        if let Some(name) = items.first()
            && !name[0].is_any(&["NULL", "nullptr", "0"])
        {
            opens.push(Open { name, mode: if is_log { Mode::Log } else { Mode::of(items.get(1)) } });
        }
    }
    // `ifstream("A")`, `ifstream a("A"), b("B")`, and later `a.open("A")`.
    let mut declared = HashMap::new();
    for (index, kind) in tokens.iter().enumerate().filter(|(_, token)| token.is_any(&STREAMS)) {
        let mut at = index + 1;
        while let Some(token) = tokens.get(at).filter(|token| !token.is_any(&STREAMS)) {
            if token.kind == Kind::Word {
                declared.entry(&token.text).or_insert(kind);
                at += 1;
            }
            if tokens.get(at).is_some_and(|open| open.is_any(&["(", "{"])) {
                let items = arguments(&tokens[at..]);
                opens.extend(stream_open(Some(kind), &items));
                at += 1 + items.iter().map(|item| item.len() + 1).sum::<usize>();
            }
            if !follows(tokens, at, &[","]) {
                break;
            }
            at += 1;
        }
    }
    for (index, items) in calls(tokens, &["open"]) {
        let is_method = is_after(tokens, index, 1, &[".", ">"]);
        let owner = before(tokens, index, 2).and_then(|owner| declared.get(&owner.text));
        if is_method || items.get(1).is_some_and(|flags| flags[0].text.starts_with("O_")) {
            opens.extend(stream_open(owner.copied(), &items));
        }
    }
    opens
}

fn stream_open<'a>(kind: Option<&Token>, items: &[&'a [Token]]) -> Option<Open<'a>> {
    let writes = kind.is_some_and(|kind| kind.text.ends_with("ofstream"))
        || items
            .get(1)
            .is_some_and(|flags| flags.iter().any(|flag| flag.is_any(&["out", "app", "O_WRONLY"])));
    Some(Open { name: items.first()?, mode: if writes { Mode::Write } else { Mode::Read } })
}
