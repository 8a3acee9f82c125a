//! A place in the text of a description, and the mistakes that are found there.

use std::ops::Range;

use crate::base::{Message, say};

/// Offsets in bytes, within the text of a [`Source`].
pub type Span = Range<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Format,
    /// The place in the list that was given.
    Constraint(usize),
}

/// What is wrong with a description, and where.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub source: Source,
    pub span: Span,
    pub message: Message,
}

pub type Parsed<T> = Result<T, Mistake>;

impl Source {
    pub fn mistake<T>(self, span: &Span, message: Message) -> Parsed<T> {
        Err(Mistake { source: self, span: span.clone(), message })
    }
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone)]
pub struct Cursor<'a> {
    pub source: Source,
    /// The text up to the end of the part that is being read.
    pub text: &'a str,
    pub at: usize,
    /// The brackets and operators that are open.
    pub depth: usize,
}

/// Web pages put unseen characters around their formulas.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}' | '\u{2061}' | '\u{FEFF}')
}

impl<'a> Cursor<'a> {
    pub fn new(source: Source, text: &'a str, part: Span) -> Self {
        Self { source, text: &text[..part.end], at: part.start, depth: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Skips blanks, and returns the offset of what follows them.
    pub fn start(&mut self) -> usize {
        self.take_while(is_blank);
        self.at
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|character| !is_wanted(character)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn is_done(&self) -> bool {
        self.rest().chars().all(is_blank)
    }

    /// Moves past the first of `symbols` that comes next. If none does, it stays before the blanks.
    pub fn eat(&mut self, symbols: &[&str]) -> bool {
        let rest = self.rest().trim_start_matches(is_blank);
        let Some(symbol) = symbols.iter().find(|&symbol| rest.starts_with(symbol)) else { return false };
        self.at = self.text.len() - rest.len() + symbol.len();
        true
    }

    pub fn require(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(&[symbol]) { Ok(()) } else { self.unexpected(say!("expected `{symbol}`", symbol)) }
    }

    pub fn name(&mut self) -> Option<Name> {
        if !self.rest().trim_start_matches(is_blank).starts_with(char::is_alphabetic) {
            return None;
        }
        let start = self.start();
        let text = self.take_while(|next| next.is_alphabetic() || next.is_ascii_digit() || next == '_');
        Some(Name { text: text.to_owned(), span: start..self.at })
    }

    pub fn require_name(&mut self) -> Parsed<Name> {
        match self.name() {
            Some(name) => Ok(name),
            None => self.unexpected(say!("expected the name of a value")),
        }
    }

    /// Moves past the next word if it is one of `words`.
    pub fn eat_word(&mut self, words: &[&str]) -> bool {
        let mut ahead = self.clone();
        let is_next = ahead.name().is_some_and(|name| words.contains(&name.text.as_str()));
        if is_next {
            *self = ahead;
        }
        is_next
    }

    /// The mistake that says what was expected here, and what is here instead.
    pub fn unexpected<T>(&mut self, expected: Message) -> Parsed<T> {
        if self.is_done() {
            let message = say!("{expected}, but nothing follows", expected);
            return self.source.mistake(&(self.at..self.at), message);
        }
        let start = self.start();
        if self.take_while(char::is_alphanumeric).is_empty() {
            self.at += self.rest().chars().next().map_or(0, char::len_utf8);
        }
        let found = &self.text[start..self.at];
        self.source.mistake(&(start..self.at), say!("{expected}, found `{found}`", expected, found))
    }
}
