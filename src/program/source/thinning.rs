//! Keeps the tokens of a huge source few. A token takes a hundred times the room of a digit or a comma.
//!
//! A huge source is mostly a table, or one statement with other numbers each time. So a long list drops the items
//! that have only literals, and in the end the items that repeat an earlier item. An ordinary source loses no token.

use std::collections::HashSet;

use super::tokens::{Kind, Token};

/// In tokens. A shorter list keeps all its items.
const LONG_LIST: usize = 1 << 12;
/// In tokens. Up to this many, each item that has a word is kept.
const LONG_SOURCE: usize = 1 << 17;
const MOST_TOKENS: usize = 2 * LONG_SOURCE;
/// This symbol stands for tokens that were dropped unseen. No source has it.
pub const GAP: &str = "…";

/// False if the tokens lack nothing but literals.
pub fn may_be_thinned(tokens: &[Token]) -> bool {
    tokens.len() >= LONG_SOURCE
}

/// The items in a pair of brackets, or in the whole source.
#[derive(Default)]
struct List {
    start: usize,
    item_start: usize,
    /// A shape is a hash that is blind to literals. It is 0 where there is nothing else.
    item_shape: u64,
    shape: u64,
}

#[derive(Default)]
pub struct Thinner {
    pub tokens: Vec<Token>,
    list: List,
    outer_lists: Vec<List>,
    shapes: HashSet<u64>,
}

impl Thinner {
    pub fn push(&mut self, token: Token, by_lines: bool) {
        if by_lines && self.tokens.last().is_some_and(|last| last.line != token.line) {
            self.end_item();
        }
        if self.tokens.len() == MOST_TOKENS {
            self.drop_middle();
        }
        let nesting = token.nesting();
        let ends_item = token.is_any(&[",", ";", "}"]);
        if nesting == 0 && !ends_item {
            self.list.item_shape = mixed(self.list.item_shape, shape_of(&token));
        }
        self.tokens.push(token);
        if nesting > 0 {
            let inner = self.new_list();
            self.outer_lists.push(std::mem::replace(&mut self.list, inner));
        } else if nesting < 0
            && let Some(outer) = self.outer_lists.pop()
        {
            let inner = std::mem::replace(&mut self.list, outer);
            self.list.item_shape = mixed(self.list.item_shape, mixed(inner.shape, inner.item_shape));
        }
        if ends_item {
            self.end_item();
        }
    }

    fn new_list(&self) -> List {
        List { start: self.tokens.len(), item_start: self.tokens.len(), ..List::default() }
    }

    fn end_item(&mut self) {
        let list = &mut self.list;
        let shape = std::mem::take(&mut list.item_shape);
        list.shape = mixed(list.shape, shape);
        if list.item_start - list.start > LONG_LIST
            && (shape == 0 || list.item_start > LONG_SOURCE && !self.shapes.insert(shape))
        {
            self.tokens.truncate(list.item_start);
        }
        list.item_start = self.tokens.len();
    }

    /// The start and the end of a source say most. Brackets that lead out of the middle stay.
    fn drop_middle(&mut self) {
        let end = self.tokens.split_off(MOST_TOKENS - LONG_SOURCE / 4);
        let middle = self.tokens.split_off(LONG_SOURCE);
        let mut kept = vec![Token { kind: Kind::Symbol, text: GAP.into(), ..middle[0].clone() }];
        for bracket in middle.into_iter().filter(|token| token.nesting() != 0) {
            if kept.pop_if(|last| last.nesting() > 0 && bracket.nesting() < 0).is_none() {
                kept.push(bracket);
            }
        }
        self.tokens.extend(kept.into_iter().take(LONG_LIST).chain(end));
        self.list = self.new_list();
        self.outer_lists.clear();
        self.shapes.clear();
    }
}

/// A string that may name a file is no mere literal. The digits in a word do not count.
fn shape_of(token: &Token) -> u64 {
    let text = token.text.as_bytes();
    let is_literal = match token.kind {
        Kind::Text => !text.windows(2).any(|pair| pair[0] == b'.' && pair[1].is_ascii_alphabetic()),
        Kind::Word => text[0].is_ascii_digit(),
        Kind::Symbol => token.is_any(&["-", ".", ":"]),
        Kind::Template | Kind::Directive => false,
    };
    if is_literal {
        return 0;
    }
    let letters = text.iter().filter(|byte| token.is_string() || !byte.is_ascii_digit());
    letters.fold(1, |shape, &byte| mixed(shape, byte.into()))
}

fn mixed(shape: u64, more: u64) -> u64 {
    if more == 0 { shape } else { (shape.rotate_left(23) ^ more).wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1 }
}
