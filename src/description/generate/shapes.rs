//! The kinds of test, with the most telling first. Each one combines a size with values and a graph.

use super::graphs::{self, Backbone};
use super::network::{Network, Role};
use super::patterns::{self, Pattern};
use super::range::ENDLESS;
use crate::builtin::Random;

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub size: Size,
    pub cases: Cases,
    /// The pattern of columns and strings. With `None`, each has its own.
    pub values: Option<Pattern>,
    /// The pattern of the numbers that an input or a case has once. With `None`, each has its own.
    pub scalars: Option<Pattern>,
    pub backbone: Backbone,
    /// Queries are long, and positions are spread out, whatever the values are.
    pub is_wide: bool,
    /// No value is further than this from 0, where its bounds allow that.
    pub reach: i128,
    /// It keeps a test small enough, where each of many cases could be large.
    pub most_cases: i128,
}

/// The first size is the `n` of `n m`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// Where the sizes bound each other, they are as equal as possible.
    Largest,
    FirstLargest,
    LastLargest,
    /// A little below the largest, so that it is odd as often as even.
    Large,
    /// The first is as small as the others allow.
    Dense,
    /// The second is as small as the first allows.
    Sparse,
    /// The others are half as large as they could be.
    Halved,
    /// The first is largest, and the others have any magnitude.
    Skewed,
    Medium,
    /// At most so far above the least.
    UpTo(u128),
    /// As near to 1 as is allowed.
    One,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cases {
    /// As many as can have the largest size.
    Full,
    /// The same, but few enough to keep the file small.
    Modest,
    One,
    /// A few, which share any sum evenly.
    Few,
    /// As many as are allowed, each with a shape of its own.
    Most,
    /// Many, of which the first takes all that a sum leaves.
    Uneven,
}

/// What a description must have for a shape to be worth a test.
#[derive(PartialEq)]
enum Needs {
    Nothing,
    Cases,
    TwoSizes,
}

pub const LEAST: Size = Size::UpTo(0);
pub const TINY: Size = Size::UpTo(8);

type Row = (Needs, Size, Cases, Pattern, Option<Pattern>, Backbone, bool);

#[rustfmt::skip]
const TABLE: [Row; 24] = {
    use Backbone::{Binary, Broom, Caterpillar, Deep, Ordered, Path, Scattered, Star};
    use Cases::{Full, Modest, Most, Uneven};
    use Needs::{Nothing, TwoSizes};
    use Pattern::*;
    use Size::{Dense, FirstLargest, Halved, Large, Largest, LastLargest, Medium, Sparse};
    [
        (Nothing,      Largest,      Full,       Uniform,      Some(High),         Scattered,   false),
        (Nothing,      FirstLargest, Modest,     High,         Some(Uniform),      Path,        true),
        (Nothing,      LEAST,        Cases::One, Low,          Some(Low),          Scattered,   false),
        (Needs::Cases, TINY,         Most,       Small,        None,               Scattered,   false),
        (Nothing,      LastLargest,  Modest,     Falling,      Some(Prime),        Star,        false),
        (Nothing,      Largest,      Modest,     Low,          None,               Deep,        true),
        (TwoSizes,     Dense,        Modest,     NearHigh,     Some(Uniform),      Scattered,   false),
        (Nothing,      Largest,      Cases::One, Rising,       None,               Ordered,     true),
        (Nothing,      Large,        Cases::Few, Few,          Some(Small),        Binary,      false),
        (TwoSizes,     Halved,       Modest,     Low,          Some(Uniform),      Caterpillar, true),
        (Needs::Cases, Largest,      Uneven,     Uniform,      Some(Uniform),      Deep,        false),
        (Nothing,      TINY,         Cases::Few, Small,        Some(Small),        Scattered,   false),
        (TwoSizes,     Sparse,       Modest,     Uniform,      None,               Path,        false),
        (Nothing,      Large,        Modest,     Alternating,  Some(Extremes),     Broom,       true),
        (Nothing,      Size::One,    Cases::One, High,         None,               Scattered,   false),
        (Nothing,      Large,        Modest,     Negative,     Some(Square),       Caterpillar, false),
        (Nothing,      Large,        Modest,     Outlier,      None,               Star,        true),
        (Nothing,      Large,        Modest,     NearLow,      Some(NearLow),      Scattered,   false),
        (Nothing,      Medium,       Cases::Few, AnyMagnitude, Some(AnyMagnitude), Deep,        false),
        (Nothing,      Large,        Modest,     Mountain,     None,               Path,        true),
        (Needs::Cases, Largest,      Most,       Uniform,      None,               Scattered,   false),
        (Nothing,      Large,        Modest,     Equal,        Some(Uniform),      Binary,      true),
        (Nothing,      Large,        Modest,     Extremes,     Some(Extremes),     Scattered,   false),
        (Nothing,      Large,        Modest,     NearHigh,     Some(NearHigh),     Deep,        true),
    ]
};

/// Where an earlier subtask has the least test, this one's least comes so many places later.
const LATER: usize = 6;

/// The shapes that suit a network, with the most telling first.
pub fn ranked(network: &Network, has_earlier_subtask: bool) -> Vec<Shape> {
    let has_cases = network.unknowns.iter().any(|unknown| matches!(unknown.role, Role::Cases(_)));
    let is_free_size = |&&size: &&usize| {
        !network.unknowns[size].range.is_single() && network.unknowns[size].role == Role::Size
    };
    let has_two_sizes =
        network.levels.iter().any(|level| level.sizes.iter().filter(is_free_size).count() > 1);
    let mut shapes = Vec::new();
    for (needs, size, cases, values, scalars, backbone, is_wide) in TABLE {
        if (needs != Needs::Cases || has_cases) && (needs != Needs::TwoSizes || has_two_sizes) {
            shapes.push(Shape {
                size,
                cases,
                values: Some(values),
                scalars,
                backbone,
                is_wide,
                reach: ENDLESS,
                most_cases: ENDLESS,
            });
        }
    }
    if has_earlier_subtask && let Some(least) = shapes.iter().position(|shape| shape.size == LEAST) {
        shapes[least..=least + LATER].rotate_left(1);
    }
    shapes
}

impl Shape {
    pub fn any(random: &mut Random) -> Self {
        Self {
            size: random.pick(&[Size::Large, Size::Large, Size::Medium, Size::Medium, TINY]),
            cases: random.pick(&[Cases::Modest, Cases::Few, Cases::One]),
            values: random.percent(50).then(|| random.pick(&patterns::ALL)),
            scalars: None,
            backbone: random.pick(&graphs::ALL),
            is_wide: random.percent(30),
            reach: ENDLESS,
            most_cases: ENDLESS,
        }
    }

    /// One case, with values that are easy to read.
    pub fn small(size: Size) -> Self {
        let pattern = Some(Pattern::Uniform);
        Self {
            size,
            cases: Cases::One,
            values: pattern,
            scalars: pattern,
            backbone: Backbone::Scattered,
            is_wide: false,
            reach: 9,
            most_cases: ENDLESS,
        }
    }

    /// Values in their natural order, or the least ones, which satisfy the most constraints.
    pub fn plain(self, backbone: Backbone) -> Self {
        Self {
            values: Some(if backbone == Backbone::Ordered { Pattern::Rising } else { Pattern::Low }),
            backbone,
            is_wide: false,
            ..self
        }
    }
}
