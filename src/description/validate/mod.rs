//! Holds an input to a description, in one pass. This file follows the lines; `checks.rs` applies the constraints.

mod checks;
mod properties;
mod quick;
mod values;

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::RangeInclusive;

use num_bigint::BigInt;

use self::checks::Waiting;
use self::properties::Noted;
pub(super) use self::values::{Flaw, scaled};
use super::expr::{Relation, Values};
use super::model::{Description, INPUT, Item, Kind, Rule, ScopeId, ScopeKind, VariableId};
use super::schedule::Schedule;
use super::table::{Column, Table};
use crate::base::{Message, ToMessage, say};
use crate::text::Scanner;

/// Why an input did not pass.
#[derive(Debug)]
pub enum Fault {
    /// `constraint` is a place in `Description::constraints`. It is `None` if the format is broken.
    Invalid {
        line: u64,
        constraint: Option<usize>,
        cause: Message,
    },
    Io(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl ToMessage for Fault {
    fn to_message(&self) -> Message {
        match self {
            Self::Invalid { line, cause, .. } => say!("line {line}: {cause}", line, cause),
            Self::Io(error) => error.to_message(),
        }
    }
}

type Checked<T = ()> = Result<T, Fault>;

struct Validation<'a> {
    description: &'a Description,
    schedule: &'a Schedule<'a>,
    scanner: Scanner<'a>,
    /// The line that is being read, or the last one that was.
    line: u64,
    /// Whether the current line of the format has had a value yet.
    is_in_line: bool,
    /// The lines that have had a value.
    lines_read: u64,
    /// The empty strings after the end of the text. One is a last line that lacks its line end.
    cut_lines: u64,
    values: Vec<i128>,
    /// The last string: whole if a property or the table needs it, and else its start.
    text: Vec<u8>,
    /// Each byte that the last string has, with the place where it first does, counted from 1.
    first_places: Vec<(u8, u64)>,
    /// For each variable, what its fixed bounds allow.
    ranges: Vec<RangeInclusive<i128>>,
    /// For each scope, its variables and the properties that hold within it.
    members: Vec<Members>,
    /// For each scope, the number of the current pass, from 1.
    passes: Vec<i128>,
    sums: Vec<BigInt>,
    /// For each sum, the line of its last term.
    sum_lines: Vec<u64>,
    queues: Vec<VecDeque<i128>>,
    waiting: Vec<Waiting>,
    /// For each constraint.
    noted: Vec<Noted>,
    /// All the values so far, if they are wanted.
    table: Option<Table>,
}

#[derive(Clone, Default)]
struct Members {
    variables: Vec<VariableId>,
    properties: Vec<usize>,
}

impl Description {
    pub fn validate(&self, input: impl Read) -> Result<(), Fault> {
        self.read(input, None).map(drop)
    }

    /// The values of a legal input.
    pub(super) fn table_of(&self, text: &[u8]) -> Option<Table> {
        self.read(text, Some(Table::new(self))).ok()?
    }

    fn read(&self, input: impl Read, table: Option<Table>) -> Checked<Option<Table>> {
        let schedule = &Schedule::of(self);
        let mut members = vec![Members::default(); self.scopes.len()];
        for (id, variable) in self.variables.iter().enumerate() {
            members[variable.scope].variables.push(id);
        }
        for (id, constraint) in self.constraints.iter().enumerate() {
            if let Rule::Property { within, .. } = constraint.rule {
                members[within].properties.push(id);
            }
        }
        let mut validation = Validation {
            description: self,
            schedule,
            scanner: Scanner::strict(input)?,
            line: 0,
            is_in_line: false,
            lines_read: 0,
            cut_lines: 0,
            values: vec![0; self.variables.len()],
            text: Vec::new(),
            first_places: Vec::new(),
            ranges: vec![0..=0; self.variables.len()],
            members,
            passes: vec![0; self.scopes.len()],
            sums: vec![BigInt::ZERO; self.sums.len()],
            sum_lines: vec![1; self.sums.len()],
            queues: vec![VecDeque::new(); schedule.queues],
            waiting: schedule.delayed.iter().map(Waiting::new).collect(),
            noted: self.constraints.iter().map(|_| Noted::default()).collect(),
            table,
        };
        validation.input()?;
        Ok(validation.table)
    }
}

impl<'a> Validation<'a> {
    fn fault<T>(&self, cause: Message) -> Checked<T> {
        Err(Fault::Invalid { line: self.line.max(1), constraint: None, cause })
    }

    fn input(&mut self) -> Checked {
        self.enter(INPUT)?;
        self.keep_count(INPUT, 1);
        self.items(&self.description.items)?;
        if self.scanner.seek_past_ctrl_z()? {
            self.line = self.scanner.line();
            let found = self.word_ahead()?;
            return self.fault(say!("expected the end of the file, found `{found}`", found));
        }
        self.settle_properties(INPUT)?;
        self.settle_sums()
    }

    fn items(&mut self, items: &'a [Item]) -> Checked {
        for item in items {
            match item {
                Item::Line(fields) => self.fields(fields)?,
                Item::Repeat { scope, body } => self.repeat(*scope, body)?,
            }
        }
        Ok(())
    }

    /// Works out what holds for all the passes through a scope, and returns their number.
    fn enter(&mut self, scope: ScopeId) -> Checked<i128> {
        let values = Values::of(&self.values);
        for &variable in &self.members[scope].variables {
            let mut low = i128::MIN;
            let mut high = i128::MAX;
            for bound in self.schedule.bounds[variable].iter().filter(|bound| bound.is_fixed) {
                let limit = bound.comparison.right.value(values);
                if bound.comparison.relation != Relation::AtMost {
                    low = low.max(limit);
                }
                if bound.comparison.relation != Relation::AtLeast {
                    high = high.min(limit);
                }
            }
            self.ranges[variable] = low..=high;
        }
        self.passes[scope] = 0;
        let own = &self.description.scopes[scope];
        match own.count.as_ref().map_or(i128::MAX, |count| count.value(values)) {
            count @ ..0 => self.fault(say!(
                "the count `{text}` is {count}",
                text = own.count_text,
                count = count.to_string()
            )),
            count => Ok(count),
        }
    }

    fn repeat(&mut self, scope: ScopeId, body: &'a [Item]) -> Checked {
        let count = self.enter(scope)?;
        let is_endless = self.description.scopes[scope].count.is_none();
        let plain_row = self.plain_row(scope, body);
        while self.passes[scope] < count {
            if let Some(fields) = plain_row {
                self.passes[scope] += self.quick_rows(fields, count - self.passes[scope])?;
            }
            if self.passes[scope] == count || is_endless && !self.scanner.seek_text()? {
                break;
            }
            self.passes[scope] += 1;
            let before = (self.lines_read, self.scanner.line());
            self.items(body)?;
            self.settle_properties(scope)?;
            // The other passes would read nothing either, however many they are.
            if before == (self.lines_read, self.scanner.line()) {
                // A table would need a row for each of them.
                if self.passes[scope] < count {
                    self.table = None;
                }
                break;
            }
        }
        self.keep_count(scope, self.passes[scope]);
        Ok(())
    }

    fn keep_count(&mut self, scope: ScopeId, passes: i128) {
        if let Some(table) = &mut self.table {
            table.counts[scope].push(passes as usize);
        }
    }

    fn fields(&mut self, fields: &[VariableId]) -> Checked {
        self.is_in_line = false;
        let last = fields[fields.len() - 1];
        for &variable in fields {
            if !self.description.is_array(variable) {
                self.value(variable, variable == last)?;
                continue;
            }
            let scope = self.description.scope_of(variable);
            let count = self.enter(scope)?;
            let is_plain = self.is_plain(variable);
            while self.passes[scope] < count {
                self.passes[scope] += 1;
                self.value(variable, false)?;
                if is_plain {
                    self.passes[scope] += self.quick_elements(variable, count - self.passes[scope])?;
                }
            }
            self.keep_count(scope, count);
        }
        if self.scanner.peek_in_line()?.is_none() {
            self.scanner.pass_line_end()?;
        } else if self.is_in_line {
            let found = self.word_ahead()?;
            let name = self.label(last);
            return self.fault(say!(
                "expected the end of the line after {name}, found `{found}`",
                name,
                found
            ));
        }
        Ok(())
    }

    /// Blank lines are passed over, unless the line is one string that may be empty or have blanks.
    fn value(&mut self, variable: VariableId, ends_line: bool) -> Checked {
        let kind = self.description.variables[variable].kind;
        let shortest = if kind.is_string() && ends_line { self.shortest(variable) } else { 1 };
        let may_be_blank = kind == Kind::Text || shortest <= 0;
        let starts_line = !self.is_in_line;
        if starts_line {
            self.is_in_line = true;
            self.lines_read += 1;
            self.line += 1;
            if may_be_blank {
                self.cut_lines += u64::from(matches!(self.scanner.upcoming(1)?, [] | [0x1A, ..]));
            }
            if self.cut_lines > 1 || !may_be_blank && !self.scanner.seek_text()? {
                return self.fault(self.lack_of_lines(variable));
            }
            self.line = self.line.max(self.scanner.line());
        }
        let keeps_margin = kind == Kind::Text && starts_line;
        if !keeps_margin && self.scanner.peek_in_line()?.is_none() && !may_be_blank {
            return self.fault(self.lack_of_values(variable));
        }
        self.values[variable] =
            if kind.is_string() { self.string(variable, shortest)? } else { self.number(variable)? };
        if let Some(table) = &mut self.table {
            match &mut table.columns[variable] {
                Column::Strings(strings) => strings.push(self.text.clone()),
                Column::Numbers(numbers) | Column::Words { places: numbers, .. } => {
                    numbers.push(self.values[variable])
                }
            }
        }
        self.check(variable)
    }

    /// The least length of a string, as far as it is known before the string is read.
    fn shortest(&self, variable: VariableId) -> i128 {
        let mut shortest = i128::from(self.description.is_from_words(variable));
        for bound in &self.schedule.bounds[variable] {
            if bound.comparison.relation != Relation::AtMost {
                shortest = shortest.max(bound.comparison.right.value(Values::of(&self.values)));
            }
        }
        shortest
    }

    fn count_of(&self, scope: ScopeId) -> Option<String> {
        Some(self.description.scopes[scope].count.as_ref()?.exact(Values::of(&self.values)).to_string())
    }

    fn lack_of_values(&self, variable: VariableId) -> Message {
        let name = &self.description.variables[variable].name;
        let scope = self.description.scope_of(variable);
        match self.count_of(scope) {
            Some(count) if self.description.is_array(variable) => say!(
                "expected {count} {count|value|values} of `{name}[{size}]`, found {found}",
                count,
                name,
                size = self.description.scopes[scope].count_text,
                found = (self.passes[scope] - 1).to_string()
            ),
            _ => say!("expected `{name}`, found the end of the line", name),
        }
    }

    fn lack_of_lines(&self, variable: VariableId) -> Message {
        let name = &self.description.variables[variable].name;
        let mut scope = self.description.scope_of(variable);
        if self.description.is_array(variable) {
            scope = self.description.scopes[scope].parent;
        }
        let found = (self.passes[scope] - 1).to_string();
        match (self.description.scopes[scope].kind, self.count_of(scope)) {
            (ScopeKind::Lines, Some(count)) => say!(
                "expected {count} {count|line|lines} with `{name}`, but the file has {found}",
                count,
                name,
                found
            ),
            _ => say!("expected `{name}`, found the end of the file", name),
        }
    }

    /// `n`, or `a[3]` for the third value of an array.
    fn label(&self, variable: VariableId) -> String {
        let name = &self.description.variables[variable].name;
        match self.passes[self.description.scope_of(variable)] {
            place @ 1.. if self.description.is_array(variable) => format!("{name}[{place}]"),
            _ => name.clone(),
        }
    }
}
