//! Chooses the sizes of one row: its counts, its lengths and its number of cases.

use super::graphs::Backbone;
use super::network::{Content, LinkKind, Role, UnknownId};
use super::patterns::of_any_magnitude;
use super::range::{ENDLESS, Range};
use super::shapes::{Cases, Shape, Size};
use super::solver::Solver;
use crate::builtin::Random;
use crate::description::model::ScopeId;

/// A test with a modest number of cases has about so many values, unless one case has more.
const MODEST: i128 = 2_000_000;

/// Fixes the sizes of a row of `level`, and then its other unknowns by `value`. False if it finds none.
pub fn choose_row(
    solver: &mut Solver,
    level: ScopeId,
    shape: &Shape,
    random: &mut Random,
    value: &mut dyn FnMut(UnknownId, Range, &mut Random) -> i128,
) -> bool {
    let network = solver.network;
    let level = &network.levels[level];
    if level.sizes.is_empty() {
        return solver.choose(&level.values, &mut |unknown, range| value(unknown, range, random));
    }
    let start = solver.mark();
    // A graph with all its edges has no shape left.
    if !matches!(shape.backbone, Backbone::Scattered | Backbone::Star | Backbone::Ordered) {
        for bundle in &level.bundles {
            if let Some(graph) = bundle.graphs.first() {
                let vertices = solver.ranges[graph.from].hull(solver.ranges[graph.to]).size();
                solver.require(bundle.cells, Range::at_most(vertices.saturating_mul(2)));
            }
        }
    }
    let mut cases = Vec::new();
    let mut sizes = Vec::new();
    for &size in &level.sizes {
        match network.unknowns[size].role {
            Role::Cases(rows) => {
                cases.push((size, cases_wanted(solver, size, rows, shape, random).min(shape.most_cases)))
            }
            _ if !solver.ranges[size].is_single() => sizes.push(size),
            _ => {}
        }
    }
    let first = sizes.first().copied();
    let second = sizes.get(1).copied();
    let mut first_wanted = None;
    match shape.size {
        Size::Largest | Size::Large if second.is_some() => {
            balance(solver, &sizes, if shape.size == Size::Large { 1 + random.up_to(9) as i128 } else { 0 })
        }
        Size::LastLargest => sizes.reverse(),
        Size::Dense if second.is_some() => first_wanted = Some(densest(solver, &sizes)),
        _ => {}
    }
    let order: Vec<_> =
        cases.iter().map(|&(size, _)| size).chain(sizes.clone()).chain(level.values.clone()).collect();
    let mut aim = |unknown: UnknownId, range: Range| {
        if let Some(&(_, wanted)) = cases.iter().find(|&&(size, _)| size == unknown) {
            return wanted;
        }
        if !sizes.contains(&unknown) {
            return value(unknown, range, random);
        }
        let span = range.span();
        match shape.size {
            Size::Dense if Some(unknown) == first => first_wanted.unwrap_or(range.high),
            Size::Sparse if Some(unknown) == second => range.nearest(1),
            Size::Halved if Some(unknown) != first => range.middle(),
            Size::Skewed if Some(unknown) != first => range.at(of_any_magnitude(span, random)),
            Size::Large => range.at(span
                - random.up_to(if second.is_some() { span.min(range.high as u128 / 20) } else { span / 20 })),
            Size::Medium => range.at(span.isqrt() + random.up_to(span.isqrt()).min(span - span.isqrt())),
            Size::UpTo(most) => range.at(random.up_to(span.min(most))),
            Size::One => 1,
            _ => range.high,
        }
    };
    solver.choose(&order, &mut aim) || {
        solver.undo(start);
        solver.choose(&order, &mut aim)
    }
}

fn cases_wanted(
    solver: &Solver,
    cases: UnknownId,
    rows: ScopeId,
    shape: &Shape,
    random: &mut Random,
) -> i128 {
    let range = solver.ranges[cases];
    let level = &solver.network.levels[rows];
    let mut full = range.high;
    for sum in &level.sums {
        let term = solver.ranges[sum.term].high;
        let total = solver.ranges[sum.total].high;
        if term > 0 && total < ENDLESS {
            full = full.min(total.saturating_add(term - 1) / term);
        }
    }
    match (shape.cases, shape.size) {
        (Cases::Most, _) => range.high,
        (Cases::One, Size::UpTo(0)) => range.low,
        (_, Size::UpTo(most)) if !level.is_block => range.at(random.up_to(range.span().min(most))).max(1),
        (Cases::One, Size::One | Size::UpTo(_)) => 1,
        (Cases::Few, _) if level.is_block || full < range.high => 2 + random.up_to(4) as i128,
        (_, Size::UpTo(_)) => 1 + random.up_to(2) as i128,
        (Cases::Uneven, _) if full < range.high => range.high / 4 + 2,
        (Cases::One, _) if level.is_block => 1,
        (Cases::Modest | Cases::Uneven, _) if level.is_block => {
            full.min(MODEST / most_values(solver, rows).max(1)).max(1)
        }
        (Cases::Modest, _) if !shape.is_wide => range.high,
        _ => full.max(1),
    }
}

/// No row of the level has more values and letters than this.
fn most_values(solver: &Solver, level: ScopeId) -> i128 {
    let network = solver.network;
    let mut most = own_values(solver, level);
    for &child in &network.levels[level].children {
        let rows = solver.ranges[network.levels[child].count].high;
        most = most.saturating_add(rows.saturating_mul(most_values(solver, child)));
    }
    most
}

/// The most values and letters in a row of the level, without those of its children.
pub fn own_values(solver: &Solver, level: ScopeId) -> i128 {
    let size = |&variable: &UnknownId| match solver.network.unknowns[variable].content {
        Content::Characters(_) => solver.ranges[variable].high.max(1),
        Content::Number | Content::Word(_) => 1,
    };
    solver.network.levels[level].variables.iter().map(size).fold(0, i128::saturating_add)
}

/// Raises the lower ends of all sizes together, so that none takes the room of the others.
pub fn balance(solver: &mut Solver, sizes: &[UnknownId], slack_percent: i128) {
    let highs: Vec<_> = sizes.iter().map(|&size| solver.ranges[size].high).collect();
    let raise = |solver: &mut Solver, floor: i128, slack_percent: i128| {
        sizes.iter().zip(&highs).all(|(&size, &high)| {
            solver.require(size, Range::at_least(floor.min(high) - floor.min(high) / 100 * slack_percent))
        })
    };
    let mut floors = Range::new(0, highs.iter().copied().max().unwrap_or(0));
    let mut floor = floors.high;
    while floors.low < floors.high {
        let mark = solver.mark();
        if raise(solver, floor, 0) {
            floors.low = floor;
        } else {
            floors.high = floor - 1;
        }
        solver.undo(mark);
        floor = floors.middle() + 1;
    }
    raise(solver, floors.low, slack_percent);
}

/// The least first size with which the others can be largest. For a simple graph it is that of a complete one.
fn densest(solver: &mut Solver, sizes: &[UnknownId]) -> i128 {
    let mark = solver.mark();
    let order = [&sizes[1..], &sizes[..1]].concat();
    solver.choose(&order, &mut |size, range| if size == sizes[0] { range.low } else { range.high });
    let least = solver.ranges[sizes[0]].low;
    solver.undo(mark);
    let is_simple = solver
        .network
        .links
        .iter()
        .any(|link| matches!(&link.kind, LinkKind::Room { key, .. } if key.is_unordered));
    (least - i128::from(is_simple)).max(1)
}
