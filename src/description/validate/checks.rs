//! Applies the constraints to a value that has just been read.

use super::values::{SHOWN, unscaled};
use super::{Checked, Fault, Validation};
use crate::base::wording::{characters, shortened_bytes};
use crate::base::{Message, say};
use crate::description::expr::{Comparison, Values};
use crate::description::model::{Rule, VariableId};
use crate::description::schedule::{ConstraintId, Delayed, Step};

/// The values that wait for the rest of a delayed comparison.
pub struct Waiting {
    /// A value for each of its variables, row after row.
    values: Vec<i128>,
    /// The line of each row.
    lines: Vec<u64>,
    /// For each later variable, how many rows have it.
    supplied: Vec<usize>,
    /// The value of the extreme side in the last row.
    extreme: Option<i128>,
}

impl Waiting {
    pub fn new(delayed: &Delayed) -> Self {
        Self { values: Vec::new(), lines: Vec::new(), supplied: vec![0; delayed.stages], extreme: None }
    }
}

impl Validation<'_> {
    pub(super) fn check(&mut self, variable: VariableId) -> Checked {
        let schedule = self.schedule;
        let value = self.values[variable];
        if !self.ranges[variable].contains(&value) {
            for bound in &schedule.bounds[variable] {
                self.require(bound.constraint, bound.comparison)?;
            }
        }
        for step in &schedule.steps[variable] {
            match *step {
                Step::Compare(constraint, comparison) => self.require(constraint, comparison)?,
                Step::Rule(constraint) => self.rule(constraint, variable)?,
                Step::Add { sum } => {
                    let term = &self.description.sums[sum].term;
                    match term.small(Values::of(&self.values)) {
                        Some(small) => self.sums[sum] += small,
                        None => self.sums[sum] += term.exact(Values::of(&self.values)),
                    }
                    self.sum_lines[sum] = self.line;
                }
                Step::Enqueue { queue } => self.queues[queue].push_back(value),
                Step::Dequeue { queue, variable } => {
                    self.values[variable] = self.queues[queue].pop_front().unwrap_or_default();
                    // A message must not give it the place of its array's last value.
                    self.passes[self.description.scope_of(variable)] = 0;
                }
                Step::Delay { delayed } => self.delay(delayed),
                Step::Supply { delayed, stage } => self.supply(delayed, stage, value)?,
            }
        }
        Ok(())
    }

    pub(super) fn broken<T>(&self, constraint: ConstraintId, line: u64, values: Message) -> Checked<T> {
        let cause = say!(
            "`{text}` does not hold for {values}",
            text = self.description.constraints[constraint].text,
            values
        );
        Err(Fault::Invalid { line, constraint: Some(constraint), cause })
    }

    /// `x = 1.5`, or `|s| = 3` for a string.
    fn shown(&self, name: &str, variable: VariableId) -> String {
        let kind = self.description.variables[variable].kind;
        let bar = if kind.is_string() { "|" } else { "" };
        format!("{bar}{name}{bar} = {}", unscaled(self.values[variable], kind.decimals()))
    }

    /// The variables of a comparison with their values, and with no place in an array.
    fn plainly_shown(&self, variables: &[VariableId]) -> Vec<String> {
        variables
            .iter()
            .map(|&variable| self.shown(&self.description.variables[variable].name, variable))
            .collect()
    }

    #[inline]
    fn require(&self, constraint: ConstraintId, comparison: &Comparison) -> Checked {
        if comparison.holds(Values::of(&self.values)) {
            return Ok(());
        }
        let values = comparison
            .variables()
            .into_iter()
            .rev()
            .map(|variable| self.shown(&self.label(variable), variable));
        self.broken(constraint, self.line, Message::joined(", ", values))
    }

    fn rule(&mut self, constraint: ConstraintId, variable: VariableId) -> Checked {
        let value = self.values[variable];
        let holds = match &self.description.constraints[constraint].rule {
            Rule::Compare(_) => true,
            Rule::OneOf { values, .. } => values.binary_search(&value).is_ok(),
            Rule::OneOfWords { words, .. } => words.iter().any(|word| word.as_bytes() == self.text),
            Rule::Decimals { decimals, .. } => {
                value % 10i128.pow(self.description.variables[variable].kind.decimals() - decimals) == 0
            }
            Rule::Characters { characters, .. } => return self.characters(constraint, variable, characters),
            Rule::Property { property, columns, .. } => self.note(constraint, property, columns, variable),
        };
        if holds {
            return Ok(());
        }
        let kind = self.description.variables[variable].kind;
        let value = if kind.is_string() {
            shortened_bytes(&self.text, SHOWN)
        } else {
            unscaled(value, kind.decimals())
        };
        self.broken(constraint, self.line, say!("{name} = {value}", name = self.label(variable), value))
    }

    fn characters(&self, constraint: ConstraintId, variable: VariableId, allowed: &[u8]) -> Checked {
        let length = self.values[variable];
        let is_foreign = |&&(byte, place): &&(u8, u64)| {
            i128::from(place) <= length && allowed.binary_search(&byte).is_err()
        };
        let Some(&(byte, place)) = self.first_places.iter().find(is_foreign) else { return Ok(()) };
        let name = self.label(variable);
        let from_there = self.text.get(place as usize - 1..).unwrap_or_default();
        let found = characters(from_there).chain(characters(&[byte])).next().unwrap_or_default();
        self.broken(
            constraint,
            self.line,
            say!("character {place} of {name}, which is `{found}`", place, name, found),
        )
    }

    fn delay(&mut self, delayed: usize) {
        let Delayed { variables, extreme, .. } = &self.schedule.delayed[delayed];
        let waiting = &mut self.waiting[delayed];
        if let Some((side, relation)) = extreme {
            let value = side.small(Values::of(&self.values));
            if let (Some(value), Some(known)) = (value, waiting.extreme) {
                if relation.allows(value.cmp(&known)) {
                    return;
                }
                waiting.lines.pop();
                waiting.values.truncate(waiting.lines.len() * variables.len());
            }
            waiting.extreme = value;
        }
        waiting.values.extend(variables.iter().map(|&variable| self.values[variable]));
        waiting.lines.push(self.line);
    }

    fn supply(&mut self, index: usize, stage: usize, value: i128) -> Checked {
        let delayed = &self.schedule.delayed[index];
        let width = delayed.variables.len();
        let waiting = &mut self.waiting[index];
        for row in waiting.values.chunks_mut(width).skip(waiting.supplied[stage]) {
            row[width - delayed.stages + stage] = value;
        }
        waiting.supplied[stage] = waiting.lines.len();
        waiting.extreme = None;
        if stage + 1 < delayed.stages {
            return Ok(());
        }
        let waiting = std::mem::replace(waiting, Waiting::new(delayed));
        let current = self.values.clone();
        for (row, &line) in waiting.values.chunks(width).zip(&waiting.lines) {
            for (&variable, &value) in delayed.variables.iter().zip(row) {
                self.values[variable] = value;
            }
            if !delayed.comparison.holds(Values::of(&self.values)) {
                return self.broken(
                    delayed.constraint,
                    line,
                    Message::joined(", ", self.plainly_shown(&delayed.variables)),
                );
            }
        }
        self.values = current;
        Ok(())
    }

    pub(super) fn settle_sums(&self) -> Checked {
        for &(constraint, comparison) in &self.schedule.last {
            if comparison.holds(Values { variables: &self.values, sums: &self.sums }) {
                continue;
            }
            let mut line = 1;
            let mut values = Vec::new();
            for index in comparison.sums() {
                let sum = &self.description.sums[index];
                let decimals = sum.scale.ilog10();
                let total = match i128::try_from(&self.sums[index]) {
                    Ok(total) if 10i128.pow(decimals) == sum.scale => unscaled(total, decimals),
                    _ if sum.scale == 1 => self.sums[index].to_string(),
                    _ => format!("{}/{}", self.sums[index], sum.scale),
                };
                values.push(format!("{} = {total}", sum.text));
                line = line.max(self.sum_lines[index]);
            }
            values.extend(self.plainly_shown(&comparison.variables()));
            return self.broken(constraint, line, Message::joined(", ", values));
        }
        Ok(())
    }
}
