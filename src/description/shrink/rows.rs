//! Finds and removes rows in a table, whose levels lie in each other.

use std::ops::Range;

use super::Shrinker;
use crate::description::expr::{Expr, Values};
use crate::description::model::{INPUT, ScopeId};
use crate::description::table::{Column, Table};

impl Shrinker<'_> {
    fn parent(&self, level: ScopeId) -> ScopeId {
        self.levels[self.description.scopes[level].parent]
    }

    pub(super) fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        outer == inner || inner != INPUT && self.encloses(outer, self.parent(inner))
    }

    /// The rows of `level` that lie in one row of `outer`.
    pub(super) fn rows_in(&self, table: &Table, level: ScopeId, outer: ScopeId, row: usize) -> Range<usize> {
        if level == outer {
            return row..row + 1;
        }
        let parents = self.rows_in(table, self.parent(level), outer, row);
        let start: usize = table.counts[level][..parents.start].iter().sum();
        start..start + table.counts[level][parents].iter().sum::<usize>()
    }

    /// The value of an expression in each of these rows of `level`.
    pub(super) fn values_of(
        &self,
        table: &Table,
        expression: &Expr,
        level: ScopeId,
        rows: Range<usize>,
    ) -> Vec<i128> {
        let mut sources = Vec::new();
        for variable in expression.variables() {
            let mut own_rows: Vec<_> = rows.clone().collect();
            let mut level = level;
            while level != self.level_of(variable) && level != INPUT {
                let parents: Vec<_> = parents_of(&table.counts[level]).collect();
                own_rows = own_rows.into_iter().map(|row| parents[row]).collect();
                level = self.parent(level);
            }
            sources.push((variable, own_rows));
        }
        let mut values = vec![0; table.columns.len()];
        let value = |index: usize| {
            for (variable, rows) in &sources {
                values[*variable] = match &table.columns[*variable] {
                    Column::Strings(strings) => strings[rows[index]].len() as i128,
                    column => column.numbers()[rows[index]],
                };
            }
            expression.value(Values::of(&values))
        };
        (0..rows.len()).map(value).collect()
    }

    /// Removes rows of a level, with all that lies in them.
    pub(super) fn remove_rows(&self, table: &mut Table, level: ScopeId, is_lost: &dyn Fn(usize) -> bool) {
        for child in 1..self.levels.len() {
            if self.levels[child] == child && self.parent(child) == level {
                let parents: Vec<_> = parents_of(&table.counts[child]).collect();
                self.remove_rows(table, child, &|row| is_lost(parents[row]));
                remove(&mut table.counts[child], is_lost);
            }
        }
        for (variable, column) in table.columns.iter_mut().enumerate() {
            match column {
                _ if self.level_of(variable) != level => {}
                Column::Numbers(numbers) | Column::Words { places: numbers, .. } => remove(numbers, is_lost),
                Column::Strings(strings) => remove(strings, is_lost),
            }
        }
        let mut start = 0;
        for count in &mut table.counts[level] {
            let rows = start..start + *count;
            start = rows.end;
            *count -= rows.filter(|&row| is_lost(row)).count();
        }
    }
}

/// For each row, the row of the parent that it lies in.
fn parents_of(counts: &[usize]) -> impl Iterator<Item = usize> {
    counts.iter().enumerate().flat_map(|(parent, &count)| std::iter::repeat_n(parent, count))
}

fn remove<T>(items: &mut Vec<T>, is_lost: &dyn Fn(usize) -> bool) {
    let mut rows = 0..;
    items.retain(|_| !rows.next().is_some_and(is_lost));
}
