//! Turns properties into bundles of columns, and spells out what they ask of the sizes.

use std::collections::HashSet;

use super::build::Builder;
use super::network::{Bundle, Graph, Key, Level, Network, UnknownId};
use crate::description::expr::{Comparison, Expr, Operator, Relation};
use crate::description::model::{Description, Property, Rule, ScopeId, VariableId};

impl Builder<'_> {
    pub fn property(&mut self, property: &Property, columns: &[VariableId], within: ScopeId) {
        let level = self.network.unknowns[columns[0]].level;
        if level == within {
            return;
        }
        let Level { count, parent, .. } = self.network.levels[level];
        let cells = self.total(count, parent, within);
        // Where lines differ in length, their total must be known before the first is made.
        let counters = self.description.scopes[level].count.iter().flat_map(Expr::variables);
        if cells != count
            && counters.into_iter().any(|counter| self.network.unknowns[counter].level == parent)
        {
            self.sizes.push(cells);
        }
        let is_string = |column: &&VariableId| self.network.unknowns[**column].is_string();
        // Distinct strings make distinct rows.
        let string = columns.iter().find(is_string).copied();
        let columns = string.map_or(columns.to_vec(), |string| vec![string]);
        let first = Expr::Variable(columns[0]);
        let mut bundle = Bundle { level, cells, columns: columns.clone(), ..Bundle::default() };
        let graph = || Graph {
            from: columns[0],
            to: columns[1],
            is_connected: false,
            is_path: false,
            is_acyclic: false,
            may_rename: false,
        };
        match property {
            Property::Distinct => bundle.keys.push(Key { columns, is_unordered: false }),
            Property::Sorted => bundle.sorted = columns,
            Property::Equal => bundle.is_equal = true,
            Property::Permutation => {
                self.compare(level, first.clone(), Relation::AtLeast, Expr::Number(1));
                self.compare(level, first, Relation::AtMost, Expr::Variable(cells));
                bundle.keys.push(Key { columns, is_unordered: false });
            }
            Property::Symmetric => {
                match string {
                    Some(_) => self.compare(level, first, Relation::Equal, Expr::Variable(count)),
                    None => {
                        let lines = Expr::Variable(self.network.levels[parent].count);
                        self.compare(parent, Expr::Variable(count), Relation::Equal, lines);
                    }
                }
                bundle.symmetric = columns;
            }
            Property::Tree { vertices } | Property::Path { vertices } | Property::Connected { vertices } => {
                let is_tree = !matches!(property, Property::Connected { .. });
                let edges = Expr::binary(Operator::Subtract, vertices.clone(), Expr::Number(1));
                self.compare(
                    within,
                    Expr::Variable(cells),
                    if is_tree { Relation::Equal } else { Relation::AtLeast },
                    edges,
                );
                self.sizes.extend(vertices.variables());
                bundle.graphs.push(Graph {
                    is_connected: true,
                    is_path: matches!(property, Property::Path { .. }),
                    ..graph()
                });
            }
            Property::Simple => {
                self.compare(level, first, Relation::Unequal, Expr::Variable(columns[1]));
                bundle.graphs.push(graph());
                bundle.keys.push(Key { columns, is_unordered: true });
            }
            Property::Acyclic => {
                // All edges lead the same way, and the vertices get other numbers afterwards.
                let rises = self.network.orders(columns[0], columns[1]).less;
                let may_rename =
                    bounds_of(self.description, columns[0]) == bounds_of(self.description, columns[1]);
                let (lower, upper) = if rises { (columns[0], columns[1]) } else { (columns[1], columns[0]) };
                let below = Expr::binary(Operator::Subtract, Expr::Variable(upper), Expr::Number(1));
                self.compare(level, Expr::Variable(lower), Relation::AtMost, below);
                bundle.graphs.push(Graph { is_acyclic: true, may_rename, ..graph() });
            }
        }
        self.network.levels[within].bundles.push(bundle);
    }
}

fn bounds_of(description: &Description, variable: VariableId) -> HashSet<(Relation, &Expr)> {
    let mut bounds = HashSet::new();
    for constraint in &description.constraints {
        if let Rule::Compare(Comparison { left, relation, right }) = &constraint.rule
            && *left == Expr::Variable(variable)
            && *relation != Relation::Unequal
        {
            bounds.insert((*relation, right));
        }
    }
    bounds
}

/// Joins the bundles that share a column or a comparison.
pub fn joined(network: &Network, bundles: Vec<Bundle>) -> Vec<Bundle> {
    let is_string = |bundle: &Bundle| network.unknowns[bundle.columns[0]].is_string();
    let is_tied = |first: &Bundle, second: &Bundle| {
        let joins = |unknowns: &[UnknownId]| {
            [first, second].iter().all(|bundle| bundle.columns.iter().any(|column| unknowns.contains(column)))
        };
        joins(&first.columns)
            || !is_string(first)
                && !is_string(second)
                && first.level == second.level
                && network.comparisons().any(|(_, comparison)| joins(&comparison.variables()))
    };
    let mut all: Vec<Bundle> = Vec::new();
    for mut bundle in bundles {
        // An equal number is chosen once, and needs nothing more.
        if bundle.is_equal && !is_string(&bundle) {
            continue;
        }
        while let Some(index) = all.iter().position(|other| is_tied(other, &bundle)) {
            let other = all.remove(index);
            bundle.columns.extend(other.columns);
            bundle.keys.extend(other.keys);
            bundle.sorted.extend(other.sorted);
            bundle.symmetric.extend(other.symmetric);
            bundle.is_equal |= other.is_equal;
            for graph in other.graphs {
                match bundle.graphs.iter_mut().find(|own| [own.from, own.to].contains(&graph.from)) {
                    Some(own) => {
                        own.is_connected |= graph.is_connected;
                        own.is_path |= graph.is_path;
                        own.is_acyclic |= graph.is_acyclic;
                        own.may_rename |= graph.may_rename;
                    }
                    None => bundle.graphs.push(graph),
                }
            }
        }
        bundle.columns.sort_unstable();
        bundle.columns.dedup();
        all.push(bundle);
    }
    all
}
