//! Works out the strings that an expression can stand for, without running it.
//!
//! It follows macros, constants, variables and parameters through joins and simple formats, and a
//! variable stands for all that is ever given to its name. At anything else it gives up.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::outline::{Outline, within};
use super::tokens::{
    Kind, LONGEST_EXPRESSION, Syntax, Token, arguments, before, follows, is_after, rest_of_line,
};

/// `None` if the strings cannot be worked out.
type Values = Option<Vec<String>>;

const MOST_VALUES: usize = 32;
const MOST_LOOKUPS: usize = 200;
const MOST_DEPTH: usize = 128;
/// Roughly in tokens read, for all the expressions of a program. Past this limit, no name is looked up.
const MOST_WORK: usize = 20_000_000;
/// What it costs to look a name up.
const LOOKUP_WORK: usize = 32;
/// These words pass a string through unchanged.
#[rustfmt::skip]
const TRANSPARENT: [&str; 27] = [
    "(", ")", "+", "&", "::", "##", ".", "!", "std", "string", "str", "String", "from", "new", "File", "Path",
    "Paths", "get", "of", "concat", "c_str", "data", "as_str", "to_string", "to_owned", "pathlib", "char",
];
/// These functions may change their first argument.
const CHANGERS: [&str; 8] = ["scanf", "gets", "fgets", "strncpy", "strncat", "read", "readln", "delete"];

pub struct StringEvaluator<'a> {
    tokens: &'a [Token],
    syntax: &'a Syntax,
    outline: Outline<'a>,
    /// For each name that was looked up, the places where it is changed.
    changes: RefCell<HashMap<String, Rc<[usize]>>>,
    /// By the name of a function, and the number of a parameter.
    passed: RefCell<HashMap<(&'a str, usize), Passed<'a>>>,
    lookups: Cell<usize>,
    depth: Cell<usize>,
    work: Cell<usize>,
}

impl<'a> StringEvaluator<'a> {
    pub fn new(tokens: &'a [Token], syntax: &'a Syntax) -> Self {
        Self {
            tokens,
            syntax,
            outline: Outline::of(tokens),
            changes: RefCell::default(),
            passed: RefCell::default(),
            lookups: Cell::new(0),
            depth: Cell::new(0),
            work: Cell::new(0),
        }
    }

    /// `expression` is a part of the evaluator's tokens.
    pub fn evaluate(&self, expression: &[Token]) -> Values {
        self.lookups.set(0);
        self.values(expression)
    }

    /// `None` once too much has been done.
    fn spend(&self, work: usize) -> Option<()> {
        self.work.set(self.work.get().saturating_add(work));
        (self.work.get() <= MOST_WORK).then_some(())
    }

    fn values(&self, expression: &[Token]) -> Values {
        let depth = self.depth.get();
        if depth >= MOST_DEPTH || expression.len() >= LONGEST_EXPRESSION {
            return None;
        }
        if depth > 0 {
            self.spend(expression.iter().map(|token| 1 + token.text.len()).sum())?;
        }
        self.depth.set(depth + 1);
        let values = self.concatenated(expression);
        self.depth.set(depth);
        values
    }

    fn concatenated(&self, expression: &[Token]) -> Values {
        if let Some((format, items)) = as_format(expression) {
            return self.formatted(format, &items);
        }
        let mut values = vec![String::new()];
        for (index, token) in expression.iter().enumerate() {
            let is_quoted = before(expression, index, 1).is_some_and(|previous| previous.is("#"));
            let part = match token.kind {
                Kind::Text => vec![token.text.clone()],
                Kind::Template => self.formatted(token, &[])?,
                Kind::Word if is_quoted => {
                    let spelled =
                        |argument: &&[Token]| argument.iter().map(|token| &token.text[..]).collect();
                    self.parameter(&token.text, token)?
                        .passed
                        .iter()
                        .take(MOST_VALUES + 1)
                        .map(spelled)
                        .collect()
                }
                Kind::Word if !token.is_any(&TRANSPARENT) => self.variable(&token.text, token)?,
                Kind::Word
                    if follows(expression, index + 1, &["("]) || follows(expression, index + 1, &["::"]) =>
                {
                    continue;
                }
                Kind::Word if token.is_any(&["data", "str"]) => self.variable(&token.text, token)?,
                _ if token.is_any(&TRANSPARENT) || token.is("#") => continue,
                _ => return None,
            };
            values = joined(&values, &part)?;
            if values.len() > 1 {
                self.spend(values.iter().map(String::len).sum())?;
            }
        }
        Some(values)
    }

    /// Fills `%s`, `{}` and `{name}`.
    fn formatted(&self, format: &Token, items: &[&[Token]]) -> Values {
        let text = format.text.replace("%s", "{}");
        if text.contains('%') {
            return None;
        }
        let mut values = vec![String::new()];
        let mut items = items.iter();
        let mut rest = &text[..];
        while let Some((literal, after)) = rest.split_once('{') {
            let name;
            (name, rest) = after.split_once('}')?;
            let part = if name.is_empty() { self.values(items.next()?) } else { self.variable(name, format) };
            values = joined(&joined(&values, &[literal.to_owned()])?, &part?)?;
        }
        joined(&values, &[rest.to_owned()])
    }

    fn variable(&self, name: &str, used: &Token) -> Values {
        self.lookups.set(self.lookups.get() + 1);
        if self.lookups.get() > MOST_LOOKUPS {
            return None;
        }
        let mut values = Vec::new();
        let parameter = self.parameter(name, used);
        for argument in parameter.iter().flat_map(|parameter| parameter.passed.iter()) {
            values.extend(self.values(argument)?);
            if values.len() > MOST_VALUES {
                return None;
            }
        }
        self.spend(0)?;
        let scope = parameter.as_ref().map_or(0..self.tokens.len(), |parameter| parameter.scope.clone());
        for &index in within(&self.changes_of(name)?, scope) {
            match self.change_at(index) {
                Change::None => {}
                Change::Set(expression) if expression.first().is_some_and(|first| first.is(name)) => {
                    values.extend(joined(&values, &self.values(&expression[1..])?)?);
                }
                Change::Set(expression) => values.extend(self.values(expression)?),
                Change::Format(format, items) => {
                    self.spend(format.text.len())?;
                    values.extend(self.formatted(format, &items)?);
                }
                Change::Append(expression) => values.extend(joined(&values, &self.values(expression)?)?),
                Change::Unknown => return None,
            }
            self.spend(1)?;
            if values.len() > MOST_VALUES {
                return None;
            }
        }
        // The parameter of a macro that is never used stands for nothing.
        (parameter.is_some() || !values.is_empty()).then_some(values)
    }

    fn changes_of(&self, name: &str) -> Option<Rc<[usize]>> {
        if let Some(known) = self.changes.borrow().get(name) {
            return Some(Rc::clone(known));
        }
        let places = self.outline.places_of(name).iter().copied().take_while(|_| self.spend(1).is_some());
        let changes: Rc<[_]> =
            places.filter(|&index| !matches!(self.change_at(index), Change::None)).collect();
        self.spend(0)?;
        self.changes.borrow_mut().insert(name.to_owned(), Rc::clone(&changes));
        Some(changes)
    }

    /// What happens to the variable at `index`.
    fn change_at(&self, index: usize) -> Change<'a> {
        let tokens = self.tokens;
        let previous = |distance, codes: &[&str]| is_after(tokens, index, distance, codes);
        let is_declared = before(tokens, index, 1)
            .is_some_and(|token| token.kind == Kind::Word && !token.is_any(&["else", "begin", "do", "then"]));
        if previous(1, &["define"]) {
            return Change::Set(rest_of_line(tokens, index));
        }
        if previous(1, &["("]) && index >= 2 {
            let function = &tokens[index - 2];
            let items = arguments(&tokens[index - 1..]);
            let format = items.iter().skip(1).position(|item| item[0].is_string()).map(|found| found + 1);
            match (&function.text[..], &items[..], format) {
                ("strcpy", [_, value], _) => return Change::Set(value),
                ("strcat", [_, value], _) => return Change::Append(value),
                ("sprintf" | "snprintf", _, Some(at)) => {
                    return Change::Format(&items[at][0], items[at + 1..].to_vec());
                }
                _ if function.is_any(&CHANGERS) => return Change::Unknown,
                _ => {}
            }
        }
        let is_read_into = previous(1, &[">>"]) || previous(4, &["getline", "scanf"]) && previous(1, &[","]);
        let is_edited =
            ["append", "push_back", "push_str", "push", "insert", "erase", "pop_back", "assign", "begin"]
                .iter()
                .any(|method| follows(tokens, index + 1, &[".", method]));
        // Past `[SIZE]` or `: TYPE`.
        let rest = rest_of_line(tokens, index);
        let has_suffix = rest.first().is_some_and(|token| token.is_any(&["[", ":"]));
        let sign =
            rest.iter().position(|token| !has_suffix || token.is_any(&["=", ":=", "+=", ";", ",", ")"]));
        self.spend(sign.unwrap_or(rest.len()));
        if is_read_into || is_edited {
            return Change::Unknown;
        }
        let Some(sign) = sign.map(|offset| index + 1 + offset) else { return Change::None };
        let compares = self.syntax.blind_to_case && !previous(1, &["const", "var", ";"]);
        match &tokens[sign].text[..] {
            _ if tokens[sign].is_string() => Change::None,
            "=" | ":=" | "+=" if rest[0].is("[") && !is_declared => Change::Unknown,
            "=" if compares => Change::None,
            "=" | ":=" => Change::Set(self.expression_from(sign + 1)),
            "+=" => Change::Append(self.expression_from(sign + 1)),
            "(" | "{" if previous(1, &["string"]) => Change::Set(self.expression_from(sign + 1)),
            _ => Change::None,
        }
    }

    fn expression_from(&self, start: usize) -> &'a [Token] {
        let rest = &self.tokens[start..];
        let mut depth = 0;
        let length = rest.iter().take(LONGEST_EXPRESSION).take_while(|token| {
            let ends = token.is_any(&[";", ",", "end"]) || self.syntax.by_lines && token.line > rest[0].line;
            let goes_on = depth > 0 || !ends;
            depth += token.nesting();
            goes_on && depth >= 0
        });
        &rest[..length.count()]
    }

    /// `None` unless `name` is a parameter of the function or macro around `used`.
    fn parameter(&self, name: &str, used: &Token) -> Option<Parameter<'a>> {
        let tokens = self.tokens;
        self.spend(LOOKUP_WORK)?;
        let position = self.outline.place(used)?;
        let header = self.outline.header_before(position)?;
        let parameters = tokens[header + 2..].iter().take_while(|token| !token.is(")"));
        let up_to_name: Vec<_> = parameters.clone().take_while(|token| !token.is(name)).collect();
        let length = parameters.count();
        self.spend(length)?;
        if up_to_name.len() == length {
            return None;
        }
        let place = up_to_name.iter().filter(|token| token.is_any(&[",", ";"])).count();
        let function = &tokens[header].text[..];
        let gather = || {
            let calls = self.outline.calls_of(function).take_while(|_| self.spend(1).is_some());
            let passed = calls.filter_map(|index| arguments(&tokens[index + 1..]).get(place).copied());
            // An argument that is passed by name reads as an assignment.
            let (by_name, passed): (Vec<_>, Vec<_>) =
                passed.partition(|argument| follows(argument, 1, &["="]));
            (passed.into(), !by_name.is_empty())
        };
        let (passed, is_named) =
            self.passed.borrow_mut().entry((function, place)).or_insert_with(gather).clone();
        self.spend(0)?;
        Some(Parameter { passed, scope: if is_named { 0..tokens.len() } else { header..position } })
    }
}

/// The argument of each call, and whether some call passes it by name instead.
type Passed<'a> = (Rc<[&'a [Token]]>, bool);

struct Parameter<'a> {
    /// The argument of each call.
    passed: Rc<[&'a [Token]]>,
    /// Where the parameter may be changed.
    scope: Range<usize>,
}

enum Change<'a> {
    None,
    Set(&'a [Token]),
    Format(&'a Token, Vec<&'a [Token]>),
    Append(&'a [Token]),
    Unknown,
}

/// The format and its items, of `"%s" % x`, `"{}".format(x)` or `format!("{}", x)`.
fn as_format(expression: &[Token]) -> Option<(&Token, Vec<&[Token]>)> {
    match expression {
        [format, sign, rest @ ..] if format.is_string() && sign.is("%") => Some((format, vec![rest])),
        [format, rest @ ..] if format.is_string() && follows(rest, 0, &[".", "format", "("]) => {
            Some((format, arguments(&rest[2..])))
        }
        _ if follows(expression, 0, &["format", "!", "("]) => {
            let items = arguments(&expression[2..]);
            Some((items.first()?.first()?, items[1..].to_vec()))
        }
        _ => None,
    }
}

fn joined(starts: &[String], ends: &[String]) -> Values {
    let all = starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
    let all: Vec<_> = all.take(MOST_VALUES + 1).collect();
    (all.len() <= MOST_VALUES && all.iter().all(|value| value.len() < 4096)).then_some(all)
}
