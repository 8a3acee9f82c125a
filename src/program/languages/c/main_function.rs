//! `main()` with no type, and `void main`. Only what is surely the program's own `main` is patched.

use crate::program::source::tokens::{Token, follows, lines};
use crate::program::source::{Edit, Sources};

const RENAMED: &str = "inp2out_main";

/// Ends with 0 however `void main` returns. The pointer lets `main` have any of the usual parameters.
/// It says `signed`, since `int` may have been defined as `long long`.
const CALLER: &str = "

signed main(signed inp2out_count, char **inp2out_words, char **inp2out_variables) {
    typedef void (*inp2out_entry)(signed, char **, char **);
    volatile inp2out_entry inp2out_start = (inp2out_entry)inp2out_main;
    inp2out_start(inp2out_count, inp2out_words, inp2out_variables);
    return 0;
}
";

/// A place where a file says `main`.
struct Mention<'a> {
    token: &'a Token,
    usage: Usage,
}

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    /// A call, or a name in a namespace, a class or a function.
    Inner,
    Void,
    /// A definition with no type.
    Typeless,
    /// `main` has another type, or only the preprocessor can tell what it is.
    Other,
}

/// Returns the edits of each file.
pub fn patches(sources: &Sources, takes_void: bool) -> Vec<Vec<Edit>> {
    let all: Vec<_> = sources.files.iter().map(|file| mentions(&file.tokens)).collect();
    let has = |usage| all.iter().flatten().any(|mention| mention.usage == usage);
    if has(Usage::Other) {
        return vec![Vec::new(); all.len()];
    }
    let is_void = takes_void && has(Usage::Void) && !has(Usage::Typeless);
    let edit = |mention: &Mention| match mention.usage {
        // Renaming every mention alike keeps prototypes, calls and members as they were.
        _ if is_void => Some((mention.token.place.clone(), RENAMED.into())),
        Usage::Typeless => Some((mention.token.place.clone(), b"signed main".into())),
        _ => None,
    };
    let mut patches: Vec<Vec<Edit>> = all.iter().map(|file| file.iter().filter_map(edit).collect()).collect();
    if is_void {
        let end = sources.files[0].text.len();
        patches[0].push((end..end, CALLER.into()));
    }
    patches
}

fn mentions(tokens: &[Token]) -> Vec<Mention<'_>> {
    let mut found = Vec::new();
    let mut code = Vec::new();
    for line in lines(tokens) {
        if !line[0].is("#") {
            code.extend(line);
        } else if follows(line, 1, &["define"]) {
            for pair in line.windows(2).filter(|pair| pair[1].is("main")) {
                let is_call = !pair[0].is_any(&["define", "int", "signed", "int32_t", "auto"]);
                found.push(Mention {
                    token: &pair[1],
                    usage: if is_call { Usage::Inner } else { Usage::Other },
                });
            }
        }
    }
    // The branches of an `#if` may each open a bracket, and then depth tells less.
    let is_balanced = code.iter().map(|token| token.nesting()).sum::<i32>() == 0;
    let mut depth = 0;
    for (index, &token) in code.iter().enumerate() {
        depth += token.nesting();
        if !token.is("main") {
            continue;
        }
        let previous = index.checked_sub(1).map(|index| code[index]);
        let mut rest = code[index + 1..].iter();
        let is_function = rest.next().is_some_and(|next| next.is("("));
        let has_body = || rest.skip_while(|token| !token.is(")")).nth(1).is_some_and(|next| next.is("{"));
        let usage = match previous {
            _ if depth > 0 && is_balanced => Usage::Inner,
            Some(scope) if scope.is("::") => Usage::Inner,
            _ if depth != 0 || !is_function => Usage::Other,
            Some(kind) if kind.is("void") => Usage::Void,
            _ if previous.is_none_or(|end| end.is_any(&[";", "}"])) && has_body() => Usage::Typeless,
            _ => Usage::Other,
        };
        found.push(Mention { token, usage });
    }
    found
}
