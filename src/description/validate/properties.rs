//! `sorted` and `equal` need only the value before. The other properties note their columns until the block ends.

use super::values::{SHOWN, unscaled};
use super::{Checked, Validation};
use crate::base::wording::shortened_bytes;
use crate::base::{Message, hash_of, say};
use crate::description::expr::Values;
use crate::description::model::{Kind, Property, Rule, ScopeId, VariableId};
use crate::description::schedule::ConstraintId;
use crate::description::shapes::{self, Flaw};

#[derive(Default)]
pub struct Noted {
    /// A string is noted as its hash.
    columns: Vec<Vec<i128>>,
    /// The line of each value of the first column.
    lines: Vec<u64>,
    /// Where each row of a matrix starts in the first column.
    row_starts: Vec<usize>,
    /// The start of each string of each column, for a message.
    samples: Vec<Vec<Box<[u8]>>>,
    previous: Option<i128>,
    previous_text: Vec<u8>,
}

impl Validation<'_> {
    /// Tells whether the property still holds.
    pub(super) fn note(
        &mut self,
        id: ConstraintId,
        property: &Property,
        columns: &[VariableId],
        variable: VariableId,
    ) -> bool {
        let description = self.description;
        let noted = &mut self.noted[id];
        let is_string = description.variables[variable].kind.is_string();
        let value = self.values[variable];
        if matches!(property, Property::Sorted | Property::Equal) {
            let Some(previous) = noted.previous.replace(value) else {
                noted.previous_text.clone_from(&self.text);
                return true;
            };
            let mut order = previous.cmp(&value);
            if is_string {
                order = noted.previous_text.cmp(&self.text);
                noted.previous_text.clone_from(&self.text);
            }
            return order.is_eq() || order.is_lt() && *property == Property::Sorted;
        }
        let place = columns.iter().position(|&column| column == variable).unwrap_or(0);
        noted.columns.resize_with(columns.len(), Vec::new);
        let column = &mut noted.columns[place];
        let is_row = *property == Property::Symmetric && description.is_row_of_characters(variable);
        if is_row || *property == Property::Symmetric && noted.lines.last() != Some(&self.line) {
            noted.row_starts.push(column.len());
        }
        if is_row {
            column.extend(self.text.iter().map(|&byte| i128::from(byte)));
        } else if is_string {
            column.push(hash_of(&self.text) as i128);
            noted.samples.resize_with(columns.len(), Vec::new);
            noted.samples[place].push(self.text[..self.text.len().min(SHOWN + 1)].into());
        } else {
            column.push(value);
        }
        if place == 0 {
            noted.lines.resize(column.len(), self.line);
        }
        true
    }

    pub(super) fn settle_properties(&mut self, block: ScopeId) -> Checked {
        for index in 0..self.members[block].properties.len() {
            let id = self.members[block].properties[index];
            let Rule::Property { property, columns, .. } = &self.description.constraints[id].rule else {
                continue;
            };
            let mut noted = std::mem::take(&mut self.noted[id]);
            noted.columns.resize_with(columns.len(), Vec::new);
            let first = &noted.columns[0];
            let second = &noted.columns[columns.len() - 1];
            let values = Values::of(&self.values);
            let checked = match property {
                Property::Sorted | Property::Equal => Ok(()),
                Property::Distinct => shapes::distinct(&noted.columns),
                Property::Permutation => shapes::permutation(first),
                Property::Symmetric => shapes::symmetric(first, &noted.row_starts),
                Property::Tree { vertices } => shapes::tree(vertices.value(values), first, second),
                Property::Path { vertices } => shapes::path(vertices.value(values), first, second),
                Property::Connected { vertices } => shapes::connected(vertices.value(values), first, second),
                Property::Simple => shapes::simple(first, second),
                Property::Acyclic => shapes::acyclic(first, second),
            };
            if let Err(flaw) = checked {
                let (line, values) = self.explained(flaw, columns, &noted);
                return self.broken(id, line, values);
            }
        }
        Ok(())
    }

    /// The line of a flaw, and the values that have it.
    fn explained(&self, flaw: Flaw, columns: &[VariableId], noted: &Noted) -> (u64, Message) {
        let last_line = noted.lines.last().copied().unwrap_or(self.line.max(1));
        let values = |row: usize| {
            let shown = columns.iter().enumerate().map(|(place, &column)| {
                let variable = &self.description.variables[column];
                let value = noted.columns[place][row];
                let value = match variable.kind {
                    Kind::Integer | Kind::Real { .. } => unscaled(value, variable.kind.decimals()),
                    _ if noted.samples.is_empty() => char::from(value as u8).to_string(),
                    Kind::Word | Kind::Text => shortened_bytes(&noted.samples[place][row], SHOWN),
                };
                format!("{} = {value}", variable.name)
            });
            Message::joined(", ", shown)
        };
        let count = noted.lines.len();
        let (row, message) = match flaw {
            Flaw::Repeated { row, earlier } => (
                row,
                say!(
                    "{values}, which is on line {line} already",
                    values = values(row),
                    line = noted.lines[earlier]
                ),
            ),
            Flaw::OutOfRange { row } => {
                (row, say!("{values}, which is not from 1 to {count}", values = values(row), count))
            }
            Flaw::Loop { row } => (row, say!("{values}, which is a loop", values = values(row))),
            Flaw::Cycle { row } => (row, say!("{values}, which closes a cycle", values = values(row))),
            Flaw::Fork { row } => {
                (row, say!("{values}, which is the third edge of a vertex", values = values(row)))
            }
            Flaw::Asymmetric { row, mirror } => (
                row,
                say!(
                    "{values}, whose mirror image on line {line} is {mirrored}",
                    values = values(row),
                    line = noted.lines[mirror],
                    mirrored = values(mirror)
                ),
            ),
            Flaw::NotSquare => return (last_line, say!("a matrix that is not square")),
            Flaw::EdgeCount { vertices } => {
                let vertices = vertices.to_string();
                let message = say!(
                    "{vertices} {vertices|vertex|vertices} with {count} {count|edge|edges}",
                    vertices,
                    count
                );
                return (last_line, message);
            }
            Flaw::Apart { vertex } => {
                return (last_line, say!("vertex {vertex}, which has no path to vertex 1", vertex));
            }
        };
        (noted.lines[row], message)
    }
}
