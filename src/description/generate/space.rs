//! All the inputs of a description: whether there are any, and how to get one of a given shape.

use super::fill::{Filler, MOST_VALUES, Stuck};
use super::graphs::Backbone;
use super::network::Network;
use super::patterns::Pattern;
use super::range::{ENDLESS, Range};
use super::shapes::{Cases, LEAST, Shape, Size, TINY};
use super::solver::Solver;
use super::{build, factors};
use crate::base::{Message, fail, say};
use crate::builtin::Random;
use crate::description::Fault;
use crate::description::model::{Description, INPUT, LARGEST};

/// A test has fewer cases than it could, rather than more values than this.
const MOST_VALUES_IN_CASES: i128 = 20_000_000;
/// No input of a stress test has more values than this, unless all have.
const MOST_VALUES_IN_STRESS: i128 = 2_000_000;

/// Only properties and sums can clash after they were made. So a longer input with neither is left to the caller to
/// validate.
const TRUSTED_BYTES: usize = 1 << 20;

pub struct Space {
    pub(super) description: Description,
    pub(super) network: Network,
    ranges: Vec<Range>,
}

impl Space {
    /// Fails if the description has no input, or lacks a bound.
    pub fn new(description: &Description) -> Result<Self, Message> {
        Self::settled(description).ok_or_else(|| conflict(description))?.bounded()
    }

    pub(super) fn bounded(mut self) -> Result<Self, Message> {
        let mut solver = self.solver();
        for (id, variable) in self.description.variables.iter().enumerate() {
            let name = &variable.name;
            let range = solver.ranges[id];
            let unknown = &self.network.unknowns[id];
            if solver.is_absent(unknown.level) {
                continue;
            }
            if range.high > LARGEST + 1 && unknown.is_string() {
                fail!(
                    "the length of `{name}` has no upper bound\n\
                     Add a constraint such as `{name} in [a-z]{{1,100}}`.",
                    name
                );
            }
            if range.high > LARGEST + 1 {
                fail!("`{name}` has no upper bound\nAdd a constraint such as `{name} <= 100`.", name);
            }
            if range.low < -LARGEST - 1 {
                fail!("`{name}` has no lower bound\nAdd a constraint such as `{name} >= 0`.", name);
            }
            solver.require(id, Range::new(-LARGEST, LARGEST));
        }
        self.ranges = solver.ranges;
        Ok(self)
    }

    /// `None` if the description has no input.
    pub(super) fn settled(description: &Description) -> Option<Self> {
        let mut network = build::network(description);
        let mut solver =
            Solver::new(&network, network.unknowns.iter().map(|unknown| unknown.range).collect());
        if !solver.settle(description.variables.len()) {
            return None;
        }
        let ranges = solver.ranges.clone();
        let factors: Vec<_> = (0..network.levels.len()).map(|level| factors::find(&solver, level)).collect();
        let top = [&network.levels[INPUT].sizes[..], &network.levels[INPUT].values].concat();
        if !solver.choose(&top, &mut |_, _| 0) {
            return None;
        }
        for (level, factors) in network.levels.iter_mut().zip(factors) {
            level.factors = factors;
        }
        Some(Self { description: description.clone(), network, ranges })
    }

    fn solver(&self) -> Solver<'_> {
        Solver::new(&self.network, self.ranges.clone())
    }

    /// About how many values and letters an input of this shape has.
    pub(super) fn estimate(&self, shape: &Shape) -> i128 {
        Filler::new(&self.description, self.solver(), &mut Random::new(0, 0)).estimate(shape).unwrap_or(0)
    }

    /// Takes cases from a shape whose cases are too many and too large together.
    pub(super) fn fitted(&self, mut shape: Shape) -> Shape {
        let whole = if matches!(shape.size, Size::UpTo(_)) { 0 } else { self.estimate(&shape) };
        if whole <= MOST_VALUES_IN_CASES {
            return shape;
        }
        let one = self.estimate(&Shape { most_cases: 1, ..shape });
        if one < whole {
            shape.most_cases = MOST_VALUES_IN_CASES / one.max(1);
            while shape.most_cases > 1 && self.estimate(&shape) > MOST_VALUES_IN_CASES {
                shape.most_cases /= 2;
            }
            shape.most_cases = shape.most_cases.max(1);
        }
        shape
    }

    /// An input of the wanted size. Where the constraints rule the rest of the shape out, it has another.
    ///
    /// The error has the fault of the last input that was made, if any was.
    pub(super) fn input_of_size(&self, wanted: Shape, random: &mut Random) -> Result<Vec<u8>, Option<Fault>> {
        let mut limits = self.solver();
        let mut last_fault = None;
        let is_plain =
            self.network.levels.iter().all(|level| level.bundles.is_empty() && level.sums.is_empty());
        for attempt in 0..7 {
            let any =
                Shape { size: wanted.size, cases: wanted.cases, reach: wanted.reach, ..Shape::any(random) };
            let shape = match attempt {
                0 | 1 => wanted,
                2 => Shape { values: Some(Pattern::Uniform), ..any },
                3 => any,
                4 => any.plain(Backbone::Ordered),
                5 => any.plain(Backbone::Star),
                _ => any.plain(Backbone::Binary),
            };
            let solver = Solver::new(&self.network, limits.ranges.clone());
            match Filler::new(&self.description, solver, random).fill(&self.fitted(shape)) {
                Ok(table) => {
                    let text = table.text(&self.description);
                    if is_plain && text.len() > TRUSTED_BYTES {
                        return Ok(text);
                    }
                    match self.description.validate(&text[..]) {
                        Ok(()) => return Ok(text),
                        Err(fault) => last_fault = Some(fault),
                    }
                }
                Err(Stuck::Crowded { cells, room }) => {
                    limits.require(cells, Range::at_most(room as i128));
                }
                Err(Stuck::TooLarge) => break,
                Err(Stuck::NoRow) => {}
            }
        }
        Err(last_fault)
    }

    /// An input of the wanted size, or else of a small one.
    pub(super) fn input(&self, wanted: Shape, random: &mut Random) -> Result<Vec<u8>, Message> {
        let mut last_fault = None;
        for size in [wanted.size, Size::Medium, TINY, LEAST] {
            match self.input_of_size(Shape { size, ..wanted }, random) {
                Ok(text) => return Ok(text),
                Err(fault) => last_fault = fault.or(last_fault),
            }
        }
        match last_fault {
            Some(fault) => fail!(
                "no input was found that fits all the constraints together\n\
                 The last try failed on {fault}.\n\
                 Give these tests a generator.",
                fault
            ),
            None => fail!(
                "no input was found that satisfies {constraints} together\n\
                 Give these tests a generator.",
                constraints = quoted(&texts_of(&self.description))
            ),
        }
    }

    /// Input number `index` of a stress test. The first are tiny, and one in four of the later ones can have any size.
    pub fn stress_input(&self, index: usize, random: &mut Random) -> Result<Vec<u8>, Message> {
        let mut shape = Shape::any(random);
        let mut most: u128 = 2 + (index as u128 / 8).min(10);
        if index >= 100 && index.is_multiple_of(4) {
            most <<= random.up_to((index as u128 / 20 - 4).min(24));
        }
        // A brute force may take as long as the values are large.
        shape.reach = if index < 20 || index < 100 && random.percent(70) || random.percent(40) {
            2 * most as i128
        } else {
            ENDLESS
        };
        shape.cases = if most > 12 && random.percent(20) {
            Cases::Most
        } else {
            random.pick(&[Cases::One, Cases::Few])
        };
        shape.most_cases = most as i128;
        shape.size = Size::UpTo(most);
        if most > 1 << 16 && self.estimate(&Shape { size: Size::Largest, ..shape }) <= MOST_VALUES_IN_STRESS {
            shape.size = Size::Largest;
        }
        while most > 0 && self.estimate(&shape) > MOST_VALUES_IN_STRESS / 4 && shape.size != Size::Largest {
            most /= 4;
            shape.size = Size::UpTo(most);
        }
        self.require_storable(&shape)?;
        self.input(shape, random)
    }

    pub(super) fn require_storable(&self, shape: &Shape) -> Result<(), Message> {
        if self.estimate(shape) <= MOST_VALUES {
            return Ok(());
        }
        // The bound to blame is that of the largest size.
        let sizes = self.network.levels.iter().flat_map(|level| &level.sizes);
        let variables = sizes.filter(|&&size| size < self.description.variables.len());
        let most = MOST_VALUES as u64;
        match variables.max_by_key(|&&size| self.ranges[size].high) {
            Some(&size) => fail!(
                "an input would have more than {most} values and letters\n\
                 `{name}` can be {high}. Lower its bound.",
                most,
                name = self.description.variables[size].name,
                high = self.ranges[size].high.to_string()
            ),
            None => fail!(
                "an input would have more than {most} values and letters\n\
                 Lower the counts in `input_format`.",
                most
            ),
        }
    }
}

fn texts_of(description: &Description) -> Vec<&str> {
    let mut texts: Vec<_> = description.constraints.iter().map(|constraint| &constraint.text[..]).collect();
    texts.dedup();
    texts
}

fn quoted(texts: &[&str]) -> Message {
    Message::joined(", ", texts.iter().map(|text| say!("`{text}`", text)))
}

/// Names constraints that cannot hold together, and of which none can be left out.
fn conflict(description: &Description) -> Message {
    let mut needed = description.clone();
    for text in texts_of(description) {
        let mut others = needed.clone();
        others.constraints.retain(|constraint| constraint.text != text);
        if Space::settled(&others).is_none() {
            needed = others;
        }
    }
    match &texts_of(&needed)[..] {
        [] => say!("no input fits `input_format`, because a count is always negative"),
        [only] => say!("no input satisfies `{only}`", only),
        [others @ .., last] => {
            say!("no input satisfies `{last}` together with {others}", last, others = quoted(others))
        }
    }
}
