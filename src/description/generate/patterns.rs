//! How the values of a column, or the letters of a string, follow each other.

use super::range::{Grid, Range};
use crate::builtin::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Uniform,
    High,
    Low,
    /// One value, other than an end.
    Equal,
    Rising,
    Falling,
    /// It rises, and then falls in the same way.
    Mountain,
    /// The two ends in turn. In a grid, that is a chessboard.
    Alternating,
    /// The two ends at random.
    Extremes,
    /// A handful of values, each many times.
    Few,
    NearHigh,
    NearLow,
    /// All are lowest but the last, which is highest.
    Outlier,
    /// Close to 0, or to the end that is nearest to 0.
    Small,
    /// Below 0, or else in the lower half.
    Negative,
    /// As likely to have any number of digits as any other.
    AnyMagnitude,
    /// The greatest prime, on which trial division takes longest. It is too slow to find for a column.
    Prime,
    /// The square of the greatest prime that has one in the range.
    Square,
}

use Pattern::*;

pub const ALL: [Pattern; 20] = [
    Uniform,
    Uniform,
    Uniform,
    High,
    Low,
    Equal,
    Rising,
    Falling,
    Mountain,
    Alternating,
    Extremes,
    Few,
    Few,
    NearHigh,
    NearLow,
    Outlier,
    Small,
    Negative,
    AnyMagnitude,
    AnyMagnitude,
];

/// For a number that stands alone. Mistakes hide where some numbers are at an end and others are not.
pub const SCALARS: [Pattern; 9] = [Low, Low, Low, High, High, Uniform, AnyMagnitude, Small, NearHigh];

/// The place of a value in its column.
#[derive(Clone, Copy)]
pub struct Place {
    pub index: usize,
    pub count: usize,
    /// The line of a matrix that it is in.
    pub line: usize,
}

/// A pattern, with what it chooses once for a whole column.
#[derive(Clone, Copy)]
pub struct Style {
    pub pattern: Pattern,
    pub salt: u64,
    /// No value is further than this from the one that is nearest to 0.
    pub reach: i128,
}

impl Style {
    /// The ranks in `range` that the style takes its values from, and the rank nearest to 0.
    #[inline]
    pub fn ranks(&self, grid: &Grid, range: Range) -> (Range, i128) {
        let ranks = grid.ranks(range);
        let zero = ranks.nearest(grid.ranks(Range::at_least(0)).low);
        (ranks.and(around(zero, self.reach)), zero)
    }

    #[inline]
    pub fn value(&self, grid: &Grid, range: Range, place: Place, random: &mut Random) -> i128 {
        let (ranks, zero) = self.ranks(grid, range);
        grid.value(self.rank(ranks, zero, place, random))
    }

    #[inline(always)]
    pub fn rank(&self, ranks: Range, zero: i128, place: Place, random: &mut Random) -> i128 {
        let Place { index, count, line } = place;
        let span = ranks.span();
        let end = |is_high: bool| if is_high { span } else { 0 };
        ranks.at(match self.pattern {
            Uniform => random.up_to(span),
            High => span,
            Low => 0,
            Equal => self.fixed(0, span),
            Rising => step(index, count, span, random),
            Falling => span - step(index, count, span, random),
            Mountain => {
                let height = index.min(count - 1 - index);
                stair(height, count.div_ceil(2), span).0
                    + self.fixed(height as u64, stair(height, count.div_ceil(2), span).1)
            }
            Alternating => end((index + line) % 2 == 1),
            Extremes => end(random.percent(50)),
            Few => self.fixed(random.up_to(u128::from(1 + self.salt % 7)) as u64, span),
            NearHigh => span - near_end(span, random),
            NearLow => near_end(span, random),
            Outlier => end(index + 1 == count),
            Small => return uniform(ranks.and(around(zero, 5)), random),
            Negative if zero > ranks.low => return uniform(Range::new(ranks.low, zero - 1), random),
            Negative => random.up_to(span / 2),
            Prime => return ranks.nearest(prime_up_to(ranks.high)),
            Square => return ranks.nearest(prime_up_to(ranks.high.max(0).isqrt()).pow(2)),
            AnyMagnitude => {
                let bits = 1 + random.up_to(span.max(1).ilog2().min(125).into());
                return uniform(ranks.and(around(zero, 1 << bits)), random);
            }
        })
    }

    /// An offset that is the same each time for one `choice`.
    fn fixed(&self, choice: u64, span: u128) -> u128 {
        let mixed = u128::from(self.salt ^ choice).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        (mixed ^ mixed >> 64) % (span + 1)
    }

    /// So many different ranks. There must be room for them.
    pub fn distinct(&self, ranks: Range, zero: i128, count: usize, random: &mut Random) -> Vec<i128> {
        // Sorted values with repeats become distinct when each is raised by its index.
        let lowest = Range::new(ranks.low, ranks.high - (count as i128 - 1));
        let zero = lowest.nearest(zero.saturating_sub(count as i128 / 2));
        let mut values: Vec<_> = (0..count)
            .map(|index| self.rank(lowest, zero, Place { index, count, line: 0 }, random))
            .collect();
        values.sort_unstable();
        for (index, value) in values.iter_mut().enumerate() {
            *value += index as i128;
        }
        match self.pattern {
            Rising => {}
            Falling => values.reverse(),
            Mountain => {
                values =
                    values.iter().step_by(2).chain(values.iter().skip(1).step_by(2).rev()).copied().collect()
            }
            Alternating => {
                values = (0..count)
                    .map(|index| values[if index % 2 == 0 { index / 2 } else { count - 1 - index / 2 }])
                    .collect()
            }
            _ => random.shuffle(&mut values),
        }
        values
    }
}

pub fn uniform(range: Range, random: &mut Random) -> i128 {
    range.at(random.up_to(range.span()))
}

/// Up to `most`, and as likely to have any number of bits as any other.
pub fn of_any_magnitude(most: u128, random: &mut Random) -> u128 {
    let least = 1 << random.up_to(most.max(1).ilog2().into());
    most.min(least + random.up_to(least - 1))
}

/// It gives `most` itself if that is below 2, or too large to test.
fn prime_up_to(most: i128) -> i128 {
    let Ok(start) = u64::try_from(most) else { return most };
    // Fermat's test is nearly always right, and a wrong answer only makes one test weaker.
    let is_prime = |&number: &u128| {
        [2, 3, 5, 7, 11].iter().all(|&base| base == number || power(base, number - 1, number) == 1)
    };
    (2..=u128::from(start)).rev().find(is_prime).map_or(most, |prime| prime as i128)
}

fn power(base: u128, exponent: u128, modulus: u128) -> u128 {
    let mut result = 1;
    for bit in (0..64).rev() {
        result = result * result % modulus * if exponent >> bit & 1 == 1 { base } else { 1 } % modulus;
    }
    result
}

fn around(centre: i128, reach: i128) -> Range {
    Range::new(centre.saturating_sub(reach), centre.saturating_add(reach))
}

/// Within a hundredth of the span. With few values it is mostly 0.
fn near_end(span: u128, random: &mut Random) -> u128 {
    if span < 100 && random.percent(5) { random.up_to(span) } else { random.up_to(span / 100) }
}

/// The first offset and the span of one of `count` equal parts.
fn stair(index: usize, count: usize, span: u128) -> (u128, u128) {
    let width = (span + 1) / count as u128;
    if width == 0 {
        (index as u128 * (span + 1) / count as u128, 0)
    } else {
        (index as u128 * width, width - 1)
    }
}

fn step(index: usize, count: usize, span: u128, random: &mut Random) -> u128 {
    let (start, span) = stair(index, count, span);
    start + random.up_to(span)
}
