//! C and C++: what a source includes and opens, and what needs patching in it.

use crate::os;
use crate::program::source::tokens::{Kind, Token, arguments, before, calls, follows, rest_of_line};
use crate::program::source::{Edit, Mode, Open, Use};

pub fn includes(tokens: &[Token], text: &[u8]) -> Vec<Use> {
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

pub fn patch(tokens: &[Token], text: &[u8]) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut directive_line = None;
    for (index, token) in tokens.iter().enumerate() {
        let previous = before(tokens, index, 1);
        if token.is("#") && previous.is_none_or(|previous| previous.line < token.line) {
            directive_line = Some(token.line);
        }
        // Other C libraries take `%I64d` for a 32-bit number that is 64 characters wide.
        if token.is_string() && !os::RUNS_WINDOWS_PROGRAMS {
            let found = memchr::memmem::find_iter(&text[token.place.clone()], b"%I64");
            edits.extend(found.map(|at| token.place.start + at).map(|at| (at..at + 4, b"%ll".to_vec())));
        }
        // `signed`, since `int` may have been defined as `long long`.
        if follows(tokens, index, &["main", "("]) && directive_line != Some(token.line) {
            let starts_declaration =
                |previous: &Token| previous.is_any(&[";", "}"]) || Some(previous.line) == directive_line;
            let has_body = tokens[index..]
                .iter()
                .skip_while(|token| !token.is(")"))
                .nth(1)
                .is_some_and(|next| next.is("{"));
            match previous {
                Some(kind) if kind.is("void") && !starts_declaration(kind) => {
                    edits.push((kind.place.clone(), b"signed".to_vec()))
                }
                _ if has_body && previous.is_none_or(starts_declaration) => {
                    edits.push((token.place.clone(), b"signed main".to_vec()));
                }
                _ => {}
            }
        }
    }
    edits
}

const STREAMS: [&str; 5] = ["ifstream", "wifstream", "ofstream", "wofstream", "fstream"];

pub fn opens(tokens: &[Token]) -> Vec<Open<'_>> {
    let mut opens = Vec::new();
    for (index, items) in calls(tokens, &["fopen", "freopen", "fopen_s", "freopen_s"]) {
        let items = items.get(usize::from(tokens[index].text.ends_with("_s"))..).unwrap_or_default();
        let is_log = items.get(2).is_some_and(|stream| stream[0].is("stderr"));
        let name = items.first().filter(|name| !name[0].is_any(&["NULL", "nullptr", "0"]));
        opens.extend(
            name.map(|name| Open { name, mode: if is_log { Mode::Log } else { Mode::of(items.get(1)) } }),
        );
    }
    // `ifstream("A")`, `ifstream a("A"), b("B")`, and later `a.open("A")`.
    let mut declared = Vec::new();
    for (index, kind) in tokens.iter().enumerate().filter(|(_, token)| token.is_any(&STREAMS)) {
        let mut at = index + 1;
        while let Some(token) = tokens.get(at) {
            if token.kind == Kind::Word {
                declared.push((&token.text, kind));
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
        let is_method = before(tokens, index, 1).is_some_and(|previous| previous.is_any(&[".", ">"]));
        let owner =
            before(tokens, index, 2).and_then(|owner| declared.iter().find(|(name, _)| owner.is(name)));
        if is_method || items.get(1).is_some_and(|flags| flags[0].text.starts_with("O_")) {
            opens.extend(stream_open(owner.map(|(_, kind)| *kind), &items));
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
