//! Builds a value from the parser's events, as PyYAML does: with aliases and `<<`, and the last of equal keys.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::scalar::{printed, resolved};
use crate::base::wording::shortened;
use crate::base::{fail, say};

const DEEPEST: usize = 64;
/// Only what anchors and aliases repeat counts, so a text without them is never too large.
const MOST_REPEATED: usize = 4_000_000;

pub struct Document {
    /// Null if the text is empty, and else a table.
    pub value: Value,
    /// The keys at the top whose values an alias repeats. They have a use even if the judge does not know them.
    pub templates: Vec<String>,
}

pub fn parse(text: &str, file: &str) -> Result<Document> {
    let mut builder = Builder {
        events: Parser::new_from_str(text),
        line: 1,
        anchored: HashMap::new(),
        repeated: HashSet::new(),
        repeated_size: 0,
        top_anchors: Vec::new(),
    };
    let value =
        builder.document().map_err(|why| say!("the YAML of {file} cannot be read: {why}", file, why))?;
    if !value.is_object() && !value.is_null() {
        fail!("expected keys with values in {file}", file);
    }
    builder.top_anchors.retain(|(_, anchor)| builder.repeated.contains(anchor));
    Ok(Document { value, templates: builder.top_anchors.into_iter().map(|(key, _)| key).collect() })
}

struct Builder<'a> {
    events: Parser<'a, StrInput<'a>>,
    line: usize,
    anchored: HashMap<usize, Value>,
    repeated: HashSet<usize>,
    repeated_size: usize,
    top_anchors: Vec<(String, usize)>,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<Event<'a>> {
        let (event, span) = self.events.next().ok_or_else(|| say!("the file ends too soon"))??;
        self.line = span.start.line();
        Ok(event)
    }

    fn document(&mut self) -> Result<Value> {
        let mut document = Value::Null;
        loop {
            match self.next()? {
                Event::StreamEnd { .. } => return Ok(document),
                event if !event.is_node() => {}
                event if document.is_null() => document = self.node(event, 0)?,
                _ => fail!("a second document starts in line {line}", line = self.line),
            }
        }
    }

    fn node(&mut self, event: Event<'a>, depth: usize) -> Result<Value> {
        self.charge(0, depth)?;
        let anchor = event.anchor_id();
        let kind = event.tag().map(kind_of).transpose()?;
        let value = match event {
            Event::Alias { anchor_id, .. } => {
                // An alias inside its own anchor would never end.
                let size = self.anchored.get(&anchor_id).map_or(usize::MAX, |value| size(value, depth));
                self.charge(size, depth)?;
                self.repeated.insert(anchor_id);
                return Ok(self.anchored[&anchor_id].clone());
            }
            Event::Scalar { value, style, .. } => match kind {
                Some("float") => value.parse::<f64>().map_or_else(|_| resolved(&value), Value::from),
                Some("int" | "bool" | "null") => resolved(&value),
                None if matches!(style, ScalarStyle::Plain { .. }) => resolved(&value),
                _ => value.into_owned().into(),
            },
            Event::SequenceStart { .. } => {
                let mut items = Vec::new();
                while let Some(item) = self.item()? {
                    items.push(self.node(item, depth + 1)?);
                }
                items.into()
            }
            _ => self.table(depth)?.into(),
        };
        if let Some(anchor) = anchor {
            self.charge(size(&value, depth), depth)?;
            self.anchored.insert(anchor, value.clone());
        }
        Ok(value)
    }

    /// `None` at the end of a list or a table.
    fn item(&mut self) -> Result<Option<Event<'a>>> {
        Ok(Some(self.next()?).filter(Event::is_node))
    }

    fn table(&mut self, depth: usize) -> Result<Map<String, Value>> {
        let mut own = Map::new();
        let mut merged = Map::new();
        while let Some(key) = self.item()? {
            let key = printed(self.node(key, depth + 1)?);
            let event = self.next()?;
            if let (0, Some(anchor)) = (depth, event.anchor_id()) {
                self.top_anchors.push((key.clone(), anchor));
            }
            let value = self.node(event, depth + 1)?;
            if key != "<<" {
                own.insert(key, value);
                continue;
            }
            let tables = if let Value::Array(tables) = value { tables } else { vec![value] };
            for table in tables.into_iter().rev() {
                let Value::Object(table) = table else {
                    fail!("`<<` needs a table in line {line}", line = self.line)
                };
                merged.extend(table);
            }
        }
        merged.extend(own);
        Ok(merged)
    }

    fn charge(&mut self, size: usize, depth: usize) -> Result<()> {
        self.repeated_size = self.repeated_size.saturating_add(size);
        if self.repeated_size > MOST_REPEATED || depth > DEEPEST {
            fail!(
                "it grows too large or too deep in line {line}\n\
                 Each use of an alias counts as a copy.",
                line = self.line
            );
        }
        Ok(())
    }
}

fn kind_of(tag: &Tag) -> Result<&'static str> {
    let kinds = ["str", "int", "float", "bool", "null", "seq", "map"];
    match kinds.into_iter().find(|kind| tag.is_yaml_core_schema_tag(kind)) {
        Some(kind) => Ok(kind),
        None => fail!("the tag `{tag}` is not supported", tag = shortened(&tag.original(), 40)),
    }
}

/// About the memory that a copy of `value` takes, counted in values. A copy that would lie too deep counts as endless.
fn size(value: &Value, depth: usize) -> usize {
    match value {
        _ if depth > DEEPEST => usize::MAX,
        Value::String(text) => 1 + text.len() / 32,
        Value::Array(items) => items.iter().map(|item| size(item, depth + 1)).fold(1, usize::saturating_add),
        Value::Object(table) => {
            let sizes =
                table.iter().map(|(key, value)| size(value, depth + 1).saturating_add(1 + key.len() / 32));
            sizes.fold(4, usize::saturating_add)
        }
        _ => 1,
    }
}
