//! Shares a bounded product among its factors. Otherwise the first would take nearly all of it in every test.

use super::network::{Content, UnknownId};
use super::patterns::of_any_magnitude;
use super::range::Range;
use super::shapes::Size;
use super::sizes::balance;
use super::solver::Solver;
use crate::builtin::Random;
use crate::description::expr::{Expr, Operator, Relation};
use crate::description::model::ScopeId;

/// The values of a level that are multiplied by each other in a bound which they could break.
pub fn find(solver: &Solver, level: ScopeId) -> Vec<UnknownId> {
    let network = solver.network;
    let is_own = |unknown: &UnknownId| {
        network.levels[level].values.contains(unknown)
            && matches!(network.unknowns[*unknown].content, Content::Number)
    };
    let mut factors = Vec::new();
    let mut note = |part: &Expr| {
        if let Expr::Binary(Operator::Multiply, left, right) = part
            && left != right
            && left.variables().iter().any(is_own)
            && right.variables().iter().any(is_own)
        {
            factors.extend(part.variables().into_iter().filter(is_own));
        }
    };
    for comparison in solver.in_force(level) {
        if matches!(comparison.relation, Relation::AtMost | Relation::AtLeast) {
            comparison.left.walk(&mut note);
            comparison.right.walk(&mut note);
        }
    }
    factors.sort_unstable();
    factors.dedup();
    factors
}

/// Narrows the factors of one row. The first row has the extremes, and the others have factors of any magnitude.
pub fn share(solver: &mut Solver, level: ScopeId, size: Size, row: usize, random: &mut Random) {
    let factors = &solver.network.levels[level].factors[..];
    let Some((&last, others)) = factors.split_last() else { return };
    match (size, row) {
        (Size::UpTo(_) | Size::One, _) => {}
        (Size::Largest, 0) => balance(solver, factors, 0),
        (Size::Large, 0) if random.percent(50) => balance(solver, factors, 1 + random.up_to(49) as i128),
        (Size::FirstLargest | Size::LastLargest, 0) => {
            let largest = if size == Size::FirstLargest { factors[0] } else { last };
            solver.require(largest, Range::only(solver.ranges[largest].high));
        }
        _ => {
            for &factor in others {
                let most = of_any_magnitude(solver.ranges[factor].high.max(1) as u128, random);
                solver.require(factor, Range::at_most(most as i128));
            }
        }
    }
}
