//! The tests of one group: the most telling shapes, none of them twice, and none that an earlier subtask has.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use super::earlier::{Candidate, Earlier};
use super::patterns::Pattern;
use super::range::ENDLESS;
use super::shapes::{self, LEAST, Shape, Size, TINY};
use super::space::Space;
use crate::base::{Message, hash_of, say};
use crate::builtin::Random;
use crate::description::model::Description;

/// Inputs of so few values may be alike by chance, so they are compared.
const SMALL: i128 = 12_000;
/// So many tests of a group are compared.
const COMPARED: usize = 500;
const MOST_SALTS: u64 = 40;
/// So many shapes are tried for a test that belongs to an earlier subtask.
const TURNS: usize = 40;
/// The largest test gets more, as it fails if none will do.
const TURNS_OF_LARGEST: usize = 200;

/// All that the tests of a group are made from.
#[derive(Hash)]
pub struct SeriesPlan {
    pub description: Arc<Description>,
    /// The earlier subtasks, to which no test should belong.
    pub earlier: Vec<Arc<Description>>,
    /// The series goes on from so many tests, which other groups make of the same description.
    pub skip: usize,
    pub count: usize,
    /// Samples are tiny.
    pub is_sample: bool,
    pub seed: u64,
    /// Each test has a stream of random numbers, from this one on.
    pub first_stream: u64,
}

pub struct Series {
    pub plan: SeriesPlan,
    space: Space,
    earlier: Earlier,
    /// An input that belongs to as few earlier subtasks as any that a wide search finds. No test belongs to more.
    most_apart: OnceLock<Option<Candidate>>,
    /// The shapes from the table, with the most telling first. Further tests have shapes at random.
    shapes: Vec<Shape>,
    /// For each of the first tests, its place in `shapes`. Small tests come first.
    order: Vec<usize>,
    /// For each place, what makes its input differ from those before it.
    salts: OnceLock<Vec<u64>>,
}

impl Series {
    /// Fails if the description has no input, or lacks a bound.
    pub fn new(plan: SeriesPlan) -> Result<Self, Message> {
        let space = Space::new(&plan.description)?;
        if space.estimate(&Shape::small(LEAST)) <= SMALL {
            space.input(Shape::small(LEAST), &mut Random::new(0, 0))?;
        }
        let earlier = Earlier::of(&plan.description, &plan.earlier);
        let shapes = if plan.is_sample {
            vec![Shape::small(TINY); plan.count]
        } else {
            shapes::ranked(&space.network, !earlier.is_empty())
                .into_iter()
                .skip(plan.skip)
                .take(plan.count)
                .collect()
        };
        let mut order: Vec<_> = (0..shapes.len()).collect();
        order.sort_by_cached_key(|&place| {
            (shapes[place].size != LEAST, space.estimate(&space.fitted(shapes[place])).max(1).ilog2())
        });
        Ok(Self { plan, space, earlier, most_apart: OnceLock::new(), shapes, order, salts: OnceLock::new() })
    }

    /// Fails if a test would be too large.
    pub fn require_storable(&self) -> Result<(), Message> {
        if !self.plan.is_sample {
            for shape in shapes::ranked(&self.space.network, false) {
                self.space.require_storable(&self.space.fitted(shape))?;
            }
        }
        Ok(())
    }

    /// Input number `index` of a stress test. The first are tiny, and later ones can have any size.
    pub fn stress_input(&self, index: usize, stream: u64) -> Result<Vec<u8>, Message> {
        self.space.stress_input(index, &mut Random::new(self.plan.seed, stream))
    }

    /// The input of test `index`, and a warning if it has fewer cases than the description allows.
    pub fn test(&self, index: usize) -> Result<(Vec<u8>, Option<Message>), Message> {
        let place = self.order.get(index).copied().unwrap_or(index);
        let salt = self.salts.get_or_init(|| self.find_salts()).get(place).copied().unwrap_or(0);
        let text = self.input(place, salt)?;
        let mut warning = None;
        if self.is_largest(place) && self.space.fitted(self.shapes[place]).most_cases < ENDLESS {
            warning = Some(say!(
                "no test has both the most cases and the largest size\n\
                 Such a test would be too large.\n\
                 If the statement bounds their sum, add a constraint such as `sum(n) <= 1e6`."
            ));
        }
        Ok((text, warning))
    }

    /// This test has the largest size, or fails. The others may be smaller than their shapes say.
    fn is_largest(&self, place: usize) -> bool {
        place == 0 && self.plan.skip == 0 && !self.plan.is_sample
    }

    fn shape(&self, place: usize, salt: u64) -> (Shape, Random) {
        let mut random = Random::new(self.plan.seed, self.plan.first_stream + place as u64 + (salt << 48));
        let any = Shape::any(&mut random);
        let shape = match self.shapes.get(place) {
            Some(&shape) if salt < 3 || self.plan.is_sample => shape,
            Some(&shape) if salt < 6 => Shape { size: shape.size, ..any },
            _ => any,
        };
        (shape, random)
    }

    fn find_salts(&self) -> Vec<u64> {
        let mut seen = HashSet::new();
        let mut salts = Vec::new();
        let mut repeats = 0;
        // After some repeats, the description seems to have no more inputs.
        while salts.len() < self.plan.count.min(COMPARED) && repeats < 5 {
            let place = salts.len();
            let is_new = |&salt: &u64| {
                self.space.estimate(&self.shape(place, salt).0) > SMALL
                    || self.input(place, salt).map_or(true, |text| seen.insert(hash_of(text)))
            };
            let salt = (0..MOST_SALTS).find(is_new);
            repeats += usize::from(salt.is_none());
            salts.push(salt.unwrap_or(0));
        }
        salts
    }

    fn input(&self, place: usize, salt: u64) -> Result<Vec<u8>, Message> {
        let (wanted, mut random) = self.shape(place, salt);
        let is_largest = self.is_largest(place);
        let no_largest = || {
            say!(
                "no input of the largest size was found that fits all constraints\n\
                 Give the large tests a generator."
            )
        };
        let text = if is_largest {
            self.space.input_of_size(wanted, &mut random).map_err(|_| no_largest())?
        } else {
            self.space.input(wanted, &mut random)?
        };
        let first = self.earlier.avoid(text, &self.space, wanted, 0, &mut random);
        if first.holders.is_empty() {
            return Ok(first.text);
        }
        let most_apart = match self.most_apart.get_or_init(|| self.find_most_apart()) {
            Some(most_apart) if most_apart.holders.len() < first.holders.len() => most_apart,
            _ => return Ok(first.text),
        };
        for turn in 0..if is_largest { TURNS_OF_LARGEST } else { TURNS } {
            let shape = varied(wanted, most_apart.shape, turn, is_largest, &mut random);
            if let Some(other) = self.candidate(shape, turn, &mut random)
                && other.holders.len() <= most_apart.holders.len()
            {
                return Ok(other.text);
            }
        }
        if is_largest {
            return Err(say!(
                "every large input that was found fits an earlier subtask too\n\
                 Give the large tests a generator."
            ));
        }
        Ok(most_apart.text.clone())
    }

    fn candidate(&self, shape: Shape, turn: usize, random: &mut Random) -> Option<Candidate> {
        let text = self.space.input_of_size(shape, random).ok()?;
        Some(self.earlier.avoid(text, &self.space, shape, turn, random))
    }

    /// Tiny shapes come first, as they cost little, and meet a rare coincidence most often.
    fn find_most_apart(&self) -> Option<Candidate> {
        let mut random = Random::new(self.plan.seed, self.plan.first_stream + (MOST_SALTS << 48));
        let mut shapes = Vec::new();
        let are_cheap = self.space.estimate(&Shape::small(LEAST)) <= SMALL;
        for turn in 0..if are_cheap { 300 } else { 10 } {
            shapes.push(Shape { size: Size::UpTo(2 << (turn % 5)), ..Shape::any(&mut random) });
        }
        shapes.extend(shapes::ranked(&self.space.network, false));
        let mut best: Option<Candidate> = None;
        for (turn, shape) in shapes.into_iter().enumerate() {
            let Some(other) = self.candidate(shape, turn, &mut random) else { continue };
            if other.holders.is_empty() {
                return Some(other);
            }
            if best.as_ref().is_none_or(|best| other.holders.len() < best.holders.len()) {
                best = Some(other);
            }
        }
        best
    }
}

/// A shape to try in place of `wanted`. Each turn is further from it, and every other one takes after `proven`.
fn varied(wanted: Shape, proven: Shape, turn: usize, must_be_large: bool, random: &mut Random) -> Shape {
    let other = if turn.is_multiple_of(2) { Shape::any(random) } else { proven };
    let is_small = matches!(wanted.size, Size::UpTo(_) | Size::One);
    match turn {
        0 => Shape { values: Some(Pattern::Uniform), ..wanted },
        24.. if !must_be_large => other,
        _ if is_small => Shape { size: Size::UpTo(1 << (turn / 3)), ..other },
        1..10 => Shape { size: wanted.size, cases: wanted.cases, ..other },
        10..14 => Shape { size: Size::Large, cases: wanted.cases, ..other },
        _ => Shape { size: Size::Skewed, cases: wanted.cases, ..other },
    }
}
