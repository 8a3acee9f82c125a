//! Where a source names each word, and where its functions and macros start.

use std::collections::HashMap;
use std::ops::Range;

use super::tokens::{Kind, Token, before, follows};

/// Places are indices of tokens, in order.
pub struct Outline<'a> {
    tokens: &'a [Token],
    words: HashMap<&'a str, Vec<usize>>,
    /// The places of the names of functions.
    functions: Vec<usize>,
    /// The places of the names of macros that have parameters.
    macros: Vec<usize>,
}

impl<'a> Outline<'a> {
    pub fn of(tokens: &'a [Token]) -> Self {
        let mut outline = Self { tokens, words: HashMap::new(), functions: Vec::new(), macros: Vec::new() };
        let closers: Vec<_> = (0..tokens.len()).filter(|&index| tokens[index].is(")")).collect();
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word) {
            outline.words.entry(&token.text).or_default().push(index);
            let has_body = || {
                let next =
                    within(&closers, index..tokens.len()).first().and_then(|close| tokens.get(close + 1));
                next.is_some_and(|next| next.is_any(&["{", "throws"]))
            };
            match before(tokens, index, 1) {
                _ if !follows(tokens, index + 1, &["("]) => {}
                Some(keyword) if keyword.is("define") => outline.macros.push(index),
                Some(keyword) if keyword.is_any(&["def", "fn", "procedure", "function"]) => {
                    outline.functions.push(index)
                }
                _ if token.is_any(&["if", "while", "for", "switch", "catch", "try"]) => {}
                _ if has_body() => outline.functions.push(index),
                _ => {}
            }
        }
        outline
    }

    pub fn places_of(&self, word: &str) -> &[usize] {
        self.words.get(word).map_or(&[], Vec::as_slice)
    }

    /// `None` for a token that is not one of this source's.
    pub fn place(&self, token: &Token) -> Option<usize> {
        self.tokens.binary_search_by_key(&std::ptr::from_ref(token), std::ptr::from_ref).ok()
    }

    /// The name of the last function or macro that could hold `place`.
    pub fn header_before(&self, place: usize) -> Option<usize> {
        let last = |headers: &[usize]| within(headers, 0..place).last().copied();
        let open_macro =
            last(&self.macros).filter(|&name| self.tokens[name - 1].line == self.tokens[place].line);
        last(&self.functions).max(open_macro)
    }

    pub fn calls_of(&self, name: &str) -> impl Iterator<Item = usize> {
        let is_header =
            |place| [&self.functions, &self.macros].iter().any(|all| all.binary_search(&place).is_ok());
        let places = self.places_of(name).iter().copied();
        places.filter(move |&place| follows(self.tokens, place + 1, &["("]) && !is_header(place))
    }
}

/// The part of the sorted `places` that is in `range`.
pub fn within(places: &[usize], range: Range<usize>) -> &[usize] {
    let start = places.partition_point(|&place| place < range.start);
    let end = places.partition_point(|&place| place < range.end);
    &places[start..end]
}
