//! Expressions over whole numbers, and their exact values.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};

use super::model::VariableId;

/// A power stops growing at about so many bits. The parser sees to it that nothing else in its comparison comes near.
const POWER_BITS: u64 = 4000;

/// The parser has folded every part that has no variable into a `Number`, if it fits. `-x` is `0 - x`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Number(i128),
    /// A whole number, a scaled real, or the length of a string.
    Variable(VariableId),
    /// A place in `Description::sums`.
    Sum(usize),
    Abs(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// It rounds down, and its right side is a positive `Number`.
    Divide,
    /// A negative exponent gives 0.
    Power,
    Min,
    Max,
}

/// If a side is a lone variable, it is the left one. If both are, the left one is read later.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

/// `a < b` comes as `a <= b - 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    AtMost,
    AtLeast,
    Equal,
    Unequal,
}

/// What the names in an expression stand for.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    /// The current value of each variable.
    pub variables: &'a [i128],
    /// The total of each sum. It may be empty for an expression that has none.
    pub sums: &'a [BigInt],
}

impl<'a> Values<'a> {
    pub fn of(variables: &'a [i128]) -> Self {
        Self { variables, sums: &[] }
    }
}

impl Expr {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    /// The value, or `i128::MAX` with its sign if it is larger. That is beyond every value of an input.
    #[inline]
    pub fn value(&self, values: Values) -> i128 {
        match self.small(values) {
            Some(value) => value.max(-i128::MAX),
            None => saturated(&self.exact(values)),
        }
    }

    /// The value, unless a step on the way is too large for an `i128`.
    #[inline]
    pub fn small(&self, values: Values) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Variable(variable) => Some(values.variables[*variable]),
            _ => self.computed(values),
        }
    }

    fn computed(&self, values: Values) -> Option<i128> {
        match self {
            Self::Number(_) | Self::Variable(_) => self.small(values),
            Self::Sum(sum) => i128::try_from(&values.sums[*sum]).ok(),
            Self::Abs(inner) => inner.small(values)?.checked_abs(),
            Self::Binary(operator, left, right) => operator.small(left.small(values)?, right.small(values)?),
        }
    }

    pub fn exact(&self, values: Values) -> BigInt {
        match self {
            Self::Number(number) => (*number).into(),
            Self::Variable(variable) => values.variables[*variable].into(),
            Self::Sum(sum) => values.sums[*sum].clone(),
            Self::Abs(inner) => inner.exact(values).magnitude().clone().into(),
            Self::Binary(operator, left, right) => operator.exact(left.exact(values), right.exact(values)),
        }
    }

    /// Calls `visit` on this expression and on each of its parts.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::Number(_) | Self::Variable(_) | Self::Sum(_) => {}
            Self::Abs(inner) => inner.walk(visit),
            Self::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
        }
    }

    pub fn with_sums_replaced(&self, replace: &mut impl FnMut(usize) -> Self) -> Self {
        match self {
            Self::Number(_) | Self::Variable(_) => self.clone(),
            Self::Sum(sum) => replace(*sum),
            Self::Abs(inner) => Self::Abs(Box::new(inner.with_sums_replaced(replace))),
            Self::Binary(operator, left, right) => {
                Self::binary(*operator, left.with_sums_replaced(replace), right.with_sums_replaced(replace))
            }
        }
    }

    /// Its variables in the order of reading, each once. Those inside a sum are left out.
    pub fn variables(&self) -> Vec<VariableId> {
        variables_of(&[self])
    }

    pub fn sums(&self) -> Vec<usize> {
        let mut sums = Vec::new();
        self.walk(&mut |part| {
            if let Self::Sum(sum) = part {
                sums.push(*sum);
            }
        });
        sums
    }
}

fn variables_of(expressions: &[&Expr]) -> Vec<VariableId> {
    let mut variables = Vec::new();
    for expression in expressions {
        expression.walk(&mut |part| {
            if let Expr::Variable(variable) = part {
                variables.push(*variable);
            }
        });
    }
    variables.sort_unstable();
    variables.dedup();
    variables
}

fn saturated(value: &BigInt) -> i128 {
    let magnitude = i128::try_from(value.magnitude()).unwrap_or(i128::MAX);
    if value.sign() == Sign::Minus { -magnitude } else { magnitude }
}

impl Operator {
    pub fn small(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div_euclid(right),
            Self::Power if right < 0 => Some(0),
            Self::Power => left.checked_pow(right.try_into().ok()?),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
        }
    }

    fn exact(self, left: BigInt, right: BigInt) -> BigInt {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide if left.sign() == Sign::Minus => (left - &right + 1) / right,
            Self::Divide => left / right,
            Self::Power if right.sign() == Sign::Minus => BigInt::ZERO,
            Self::Power => {
                let enough = POWER_BITS / left.bits().saturating_sub(1).max(1) + 2;
                // An exponent that is cut keeps its parity, and so the power keeps its sign.
                let cut = enough + (enough + u64::from(right.bit(0))) % 2;
                left.pow(u64::try_from(&right).map_or(cut, |exponent| exponent.min(cut)) as u32)
            }
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        }
    }
}

impl Relation {
    /// The relation that holds when the sides are swapped.
    pub fn flipped(self) -> Self {
        match self {
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::Unequal => self,
        }
    }

    #[inline]
    pub fn allows(self, order: Ordering) -> bool {
        match self {
            Self::AtMost => order.is_le(),
            Self::AtLeast => order.is_ge(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
        }
    }
}

impl Comparison {
    #[inline]
    pub fn holds(&self, values: Values) -> bool {
        let order = match (self.left.small(values), self.right.small(values)) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.left.exact(values).cmp(&self.right.exact(values)),
        };
        self.relation.allows(order)
    }

    /// Its variables in the order of reading, each once. Those inside a sum are left out.
    pub fn variables(&self) -> Vec<VariableId> {
        variables_of(&[&self.left, &self.right])
    }

    /// The places in `Description::sums` of its sums.
    pub fn sums(&self) -> Vec<usize> {
        [self.left.sums(), self.right.sums()].concat()
    }
}
