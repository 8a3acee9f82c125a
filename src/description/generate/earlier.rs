//! Keeps the tests of a subtask out of the subtasks before it.
//!
//! A solution for an earlier subtask must not pass a later one. And where no record says which subtask a test was made
//! for, it is in the first that it fits.

use std::sync::Arc;

use super::shapes::Shape;
use super::space::Space;
use crate::builtin::Random;
use crate::description::expr::{Comparison, Expr, Operator, Relation};
use crate::description::lower::combined;
use crate::description::model::{Constraint, Description, INPUT, Rule};

/// The earlier subtasks that have a rule which the later one lacks.
pub struct Earlier(Vec<Arc<Description>>);

pub struct Candidate {
    pub text: Vec<u8>,
    pub shape: Shape,
    /// The places of the earlier subtasks that it belongs to.
    pub holders: Vec<usize>,
}

impl Earlier {
    pub fn of(own: &Description, subtasks: &[Arc<Description>]) -> Self {
        let mut subtasks = subtasks.to_vec();
        subtasks.retain(|earlier| further_rules(earlier, own).next().is_some());
        Self(subtasks)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn candidate(&self, text: Vec<u8>, shape: Shape) -> Candidate {
        let holders = (0..self.0.len()).filter(|&index| self.0[index].validate(&text[..]).is_ok()).collect();
        Candidate { text, shape, holders }
    }

    /// While `text` belongs to an earlier subtask, makes the shape again with a comparison of that subtask broken.
    /// Each `turn` prefers another comparison.
    pub fn avoid(
        &self,
        text: Vec<u8>,
        space: &Space,
        shape: Shape,
        turn: usize,
        random: &mut Random,
    ) -> Candidate {
        let mut best = self.candidate(text, shape);
        let mut holders = best.holders.clone();
        let mut narrowed = None;
        let mut tried = Vec::new();
        while let Some(&holder) = holders.iter().find(|holder| !tried.contains(*holder)) {
            tried.push(holder);
            let Some(part) = outside(narrowed.as_ref().unwrap_or(space), &self.0[holder], turn) else {
                continue;
            };
            // Breaking the comparison in all rows may ask too much.
            let Ok(text) = part.input_of_size(shape, random) else { continue };
            narrowed = Some(part);
            let other = self.candidate(text, shape);
            holders.clone_from(&other.holders);
            if other.holders.len() < best.holders.len() {
                best = other;
            }
        }
        best
    }
}

/// The rules of `earlier` that `own` lacks.
fn further_rules<'a>(earlier: &'a Description, own: &Description) -> impl Iterator<Item = &'a Constraint> {
    let is_shared = |rule: &Constraint| own.constraints.iter().any(|other| other.text == rule.text);
    earlier.constraints.iter().filter(move |rule| !is_shared(rule))
}

/// The part of a space in which all rows break one comparison of `earlier`. At turn 0, an upper bound is tried first.
fn outside(space: &Space, earlier: &Description, turn: usize) -> Option<Space> {
    let mut comparisons = Vec::new();
    for constraint in further_rules(earlier, &space.description) {
        if let Rule::Compare(comparison) = &constraint.rule {
            comparisons.push(comparison);
        }
    }
    // A bound on all ends of edges would leave a graph in pieces.
    let graphs =
        || space.network.levels.iter().flat_map(|level| &level.bundles).flat_map(|bundle| &bundle.graphs);
    let is_end = |variable| graphs().any(|graph| graph.from == variable || graph.to == variable);
    comparisons.retain(|comparison| !comparison.variables().into_iter().any(is_end));
    comparisons.sort_by_key(|comparison| comparison.relation != Relation::AtMost);
    let first = turn % comparisons.len().max(1);
    comparisons.rotate_left(first);
    comparisons.into_iter().find_map(|comparison| {
        let mut description = space.description.clone();
        let left = with_own_sums(&comparison.left, earlier, &mut description);
        let right = with_own_sums(&comparison.right, earlier, &mut description);
        let (relation, right) = match comparison.relation {
            Relation::AtMost => (Relation::AtLeast, combined(Operator::Add, right, Expr::Number(1))),
            Relation::AtLeast => (Relation::AtMost, combined(Operator::Subtract, right, Expr::Number(1))),
            Relation::Equal => (Relation::Unequal, right),
            Relation::Unequal => (Relation::Equal, right),
        };
        let mut added = vec![Comparison { left, relation, right }];
        // There must be a row to break it.
        for variable in comparison.variables() {
            let mut scope = description.scope_of(variable);
            while scope != INPUT {
                if let Some(count) = &description.scopes[scope].count {
                    added.push(Comparison {
                        left: count.clone(),
                        relation: Relation::AtLeast,
                        right: Expr::Number(1),
                    });
                }
                scope = description.scopes[scope].parent;
            }
        }
        for comparison in added {
            description.constraints.push(Constraint { text: String::new(), rule: Rule::Compare(comparison) });
        }
        Space::settled(&description)?.bounded().ok()
    })
}

/// Each description numbers its sums in its own way.
fn with_own_sums(expression: &Expr, from: &Description, into: &mut Description) -> Expr {
    expression.with_sums_replaced(&mut |index| Expr::Sum(into.add_sum(from.sums[index].clone())))
}
