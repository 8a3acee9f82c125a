//! Cuts source code into words, strings and symbols: enough to tell code from comments.

use std::ops::Range;

use super::thinning::Thinner;

pub struct Syntax {
    pub line_comment: &'static str,
    pub block_comments: &'static [(&'static str, &'static str)],
    /// The longest first. Only quotes of three characters may span lines.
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
    /// For an opening bracket, how many tokens on it is closed. Otherwise 0.
    pub span: usize,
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

/// In tokens. A longer expression is cut to this length, so that nested ones are not read over and over.
pub const LONGEST_EXPRESSION: usize = 1024;
/// In bytes. A token keeps only so much of its text.
pub const LONGEST_TEXT: usize = 1 << 14;
const PAIRS: [&str; 9] = ["==", "!=", "<=", ">=", ":=", "+=", "::", ">>", "##"];

/// A huge source is [thinned](super::thinning).
pub fn tokenize(source: &[u8], syntax: &Syntax) -> Vec<Token> {
    let mut thinner = Thinner::default();
    let mut at = 0;
    let mut line = 0;
    let mut unclosed = vec![0; syntax.quotes.len()];
    while let Some(rest @ [first, ..]) = source.get(at..) {
        let starts = |mark: &str| rest.starts_with(mark.as_bytes());
        let until =
            |mark: &str| memchr::memmem::find(&rest[1..], mark.as_bytes()).map_or(rest.len(), |end| end + 1);
        let mut push = |kind, text: String, place: Range<usize>| {
            let place = at + place.start..at + place.end;
            thinner.push(Token { kind, text, place, line, span: 0 }, syntax.by_lines);
        };
        let lossy = |Range { start, end }| {
            String::from_utf8_lossy(&rest[start..usize::min(end, start + LONGEST_TEXT)]).into_owned()
        };
        let mut string = |start: usize| string_at(source, at + start, syntax, &mut unclosed);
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
        } else if !syntax.by_lines
            && let Some((inside, length)) = raw_string(rest)
        {
            push(Kind::Text, lossy(inside.clone()), inside);
            length
        } else if let end @ 1.. = word_length(rest) {
            let word = lossy(0..end);
            let is_prefix = syntax.has_escapes && end <= 2 && word.chars().all(|c| "rbful8RBFUL".contains(c));
            match string(end) {
                Some((quote, length)) if is_prefix => {
                    let inside = end + quote..end + quote + length;
                    let kind = if word.contains(['f', 'F']) { Kind::Template } else { Kind::Text };
                    push(kind, unescaped(&lossy(inside.clone()), !word.contains(['r', 'R'])), inside);
                    end + length + 2 * quote
                }
                _ => {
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
    let mut tokens = thinner.tokens;
    tokens.shrink_to_fit();
    match_brackets(&mut tokens);
    tokens
}

/// A bracket that is never closed reaches past the end.
fn match_brackets(tokens: &mut [Token]) {
    let mut open = Vec::new();
    for index in 0..tokens.len() {
        let nesting = tokens[index].nesting();
        if nesting > 0 {
            tokens[index].span = tokens.len() - index;
            open.push(index);
        } else if nesting < 0
            && let Some(start) = open.pop()
        {
            tokens[start].span = index - start;
        }
    }
}

/// A number may hold separators: `1'000`.
fn word_length(text: &[u8]) -> usize {
    let is_number = text[0].is_ascii_digit();
    let belongs = |&&byte: &&u8| {
        byte.is_ascii_alphanumeric() || byte == b'_' || byte > 127 || is_number && byte == b'\''
    };
    text.iter().take_while(belongs).count()
}

/// The lengths of the quote and the content, if a whole string is at `start`.
///
/// `unclosed` keeps how far each kind of quote was followed in vain, so that no text is searched twice.
fn string_at(source: &[u8], start: usize, syntax: &Syntax, unclosed: &mut [usize]) -> Option<(usize, usize)> {
    let kind = syntax.quotes.iter().position(|quote| source[start..].starts_with(quote.as_bytes()))?;
    let quote = syntax.quotes[kind].as_bytes();
    if start < unclosed[kind] {
        return None;
    }
    let mut at = start + quote.len();
    while let Some(rest) = source.get(at..) {
        match rest {
            _ if rest.starts_with(quote) => return Some((quote.len(), at - start - quote.len())),
            [b'\n', ..] if quote.len() == 1 => break,
            [b'\\', ..] if syntax.has_escapes => at += 2,
            _ => at += 1,
        }
    }
    unclosed[kind] = at;
    None
}

/// Undoes only the escape that a file name would have.
fn unescaped(text: &str, has_escapes: bool) -> String {
    if has_escapes { text.replace("\\\\", "\\") } else { text.to_owned() }
}

/// The comma-separated items in the brackets that `tokens` starts with.
pub fn arguments(tokens: &[Token]) -> Vec<&[Token]> {
    let close = tokens.first().map_or(0, |open| open.span);
    let mut items = Vec::new();
    let mut start = 1;
    let mut index = 1;
    while index <= close
        && let Some(token) = tokens.get(index)
    {
        if token.nesting() < 0 || token.is(",") {
            items.push(&tokens[start..index.min(start + LONGEST_EXPRESSION)]);
            start = index + 1;
        }
        index += 1 + token.span;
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

/// The content and the whole length, if `text` starts with a raw string of C++: `R"end(…)end"`.
fn raw_string(text: &[u8]) -> Option<(Range<usize>, usize)> {
    let rest = ["R\"", "LR\"", "u8R\"", "uR\"", "UR\""]
        .iter()
        .find_map(|start| text.strip_prefix(start.as_bytes()))?;
    let mark = &rest[..rest.iter().take(17).position(|&byte| byte == b'(')?];
    let start = text.len() - rest.len() + mark.len() + 1;
    let close = [b")", mark, b"\""].concat();
    let end = memchr::memmem::find(&text[start..], &close).map_or(text.len(), |length| start + length);
    Some((start..end, end + close.len()))
}

/// The token `distance` places before `index`.
pub fn before(tokens: &[Token], index: usize, distance: usize) -> Option<&Token> {
    tokens.get(index.checked_sub(distance)?)
}

/// Tells whether the token `distance` places before `index` is any of `codes`.
pub fn is_after(tokens: &[Token], index: usize, distance: usize, codes: &[&str]) -> bool {
    before(tokens, index, distance).is_some_and(|token| token.is_any(codes))
}

pub fn contains(tokens: &[Token], codes: &[&str]) -> bool {
    (0..tokens.len()).any(|index| follows(tokens, index, codes))
}

pub fn lines(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunk_by(|a, b| a.line == b.line)
}

/// The tokens after `index` on its line.
pub fn rest_of_line(tokens: &[Token], index: usize) -> &[Token] {
    let rest = &tokens[index + 1..];
    &rest[..rest.partition_point(|token| token.line == tokens[index].line)]
}
