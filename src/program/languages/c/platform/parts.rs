//! Cuts a file at its directives, and tells which `#if` each part is in.

use crate::program::source::tokens::{Token, follows, lines};

/// The macros that are defined on only one of Windows and the other systems.
const SYSTEMS: &str = "_WIN32 WIN32 __WIN32 __WIN32__ _WIN64 WIN64 __MINGW32__ __MINGW64__ __linux__ __linux linux \
    __unix__ __unix unix __APPLE__ __GLIBC__ __LP64__ _LP64 __WORDSIZE";

/// One directive, or the code between two.
#[derive(Clone, Copy, Default)]
pub struct Part<'a> {
    pub tokens: &'a [Token],
    /// The guard of a header does not count.
    pub is_conditional: bool,
    /// An `#if` around it asks which system this is, so Windows may take another branch.
    pub is_of_one_system: bool,
}

impl<'a> Part<'a> {
    pub fn is_directive(self, name: &str) -> bool {
        follows(self.tokens, 0, &["#", name])
    }

    /// The name of the macro that it defines.
    pub fn defined(self) -> Option<&'a str> {
        if self.is_directive("define") { self.tokens.get(2).map(|name| &name.text[..]) } else { None }
    }

    /// The tokens that are compiled or evaluated.
    pub fn body(self) -> &'a [Token] {
        if self.is_directive("define") {
            self.tokens.get(3..).unwrap_or_default()
        } else if self.is_directive("if") || self.is_directive("elif") {
            &self.tokens[2..]
        } else if self.tokens[0].is("#") {
            &[]
        } else {
            self.tokens
        }
    }
}

pub fn parts(tokens: &[Token], is_header: bool) -> Vec<Part<'_>> {
    let has_guard = is_header
        && follows(tokens, 0, &["#", "ifndef"])
        && tokens.get(2).is_some_and(|name| follows(tokens, 3, &["#", "define", &name.text]));
    let mut parts: Vec<Part> = Vec::new();
    let mut around = Part::default();
    let mut outer = Vec::new();
    let mut end = 0;
    for line in lines(tokens) {
        end += line.len();
        let part = Part { tokens: line, ..around };
        match parts.last_mut() {
            Some(code) if !line[0].is("#") && !code.tokens[0].is("#") => {
                code.tokens = &tokens[end - line.len() - code.tokens.len()..end];
            }
            _ => parts.push(part),
        }
        let opens = ["if", "ifdef", "ifndef"].iter().any(|name| part.is_directive(name));
        if opens {
            outer.push(around);
            around.is_conditional |= !has_guard || parts.len() > 1;
        }
        if opens || part.is_directive("elif") {
            around.is_of_one_system |= line.iter().any(|token| SYSTEMS.split(' ').any(|name| token.is(name)));
        }
        if part.is_directive("endif") {
            around = outer.pop().unwrap_or_default();
        }
    }
    parts
}
