//! The fast way to fill a level: a whole column at a time, with no solver.

use super::build::allowed_by;
use super::fill::Filler;
use super::network::{Content, UnknownId, difference};
use super::patterns::Place;
use super::range::Range;
use crate::description::expr::Relation;
use crate::description::model::ScopeId;
use crate::description::table::Column;

/// A bound of one column by an earlier one, such as `r >= l + 1`.
pub struct Tie {
    later: UnknownId,
    relation: Relation,
    earlier: UnknownId,
    offset: i128,
}

impl Filler<'_> {
    /// `None` if the rows of the level need the solver. Otherwise its columns can be made one after the other.
    pub fn ties(&self, level: ScopeId) -> Option<Vec<Tie>> {
        let network = self.solver.network;
        let own = &network.levels[level];
        let has_strings = own.variables.iter().any(|&variable| network.unknowns[variable].is_string());
        if has_strings || !own.children.is_empty() || !own.sums.is_empty() || !own.sizes.is_empty() {
            return None;
        }
        let is_ready = |unknown: UnknownId| self.ready.get(unknown).is_some_and(Option::is_some);
        let is_number = |unknown: UnknownId| {
            own.variables.contains(&unknown) && matches!(network.unknowns[unknown].content, Content::Number)
        };
        let mut ties: Vec<Tie> = Vec::new();
        for comparison in self.solver.in_force(level) {
            let variables = comparison.variables();
            // A bundle has seen to the comparisons among its own columns.
            if variables.iter().all(|&unknown| is_ready(unknown) || self.solver.ranges[unknown].is_single()) {
                continue;
            }
            let (later, earlier, offset) = difference(comparison)?;
            let relation = comparison.relation;
            // With bounds on both sides, a value could be left with no room.
            let is_squeezed = ties.iter().any(|tie| tie.later == later && tie.relation != relation);
            let is_bound = matches!(relation, Relation::AtMost | Relation::AtLeast);
            if !is_bound
                || is_squeezed
                || earlier >= later
                || is_ready(later)
                || !is_number(later)
                || !is_number(earlier)
            {
                return None;
            }
            ties.push(Tie { later, relation, earlier, offset });
        }
        Some(ties)
    }

    pub fn column(&mut self, variable: UnknownId, ties: &[Tie], count: usize, line: usize) {
        let (before, rest) = self.table.columns.split_at_mut(variable);
        let (Column::Numbers(values) | Column::Words { places: values, .. }) = &mut rest[0] else { return };
        if let Some(ready) = &mut self.ready[variable] {
            return values.extend(ready.take(count));
        }
        let grid = &self.solver.network.unknowns[variable].grid;
        let style = self.styles[variable];
        let range = self.solver.ranges[variable];
        let (ranks, zero) = style.ranks(grid, range);
        let place = |index| Place { index, count, line };
        if ties.iter().all(|tie| tie.later != variable) {
            return values.extend(
                (0..count).map(|index| grid.value(style.rank(ranks, zero, place(index), self.random))),
            );
        }
        values.reserve(count);
        for index in 0..count {
            let mut allowed = range;
            for tie in ties.iter().filter(|tie| tie.later == variable) {
                let bound =
                    Range::only(before[tie.earlier].numbers()[values.len()]).plus(Range::only(tie.offset));
                allowed = allowed.and(allowed_by(tie.relation, bound));
            }
            values.push(style.value(grid, grid.trimmed(allowed).unwrap_or(range), place(index), self.random));
        }
    }
}
