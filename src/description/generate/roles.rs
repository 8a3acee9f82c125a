//! Guesses what each unknown means to a program. A wrong guess makes a test weaker, and never illegal.

use super::network::{Content, Network, Role, UnknownId, difference};
use crate::description::expr::{Comparison, Expr, Relation};
use crate::description::model::{Description, INPUT, Item};

/// `sizes` are the unknowns that counts and lengths are made of.
pub fn assign(network: &mut Network, description: &Description, sizes: &[UnknownId]) {
    let mut roles = vec![Role::Value; network.unknowns.len()];
    let level_of = |unknown: UnknownId| network.unknowns[unknown].level;
    let is_variable = |unknown: UnknownId| unknown < description.variables.len();
    let mut sizes = sizes.to_vec();
    for (level, comparison) in network.comparisons() {
        let Some((left, right, _)) = difference(comparison) else { continue };
        let (lesser, greater) = match comparison.relation {
            Relation::AtMost => (left, right),
            Relation::AtLeast => (right, left),
            Relation::Equal | Relation::Unequal => continue,
        };
        if !is_variable(lesser) || !is_variable(greater) || level_of(lesser) != level {
            continue;
        }
        if level_of(greater) != level {
            sizes.push(greater);
            if roles[lesser] == Role::Value
                && !description.is_array(lesser)
                && network.levels[level].variables.len() > 1
            {
                roles[lesser] = Role::Index;
            }
        } else if !sizes.contains(&greater) {
            roles[lesser] = Role::Start;
            roles[greater] = Role::End;
        }
    }
    for variable in first_of_lines(&description.items) {
        let unknown = &network.unknowns[variable];
        let has_few_values = unknown.grid.ranks(unknown.range).size() <= 4;
        if unknown.level != INPUT && (has_few_values || matches!(unknown.content, Content::Word(_))) {
            roles[variable] = Role::Selector;
        }
    }
    for &size in &sizes {
        let is_length = network.unknowns[size].is_string();
        roles[size] = if is_length && follows_others(network, size) { Role::Value } else { Role::Size };
    }
    for (rows, level) in network.levels.iter().enumerate().skip(1) {
        let has_sizes = |unknown: UnknownId| {
            roles[unknown] == Role::Size && network.chain(level_of(unknown)).any(|own| own == rows)
        };
        if (0..roles.len()).any(has_sizes) {
            let count = description.scopes[rows].count.as_ref().map_or(vec![level.count], Expr::variables);
            if let [cases] = count[..] {
                roles[cases] = Role::Cases(rows);
            }
        }
    }
    for (unknown, role) in network.unknowns.iter_mut().zip(roles) {
        unknown.role = role;
    }
}

/// The first variables of the lines that have several.
fn first_of_lines(items: &[Item]) -> Vec<UnknownId> {
    let mut firsts = Vec::new();
    for item in items {
        match item {
            Item::Line(variables) if variables.len() > 1 => firsts.push(variables[0]),
            Item::Line(_) => {}
            Item::Repeat { body, .. } => firsts.extend(first_of_lines(body)),
        }
    }
    firsts
}

/// Tells whether a length leaves no choice, as that of `s in [a-z]{n}` does.
fn follows_others(network: &Network, length: UnknownId) -> bool {
    let is_own = |comparison: &&Comparison| comparison.left == Expr::Variable(length);
    let own: Vec<_> = network.comparisons().map(|(_, comparison)| comparison).filter(is_own).collect();
    let has_opposite = |first: &Comparison| {
        own.iter().any(|second| second.right == first.right && second.relation == first.relation.flipped())
    };
    network.unknowns[length].range.is_single()
        || own.iter().any(|own| own.relation != Relation::Unequal && has_opposite(own))
}
