//! Makes the columns that have properties, each as a whole.
//!
//! Each column gets values with its own properties. Where a row is then illegal or a repeat, it makes way for a row at
//! random. If those keep repeating too, the legal rows are taken in order, so even a key with just enough room is filled.

use std::collections::HashSet;

use super::fill::Stuck;
use super::graphs::{self, Backbone};
use super::network::{Bundle, Graph, Key, UnknownId};
use super::patterns::{Place, Style, uniform};
use super::range::Range;
use super::shapes::Shape;
use super::solver::Solver;
use crate::base::hash_of;
use crate::builtin::Random;
use crate::description::model::ScopeId;

type Columns = Vec<Vec<i128>>;

/// The values of the bundle's columns, for the current row of `within`.
pub fn make(
    solver: &mut Solver,
    bundle: &Bundle,
    within: ScopeId,
    shape: &Shape,
    styles: &[Style],
    random: &mut Random,
) -> Result<Columns, Stuck> {
    let count = solver.ranges[bundle.cells].high as usize;
    if count == 0 {
        return Ok(vec![Vec::new(); bundle.columns.len()]);
    }
    let mark = solver.mark();
    solver.set_open(bundle.level, within, true);
    let columns = vec![Vec::new(); bundle.columns.len()];
    let mut maker = Maker {
        solver,
        bundle,
        random,
        count,
        columns,
        seen: vec![HashSet::new(); bundle.keys.len()],
        steps_left: 8 * count + 1000,
        fixed: Vec::new(),
    };
    let result = maker.make(within, shape.backbone, styles);
    let columns = maker.columns;
    solver.set_open(bundle.level, within, false);
    solver.undo(mark);
    result.map(|()| columns)
}

struct Maker<'a, 'b> {
    solver: &'a mut Solver<'b>,
    bundle: &'a Bundle,
    random: &'a mut Random,
    count: usize,
    columns: Columns,
    /// The values of each key so far.
    seen: Vec<HashSet<u128>>,
    steps_left: usize,
    /// Room for one row, so that none is allocated.
    fixed: Vec<i128>,
}

impl Maker<'_, '_> {
    fn make(&mut self, within: ScopeId, backbone: Backbone, styles: &[Style]) -> Result<(), Stuck> {
        let bundle = self.bundle;
        let wholes: Vec<_> = bundle.columns.iter().map(|&column| self.solver.ranges[column]).collect();
        let totals: Vec<_> = bundle.columns.iter().map(|&column| self.share_sum(column, within)).collect();
        // A term such as that of `sum(r - l)` is fixed with the columns, before any row could save for the next.
        let level = &self.solver.network.levels[bundle.level];
        for sum in level.sums.iter().filter(|sum| !level.variables.contains(&sum.term)) {
            self.share_sum(sum.term, within);
        }
        let mut wanted = self.columns.clone();
        for (values, &column) in wanted.iter_mut().zip(&bundle.columns) {
            if !bundle.graphs.iter().any(|graph| graph.from == column || graph.to == column) {
                *values = self.column(column, &styles[column])?;
            }
        }
        for graph in &bundle.graphs {
            let edges = graphs::edges(graph, backbone, self.vertices(graph), self.count, self.random);
            let flips = backbone != Backbone::Ordered
                && (graph.is_connected || bundle.keys.iter().any(|key| key.is_unordered));
            for (from, to) in edges {
                let is_flipped = flips && self.random.percent(50);
                wanted[self.place(graph.from)].push(if is_flipped { to } else { from });
                wanted[self.place(graph.to)].push(if is_flipped { from } else { to });
            }
        }
        let mut is_mixed = !bundle.graphs.is_empty() && backbone != Backbone::Ordered;
        if bundle.graphs.is_empty()
            && bundle.keys.iter().all(|key| key.columns.len() == 1)
            && self.solver.in_force(bundle.level).next().is_none()
        {
            self.columns = wanted;
        } else {
            if bundle.graphs.is_empty() && bundle.keys.len() > 1 {
                self.pair_anew(&mut wanted);
            }
            self.take_legal(&wanted);
            is_mixed |= !self.is_full();
            self.complete()?;
        }

        self.arrange(is_mixed);
        for (place, total) in totals.into_iter().enumerate() {
            let gap = i128::from(self.is_distinct(bundle.columns[place]));
            raise_to(&mut self.columns[place], total.low, wholes[place].high, gap);
        }
        Ok(())
    }

    fn place(&self, column: UnknownId) -> usize {
        self.bundle.columns.partition_point(|&own| own < column)
    }

    fn vertices(&self, graph: &Graph) -> Range {
        self.solver.ranges[graph.from].hull(self.solver.ranges[graph.to])
    }

    fn is_distinct(&self, column: UnknownId) -> bool {
        self.bundle.keys.iter().any(|key| key.columns == [column])
    }

    fn is_taken(&self, column: UnknownId, value: i128) -> bool {
        self.bundle
            .keys
            .iter()
            .zip(&self.seen)
            .any(|(key, seen)| key.columns == [column] && seen.contains(&(value as u128)))
    }

    fn is_full(&self) -> bool {
        self.columns[0].len() == self.count
    }

    /// Lowers the column's range until no choice of values can pass its sum. Returns the range of that sum.
    fn share_sum(&mut self, column: UnknownId, within: ScopeId) -> Range {
        let network = self.solver.network;
        let mut total = column;
        for level in network.chain(self.bundle.level).take_while(|&level| level != within) {
            let Some(sum) = network.levels[level].sums.iter().find(|sum| sum.term == total) else {
                return Range::ALL;
            };
            total = sum.total;
        }
        let total = self.solver.ranges[total];
        let count = self.count as i128;
        let steps = if self.is_distinct(column) { count * (count - 1) / 2 } else { 0 };
        self.solver.require(column, Range::at_most(total.high.saturating_add(steps).div_euclid(count)));
        total
    }

    fn column(&mut self, column: UnknownId, style: &Style) -> Result<Vec<i128>, Stuck> {
        let count = self.count;
        let grid = &self.solver.network.unknowns[column].grid;
        let range = self.solver.ranges[column];
        if !self.is_distinct(column) {
            let (ranks, zero) = style.ranks(grid, range);
            let value =
                |index| grid.value(style.rank(ranks, zero, Place { index, count, line: 0 }, self.random));
            return Ok((0..count).map(value).collect());
        }
        let (ranks, zero) =
            Style { reach: style.reach.saturating_add(count as i128), ..*style }.ranks(grid, range);
        if ranks.size() < count as i128 {
            return Err(self.stuck_at(ranks.size() as usize));
        }
        Ok(style.distinct(ranks, zero, count, self.random).into_iter().map(|rank| grid.value(rank)).collect())
    }

    /// Mends illegal rows by swaps in the last column, which keep its values distinct.
    fn pair_anew(&mut self, wanted: &mut Columns) {
        let last = wanted.len() - 1;
        let row =
            |wanted: &Columns, index: usize| wanted.iter().map(|column| column[index]).collect::<Vec<_>>();
        for index in 0..self.count {
            if self.is_legal(&row(wanted, index)) {
                continue;
            }
            for _ in 0..8 {
                let other = self.random.below(self.count);
                wanted[last].swap(index, other);
                if self.is_legal(&row(wanted, index)) && self.is_legal(&row(wanted, other)) {
                    break;
                }
                wanted[last].swap(index, other);
            }
        }
    }

    /// Takes each wanted row, or the nearest legal one. An edge may only be turned round.
    fn take_legal(&mut self, wanted: &Columns) {
        let bundle = self.bundle;
        let is_free = self.solver.in_force(bundle.level).next().is_none();
        let ranges: Vec<_> = bundle.columns.iter().map(|&column| self.solver.ranges[column]).collect();
        let mut row = vec![0; wanted.len()];
        for index in 0..wanted.iter().map(Vec::len).min().unwrap_or(0) {
            for (value, column) in row.iter_mut().zip(wanted) {
                *value = column[index];
            }
            if is_free && row.iter().zip(&ranges).all(|(&value, range)| range.contains(value)) {
                self.keep(&row);
                continue;
            }
            if let Some(graph) = bundle.graphs.first()
                && !self.is_legal(&row)
            {
                row.swap(self.place(graph.from), self.place(graph.to));
            }
            let mark = self.solver.mark();
            if self.solver.choose(&bundle.columns, &mut |column, _| {
                row[bundle.columns.partition_point(|&own| own < column)]
            }) {
                self.keep_fixed();
            }
            self.solver.undo(mark);
        }
    }

    fn is_legal(&mut self, row: &[i128]) -> bool {
        let mark = self.solver.mark();
        let is_legal = self
            .bundle
            .columns
            .iter()
            .zip(row)
            .all(|(&column, &value)| self.solver.require(column, Range::only(value)));
        self.solver.undo(mark);
        is_legal
    }

    fn keep_fixed(&mut self) {
        let mut row = std::mem::take(&mut self.fixed);
        row.clear();
        row.extend(self.bundle.columns.iter().map(|&column| self.solver.ranges[column].low));
        self.keep(&row);
        self.fixed = row;
    }

    /// Adds a legal row, unless it is a repeat.
    fn keep(&mut self, row: &[i128]) {
        let bundle = self.bundle;
        let value = |column: UnknownId| row[bundle.columns.partition_point(|&own| own < column)];
        let value_of = |key: &Key| match key.columns[..] {
            [first, second] if key.is_unordered && value(first) > value(second) => {
                joined(value(second) as u128, value(first))
            }
            _ => key.columns[1..]
                .iter()
                .fold(value(key.columns[0]) as u128, |all, &column| joined(all, value(column))),
        };
        if bundle.keys.iter().zip(&self.seen).any(|(key, seen)| seen.contains(&value_of(key))) {
            return;
        }
        for (key, seen) in bundle.keys.iter().zip(&mut self.seen) {
            seen.insert(value_of(key));
        }
        for (values, &value) in self.columns.iter_mut().zip(row) {
            values.push(value);
        }
    }

    fn complete(&mut self) -> Result<(), Stuck> {
        let missing = self.count - self.columns[0].len();
        for _ in 0..missing + missing / 2 + 8 {
            let mark = self.solver.mark();
            if self.is_full()
                || !self.solver.choose(&self.bundle.columns, &mut |_, range| uniform(range, self.random))
            {
                break;
            }
            self.keep_fixed();
            self.solver.undo(mark);
        }
        self.take_in_order(0);
        if self.is_full() { Ok(()) } else { Err(self.stuck_at(self.columns[0].len())) }
    }

    /// The rows that were found are all that exist only if none was passed over, for a sum or for another key.
    fn stuck_at(&self, room: usize) -> Stuck {
        let has_sums = !self.solver.network.levels[self.bundle.level].sums.is_empty();
        if has_sums || self.bundle.keys.len() > 1 || self.steps_left == 0 {
            Stuck::NoRow
        } else {
            Stuck::Crowded { cells: self.bundle.cells, room }
        }
    }

    /// Goes through the legal rows, with the columns before `place` fixed.
    fn take_in_order(&mut self, place: usize) {
        let Some(&column) = self.bundle.columns.get(place) else { return self.keep_fixed() };
        let grid = &self.solver.network.unknowns[column].grid;
        let ranks = grid.ranks(self.solver.ranges[column]);
        for rank in ranks.low..=ranks.high {
            if self.is_full() || self.steps_left == 0 {
                return;
            }
            if self.is_taken(column, grid.value(rank)) {
                continue;
            }
            self.steps_left -= 1;
            let mark = self.solver.mark();
            if self.solver.require(column, Range::only(grid.value(rank))) {
                self.take_in_order(place + 1);
            }
            self.solver.undo(mark);
        }
    }

    /// Puts the rows in their order.
    fn arrange(&mut self, is_mixed: bool) {
        let bundle = self.bundle;
        let sorted: Vec<_> = bundle.sorted.iter().map(|&column| self.place(column)).collect();
        if bundle.columns.len() > 1 && (is_mixed || !sorted.is_empty()) {
            let mut order: Vec<_> = (0..self.count).collect();
            self.random.shuffle(&mut order);
            if let Some(&first) = sorted.first() {
                order.sort_by_key(|&row| self.columns[first][row]);
            }
            for values in &mut self.columns {
                *values = order.iter().map(|&row| values[row]).collect();
            }
        }
        for place in sorted {
            self.columns[place].sort_unstable();
        }
        let side = self.count.isqrt();
        for &column in &bundle.symmetric {
            let place = self.place(column);
            let grid = &self.solver.network.unknowns[column].grid;
            let allows_zero = grid.trimmed(self.solver.ranges[column].and(Range::only(0))).is_some();
            let values = &mut self.columns[place];
            for line in 0..side {
                // A statement often promises a diagonal of zeros, which the notation cannot say.
                if allows_zero && bundle.sorted.is_empty() {
                    values[line * side + line] = 0;
                }
                for earlier in 0..line {
                    values[line * side + earlier] = values[earlier * side + line];
                }
            }
        }
    }
}

/// One number for a pair. Two pairs may share it only if they are huge, and then by a chance of one in 2^128.
fn joined(first: u128, second: i128) -> u128 {
    match (i64::try_from(first as i128), i64::try_from(second)) {
        (Ok(first), Ok(second)) => u128::from(first as u64) << 64 | u128::from(second as u64),
        _ => hash_of((first, second)),
    }
}

/// Raises the greatest values until the sum is at least `least`. Values keep their order, and stay `gap` apart.
fn raise_to(values: &mut [i128], least: i128, mut high: i128, gap: i128) {
    let mut lack = values.iter().fold(least, |lack, value| lack.saturating_sub(*value));
    if least == Range::ALL.low || lack <= 0 {
        return;
    }
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by_key(|&row| values[row]);
    for row in order.into_iter().rev() {
        let rise = lack.min(high.saturating_sub(values[row])).max(0);
        values[row] += rise;
        lack -= rise;
        high = values[row] - gap;
    }
}
