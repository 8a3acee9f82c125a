//! Removes rows, letters and vertices, so that counts and positions follow.

use std::ops::Range;

use super::Shrinker;
use crate::description::expr::{Comparison, Expr, Relation};
use crate::description::model::{Property, Rule, ScopeId, VariableId};
use crate::description::table::{Column, Table};

/// Something that has elements to lose.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    /// A variable that counts rows, letters or vertices.
    Count(VariableId),
    /// `lines until end`.
    Lines(ScopeId),
    /// A string, whatever its length is tied to.
    String(VariableId),
}

/// What becomes of the values that name elements by their positions, and of the edges of lost vertices.
#[derive(Clone, Copy, PartialEq)]
pub enum Positions {
    /// They follow their elements. A lost vertex is merged into a neighbour.
    Follow,
    /// They stay, or fall to the new count. A lost vertex takes its edges along.
    Stay,
}

impl Shrinker<'_> {
    pub(super) fn remove_elements(&mut self) -> Option<()> {
        for owner in self.owners() {
            let mut row = 0;
            while self.size(owner, row).is_some() {
                self.remove_from(owner, row)?;
                row += 1;
            }
        }
        Some(())
    }

    /// Outer counts come first, as each of their rows holds much.
    fn owners(&self) -> Vec<Owner> {
        let description = self.description;
        let mut owners = Vec::new();
        for (scope, own) in description.scopes.iter().enumerate() {
            if own.count.is_none() {
                owners.push(Owner::Lines(scope));
            }
        }
        for (variable, own) in description.variables.iter().enumerate() {
            if own.kind.is_string() {
                owners.push(Owner::String(variable));
            } else if self.is_count(variable) {
                owners.push(Owner::Count(variable));
            }
        }
        owners
    }

    pub(super) fn is_count(&self, variable: VariableId) -> bool {
        let description = self.description;
        description
            .scopes
            .iter()
            .filter_map(|scope| scope.count.as_ref())
            .any(|count| count.variables().contains(&variable))
            || self.bounded_by(variable).any(|(bounded, _)| description.variables[bounded].kind.is_string())
            || self.graphs_on(variable).next().is_some()
    }

    /// The variables that have an upper bound with `count` in it, and those bounds.
    pub(super) fn bounded_by(&self, count: VariableId) -> impl Iterator<Item = (VariableId, &Expr)> {
        self.description.constraints.iter().filter_map(move |constraint| match &constraint.rule {
            Rule::Compare(Comparison {
                left: Expr::Variable(variable),
                relation: Relation::AtMost | Relation::Equal,
                right,
            }) if right.variables().contains(&count) => Some((*variable, right)),
            _ => None,
        })
    }

    /// The two columns of each graph whose vertices `count` counts.
    fn graphs_on(&self, count: VariableId) -> impl Iterator<Item = &[VariableId]> {
        use Property::{Acyclic, Connected, Path, Simple, Tree};
        self.description.constraints.iter().filter_map(move |constraint| match &constraint.rule {
            Rule::Property {
                property: Tree { .. } | Path { .. } | Connected { .. } | Simple | Acyclic,
                columns,
                ..
            } => {
                self.bounded_by(count).any(|(bounded, _)| columns.contains(&bounded)).then_some(&columns[..])
            }
            _ => None,
        })
    }

    /// `None` after the last row.
    fn size(&self, owner: Owner, row: usize) -> Option<usize> {
        match owner {
            Owner::Count(variable) => self.table.columns[variable]
                .numbers()
                .get(row)
                .map(|&count| usize::try_from(count).unwrap_or(0)),
            Owner::Lines(scope) => self.table.counts[self.levels[scope]].get(row).copied(),
            Owner::String(variable) => self.table.columns[variable].strings().get(row).map(Vec::len),
        }
    }

    /// Tries to lose all elements, then halves, then quarters, and at last each one. The end goes first.
    fn remove_from(&mut self, owner: Owner, row: usize) -> Option<()> {
        let mut length = self.size(owner, row).unwrap_or(0);
        while length > 0 {
            let before = self.successes;
            let mut end = self.size(owner, row).unwrap_or(0);
            while end > 0 {
                let lost = end.saturating_sub(length)..end;
                end = lost.start;
                if !self.attempt(self.without(owner, row, &lost, Positions::Follow))?
                    && matches!(owner, Owner::Count(_))
                {
                    self.attempt(self.without(owner, row, &lost, Positions::Stay))?;
                }
            }
            // An input that must be large would take up all the time, and its values would stay as they are.
            let size = self.size(owner, row).unwrap_or(0);
            if self.successes == before && size / length > 64 {
                break;
            }
            length = if length == 1 { 0 } else { length.div_ceil(2).min(size) };
        }
        Some(())
    }

    fn without(&self, owner: Owner, row: usize, lost: &Range<usize>, positions: Positions) -> Table {
        let mut table = self.table.clone();
        match owner {
            Owner::String(variable) => drop(table.columns[variable].strings_mut()[row].drain(lost.clone())),
            Owner::Lines(scope) => {
                self.remove_rows(&mut table, self.levels[scope], &|row| lost.contains(&row))
            }
            Owner::Count(count) => self.lower_count(&mut table, count, row, lost, positions),
        }
        self.close_gaps_of_permutations(&mut table);
        table
    }

    fn lower_count(
        &self,
        table: &mut Table,
        count: VariableId,
        row: usize,
        lost: &Range<usize>,
        positions: Positions,
    ) {
        let description = self.description;
        let home = self.level_of(count);
        table.columns[count].numbers_mut()[row] -= lost.len() as i128;
        let mut renamed = Vec::new();
        for ends in self.graphs_on(count) {
            if !renamed.contains(&ends[0]) && self.encloses(home, self.level_of(ends[0])) {
                self.remove_vertices(table, ends, home, row, lost, positions);
                renamed.extend(ends);
            }
        }
        for (scope, own) in description.scopes.iter().enumerate() {
            let Some(written) = &own.count else { continue };
            if self.levels[scope] != scope || !written.variables().contains(&count) {
                continue;
            }
            let parent = self.levels[own.parent];
            let mut is_lost = vec![false; table.counts[scope].iter().sum()];
            let parents = self.rows_in(table, parent, home, row);
            let mut start: usize = table.counts[scope][..parents.start].iter().sum();
            let wanted = self.values_of(table, written, parent, parents.clone());
            for (&had, wanted) in table.counts[scope][parents].iter().zip(wanted) {
                let part = surplus(had, wanted, lost);
                is_lost[start + part.start..start + part.end].fill(true);
                start += had;
            }
            self.remove_rows(table, scope, &|row| is_lost[row]);
        }
        let mut bounded: Vec<_> = self.bounded_by(count).collect();
        // In `l <= r <= n`, the bound of `r` is that of `l` too.
        for (greater, bound) in self.bounded_by(count) {
            bounded.extend(self.lesser_than(greater).map(|lesser| (lesser, bound)));
        }
        for (variable, bound) in bounded {
            let level = self.level_of(variable);
            if renamed.contains(&variable)
                || !self.encloses(home, level)
                || bound.variables().iter().any(|&other| !self.encloses(self.level_of(other), level))
            {
                continue;
            }
            renamed.push(variable);
            let rows = self.rows_in(table, level, home, row);
            let bounds = self.values_of(table, bound, level, rows.clone());
            let is_count = self.is_count(variable);
            match &mut table.columns[variable] {
                Column::Strings(strings) => {
                    for (string, bound) in strings[rows].iter_mut().zip(bounds) {
                        string.drain(surplus(string.len(), bound, lost));
                    }
                }
                _ if is_count => {}
                column => {
                    for (value, most) in column.numbers_mut()[rows].iter_mut().zip(bounds) {
                        let follows = positions == Positions::Follow
                            && matches!(bound, Expr::Variable(_))
                            && *value > 0;
                        *value = if follows { moved(*value, lost).max(1) } else { *value }.min(most);
                    }
                }
            }
        }
    }

    /// The variables that are bounded by `greater`, and by a chain of such bounds.
    fn lesser_than(&self, greater: VariableId) -> impl Iterator<Item = VariableId> {
        let mut found = vec![greater];
        let mut next = 0;
        while let Some(&variable) = found.get(next) {
            for constraint in &self.description.constraints {
                if let Rule::Compare(Comparison { left, relation: Relation::AtLeast, right }) =
                    &constraint.rule
                    && *left == Expr::Variable(variable)
                {
                    found.extend(right.variables().into_iter().filter(|&lesser| {
                        lesser < variable && self.level_of(lesser) == self.level_of(variable)
                    }));
                }
            }
            next += 1;
            found.truncate(self.description.variables.len());
        }
        found.into_iter().skip(1)
    }

    fn close_gaps_of_permutations(&self, table: &mut Table) {
        for constraint in &self.description.constraints {
            let Rule::Property { property: Property::Permutation, columns, within } = &constraint.rule else {
                continue;
            };
            let within = self.levels[*within];
            for block in 0..table.counts[within].iter().sum() {
                let rows = self.rows_in(table, self.level_of(columns[0]), within, block);
                let values = &mut table.columns[columns[0]].numbers_mut()[rows];
                let mut order: Vec<_> = (0..values.len()).collect();
                order.sort_by_key(|&row| values[row]);
                for (rank, row) in order.into_iter().enumerate() {
                    values[row] = rank as i128 + 1;
                }
            }
        }
    }
}

/// The elements to remove so that only `wanted` are left, as near as possible to those that were `lost`.
fn surplus(had: usize, wanted: i128, lost: &Range<usize>) -> Range<usize> {
    let kept = wanted.clamp(0, had as i128) as usize;
    let start = lost.start.min(kept);
    start..start + had - kept
}

/// The new position of an element that is counted from 1. A lost element gives that of the one before it.
pub fn moved(position: i128, lost: &Range<usize>) -> i128 {
    position - (position - lost.start as i128).clamp(0, lost.len() as i128)
}
