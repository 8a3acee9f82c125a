//! What each kind of link concludes from the current ranges.

use super::build::allowed_by;
use super::network::{Content, Key, Link, LinkKind, Orders, Sum, UnknownId};
use super::range::{ENDLESS, Range};
use super::solver::Solver;
use super::strings;
use crate::description::expr::{Comparison, Expr, Operator, Relation};
use crate::description::model::ScopeId;

impl Solver<'_> {
    /// False if the link cannot hold.
    pub(super) fn apply(&mut self, link: &Link) -> bool {
        let levels = &self.network.levels;
        // The innermost level around the link that may have no row.
        let mut doubtful = None;
        let mut level = link.level;
        while !self.is_open[level] {
            let count = self.ranges[levels[level].count];
            if count.high == 0 {
                return true;
            }
            if count.low == 0 && doubtful.is_none() {
                doubtful = Some(level);
            }
            level = levels[level].parent;
        }
        let Some(doubtful) = doubtful else { return self.conclude(link, 0) };
        // The link says nothing of the values outside that level, unless it shows that the level has no row.
        let mark = self.mark();
        if self.conclude(link, levels[doubtful].depth) {
            return true;
        }
        self.undo(mark);
        self.narrow(levels[doubtful].count, Range::only(0))
    }

    /// Narrows only the unknowns that are at least so deep.
    fn conclude(&mut self, link: &Link, depth: usize) -> bool {
        match &link.kind {
            LinkKind::Compare(comparison) => self.compare(comparison, depth),
            LinkKind::Total { rows, .. } | LinkKind::Room { rows, .. } if self.is_open[*rows] => true,
            LinkKind::Term(_) if self.is_open[link.level] => true,
            LinkKind::Total { rows, sum } => self.total(*rows, sum, depth),
            LinkKind::Term(sum) => {
                let count = self.ranges[self.network.levels[link.level].count];
                let others = Range::new((count.low - 1).max(0), count.high - 1).times(self.ranges[sum.term]);
                self.bound(sum.term, self.ranges[sum.total].minus(others), depth)
            }
            LinkKind::Room { cells, key, orders, .. } => {
                self.bound(*cells, Range::at_most(self.room(key, *orders)), depth)
            }
        }
    }

    fn bound(&mut self, unknown: UnknownId, range: Range, depth: usize) -> bool {
        if depth > 0 && self.network.levels[self.network.unknowns[unknown].level].depth < depth {
            return !self.ranges[unknown].and(range).is_empty();
        }
        self.narrow(unknown, range)
    }

    fn total(&mut self, rows: ScopeId, sum: &Sum, depth: usize) -> bool {
        let count_id = self.network.levels[rows].count;
        let count = self.ranges[count_id];
        let term = self.ranges[sum.term];
        let mut total = count.times(term);
        match &self.network.unknowns[sum.term].content {
            _ if !sum.is_distinct => {}
            Content::Characters(characters) if characters.len() > 1 => {
                total.low = strings::fewest_letters(characters, term.low, count.low);
            }
            _ => {
                let steps = count.low.saturating_mul(count.low - 1) / 2;
                total = total.plus(Range::new(steps, -steps));
            }
        }
        self.bound(sum.total, total, depth)
            && self.bound(count_id, self.ranges[sum.total].cofactors(term), depth)
    }

    /// The number of values that a key can have, or more.
    fn room(&self, key: &Key, orders: Orders) -> i128 {
        let size = |column: UnknownId| {
            let unknown = &self.network.unknowns[column];
            let range = self.ranges[column];
            let Content::Characters(characters) = &unknown.content else {
                return unknown.grid.ranks(range).size();
            };
            if characters.len() == 1 {
                return range.size();
            }
            let lengths = range.low.min(127)..=range.high.min(127);
            lengths.fold(0, |all: i128, length| {
                all.saturating_add((characters.len() as i128).saturating_pow(length as u32))
            })
        };
        let product = key.columns.iter().fold(1, |all: i128, &column| all.saturating_mul(size(column)));
        let [first, second] = key.columns[..] else { return product };
        let first = self.ranges[first];
        let second = self.ranges[second];
        if first.hull(second).span() >= 1 << 62 {
            return product;
        }
        let shared = first.and(second).size();
        let mut room = if orders.equal { shared } else { 0 };
        if orders.less {
            room += pairs_below(first, second);
        }
        if orders.greater {
            room += pairs_below(second, first);
        }
        if key.is_unordered && orders.less && orders.greater {
            room -= shared * (shared - 1) / 2;
        }
        room.min(product)
    }

    fn compare(&mut self, comparison: &Comparison, depth: usize) -> bool {
        let Comparison { left, relation, right } = comparison;
        let left_range = self.range_of(left);
        let right_range = self.range_of(right);
        if is_sure(*relation, left_range, right_range) {
            return true;
        }
        if *relation == Relation::Unequal {
            return self.restrict(left, without(left_range, right_range), depth)
                && self.restrict(right, without(right_range, left_range), depth);
        }
        self.restrict(left, allowed_by(*relation, right_range), depth)
            && self.restrict(right, allowed_by(relation.flipped(), left_range), depth)
    }

    /// The comparisons that some values in their ranges would break, in a row of the level.
    pub fn in_force(&self, level: ScopeId) -> impl Iterator<Item = &Comparison> {
        self.network.levels[level].comparisons.iter().filter_map(|&link| {
            match &self.network.links[link].kind {
                LinkKind::Compare(own)
                    if !is_sure(own.relation, self.range_of(&own.left), self.range_of(&own.right)) =>
                {
                    Some(own)
                }
                _ => None,
            }
        })
    }

    fn range_of(&self, expression: &Expr) -> Range {
        match expression {
            Expr::Number(number) => Range::only(*number),
            Expr::Variable(unknown) => {
                let range = self.ranges[*unknown];
                let Content::Word(words) = &self.network.unknowns[*unknown].content else { return range };
                let lengths =
                    words[range.low as usize..=range.high as usize].iter().map(|word| word.len() as i128);
                lengths.map(Range::only).reduce(Range::hull).unwrap_or(Range::ALL)
            }
            Expr::Sum(_) => Range::ALL,
            Expr::Abs(inner) => self.range_of(inner).abs(),
            Expr::Binary(operator, left, right) if is_square(*operator, left, right) => {
                let magnitude = self.range_of(left).abs();
                magnitude.times(magnitude)
            }
            Expr::Binary(operator, left, right) => {
                self.range_of(left).combined(*operator, self.range_of(right))
            }
        }
    }

    /// Narrows the unknowns of an expression that must lie in `allowed`.
    fn restrict(&mut self, expression: &Expr, allowed: Range, depth: usize) -> bool {
        let range = self.range_of(expression);
        let allowed = allowed.and(range);
        if allowed.is_empty() || allowed == range {
            return !allowed.is_empty();
        }
        match expression {
            Expr::Number(_) | Expr::Sum(_) => true,
            Expr::Variable(unknown) => {
                matches!(self.network.unknowns[*unknown].content, Content::Word(_))
                    || self.bound(*unknown, allowed, depth)
            }
            Expr::Abs(inner) => self.restrict_magnitude(inner, allowed, depth),
            Expr::Binary(operator, left, right) if is_square(*operator, left, right) => {
                self.restrict_magnitude(left, allowed.roots(), depth)
            }
            Expr::Binary(operator, left, right) => {
                let left_range = self.range_of(left);
                let right_range = self.range_of(right);
                let (for_left, for_right) = match operator {
                    Operator::Add => (allowed.minus(right_range), allowed.minus(left_range)),
                    Operator::Subtract => (allowed.plus(right_range), left_range.minus(allowed)),
                    Operator::Multiply => (allowed.cofactors(right_range), allowed.cofactors(left_range)),
                    Operator::Divide => {
                        (allowed.times(right_range).plus(Range::new(0, right_range.high - 1)), Range::ALL)
                    }
                    Operator::Power => return true,
                    Operator::Min => (Range::at_least(allowed.low), Range::at_least(allowed.low)),
                    Operator::Max => (Range::at_most(allowed.high), Range::at_most(allowed.high)),
                };
                self.restrict(left, for_left, depth) && self.restrict(right, for_right, depth)
            }
        }
    }

    fn restrict_magnitude(&mut self, expression: &Expr, allowed: Range, depth: usize) -> bool {
        let range = self.range_of(expression);
        let sides = [allowed, allowed.negated()].map(|side| side.and(range));
        let both = sides.into_iter().filter(|side| !side.is_empty()).reduce(Range::hull);
        both.is_some_and(|both| self.restrict(expression, both, depth))
    }
}

/// As a product of two independent factors, `x * x` could be negative, and would bound no `x`.
fn is_square(operator: Operator, left: &Expr, right: &Expr) -> bool {
    operator == Operator::Multiply && left == right
        || operator == Operator::Power && *right == Expr::Number(2)
}

fn is_sure(relation: Relation, left: Range, right: Range) -> bool {
    match relation {
        Relation::AtMost => left.high <= right.low,
        Relation::AtLeast => left.low >= right.high,
        Relation::Equal => left.is_single() && left == right,
        Relation::Unequal => left.and(right).is_empty(),
    }
}

/// Takes the only value of `other` from an end of `range`.
fn without(mut range: Range, other: Range) -> Range {
    if other.is_single() && other.low.abs() < ENDLESS {
        range.low += i128::from(range.low == other.low);
        range.high -= i128::from(range.high == other.low);
    }
    range
}

/// The number of pairs in which the value of `first` is less than that of `second`.
fn pairs_below(first: Range, second: Range) -> i128 {
    let below_all = Range::new(first.low, first.high.min(second.low - 1));
    let shared = first.and(second);
    let mut pairs = below_all.size() * second.size();
    if !shared.is_empty() {
        pairs += shared.size() * ((second.high - shared.low) + (second.high - shared.high)) / 2;
    }
    pairs
}
