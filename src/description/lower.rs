//! Turns formulas, which have reals and exact divisions, into expressions over whole numbers.

use super::cursor::{Parsed, Source, Span};
use super::expr::{Comparison, Expr, Operator, Relation};
use super::formula::{Form, Formula};
use super::model::{Description, INPUT, ScopeId, Sum, VariableId};
use super::statement::Sign;
use crate::base::wording::suggestion;
use crate::base::{Message, say};

/// No step of a calculation may be able to pass this, but for one power with a variable exponent.
const MOST_DIGITS: f64 = 1000.0;

/// Adds what one text says to a description.
pub struct Lowering<'a> {
    pub description: &'a mut Description,
    pub source: Source,
    pub text: &'a str,
}

#[derive(Clone)]
pub struct Fraction {
    pub top: Expr,
    /// It is positive.
    pub bottom: i128,
}

pub fn too_long() -> Message {
    say!(
        "a number may have at most 38 digits\n\
         Describe a longer number as a string, such as `n in [0-9]{{1,1000}}`."
    )
}

fn gcd(first: i128, second: i128) -> i128 {
    if second == 0 { first } else { gcd(second, first % second) }
}

/// Folds numbers, and leaves out what changes nothing.
pub fn combined(operator: Operator, left: Expr, right: Expr) -> Expr {
    if let (Expr::Number(left), Expr::Number(right)) = (&left, &right)
        && let Some(value) = operator.small(*left, *right)
        && value != i128::MIN
    {
        return Expr::Number(value);
    }
    match (operator, left, right) {
        (Operator::Add | Operator::Subtract, kept, Expr::Number(0))
        | (Operator::Multiply | Operator::Divide | Operator::Power, kept, Expr::Number(1))
        | (Operator::Multiply, Expr::Number(1), kept) => kept,
        (operator, left, right) => Expr::binary(operator, left, right),
    }
}

fn by_number(operator: Operator, left: Expr, right: i128) -> Expr {
    combined(operator, left, Expr::Number(right))
}

impl Fraction {
    pub fn whole(top: Expr) -> Self {
        Self { top, bottom: 1 }
    }

    pub fn rounded_down(self) -> Expr {
        by_number(Operator::Divide, self.top, self.bottom)
    }

    fn reduced(self) -> Self {
        let Expr::Number(top) = self.top else { return self };
        let common = gcd(top.abs(), self.bottom);
        Self { top: Expr::Number(top / common), bottom: self.bottom / common }
    }

    fn inverse(&self) -> Option<Self> {
        match self.top {
            Expr::Number(top) if top != 0 => {
                Some(Self { top: Expr::Number(self.bottom * top.signum()), bottom: top.abs() })
            }
            _ => None,
        }
    }

    /// For every operator but a division and a power. `None` if the bottom is too large.
    fn joined(self, operator: Operator, other: Self) -> Option<Self> {
        if operator == Operator::Multiply {
            let bottom = self.bottom.checked_mul(other.bottom)?;
            return Some(Self { top: combined(operator, self.top, other.top), bottom }.reduced());
        }
        let bottom = (self.bottom / gcd(self.bottom, other.bottom)).checked_mul(other.bottom)?;
        let left = by_number(Operator::Multiply, self.top, bottom / self.bottom);
        let right = by_number(Operator::Multiply, other.top, bottom / other.bottom);
        Some(Self { top: combined(operator, left, right), bottom }.reduced())
    }

    fn raised(self, exponent: Self) -> Option<Self> {
        match exponent {
            Self { bottom: 2.., .. } => None,
            Self { top: Expr::Number(exponent), .. } => {
                let base = if exponent < 0 { self.inverse()? } else { self };
                let bottom =
                    if base.bottom == 1 { 1 } else { Operator::Power.small(base.bottom, exponent.abs())? };
                Some(Self { top: by_number(Operator::Power, base.top, exponent.abs()), bottom })
            }
            Self { top, .. } if self.bottom == 1 => {
                Some(Self::whole(combined(Operator::Power, self.top, top)))
            }
            _ => None,
        }
    }

    fn variable(&self) -> Option<VariableId> {
        if let Expr::Variable(variable) = self.top { Some(variable) } else { None }
    }
}

/// Appends the comparisons of whole numbers that say the same.
pub fn compare(left: Fraction, sign: Sign, right: Fraction, comparisons: &mut Vec<Comparison>) {
    let is_less = matches!(sign, Sign::Less | Sign::AtMost);
    let is_greater = matches!(sign, Sign::Greater | Sign::AtLeast);
    if is_less && let Expr::Abs(inner) = &left.top {
        let inner = Fraction { top: (**inner).clone(), ..left };
        let opposite =
            Fraction { top: combined(Operator::Subtract, Expr::Number(0), right.top.clone()), ..right };
        compare(inner.clone(), sign, right, comparisons);
        return compare(inner, sign.flipped(), opposite, comparisons);
    }
    let is_abs_greater = is_greater && matches!(right.top, Expr::Abs(_));
    let is_number_first = matches!(left.top, Expr::Number(_)) && !matches!(right.top, Expr::Number(_));
    if is_abs_greater || is_number_first || right.variable() > left.variable() {
        return compare(right, sign.flipped(), left, comparisons);
    }
    let common = gcd(left.bottom, right.bottom);
    let divisor = right.bottom / common;
    let scaled = by_number(Operator::Multiply, right.top, left.bottom / common);
    let divided = |top| by_number(Operator::Divide, top, divisor);
    let mut left = left.top;
    let (relation, right) = match sign {
        Sign::AtMost => (Relation::AtMost, divided(scaled)),
        Sign::Less => (Relation::AtMost, divided(by_number(Operator::Subtract, scaled, 1))),
        Sign::AtLeast => (Relation::AtLeast, divided(by_number(Operator::Add, scaled, divisor - 1))),
        Sign::Greater => (Relation::AtLeast, by_number(Operator::Add, divided(scaled), 1)),
        Sign::Equal | Sign::Unequal => {
            left = by_number(Operator::Multiply, left, divisor);
            (if sign == Sign::Equal { Relation::Equal } else { Relation::Unequal }, scaled)
        }
    };
    comparisons.push(Comparison { left, relation, right });
}

impl Lowering<'_> {
    pub fn find(&self, name: &str, span: &Span) -> Parsed<VariableId> {
        let names: Vec<_> =
            self.description.variables.iter().map(|variable| variable.name.as_str()).collect();
        if let Some(variable) = names.iter().position(|&known| known == name) {
            return Ok(variable);
        }
        let bare = name.strip_suffix(['i', 'j', 'ᵢ', 'ⱼ']).unwrap_or(name).trim_end_matches('_');
        let choices = suggestion(if names.contains(&bare) { bare } else { name }, &names);
        self.source.mistake(span, say!("`input_format` has no `{name}`\n{choices}", name, choices))
    }

    pub fn fraction(&mut self, formula: &Formula) -> Parsed<Fraction> {
        let span = &formula.span;
        let fraction = match &formula.form {
            &Form::Number { digits, exponent } => {
                let power =
                    Fraction::whole(Expr::Number(10)).raised(Fraction::whole(Expr::Number(exponent.into())));
                power
                    .and_then(|power| Fraction::whole(Expr::Number(digits)).joined(Operator::Multiply, power))
            }
            Form::Name(name) => {
                let variable = self.find(name, span)?;
                let kind = self.description.variables[variable].kind;
                if kind.is_string() {
                    let message =
                        say!("`{name}` is a string, not a number\nWrite `|{name}|` for its length.", name);
                    return self.source.mistake(span, message);
                }
                Some(Fraction { top: Expr::Variable(variable), bottom: 10i128.pow(kind.decimals()) })
            }
            Form::Abs(inner) => Some(self.magnitude(inner)?),
            Form::Sum(term) => Some(self.sum(term, span)?),
            Form::Binary(Operator::Divide, left, right) => {
                let left = self.fraction(left)?;
                let Some(inverse) = self.fraction(right)?.inverse() else {
                    let message = say!(
                        "you can divide only by a number other than 0\n\
                             Multiply the other side instead."
                    );
                    return self.source.mistake(&right.span, message);
                };
                left.joined(Operator::Multiply, inverse)
            }
            Form::Binary(Operator::Power, base, exponent) => {
                self.fraction(base)?.raised(self.fraction(exponent)?)
            }
            Form::Binary(operator, left, right) => {
                self.fraction(left)?.joined(*operator, self.fraction(right)?)
            }
        };
        match fraction {
            Some(fraction) => Ok(fraction),
            None => self.source.mistake(span, say!("this cannot be calculated exactly")),
        }
    }

    fn magnitude(&mut self, inner: &Formula) -> Parsed<Fraction> {
        if let Form::Name(name) = &inner.form {
            let variable = self.find(name, &inner.span)?;
            if self.description.variables[variable].kind.is_string() {
                return Ok(Fraction::whole(Expr::Variable(variable)));
            }
        }
        let Fraction { top, bottom } = self.fraction(inner)?;
        let top =
            if let Expr::Number(top) = top { Expr::Number(top.abs()) } else { Expr::Abs(Box::new(top)) };
        Ok(Fraction { top, bottom })
    }

    fn sum(&mut self, term: &Formula, span: &Span) -> Parsed<Fraction> {
        let Fraction { top: term, bottom: scale } = self.fraction(term)?;
        let variables = term.variables();
        let deepest = self.deepest(&variables, span)?;
        let scope = variables.last().map(|&last| self.description.scope_of(last));
        let can_add = |&scope: &ScopeId| self.description.are_twins(scope, deepest) && term.sums().is_empty();
        let Some(scope) = scope.filter(can_add) else {
            let message = say!(
                "a sum must be over a value of the input\n\
                     It cannot hold another sum, or a value that comes after its terms."
            );
            return self.source.mistake(span, message);
        };
        let sum = Sum { term, scope, text: self.text[span.clone()].to_owned(), scale };
        Ok(Fraction { top: Expr::Sum(self.description.add_sum(sum)), bottom: scale })
    }

    /// The scope for whose passes the variables have values together.
    pub fn deepest(&self, variables: &[VariableId], span: &Span) -> Parsed<ScopeId> {
        let description = &*self.description;
        let depth = |variable| description.depth(description.scope_of(variable));
        let most = variables.iter().map(|&variable| depth(variable)).max();
        let mut deepest = INPUT;
        for &deep in variables.iter().filter(|&&variable| Some(depth(variable)) == most) {
            deepest = description.scope_of(deep);
            for &other in variables {
                let scope = description.scope_of(other);
                if !description.encloses(scope, deepest) && !description.are_twins(scope, deepest) {
                    let message = say!(
                        "`{first}` and `{second}` have different numbers of values\n\
                         So they cannot be compared pair by pair.",
                        first = description.variables[deep.min(other)].name,
                        second = description.variables[deep.max(other)].name
                    );
                    return self.source.mistake(span, message);
                }
            }
        }
        Ok(deepest)
    }

    /// Refuses what could grow so large that it would be slow, or no longer exact.
    pub fn require_modest(&self, sides: &[&Expr], span: &Span) -> Parsed<()> {
        let mut powers = 0;
        for side in sides {
            if self.digits(side, &mut powers) > MOST_DIGITS {
                return self.source.mistake(span, too_long());
            }
        }
        if powers > 1 {
            return self
                .source
                .mistake(span, say!("only one exponent of a comparison may have a name in it"));
        }
        Ok(())
    }

    /// The most digits that any step can have. `powers` counts the exponents that are not numbers.
    fn digits(&self, expr: &Expr, powers: &mut usize) -> f64 {
        match expr {
            Expr::Number(number) => (*number as f64).abs().max(2.0).log10(),
            Expr::Variable(_) => 38.0,
            Expr::Sum(sum) => self.digits(&self.description.sums[*sum].term, powers) + 20.0,
            Expr::Abs(inner) => self.digits(inner, powers),
            Expr::Binary(operator, left, exponent) => {
                let left = self.digits(left, powers);
                let right = self.digits(exponent, powers);
                match (operator, &**exponent) {
                    (Operator::Multiply, _) => left + right,
                    (Operator::Power, Expr::Number(exponent)) => left * (*exponent as f64).max(1.0),
                    (Operator::Power, _) => {
                        *powers += 1;
                        left.max(right)
                    }
                    _ => left.max(right) + 0.5,
                }
            }
        }
    }
}
