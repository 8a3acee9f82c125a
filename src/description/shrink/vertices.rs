//! Removes vertices from a graph, so that a tree stays a tree.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::Shrinker;
use super::remove::{Positions, moved};
use crate::description::expr::Expr;
use crate::description::model::{ScopeId, VariableId};
use crate::description::table::Table;

impl Shrinker<'_> {
    /// Takes the vertices after `lost.start` up to `lost.end` from a graph, and the edges that it no longer needs.
    pub(super) fn remove_vertices(
        &self,
        table: &mut Table,
        ends: &[VariableId],
        home: ScopeId,
        row: usize,
        lost: &Range<usize>,
        positions: Positions,
    ) {
        let level = self.level_of(ends[0]);
        let rows = self.rows_in(table, level, home, row);
        let edge = |row: usize| [ends[0], ends[1]].map(|end| table.columns[end].numbers()[row]);
        let edges: Vec<_> = rows.clone().map(edge).collect();
        let is_lost = |vertex: i128| (lost.start as i128 + 1..=lost.end as i128).contains(&vertex);
        let heirs = if positions == Positions::Follow { heirs(&edges, is_lost) } else { BTreeMap::new() };
        let name = |vertex: i128| {
            if is_lost(vertex) { heirs.get(&vertex).copied() } else { Some(vertex) }
                .map(|kept| moved(kept, lost))
        };
        let mut seen: HashSet<_> = edges
            .iter()
            .filter(|edge| !edge.iter().any(|&end| is_lost(end)))
            .map(|&[from, to]| (from.min(to), from.max(to)))
            .map(|(low, high)| (moved(low, lost), moved(high, lost)))
            .collect();
        let mut is_dropped = vec![false; table.columns[ends[0]].len()];
        for (row, [from, to]) in rows.clone().zip(edges) {
            match (name(from), name(to)) {
                (Some(new_from), Some(new_to))
                    if !is_lost(from) && !is_lost(to)
                        || new_from != new_to
                            && seen.insert((new_from.min(new_to), new_from.max(new_to))) =>
                {
                    table.columns[ends[0]].numbers_mut()[row] = new_from;
                    table.columns[ends[1]].numbers_mut()[row] = new_to;
                }
                _ => is_dropped[row] = true,
            }
        }
        let dropped = is_dropped.iter().filter(|&&is_dropped| is_dropped).count();
        self.remove_rows(table, level, &|row| is_dropped[row]);
        // The `m` of `m lines` follows. In a tree, the count has followed already.
        if let Some(Expr::Variable(edge_count)) = self.description.scopes[level].count
            && self.level_of(edge_count) == home
            && !self.bounded_by(edge_count).any(|(bounded, _)| ends.contains(&bounded))
        {
            table.columns[edge_count].numbers_mut()[row] -= dropped as i128;
        }
    }
}

/// For each lost vertex, the nearest vertex that stays.
fn heirs(edges: &[[i128; 2]], is_lost: impl Fn(i128) -> bool) -> BTreeMap<i128, i128> {
    let mut lost_neighbours = BTreeMap::<i128, Vec<i128>>::new();
    for &[from, to] in edges {
        for (vertex, neighbour) in [(from, to), (to, from)] {
            if is_lost(neighbour) {
                lost_neighbours.entry(vertex).or_default().push(neighbour);
            }
        }
    }
    let mut queue: Vec<_> =
        lost_neighbours.keys().filter(|&&vertex| !is_lost(vertex)).map(|&vertex| (vertex, vertex)).collect();
    let mut heirs = BTreeMap::new();
    let mut next = 0;
    while let Some(&(vertex, heir)) = queue.get(next) {
        next += 1;
        for neighbour in lost_neighbours.remove(&vertex).unwrap_or_default() {
            heirs.entry(neighbour).or_insert_with(|| {
                queue.push((neighbour, heir));
                heir
            });
        }
    }
    heirs
}
