//! The tests of one group: the most telling shapes, none of them twice, and none that an earlier subtask has.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use super::patterns::Pattern;
use super::range::ENDLESS;
use super::shapes::{self, LEAST, Shape, Size, TINY};
use super::space::{Made, Space};
use crate::base::{Message, hash_of, say};
use crate::builtin::Random;
use crate::description::expr::{Comparison, Expr, Operator, Relation};
use crate::description::model::{Constraint, Description, INPUT, Rule};

/// Inputs of so few values may be alike by chance, so they are compared.
const SMALL: i128 = 12_000;
/// So many tests of a group are compared.
const COMPARED: usize = 500;
const MOST_SALTS: u64 = 40;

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
    /// The earlier subtasks that do not hold all of this one's inputs.
    earlier: Vec<Arc<Description>>,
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
        let mut earlier = plan.earlier.clone();
        earlier.retain(|earlier| further_rules(earlier, &plan.description).next().is_some());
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
        Ok(Self { plan, space, earlier, shapes, order, salts: OnceLock::new() })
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

    /// The input of test `index`, and a warning if it is not as large as it should be.
    pub fn test(&self, index: usize) -> Result<(Vec<u8>, Option<Message>), Message> {
        let place = self.order.get(index).copied().unwrap_or(index);
        let salt = self.salts.get_or_init(|| self.find_salts()).get(place).copied().unwrap_or(0);
        let made = self.input(place, salt)?;
        let warning = match self.shapes.get(place) {
            Some(shape) if place > 0 || shape.size != Size::Largest => None,
            Some(_) if made.is_smaller => Some(say!(
                "no input of the largest size was found that satisfies all the constraints together; give the large tests a generator"
            )),
            Some(&shape) if self.space.fitted(shape).most_cases < ENDLESS => Some(say!(
                "no test has both the most cases and the largest, as it would be too large; if the statement bounds their sum, add a constraint such as `sum(n) <= 1e6`"
            )),
            _ => None,
        };
        Ok((made.text, warning))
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
                    || self.input(place, salt).map_or(true, |made| seen.insert(hash_of(made.text)))
            };
            let salt = (0..MOST_SALTS).find(is_new);
            repeats += usize::from(salt.is_none());
            salts.push(salt.unwrap_or(0));
        }
        salts
    }

    /// If every attempt belongs to some earlier subtask, it is the first of those that belong to the fewest.
    fn input(&self, place: usize, salt: u64) -> Result<Made, Message> {
        let (wanted, mut random) = self.shape(place, salt);
        let mut made = self.space.input(wanted, &mut random)?;
        let mut holders = self.holders(&made);
        let mut narrowed = Vec::new();
        let mut escaped = vec![false; self.earlier.len()];
        let mut latest = holders.clone();
        let mut attempt = 0;
        while !holders.is_empty() && attempt < 8 {
            let depth = narrowed.len();
            for &holder in &latest {
                if !std::mem::replace(&mut escaped[holder], true)
                    && let Some(space) =
                        outside(narrowed.last().unwrap_or(&self.space), &self.earlier[holder])
                {
                    narrowed.push(space);
                }
            }
            attempt += usize::from(narrowed.len() == depth);
            let any = Shape::any(&mut random);
            let shape = match attempt {
                0 => wanted,
                1 => Shape { values: Some(Pattern::Uniform), ..wanted },
                2..=4 if !matches!(wanted.size, Size::UpTo(_) | Size::One) => {
                    Shape { size: wanted.size, cases: wanted.cases, ..any }
                }
                2..=5 => Shape { size: Size::UpTo(2 << attempt), values: Some(Pattern::Uniform), ..any },
                _ => Shape { size: Size::Large, ..any },
            };
            let other = match narrowed.last().unwrap_or(&self.space).input(shape, &mut random) {
                Ok(other) if !other.is_smaller || narrowed.is_empty() => other,
                // Breaking the comparison in all rows asks too much.
                _ => {
                    narrowed.truncate(depth.min(narrowed.len().saturating_sub(1)));
                    continue;
                }
            };
            latest = self.holders(&other);
            if latest.len() < holders.len() {
                holders.clone_from(&latest);
                made = other;
            }
        }
        Ok(made)
    }

    /// The earlier subtasks that an input belongs to.
    fn holders(&self, made: &Made) -> Vec<usize> {
        (0..self.earlier.len())
            .filter(|&index| self.earlier[index].validate(&made.text[..]).is_ok())
            .collect()
    }
}

/// The rules of `earlier` that `own` lacks.
fn further_rules<'a>(earlier: &'a Description, own: &Description) -> impl Iterator<Item = &'a Constraint> {
    let is_shared = |rule: &Constraint| own.constraints.iter().any(|other| other.text == rule.text);
    earlier.constraints.iter().filter(move |rule| !is_shared(rule))
}

/// The part of a space in which all rows break one comparison of `earlier`. An upper bound is tried first.
fn outside(space: &Space, earlier: &Description) -> Option<Space> {
    let mut comparisons = Vec::new();
    for constraint in further_rules(earlier, &space.description) {
        if let Rule::Compare(comparison) = &constraint.rule {
            comparisons.push(comparison);
        }
    }
    // A bound on all ends of edges would leave a graph in pieces.
    let graphs =
        || space.network.levels.iter().flat_map(|level| &level.bundles).flat_map(|bundle| &bundle.graphs);
    let is_end = |variable| graphs().any(|graph| graph.from == variable || graph.to == variable);
    comparisons.retain(|comparison| !comparison.variables().into_iter().any(is_end));
    comparisons.sort_by_key(|comparison| comparison.relation != Relation::AtMost);
    comparisons.into_iter().find_map(|comparison| {
        let mut description = space.description.clone();
        let left = with_own_sums(&comparison.left, earlier, &mut description);
        let right = with_own_sums(&comparison.right, earlier, &mut description);
        let (relation, right) = match comparison.relation {
            Relation::AtMost => (Relation::AtLeast, plus(right, 1)),
            Relation::AtLeast => (Relation::AtMost, plus(right, -1)),
            Relation::Equal => (Relation::Unequal, right),
            Relation::Unequal => (Relation::Equal, right),
        };
        let mut added = vec![Comparison { left, relation, right }];
        // There must be a row to break it.
        for variable in comparison.variables() {
            let mut scope = description.scope_of(variable);
            while scope != INPUT {
                if let Some(count) = &description.scopes[scope].count {
                    added.push(Comparison {
                        left: count.clone(),
                        relation: Relation::AtLeast,
                        right: Expr::Number(1),
                    });
                }
                scope = description.scopes[scope].parent;
            }
        }
        for comparison in added {
            description.constraints.push(Constraint { text: String::new(), rule: Rule::Compare(comparison) });
        }
        Space::settled(&description)?.bounded().ok()
    })
}

fn plus(expression: Expr, offset: i128) -> Expr {
    match expression {
        Expr::Number(number) if number.abs() < ENDLESS => Expr::Number(number + offset),
        _ => Expr::binary(Operator::Add, expression, Expr::Number(offset)),
    }
}

/// Each description numbers its sums in its own way.
fn with_own_sums(expression: &Expr, from: &Description, into: &mut Description) -> Expr {
    match expression {
        Expr::Number(_) | Expr::Variable(_) => expression.clone(),
        Expr::Abs(inner) => Expr::Abs(Box::new(with_own_sums(inner, from, into))),
        Expr::Binary(operator, left, right) => {
            Expr::binary(*operator, with_own_sums(left, from, into), with_own_sums(right, from, into))
        }
        Expr::Sum(index) => {
            let sum = &from.sums[*index];
            if !into.sums.contains(sum) {
                into.sums.push(sum.clone());
            }
            Expr::Sum(into.sums.iter().take_while(|own| *own != sum).count())
        }
    }
}
