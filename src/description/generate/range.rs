//! Ranges of whole numbers, and arithmetic on them that never leaves out a possible result.

use crate::description::expr::Operator;

/// As an upper end it means that there is none. Arithmetic stops at it, and so does its negative for lower ends.
pub const ENDLESS: i128 = i128::MAX;

/// Both ends belong to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    pub const ALL: Self = Self::new(-ENDLESS, ENDLESS);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub fn only(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn at_least(low: i128) -> Self {
        Self::new(low, ENDLESS)
    }

    pub fn at_most(high: i128) -> Self {
        Self::new(-ENDLESS, high)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_single(self) -> bool {
        self.low == self.high
    }

    /// One less than the number of its values.
    pub fn span(self) -> u128 {
        self.high.abs_diff(self.low)
    }

    pub fn size(self) -> i128 {
        if self.is_empty() { 0 } else { i128::try_from(self.span() + 1).unwrap_or(ENDLESS) }
    }

    /// The value so far above the lower end.
    pub fn at(self, offset: u128) -> i128 {
        self.low.wrapping_add_unsigned(offset)
    }

    pub fn middle(self) -> i128 {
        self.at(self.span() / 2)
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub fn and(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn negated(self) -> Self {
        Self::new(-self.high, -self.low)
    }

    pub fn abs(self) -> Self {
        Self::new(self.nearest(0).abs(), self.high.max(-self.low))
    }

    pub fn plus(self, other: Self) -> Self {
        let upper =
            |a: i128, b: i128| if a.max(b) == ENDLESS { ENDLESS } else { a.saturating_add(b).max(-ENDLESS) };
        Self::new(-upper(-self.low, -other.low), upper(self.high, other.high))
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Self {
        self.corners(other, |a, b| a.saturating_mul(b).max(-ENDLESS))
    }

    fn corners(self, other: Self, operation: impl Fn(i128, i128) -> i128) -> Self {
        let at = |a, b| Self::only(operation(a, b));
        at(self.low, other.low)
            .hull(at(self.low, other.high))
            .hull(at(self.high, other.low))
            .hull(at(self.high, other.high))
    }

    /// The numbers that can give a product in this range when they are multiplied by one of `factor`.
    pub fn cofactors(self, mut factor: Self) -> Self {
        if factor.low == 0 && !self.contains(0) {
            factor.low = 1;
        }
        if factor.high < 0 {
            return self.negated().cofactors(factor.negated());
        }
        if factor.low <= 0 || factor.is_empty() {
            return Self::ALL;
        }
        let upper = |end: i128| floor(end, factor.low).max(floor(end, factor.high));
        Self::new(-upper(-self.low), upper(self.high))
    }

    /// The numbers from 0 up whose squares are in this range, which has no negative number.
    pub fn roots(self) -> Self {
        let low = if self.low == 0 { 0 } else { (self.low - 1).isqrt() + 1 };
        Self::new(low, if self.high == ENDLESS { ENDLESS } else { self.high.isqrt() })
    }

    pub fn combined(self, operator: Operator, other: Self) -> Self {
        match operator {
            Operator::Add => self.plus(other),
            Operator::Subtract => self.minus(other),
            Operator::Multiply => self.times(other),
            Operator::Divide => {
                let low = if self.low == -ENDLESS { self.low } else { self.low.div_euclid(other.low) };
                Self::new(low, floor(self.high, other.low))
            }
            Operator::Power => self.power(other),
            Operator::Min => Self::new(self.low.min(other.low), self.high.min(other.high)),
            Operator::Max => Self::new(self.low.max(other.low), self.high.max(other.high)),
        }
    }

    fn power(self, exponent: Self) -> Self {
        // An exponent that is cut keeps its parity.
        let power = |base: i128, exponent: i128| match exponent {
            ..0 => 0,
            _ => base.saturating_pow(exponent.min(128 + exponent % 2) as u32).max(-ENDLESS),
        };
        let magnitudes = self.abs().corners(exponent, power);
        if self.low >= 1 {
            magnitudes
        } else if exponent.is_single() {
            self.corners(exponent, power).hull(Self::only(power(self.nearest(0), exponent.low)))
        } else {
            let most = magnitudes.high.max(1);
            Self::new(if self.low == 0 { 0 } else { -most }, most)
        }
    }
}

fn floor(upper_end: i128, divisor: i128) -> i128 {
    if upper_end == ENDLESS { ENDLESS } else { upper_end.div_euclid(divisor) }
}

/// The values that a variable can have at all. Each has a rank, and the ranks have no gaps.
#[derive(Clone)]
pub enum Grid {
    /// The multiples of a number.
    Step(i128),
    /// An ascending list.
    List(Vec<i128>),
}

impl Grid {
    /// The ranks of its values in `range`.
    #[inline]
    pub fn ranks(&self, range: Range) -> Range {
        match self {
            Self::Step(1) => range,
            Self::Step(step) => Range::new(-(-range.low).div_euclid(*step), range.high.div_euclid(*step)),
            Self::List(list) => Range::new(
                list.partition_point(|&value| value < range.low) as i128,
                list.partition_point(|&value| value <= range.high) as i128 - 1,
            ),
        }
    }

    #[inline]
    pub fn value(&self, rank: i128) -> i128 {
        match self {
            Self::Step(step) => rank * step,
            Self::List(list) => list[rank as usize],
        }
    }

    /// The smallest range with the same values of the grid.
    #[inline]
    pub fn trimmed(&self, range: Range) -> Option<Range> {
        let ranks = self.ranks(range);
        (!ranks.is_empty()).then(|| Range::new(self.value(ranks.low), self.value(ranks.high)))
    }
}
