//! `input_format` and `constraints`, and the place in the config of a mistake in them.

use std::ops::Range;
use std::sync::Arc;

use serde::Deserializer;
use toml_edit::Document;
use unicode_width::UnicodeWidthStr;

use super::keys::Keys;
use super::values::one_or_more;
use crate::base::wording::{printable, shortened};
use crate::base::{Message, say};
use crate::description::{Description, Mistake, Source};

/// So many characters of a long line are shown on each side of a mistake.
const SHOWN: usize = 60;

/// The table whose key has the mistake.
#[derive(Clone, Copy)]
enum Owner {
    Problem,
    Subtask(usize),
    Group(usize),
}

pub struct Misdescribed {
    owner: Owner,
    pub mistake: Mistake,
}

pub fn constraints<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<String>>, D::Error> {
    one_or_more(deserializer).map(Some)
}

impl Keys {
    /// Sets the description of the problem, and of each subtask and group that has constraints of its own.
    pub(super) fn describe(&mut self) -> Result<(), Misdescribed> {
        let constraints = self.constraints.as_deref().unwrap_or_default();
        self.description = match &self.input_format {
            Some(format) => Some(Arc::new(
                Description::parse(format, constraints)
                    .map_err(|mistake| Misdescribed { owner: Owner::Problem, mistake })?,
            )),
            None => narrowed(None, constraints, Owner::Problem)?,
        };
        for (index, table) in self.subtask.iter_mut().enumerate() {
            table.description =
                narrowed(self.description.as_deref(), &table.constraints, Owner::Subtask(index))?;
        }
        for (index, table) in self.tests.iter_mut().enumerate() {
            let group = &mut table.0;
            let subtask = self.subtask.iter().find(|subtask| Some(&subtask.name) == group.subtask.as_ref());
            let wider =
                subtask.and_then(|subtask| subtask.description.as_deref()).or(self.description.as_deref());
            group.description = narrowed(wider, &group.constraints, Owner::Group(index))?;
        }
        Ok(())
    }
}

fn narrowed(
    wider: Option<&Description>,
    constraints: &[String],
    owner: Owner,
) -> Result<Option<Arc<Description>>, Misdescribed> {
    let narrower = match wider {
        _ if constraints.is_empty() => return Ok(None),
        Some(wider) => wider.with(constraints),
        None => {
            let message = say!(
                "`constraints` need an `input_format`\n\
                 Add `input_format` to the problem. It gives the values their names."
            );
            Err(Mistake { source: Source::Constraint(0), span: 0..0, message })
        }
    };
    narrower.map(|description| Some(Arc::new(description))).map_err(|mistake| Misdescribed { owner, mistake })
}

impl Misdescribed {
    /// The offsets in the config's text. `problem` is the position of the `[[problem]]`, if it is not `[defaults]`.
    pub(super) fn place(&self, text: &str, problem: Option<usize>) -> Option<Range<usize>> {
        let document = Document::parse(text).ok()?;
        let root = document.as_item();
        let key = if self.mistake.source == Source::Format { "input_format" } else { "constraints" };
        let own = problem.and_then(|position| root.get("problem")?.get(position));
        let mut item = match self.owner {
            Owner::Problem => {
                own.and_then(|table| table.get(key)).or_else(|| root.get("defaults")?.get(key))?
            }
            Owner::Subtask(index) => own?.get("subtask")?.get(index)?.get(key)?,
            Owner::Group(index) => own?.get("tests")?.get(index)?.get(key)?,
        };
        if let Source::Constraint(index) = self.mistake.source {
            item = item.get(index).unwrap_or(item);
        }
        let string = item.span()?;
        let offset = |offset| string.start + written_offset(&text[string.clone()], offset);
        Some(offset(self.mistake.span.start)..offset(self.mistake.span.end))
    }
}

/// Where a TOML string, written with its quotes and escapes, has the byte at `offset` of its value.
fn written_offset(written: &str, offset: usize) -> usize {
    let quotes = if written.starts_with("\"\"\"") || written.starts_with("'''") { 3 } else { 1 };
    let mut rest = &written[quotes..];
    rest = rest.strip_prefix('\n').unwrap_or(rest);
    let mut passed = 0;
    loop {
        let escape = if written.starts_with('"') { rest.strip_prefix('\\') } else { None };
        let character = match escape {
            // A backslash at the end of a line stands for nothing.
            Some(after) if after.starts_with(char::is_whitespace) => {
                rest = after.trim_start_matches([' ', '\t', '\n']);
                continue;
            }
            _ if passed >= offset => None,
            Some(after) => {
                let digits =
                    [('x', 2), ('u', 4), ('U', 8)].into_iter().find(|(letter, _)| after.starts_with(*letter));
                let length = 1 + digits.map_or(0, |(_, digits)| digits);
                let code = u32::from_str_radix(&after[1..length], 16).ok().and_then(char::from_u32);
                Some((1 + length, code.map_or(1, char::len_utf8)))
            }
            None => rest.chars().next().map(|plain| (plain.len_utf8(), plain.len_utf8())),
        };
        let Some((written_bytes, value_bytes)) = character else { return written.len() - rest.len() };
        rest = &rest[written_bytes..];
        passed += value_bytes;
    }
}

/// The line of `place` behind its number, and a line with carets below it.
pub(super) fn marked_line(text: &str, place: Range<usize>, number: usize) -> Message {
    let shown = |part: &str| printable(part.replace('\t', " "));
    let before = text[..place.start].rsplit('\n').next().unwrap_or_default();
    let before = match before.char_indices().nth_back(SHOWN) {
        Some((start, _)) => format!("…{}", shown(&before[start..])),
        None => shown(before),
    };
    let rest = text[place.start..].split('\n').next().unwrap_or_default();
    let carets = shown(&rest[..place.len().min(rest.len())]).width().clamp(1, SHOWN);
    let rest = shown(&shortened(rest, SHOWN));
    let margin = " ".repeat(number.to_string().len());
    let indent = " ".repeat(before.width());
    Message::verbatim(format!("{number} | {before}{rest}\n{margin} | {indent}{}", "^".repeat(carets)))
}
