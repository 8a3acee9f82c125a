//! Makes lists of cases, and shorter versions of one.

use super::paths::is_move;
use super::{Query, Square};
use crate::builtin::Random;
use crate::builtin::generator::BuiltinGenerator;
use crate::builtin::rows::{self, Candidates};

#[rustfmt::skip]
pub static GENERATOR: BuiltinGenerator = BuiltinGenerator {
    shapes: &[
        ("random", |count, random| cases(count, random, |_, _| true)),
        ("same", |count, random| cases(count, random, |from, to| from == to)),
        ("diagonal", |count, random| cases(count, random, is_move)),
        ("edges", |count, random| cases(count, random, |from, to| is_on_edge(from) && is_on_edge(to))),
        ("impossible", |count, random| cases(count, random, |from, to| (from.file + from.rank + to.file + to.rank) % 2 == 1)),
        ("all", all),
    ],
    sizes: 1..=200_000,
    contest: &[
        ("all", 4096), ("random", 5), ("random", 200_000), ("same", 1), ("edges", 200), ("diagonal", 20),
        ("impossible", 1), ("random", 100), ("same", 64), ("edges", 10), ("random", 1000), ("diagonal", 1),
        ("impossible", 500), ("random", 20), ("edges", 100_000), ("diagonal", 560), ("random", 10_000),
        ("all", 200_000), ("random", 2), ("random", 50_000),
    ],
};

fn is_on_edge(square: Square) -> bool {
    square.file.is_multiple_of(7) || square.rank.is_multiple_of(7)
}

fn text(count: usize, cases: impl Iterator<Item = (Square, Square)>) -> Vec<u8> {
    let line = |(from, to): (Square, Square)| {
        [b'A' + from.file, b' ', b'1' + from.rank, b' ', b'A' + to.file, b' ', b'1' + to.rank, b'\n']
    };
    format!("{count}\n").bytes().chain(cases.take(count).flat_map(line)).collect()
}

fn cases(count: usize, random: &mut Random, is_wanted: fn(Square, Square) -> bool) -> Vec<u8> {
    let any = std::iter::repeat_with(|| Query(random.below(Query::COUNT) as u16).squares());
    text(count, any.filter(|&(from, to)| is_wanted(from, to)))
}

/// Every pair once in each 4,096 cases: an odd stride visits them all.
fn all(count: usize, random: &mut Random) -> Vec<u8> {
    let start = random.below(Query::COUNT);
    let stride = random.below(Query::COUNT) | 1;
    text(count, (0..count).map(|index| Query(((start + index * stride) % Query::COUNT) as u16).squares()))
}

pub fn simpler(input: &[u8]) -> Candidates<'_> {
    let cases = rows::of(input);
    let fewer = rows::cuts(cases.len()).map(move |cut| rows::without(&cases, cut));
    Box::new(fewer.map(|cases| rows::text(cases.len(), &cases)))
}
