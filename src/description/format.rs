//! Reads `input_format`.

use super::cursor::{Cursor, Name, Parsed, Source, Span, is_blank};
use super::expr::Expr;
use super::formula::Formula;
use super::model::{Description, INPUT, Item, Kind, Scope, ScopeId, ScopeKind, Variable, VariableId};
use crate::base::say;

const MOST_NAMES: usize = 200;
const DEEPEST: usize = 8;

/// A description with no constraints, whose counts and kinds are still to be filled in.
pub struct Outline<'a> {
    pub description: Description,
    pub counts: Vec<Count>,
    /// Where each variable is named.
    pub places: Vec<Span>,
    text: &'a str,
    /// The lines that are still to be read, the next one last.
    lines: Vec<Line>,
}

pub struct Count {
    pub scope: ScopeId,
    pub formula: Formula,
    /// How many variables come before it.
    pub known: usize,
}

#[derive(Clone)]
struct Line {
    indent: usize,
    span: Span,
}

impl<'a> Outline<'a> {
    pub fn read(text: &'a str) -> Parsed<Self> {
        let input = Scope {
            kind: ScopeKind::Input,
            parent: INPUT,
            count: Some(Expr::Number(1)),
            count_text: "1".into(),
        };
        let description = Description {
            items: Vec::new(),
            variables: Vec::new(),
            scopes: vec![input],
            sums: Vec::new(),
            constraints: Vec::new(),
        };
        let mut outline =
            Self { description, counts: Vec::new(), places: Vec::new(), text, lines: lines_of(text) };
        let Some(first) = outline.lines.last() else {
            return Source::Format
                .mistake(&(0..0), say!("expected the lines of an input, such as `n` and `a[n]`"));
        };
        outline.description.items = outline.block(INPUT, first.indent)?;
        match outline.lines.last() {
            Some(line) => misplaced(line),
            None => Ok(outline),
        }
    }

    fn block(&mut self, scope: ScopeId, indent: usize) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        while let Some(line) = self.lines.pop_if(|line| line.indent >= indent) {
            if line.indent > indent {
                return misplaced(&line);
            }
            let mut cursor = Cursor::new(Source::Format, self.text, line.span.clone());
            let is_head =
                cursor.rest().split(is_blank).skip(1).any(|word| word == "lines" || word == "times");
            if is_head || cursor.rest().contains(':') {
                items.push(self.repeat(cursor, scope, &line)?);
            } else {
                items.push(self.fields(&mut cursor, scope)?);
            }
        }
        Ok(items)
    }

    fn repeat(&mut self, mut cursor: Cursor, parent: ScopeId, line: &Line) -> Parsed<Item> {
        if self.description.depth(parent) >= DEEPEST {
            let message = say!("blocks may be nested at most {most} deep", most = DEEPEST);
            return Source::Format.mistake(&line.span, message);
        }
        let mut count = None;
        let mut kind = ScopeKind::Lines;
        if cursor.eat_word(&["lines"]) {
            if !(cursor.eat_word(&["until"]) && cursor.eat_word(&["end"])) {
                return cursor.unexpected(say!("expected `lines until end:`, or a count before `lines`"));
            }
            if parent != INPUT || self.lines.last().is_some_and(|next| next.indent <= line.indent) {
                let message = say!("`lines until end` must be the last line, outside every block");
                return Source::Format.mistake(&line.span, message);
            }
        } else {
            count = Some(cursor.formula()?);
            if cursor.eat_word(&["times"]) {
                kind = ScopeKind::Times;
            } else if !cursor.eat_word(&["lines", "line"]) {
                return cursor.unexpected(say!("expected `lines:` or `times:`"));
            }
        }
        cursor.require(":")?;
        let scope = self.scope(kind, parent, count);
        if kind == ScopeKind::Lines || !cursor.is_done() {
            return Ok(Item::Repeat { scope, body: vec![self.fields(&mut cursor, scope)?] });
        }
        match self.lines.last() {
            Some(next) if next.indent > line.indent => {
                Ok(Item::Repeat { scope, body: self.block(scope, next.indent)? })
            }
            _ => Source::Format.mistake(&line.span, say!("expected indented lines below this one")),
        }
    }

    fn fields(&mut self, cursor: &mut Cursor, scope: ScopeId) -> Parsed<Item> {
        let mut fields = Vec::new();
        while fields.is_empty() || !cursor.is_done() {
            let name = cursor.require_name()?;
            let mut own_scope = scope;
            if cursor.eat(&["["]) {
                let count = cursor.formula()?;
                cursor.require("]")?;
                own_scope = self.scope(ScopeKind::Array, scope, Some(count));
                if cursor.eat(&["["]) {
                    let message = say!("write a matrix as `r lines: {name}[c]`", name = name.text);
                    return Source::Format.mistake(&(cursor.at - 1..cursor.at), message);
                }
            }
            fields.push(self.variable(name, own_scope)?);
        }
        Ok(Item::Line(fields))
    }

    fn scope(&mut self, kind: ScopeKind, parent: ScopeId, count: Option<Formula>) -> ScopeId {
        let scope = self.description.scopes.len();
        let mut count_text = String::new();
        if let Some(formula) = count {
            count_text = self.text[formula.span.clone()].to_owned();
            self.counts.push(Count { scope, formula, known: self.places.len() });
        }
        self.description.scopes.push(Scope { kind, parent, count: None, count_text });
        scope
    }

    fn variable(&mut self, Name { text: name, span }: Name, scope: ScopeId) -> Parsed<VariableId> {
        let variables = &mut self.description.variables;
        if variables.iter().any(|variable| variable.name == name) {
            return Source::Format
                .mistake(&span, say!("the format has `{name}` already\nChoose another name.", name));
        }
        if variables.len() == MOST_NAMES {
            return Source::Format
                .mistake(&span, say!("a format may have at most {most} names", most = MOST_NAMES));
        }
        variables.push(Variable { name, kind: Kind::Integer, scope });
        self.places.push(span);
        Ok(variables.len() - 1)
    }
}

fn misplaced<T>(line: &Line) -> Parsed<T> {
    let message = say!(
        "this line is not indented like the other lines of its block\n\
             Only `times:` starts a block."
    );
    Source::Format.mistake(&line.span, message)
}

/// The lines that are not blank, the last one first.
fn lines_of(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut offset = 0;
    for line in text.split(['\n', '\r']) {
        let words = line.trim_start_matches(is_blank);
        let margin = &line[..line.len() - words.len()];
        let indent =
            margin.chars().fold(0, |width, blank| if blank == '\t' { width / 4 * 4 + 4 } else { width + 1 });
        if !words.is_empty() {
            let start = offset + margin.len();
            lines.push(Line { indent, span: start..start + words.trim_end_matches(is_blank).len() });
        }
        offset += line.len() + 1;
    }
    lines.reverse();
    lines
}
