//! Exact marks, and the one rule for rounding them: half up.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Sub};

use num_rational::Ratio;
use serde::{Deserialize, Serialize};

use crate::base::{Message, ToMessage};

/// A number of points, or a part of them. It is a fraction, so three thirds of 100 points are 100.
///
/// Only a fraction whose terms pass 18 digits loses its last digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Points(Ratio<i64>);

impl Points {
    pub const ZERO: Self = Self::whole(0);
    pub const ONE: Self = Self::whole(1);

    pub const fn whole(number: i64) -> Self {
        Self(Ratio::new_raw(number, 1))
    }

    /// Takes the number that was written, so `0.1` is one tenth. What is no number counts as 0.
    pub fn from_f64(number: f64) -> Self {
        let text = number.clamp(-1e18, 1e18).to_string();
        let (whole, decimals) = text.split_once('.').unwrap_or((&text, ""));
        let decimals = &decimals[..decimals.len().min(18)];
        let digits = format!("{whole}{decimals}").parse().unwrap_or(0);
        Self::narrowed(Ratio::new(digits, 10_i128.pow(decimals.len() as u32)))
    }

    pub fn to_f64(self) -> f64 {
        *self.0.numer() as f64 / *self.0.denom() as f64
    }

    /// `None` if it is not a whole number.
    pub fn to_whole(self) -> Option<i64> {
        self.0.is_integer().then(|| self.0.to_integer())
    }

    /// Rounds half up, so 6.125 gives 6.13. Takes at most 18 decimals.
    pub fn rounded(self, decimals: u32) -> Self {
        Self::narrowed(Ratio::new(self.rounded_digits(decimals), 10_i128.pow(decimals)))
    }

    fn rounded_digits(self, decimals: u32) -> i128 {
        (self.widened() * 10_i128.pow(decimals)).round().to_integer()
    }

    fn widened(self) -> Ratio<i128> {
        Ratio::new_raw((*self.0.numer()).into(), (*self.0.denom()).into())
    }

    fn narrowed(exact: Ratio<i128>) -> Self {
        let (mut numerator, mut denominator) = exact.into_raw();
        loop {
            if let (Ok(numerator), Ok(denominator)) = (numerator.try_into(), denominator.try_into()) {
                return Self(Ratio::new(numerator, denominator));
            }
            numerator /= 2;
            denominator = (denominator / 2).max(1);
        }
    }
}

impl From<usize> for Points {
    fn from(count: usize) -> Self {
        Self::whole(count as i64)
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::narrowed(self.widened() + other.widened())
    }
}

impl Sub for Points {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::narrowed(self.widened() - other.widened())
    }
}

impl Mul for Points {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::narrowed(self.widened() * other.widened())
    }
}

/// Points that are shared among nothing give 0.
impl Div for Points {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        if other == Self::ZERO { Self::ZERO } else { Self::narrowed(self.widened() / other.widened()) }
    }
}

impl AddAssign for Points {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl MulAssign for Points {
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::ZERO, Add::add)
    }
}

/// `{points:.2}` rounds half up. `{points}` shows as many decimals as are needed.
impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match formatter.precision() {
            Some(decimals) => self.rounded(decimals as u32).to_f64().fmt(formatter),
            None => self.to_f64().fmt(formatter),
        }
    }
}

impl ToMessage for Points {
    fn to_message(&self) -> Message {
        Message::verbatim(self.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::Points;

    #[test]
    fn shares_add_up_to_the_whole() {
        for count in 1..200_usize {
            let share = Points::from_f64(0.7) / count.into();
            assert_eq!(std::iter::repeat_n(share, count).sum::<Points>(), Points::from_f64(0.7));
        }
    }

    #[test]
    fn a_half_is_rounded_up() {
        for (number, shown) in [(6.125, "6.13"), (1.005, "1.01"), (2.675, "2.68"), (0.004, "0.00")] {
            assert_eq!(format!("{:.2}", Points::from_f64(number)), shown);
        }
        assert_eq!(format!("{:.2}", Points::whole(49) / Points::whole(8)), "6.13");
    }

    #[test]
    fn long_fractions_and_extreme_numbers_do_not_overflow() {
        let exact: Points = (1..2000_usize).map(|count| Points::ONE / count.into()).sum();
        let near: f64 = (1..2000).map(|count| 1.0 / f64::from(count)).sum();
        assert!((exact.to_f64() - near).abs() < 1e-12);
        let extremes = [f64::MAX, f64::INFINITY, f64::NAN, 1e-300].map(Points::from_f64);
        assert_eq!(extremes.map(Points::to_f64), [1e18, 1e18, 0.0, 0.0]);
        assert!(extremes[0] * extremes[0] > extremes[0]);
    }
}
