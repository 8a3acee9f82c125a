//! Moves numbers towards 0, and letters and words towards the first that is allowed.

use std::ops::Range;

use super::Shrinker;
use crate::description::expr::{Comparison, Expr, Relation};
use crate::description::model::{Rule, VariableId};

/// A column with more values than this is lowered only in parts, and not value by value.
const MOST_SINGLES: usize = 300;

impl Shrinker<'_> {
    pub(super) fn lower_values(&mut self) -> Option<()> {
        for variable in 0..self.description.variables.len() {
            if self.description.variables[variable].kind.is_string() {
                self.lower_strings(variable)?;
            } else if !self.is_count(variable) {
                self.lower_numbers(variable)?;
            }
        }
        self.lower_together()
    }

    /// The allowed value that is nearest to 0, as far as fixed bounds show it.
    fn simplest(&self, variable: VariableId) -> i128 {
        let mut simplest = 0;
        for constraint in &self.description.constraints {
            match &constraint.rule {
                Rule::Compare(Comparison { left, relation, right: Expr::Number(bound) })
                    if *left == Expr::Variable(variable) =>
                {
                    match relation {
                        Relation::AtLeast => simplest = simplest.max(*bound),
                        Relation::AtMost => simplest = simplest.min(*bound),
                        Relation::Equal | Relation::Unequal => {}
                    }
                }
                Rule::OneOf { variable: own, values } if *own == variable => {
                    return values.iter().copied().min_by_key(|value| value.abs()).unwrap_or(0);
                }
                _ => {}
            }
        }
        simplest
    }

    fn lower_numbers(&mut self, variable: VariableId) -> Option<()> {
        let simplest = self.simplest(variable);
        let count = self.table.columns[variable].len();
        for part in parts(count) {
            self.edit(&[variable], &|row, value| if part.contains(&row) { simplest } else { value })?;
        }
        // Ranks keep the order of the values, and which of them are equal.
        let mut sorted = self.table.columns[variable].numbers().to_vec();
        sorted.push(simplest);
        sorted.sort_unstable();
        sorted.dedup();
        let rank = |value: i128| sorted.partition_point(|&other| other < value) as i128;
        self.edit(&[variable], &|_, value| simplest + rank(value) - rank(simplest))?;
        while count > 1 && self.edit(&[variable], &|_, value| value - (value / 2 - simplest / 2))? {}
        if count > MOST_SINGLES {
            return Some(());
        }
        for row in 0..count {
            self.approach(&[variable], variable, row, false)?;
            self.approach(&[variable], variable, row, true)?;
        }
        Some(())
    }

    /// Lowers the values that are alike in several columns, as the ends of `l <= r` or a key and its query may be.
    fn lower_together(&mut self) -> Option<()> {
        let is_value = |&variable: &VariableId| {
            !self.description.variables[variable].kind.is_string() && !self.is_count(variable)
        };
        let variables: Vec<_> = (0..self.description.variables.len()).filter(is_value).collect();
        if variables.len() < 2
            || variables.iter().map(|&variable| self.table.columns[variable].len()).sum::<usize>()
                > MOST_SINGLES
        {
            return Some(());
        }
        for &variable in &variables {
            for row in 0..self.table.columns[variable].len() {
                self.approach(&variables, variable, row, true)?;
            }
        }
        Some(())
    }

    /// Brings one value as near to its simplest as it can. With `takes_equals`, so it does with each that is the same.
    fn approach(
        &mut self,
        columns: &[VariableId],
        variable: VariableId,
        row: usize,
        takes_equals: bool,
    ) -> Option<()> {
        let simplest = self.simplest(variable);
        let set = |shrinker: &mut Self, new: i128| {
            let old = shrinker.table.columns[variable].numbers()[row];
            shrinker.edit(columns, &|own, value| {
                if value == old && (takes_equals || own == row) { new } else { value }
            })
        };
        let start = self.table.columns[variable].numbers()[row];
        let sign = if start < simplest { -1 } else { 1 };
        let at = |distance: u128| simplest.wrapping_add(sign * distance as i128);
        let mut far = start.abs_diff(simplest);
        // A failure that needs an odd number, say, is more often found at the very start than by halving.
        for distance in 0..far.min(4) {
            if set(self, at(distance))? {
                return Some(());
            }
        }
        let mut near = 4;
        while near < far {
            let middle = if far / 4 > near { near * (far / near).isqrt() } else { near + (far - near) / 2 };
            if set(self, at(middle))? {
                far = middle;
            } else {
                near = middle + 1;
            }
        }
        Some(())
    }

    /// Tries the table in which `change` has given each value of the columns, from its row and its old value.
    fn edit(&mut self, columns: &[VariableId], change: &dyn Fn(usize, i128) -> i128) -> Option<bool> {
        let mut table = self.table.clone();
        for &column in columns {
            for (row, value) in table.columns[column].numbers_mut().iter_mut().enumerate() {
                *value = change(row, *value);
            }
        }
        if table.columns == self.table.columns { Some(false) } else { self.attempt(table) }
    }

    fn lower_strings(&mut self, variable: VariableId) -> Option<()> {
        let mut first_word = None;
        let mut letters = Vec::new();
        for constraint in &self.description.constraints {
            match &constraint.rule {
                Rule::OneOfWords { variable: own, words } if *own == variable => first_word = words.first(),
                Rule::Characters { variable: own, characters } if *own == variable => {
                    letters.clone_from(characters)
                }
                _ => {}
            }
        }
        letters.retain(|&letter| letter != b' ');
        if let Some(word) = first_word {
            for part in parts(self.table.columns[variable].len()) {
                let mut table = self.table.clone();
                table.columns[variable].strings_mut()[part].fill(word.as_bytes().to_vec());
                self.attempt(table)?;
            }
            return Some(());
        }
        let Some(&first) = letters.first() else { return Some(()) };
        let count = self.table.columns[variable].strings().iter().map(Vec::len).sum();
        for part in parts(count) {
            self.respell(variable, &|place, letter| if part.contains(&place) { first } else { letter })?;
        }
        // Each letter that is left takes the first that is free.
        for (index, &old) in letters.iter().enumerate() {
            let has = |letter: &u8| {
                self.table.columns[variable].strings().iter().any(|string| string.contains(letter))
            };
            if has(&old)
                && let Some(&new) = letters[..index].iter().find(|letter| !has(letter))
            {
                self.respell(variable, &|_, letter| if letter == old { new } else { letter })?;
            }
        }
        Some(())
    }

    fn respell(&mut self, variable: VariableId, change: &dyn Fn(usize, u8) -> u8) -> Option<bool> {
        let mut table = self.table.clone();
        for (place, letter) in table.columns[variable].strings_mut().iter_mut().flatten().enumerate() {
            *letter = change(place, *letter);
        }
        self.attempt(table)
    }
}

/// The whole, its halves, their halves and so on. It ends at single elements, or at some dozens of parts.
fn parts(count: usize) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut length = count;
    while length > 0 && (count <= MOST_SINGLES || count / length <= 16) {
        parts.extend((0..count).step_by(length).map(|start| start..count.min(start + length)));
        length = if length == 1 { 0 } else { length.div_ceil(2) };
    }
    parts
}
