//! Reads a legal input into a table.

use crate::description::expr::Values;
use crate::description::model::{Description, INPUT, Item, Kind, ScopeId, VariableId};
use crate::description::table::{Column, Table, level_of};
use crate::description::validate::scaled;

pub fn table(description: &Description, text: &[u8]) -> Option<Table> {
    let mut reader = Reader {
        description,
        table: Table::new(description),
        values: vec![0; description.variables.len()],
        rest: text,
    };
    reader.table.counts[INPUT].push(1);
    reader.items(&description.items)?;
    let mut table = reader.table;
    for scope in 0..table.counts.len() {
        if level_of(description, scope) != scope {
            table.counts[scope].clear();
        }
    }
    Some(table)
}

struct Reader<'a> {
    description: &'a Description,
    table: Table,
    values: Vec<i128>,
    rest: &'a [u8],
}

impl Reader<'_> {
    fn items(&mut self, items: &[Item]) -> Option<()> {
        for item in items {
            match item {
                Item::Line(variables) => self.line(variables)?,
                Item::Repeat { scope, body } => {
                    let count = self.count(*scope);
                    let mut rows = 0;
                    while count.map_or(!self.rest.trim_ascii_start().is_empty(), |count| rows < count) {
                        self.items(body)?;
                        rows += 1;
                    }
                    self.table.counts[*scope].push(rows);
                }
            }
        }
        Some(())
    }

    fn count(&self, scope: ScopeId) -> Option<usize> {
        let count = self.description.scopes[scope].count.as_ref()?;
        Some(usize::try_from(count.value(Values::of(&self.values))).unwrap_or(0))
    }

    fn line(&mut self, variables: &[VariableId]) -> Option<()> {
        let end = memchr::memchr(b'\n', self.rest).map_or(self.rest.len(), |at| at + 1);
        let (whole, rest) = self.rest.split_at(end);
        let mut line = whole.trim_ascii_end();
        let mut has_value = false;
        for &variable in variables {
            let mut count = 1;
            if self.description.is_array(variable) {
                let scope = self.description.scope_of(variable);
                count = self.count(scope)?;
                self.table.counts[scope].push(count);
            }
            let kind = self.description.variables[variable].kind;
            for _ in 0..count {
                if has_value || kind != Kind::Text {
                    line = line.trim_ascii_start();
                }
                has_value = true;
                let end = line.iter().position(u8::is_ascii_whitespace);
                let word;
                (word, line) =
                    line.split_at(if kind == Kind::Text { line.len() } else { end.unwrap_or(line.len()) });
                match &mut self.table.columns[variable] {
                    Column::Strings(strings) => {
                        self.values[variable] = word.len() as i128;
                        strings.push(word.to_vec());
                    }
                    Column::Numbers(numbers) | Column::Words { places: numbers, .. } => {
                        self.values[variable] = scaled(word, kind.decimals()).ok()?;
                        numbers.push(self.values[variable]);
                    }
                }
            }
        }
        // The line of an empty array may be missing.
        if has_value || line.is_empty() {
            self.rest = rest;
        }
        Some(())
    }
}
