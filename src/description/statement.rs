//! Reads one constraint, before its names are looked up.

use super::cursor::{Cursor, Name, Parsed, Span, is_blank};
use super::formula::Formula;
use crate::base::say;

pub const MOST_DECIMALS: u32 = 18;
const PROPERTIES: [&str; 10] = [
    "distinct",
    "sorted",
    "permutation",
    "equal",
    "symmetric",
    "tree",
    "path",
    "connected",
    "simple",
    "acyclic",
];

pub enum Statement {
    /// `1 <= l, r <= n` has three lists and two signs.
    Chain {
        lists: Vec<Vec<Formula>>,
        signs: Vec<Sign>,
    },
    OneOf {
        names: Vec<Name>,
        members: Vec<Member>,
    },
    String {
        names: Vec<Name>,
        characters: Vec<u8>,
        shortest: Formula,
        longest: Option<Formula>,
    },
    Real {
        names: Vec<Name>,
        decimals: u32,
    },
    Property {
        name: Name,
        arguments: Vec<Formula>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

pub struct Member {
    pub word: String,
    pub span: Span,
    /// The same text as a number, if it is one.
    pub number: Option<Formula>,
}

impl Sign {
    pub fn flipped(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            Self::Equal | Self::Unequal => self,
        }
    }
}

impl Cursor<'_> {
    pub fn statement(&mut self) -> Parsed<Statement> {
        // A statement puts its constraints in brackets: (1 ≤ n ≤ 100).
        let mut inner = self.clone();
        if inner.eat(&["("])
            && let Ok(statement) = inner.chain()
            && inner.eat(&[")"])
            && inner.is_done()
        {
            return Ok(statement);
        }
        let statement = self.bare_statement()?;
        if !self.is_done() {
            return self.unexpected(say!("expected the end of the constraint"));
        }
        Ok(statement)
    }

    fn bare_statement(&mut self) -> Parsed<Statement> {
        let mut ahead = self.clone();
        let Ok(mut names) = ahead.list(Self::require_name) else { return self.chain() };
        if ahead.eat_word(&["in"]) || ahead.eat(&["∈"]) {
            *self = ahead;
            return self.membership(names);
        }
        if names.len() > 1 || !ahead.eat(&["("]) {
            return self.chain();
        }
        let name = names.remove(0);
        if name.text == "real" {
            *self = ahead;
            return self.real();
        }
        if PROPERTIES.contains(&name.text.as_str()) {
            *self = ahead;
            let arguments = self.list(Self::formula)?;
            self.require(")")?;
            return Ok(Statement::Property { name, arguments });
        }
        if ahead.list(Self::formula).is_ok() && ahead.eat(&[")"]) && ahead.is_done() {
            let choices = [&PROPERTIES[..], &["real"]].concat();
            if !["sum", "min", "max"].contains(&name.text.as_str()) {
                let choices = crate::base::wording::suggestion(&name.text, &choices);
                let message = say!("there is no property `{name}`\n{choices}", name = name.text, choices);
                return self.source.mistake(&name.span, message);
            }
        }
        self.chain()
    }

    fn list<T>(&mut self, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut list = vec![read(self)?];
        while self.eat(&[","]) {
            list.push(read(self)?);
        }
        Ok(list)
    }

    fn sign(&mut self) -> Option<Sign> {
        let signs: [(&[&str], Sign); 6] = [
            (&["<=", "≤", "⩽", "≦"], Sign::AtMost),
            (&[">=", "≥", "⩾", "≧"], Sign::AtLeast),
            (&["!=", "≠", "=\u{338}", "<>"], Sign::Unequal),
            (&["==", "="], Sign::Equal),
            (&["<"], Sign::Less),
            (&[">"], Sign::Greater),
        ];
        signs.into_iter().find(|(symbols, _)| self.eat(symbols)).map(|(_, sign)| sign)
    }

    fn chain(&mut self) -> Parsed<Statement> {
        let mut lists = vec![self.list(Self::formula)?];
        let mut signs = Vec::new();
        while let Some(sign) = self.sign() {
            signs.push(sign);
            lists.push(self.list(Self::formula)?);
        }
        if signs.is_empty() {
            return self.unexpected(say!("expected a comparison such as `<=`, or `in`"));
        }
        // `n <= 9, m <= 5` would be read as one chain, with the list `9, m` in its middle.
        let text_of = |formula: &Formula| &self.text[formula.span.clone()];
        for (index, list) in lists.iter().enumerate() {
            let is_repeated = |formula| {
                lists.concat().iter().filter(|other| text_of(other) == text_of(formula)).count() > 1
            };
            let constants = list.iter().filter(|formula| formula.is_constant()).count();
            let is_inner = index > 0 && index < signs.len() && list.len() > 1;
            if constants > 1 || is_inner && (constants > 0 || list.iter().any(is_repeated)) {
                let comma = list[0].span.end..list[1].span.start;
                return self.source.mistake(&comma, say!("write each constraint as a string of its own"));
            }
        }
        Ok(Statement::Chain { lists, signs })
    }

    fn real(&mut self) -> Parsed<Statement> {
        let mut names = vec![self.require_name()?];
        self.require(",")?;
        while let Some(name) = self.name() {
            names.push(name);
            self.require(",")?;
        }
        let mut ahead = self.clone();
        ahead.start();
        match ahead.take_while(|next| next.is_ascii_digit()).parse() {
            Ok(decimals @ ..=MOST_DECIMALS) => {
                *self = ahead;
                self.require(")")?;
                Ok(Statement::Real { names, decimals })
            }
            _ => self
                .unexpected(say!("expected the number of decimals, from 0 to {most}", most = MOST_DECIMALS)),
        }
    }

    fn membership(&mut self, names: Vec<Name>) -> Parsed<Statement> {
        if self.eat(&["{"]) {
            let members = self.list(Self::member)?;
            self.require("}")?;
            return Ok(Statement::OneOf { names, members });
        }
        if !self.eat(&["["]) {
            return self
                .unexpected(say!("expected a set such as `{{1, 2}}`, or a string such as `[a-z]{{1,9}}`"));
        }
        let characters = self.characters()?;
        if !self.eat(&["{"]) {
            return self
                .unexpected(say!("expected the length of the string, such as `{{n}}` or `{{1,100}}`"));
        }
        let shortest = self.formula()?;
        let longest = if self.eat(&[","]) { Some(self.formula()?) } else { None };
        self.require("}")?;
        Ok(Statement::String { names, characters, shortest, longest })
    }

    fn member(&mut self) -> Parsed<Member> {
        let start = self.start();
        let mut ahead = self.clone();
        let mut number = ahead.formula().ok().filter(Formula::is_constant);
        if !ahead.clone().eat(&[",", "}"]) {
            number = None;
        }
        let rest = self.rest();
        let quoted = ['\'', '"'].into_iter().find_map(|quote| rest.strip_prefix(quote)?.split_once(quote));
        let word = if number.is_some() {
            self.at = ahead.at;
            &self.text[start..self.at]
        } else if let Some((word, _)) = quoted {
            self.at += word.len() + 2;
            word
        } else {
            self.take_while(|next| !is_blank(next) && next != ',' && next != '}')
        };
        let is_cut_short = quoted.is_none() && (word.contains("..") || word.contains('…'));
        if word.is_empty() || is_cut_short || number.is_none() && word.contains(is_blank) {
            self.at = start;
            return self.unexpected(say!("expected a number or a word with no blank"));
        }
        Ok(Member { word: word.to_owned(), span: start..self.at, number })
    }

    /// What stands between `[` and `]`. No character but `-`, `]` and `\` has a meaning of its own.
    fn characters(&mut self) -> Parsed<Vec<u8>> {
        let mut characters = Vec::new();
        while characters.is_empty() || !self.rest().starts_with(']') {
            let start = self.at;
            let first = self.character()?;
            let mut last = first;
            if let Some(rest) = self.rest().strip_prefix(['-', '−', '–'])
                && !rest.starts_with(']')
            {
                self.at = self.text.len() - rest.len();
                last = self.character()?;
            }
            if last < first {
                let message =
                    say!("this range of characters is empty\nIf you mean the sign `-`, put it last.");
                return self.source.mistake(&(start..self.at), message);
            }
            characters.extend(first..=last);
        }
        self.at += 1;
        characters.sort_unstable();
        characters.dedup();
        Ok(characters)
    }

    fn character(&mut self) -> Parsed<u8> {
        let (character, length) = match *self.rest().as_bytes() {
            [b'\\', escaped, ..] if escaped.is_ascii_punctuation() => (escaped, 2),
            [b'\\', letter, ..] if letter.is_ascii_alphabetic() => {
                let message = say!("write the characters out, as in `[0-9]`, and a backslash as `\\\\`");
                return self.source.mistake(&(self.at..self.at + 2), message);
            }
            [plain @ b' '..=b'~', ..] => (plain, 1),
            _ => return self.unexpected(say!("expected an ASCII character or `]`")),
        };
        self.at += length;
        Ok(character)
    }
}
