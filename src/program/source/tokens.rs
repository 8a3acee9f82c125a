//! Cuts source code into words, strings and symbols: enough to tell code from comments.

use std::ops::Range;

pub struct Syntax {
    pub line_comment: &'static str,
    pub block_comments: &'static [(&'static str, &'static str)],
    /// The longest first. Only those of three characters may span lines.
    pub quotes: &'static [&'static str],
    pub has_escapes: bool,
    pub blind_to_case: bool,
    /// A line break ends a statement.
    pub by_lines: bool,
}

pub const C_LIKE: Syntax = Syntax {
    line_comment: "//",
    block_comments: &[("/*", "*/")],
    quotes: &["\"", "'"],
    has_escapes: true,
    blind_to_case: false,
    by_lines: false,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Symbol,
    /// A string, without its quotes and escapes.
    Text,
    /// A Python f-string.
    Template,
    /// A Pascal `{$…}`, without the marks.
    Directive,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    /// Inside any quotes.
    pub place: Range<usize>,
    /// A line that ends in `\` goes on in the next.
    pub line: usize,
}

impl Token {
    /// Tells whether it is this word or symbol.
    pub fn is(&self, code: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol) && self.text == code
    }

    pub fn is_any(&self, codes: &[&str]) -> bool {
        codes.iter().any(|code| self.is(code))
    }

    pub fn is_string(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::Template)
    }

    /// 1 for an opening bracket, -1 for a closing one.
    pub fn nesting(&self) -> i32 {
        i32::from(self.is_any(&["(", "[", "{"])) - i32::from(self.is_any(&[")", "]", "}"]))
    }
}

const PAIRS: [&str; 9] = ["==", "!=", "<=", ">=", ":=", "+=", "::", ">>", "##"];

pub fn tokenize(source: &[u8], syntax: &Syntax) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut line) = (0, 0);
    while let Some(rest @ [first, ..]) = source.get(at..) {
        let starts = |mark: &str| rest.starts_with(mark.as_bytes());
        let until =
            |mark: &str| memchr::memmem::find(&rest[1..], mark.as_bytes()).map_or(rest.len(), |end| end + 1);
        let mut push = |kind, text: String, place: Range<usize>| {
            tokens.push(Token { kind, text, place: at + place.start..at + place.end, line });
        };
        let lossy = |place: Range<usize>| String::from_utf8_lossy(&rest[place]).into_owned();
        let string = |start: usize| string_at(&rest[start..], syntax);
        at += if starts("\\\n") {
            2
        } else if first.is_ascii_whitespace() {
            line += usize::from(*first == b'\n');
            1
        } else if starts(syntax.line_comment) {
            until("\n")
        } else if let Some((_, close)) = syntax.block_comments.iter().find(|(open, _)| starts(open)) {
            let end = until(close);
            if starts("{$") {
                push(Kind::Directive, lossy(2..end), 2..end);
            }
            end + close.len()
        } else if let Some((quote, length)) = string(0) {
            let inside = quote..quote + length;
            push(Kind::Text, unescaped(&lossy(inside.clone()), syntax.has_escapes), inside);
            length + 2 * quote
        } else if let end @ 1.. = word_length(rest) {
            let word = lossy(0..end);
            let prefix = Some(word.to_ascii_lowercase()).filter(|_| syntax.has_escapes && end <= 2);
            match prefix.filter(|prefix| prefix.chars().all(|c| "rbful8".contains(c))).zip(string(end)) {
                Some((prefix, (quote, length))) => {
                    let inside = end + quote..end + quote + length;
                    let kind = if prefix.contains('f') { Kind::Template } else { Kind::Text };
                    push(kind, unescaped(&lossy(inside.clone()), !prefix.contains('r')), inside);
                    end + length + 2 * quote
                }
                None => {
                    push(Kind::Word, if syntax.blind_to_case { word.to_lowercase() } else { word }, 0..end);
                    end
                }
            }
        } else {
            let end = 1 + usize::from(PAIRS.iter().any(|pair| starts(pair)));
            push(Kind::Symbol, lossy(0..end), 0..end);
            end
        };
    }
    tokens
}

/// A number may hold separators: `1'000`.
fn word_length(text: &[u8]) -> usize {
    let is_number = text[0].is_ascii_digit();
    let belongs = |&&byte: &&u8| {
        byte.is_ascii_alphanumeric() || byte == b'_' || byte > 127 || is_number && byte == b'\''
    };
    text.iter().take_while(belongs).count()
}

/// The lengths of the quote and the content, if `text` starts with a whole string.
fn string_at(text: &[u8], syntax: &Syntax) -> Option<(usize, usize)> {
    let quote = syntax.quotes.iter().find(|quote| text.starts_with(quote.as_bytes()))?.as_bytes();
    let mut at = quote.len();
    loop {
        match text.get(at..)? {
            rest if rest.starts_with(quote) => return Some((quote.len(), at - quote.len())),
            [b'\n', ..] if quote.len() == 1 => return None,
            [b'\\', ..] if syntax.has_escapes => at += 2,
            _ => at += 1,
        }
    }
}

/// Only the escape that a file name would have.
fn unescaped(text: &str, has_escapes: bool) -> String {
    if has_escapes { text.replace("\\\\", "\\") } else { text.to_owned() }
}

/// The comma-separated items in the brackets that `tokens` starts with.
pub fn arguments(tokens: &[Token]) -> Vec<&[Token]> {
    let (mut items, mut start, mut depth) = (Vec::new(), 1, 0);
    for (index, token) in tokens.iter().enumerate() {
        depth += token.nesting();
        if index > 0 && (depth == 0 || depth == 1 && token.is(",")) {
            items.push(&tokens[start..index]);
            start = index + 1;
        }
        if depth <= 0 {
            break;
        }
    }
    items.retain(|item| !item.is_empty());
    items
}

/// Each word that a bracket follows: its index, and the arguments.
pub fn calls<'a>(tokens: &'a [Token], names: &'a [&str]) -> impl Iterator<Item = (usize, Vec<&'a [Token]>)> {
    let is_call = |&index: &usize| tokens[index].is_any(names) && follows(tokens, index + 1, &["("]);
    (0..tokens.len()).filter(is_call).map(|index| (index, arguments(&tokens[index + 1..])))
}

/// Tells whether the tokens from `index` on are `codes`.
pub fn follows(tokens: &[Token], index: usize, codes: &[&str]) -> bool {
    let found = tokens.get(index..).and_then(|rest| rest.get(..codes.len()));
    found.is_some_and(|found| found.iter().zip(codes).all(|(token, code)| token.is(code)))
}

/// The token `distance` places before `index`.
pub fn before(tokens: &[Token], index: usize, distance: usize) -> Option<&Token> {
    tokens.get(index.checked_sub(distance)?)
}

/// The tokens after `index` on its line.
pub fn rest_of_line(tokens: &[Token], index: usize) -> &[Token] {
    let rest = &tokens[index + 1..];
    &rest[..rest.iter().take_while(|token| token.line == tokens[index].line).count()]
}
