//! Reads an expression as a statement writes it: `2·10^5`, `n(n-1)/2`, `|a|`.

use super::cursor::{Cursor, Parsed, Span};
use super::expr::Operator;
use crate::base::say;

const DEEPEST: usize = 32;
/// A hyphen, a minus sign and the dashes that word processors put for them.
const MINUS: [&str; 5] = ["-", "−", "–", "—", "‑"];
const TIMES: [&str; 7] = ["*", "·", "×", "⋅", "∙", "∗", "•"];
const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// An expression whose names have not been looked up.
#[derive(Clone, Debug)]
pub struct Formula {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// The value is `digits` times ten to the `exponent`.
    Number {
        digits: i128,
        exponent: i32,
    },
    Name(String),
    Abs(Box<Formula>),
    Sum(Box<Formula>),
    /// Here a division is exact.
    Binary(Operator, Box<Formula>, Box<Formula>),
}

impl Formula {
    fn whole(digits: i128, span: Span) -> Self {
        Self { form: Form::Number { digits, exponent: 0 }, span }
    }

    fn binary(operator: Operator, left: Self, right: Self) -> Self {
        let span = left.span.start..right.span.end;
        Self { form: Form::Binary(operator, Box::new(left), Box::new(right)), span }
    }

    pub fn is_constant(&self) -> bool {
        match &self.form {
            Form::Number { .. } => true,
            Form::Name(_) | Form::Sum(_) => false,
            Form::Abs(inner) => inner.is_constant(),
            Form::Binary(_, left, right) => left.is_constant() && right.is_constant(),
        }
    }
}

impl Cursor<'_> {
    pub fn formula(&mut self) -> Parsed<Formula> {
        let mut formula = self.product()?;
        loop {
            let operator = if self.eat(&["+"]) {
                Operator::Add
            } else if self.eat(&MINUS) {
                Operator::Subtract
            } else {
                return Ok(formula);
            };
            formula = Formula::binary(operator, formula, self.product()?);
        }
    }

    fn product(&mut self) -> Parsed<Formula> {
        let mut formula = self.signed()?;
        loop {
            let operator = if self.eat(&["/", "÷"]) {
                Operator::Divide
            } else if self.eat(&TIMES) || self.eat_times_before_ten() || self.is_before_factor() {
                Operator::Multiply
            } else {
                return Ok(formula);
            };
            formula = Formula::binary(operator, formula, self.signed()?);
        }
    }

    /// Statements write 2·10^5 also as `2.10^5` and `2 x 10^5`.
    fn eat_times_before_ten(&mut self) -> bool {
        let mut ahead = self.clone();
        let is_times = ahead.eat(&[".", "x"]) && is_power_of_ten(ahead.rest().trim_start());
        if is_times {
            *self = ahead;
        }
        is_times
    }

    /// The factors of `2n` and of `n(n-1)` have nothing between them.
    fn is_before_factor(&self) -> bool {
        self.rest().starts_with(|next: char| next == '(' || next.is_alphabetic())
    }

    fn signed(&mut self) -> Parsed<Formula> {
        let start = self.start();
        self.depth += 1;
        if self.depth > DEEPEST {
            let message = say!("an expression may be nested at most {most} deep", most = DEEPEST);
            return self.source.mistake(&(start..start), message);
        }
        let formula = if self.eat(&MINUS) {
            Formula::binary(Operator::Subtract, Formula::whole(0, start..start), self.signed()?)
        } else {
            self.eat(&["+"]);
            self.power()?
        };
        self.depth -= 1;
        Ok(formula)
    }

    fn power(&mut self) -> Parsed<Formula> {
        let base = self.atom()?;
        let start = self.at;
        let exponent = if self.rest().starts_with(RAISED) || self.rest().starts_with('⁻') {
            let sign = if self.eat(&["⁻"]) { -1 } else { 1 };
            let mut value = 0i128;
            for raised in self.take_while(|next| RAISED.contains(&next)).chars() {
                let digit = RAISED.iter().position(|&digit| digit == raised).unwrap_or(0);
                value = value.saturating_mul(10).saturating_add(digit as i128);
            }
            Formula::whole(sign * value, start..self.at)
        } else if !self.eat(&["^", "**"]) {
            return Ok(base);
        } else if self.eat(&["{"]) {
            let inner = self.closed_by("}")?;
            Formula { span: start..self.at, ..inner }
        } else {
            self.signed()?
        };
        Ok(Formula::binary(Operator::Power, base, exponent))
    }

    fn closed_by(&mut self, bracket: &str) -> Parsed<Formula> {
        let formula = self.formula()?;
        self.require(bracket)?;
        Ok(formula)
    }

    fn atom(&mut self) -> Parsed<Formula> {
        let before = self.at;
        let start = self.start();
        let form = if self.rest().starts_with(|next: char| next.is_ascii_digit()) {
            self.number()?
        } else if self.eat(&["("]) {
            self.closed_by(")")?.form
        } else if self.eat(&["|"]) {
            Form::Abs(Box::new(self.closed_by("|")?))
        } else if self.eat(&["∣"]) {
            Form::Abs(Box::new(self.closed_by("∣")?))
        } else if let Some(name) = self.name() {
            match name.text.as_str() {
                "sum" if self.eat(&["("]) => Form::Sum(Box::new(self.closed_by(")")?)),
                "min" if self.eat(&["("]) => self.extreme(Operator::Min)?,
                "max" if self.eat(&["("]) => self.extreme(Operator::Max)?,
                _ if self.rest().starts_with('[') => {
                    let message = say!(
                        "write `{name}` with no index\nA constraint holds for every element.",
                        name = name.text
                    );
                    return self.source.mistake(&(self.at..self.at + 1), message);
                }
                _ => Form::Name(name.text),
            }
        } else {
            self.at = before;
            return self.unexpected(say!("expected a number or a name"));
        };
        Ok(Formula { form, span: start..self.at })
    }

    /// The values of `min(` or `max(`, of which there are two or more.
    fn extreme(&mut self, operator: Operator) -> Parsed<Form> {
        let mut formula = self.formula()?;
        if !self.eat(&[","]) {
            return self
                .unexpected(say!("expected a second value\n`min` and `max` cannot take a whole array."));
        }
        loop {
            formula = Formula::binary(operator, formula, self.formula()?);
            if !self.eat(&[","]) {
                self.require(")")?;
                return Ok(formula.form);
            }
        }
    }

    fn number(&mut self) -> Parsed<Form> {
        let is_digit = |next: char| next.is_ascii_digit();
        let start = self.at;
        let whole = self.take_while(|next| is_digit(next) || next == '_').replace('_', "");
        let mut fraction = "";
        if self
            .rest()
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(is_digit) && !is_power_of_ten(rest))
        {
            self.at += 1;
            fraction = self.take_while(is_digit);
        }
        // In `100,000` and `100.000`, the mark would be taken for a comma or a decimal point.
        if whole.len() > 1 && whole.starts_with('0') || fraction == "000" {
            let message = say!("write the number with no leading zero and no thousands separator");
            return self.source.mistake(&(start..self.at), message);
        }
        let mut exponent = Some(0);
        if let Some(rest) = self.rest().strip_prefix(['e', 'E']) {
            let unsigned = rest.strip_prefix(['+', '-', '−']).unwrap_or(rest);
            if unsigned.starts_with(is_digit) {
                let sign = if rest.starts_with(['-', '−']) { -1 } else { 1 };
                self.at = self.text.len() - unsigned.len();
                exponent = self.take_while(is_digit).parse::<i16>().ok().map(|size| sign * i32::from(size));
            }
        }
        match (format!("{whole}{fraction}").parse(), exponent) {
            (Ok(digits), Some(exponent)) => {
                Ok(Form::Number { digits, exponent: exponent - fraction.len() as i32 })
            }
            _ => self.source.mistake(&(start..self.at), super::lower::too_long()),
        }
    }
}

fn is_power_of_ten(text: &str) -> bool {
    text.strip_prefix("10").is_some_and(|rest| rest.starts_with('^') || rest.starts_with(RAISED))
}
