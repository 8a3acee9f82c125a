//! Makes mazes, and simpler versions of one.

use crate::builtin::Random;
use crate::builtin::generator::BuiltinGenerator;
use crate::builtin::rows::{self, Candidates, Rows};

#[rustfmt::skip]
pub static GENERATOR: BuiltinGenerator = BuiltinGenerator {
    shapes: &[
        ("noise", noise), ("open", open), ("wide", wide), ("tall", tall), ("pillars", pillars), ("doorway", doorway),
        ("diagonal", diagonal), ("maze", maze), ("snake", snake), ("spiral", spiral), ("comb", comb),
        ("solid", solid), ("vault", vault), ("cut-off", cut_off),
    ],
    sizes: 2..=1500,
    contest: &[
        ("wide", 9), ("maze", 1500), ("diagonal", 40), ("vault", 60), ("open", 2), ("solid", 1500), ("doorway", 1500),
        ("cut-off", 7), ("tall", 1500), ("snake", 1500), ("noise", 5), ("pillars", 1500), ("diagonal", 1500),
        ("spiral", 1500), ("open", 1500), ("noise", 1500), ("comb", 300), ("doorway", 16), ("wide", 150), ("pillars", 100),
    ],
};

pub fn text(rows: &Rows) -> Vec<u8> {
    rows::text(format!("{} {}", rows.first().map_or(0, Vec::len), rows.len()), rows)
}

/// The start and the goal are always free.
fn grid(width: usize, height: usize, mut is_wall: impl FnMut(usize, usize) -> bool) -> Vec<u8> {
    let mut cell = |row, column| {
        let is_end = [(0, 0), (height - 1, width - 1)].contains(&(row, column));
        if is_wall(row, column) && !is_end { b'#' } else { b'.' }
    };
    text(&(0..height).map(|row| (0..width).map(|column| cell(row, column)).collect()).collect())
}

/// A square grid, as it is or mirrored in its diagonal.
fn either_way(side: usize, random: &mut Random, is_wall: impl Fn(usize, usize) -> bool) -> Vec<u8> {
    let is_mirrored = random.percent(50);
    grid(side, side, |row, column| if is_mirrored { is_wall(column, row) } else { is_wall(row, column) })
}

/// Scatters about `walls` walls, none so near a corner that the answer would be decided there.
fn scattered(width: usize, height: usize, walls: usize, random: &mut Random) -> Vec<u8> {
    let clear = width.min(height) / 8;
    grid(width, height, |row, column| {
        let is_by_corner = row.max(column) < clear || (height - row).max(width - column) <= clear;
        random.below(width * height) < walls && !is_by_corner
    })
}

fn noise(side: usize, random: &mut Random) -> Vec<u8> {
    scattered(side, side, side * side * random.within(2..=30) / 100, random)
}

fn open(side: usize, _: &mut Random) -> Vec<u8> {
    grid(side, side, |_, _| false)
}

fn pillars(side: usize, random: &mut Random) -> Vec<u8> {
    scattered(side, side, random.within(1..=side.isqrt()), random)
}

fn wide(width: usize, random: &mut Random) -> Vec<u8> {
    let height = random.within((width / 3).max(2)..=width * 2 / 3);
    grid(width, height, doorway_in(width, height, random))
}

fn tall(height: usize, random: &mut Random) -> Vec<u8> {
    let width = random.within((height / 3).max(2)..=height * 2 / 3);
    let is_wall = doorway_in(height, width, random);
    grid(width, height, |row, column| is_wall(column, row))
}

fn doorway(side: usize, random: &mut Random) -> Vec<u8> {
    let is_wall = doorway_in(side, side, random);
    either_way(side, random, is_wall)
}

fn doorway_in(width: usize, height: usize, random: &mut Random) -> impl Fn(usize, usize) -> bool + use<> {
    let door = random.within(2..=(height / 2).max(2));
    let top = random.within(0..=height - door);
    let wall = random.within(width / 3..=width * 2 / 3);
    move |row, column| column == wall && !(top..top + door).contains(&row)
}

/// A wall whose cells touch only at their corners.
fn diagonal(side: usize, random: &mut Random) -> Vec<u8> {
    let gap = random.within(2..=side / 4);
    let top = random.within(side / 4..=side / 2);
    grid(side, side, |row, column| row + column + 1 == side && !(top..top + gap).contains(&row))
}

#[derive(Clone, Copy, Default)]
struct Room {
    is_reached: bool,
    opens_right: bool,
    opens_down: bool,
}

/// One route between any two rooms, dug depth first.
fn maze(side: usize, random: &mut Random) -> Vec<u8> {
    let pitch = random.within(2..=if side < 20 { 3 } else { 4 });
    let rooms = side.div_ceil(pitch) - usize::from(side % pitch == 1 && side > pitch);
    let mut state = vec![Room::default(); rooms * rooms];
    let mut trail = vec![0usize];
    while let Some(&at) = trail.last() {
        state[at].is_reached = true;
        let ways = [
            (at % rooms > 0, at.wrapping_sub(1)),
            (at % rooms + 1 < rooms, at + 1),
            (at >= rooms, at.wrapping_sub(rooms)),
            (at + rooms < state.len(), at + rooms),
        ];
        let is_open = |&(exists, next): &(bool, usize)| exists && !state[next].is_reached;
        let ways: Vec<_> = ways.into_iter().filter(is_open).collect();
        if ways.is_empty() {
            trail.pop();
            continue;
        }
        let (_, next) = random.pick(&ways);
        if at.abs_diff(next) == 1 {
            state[at.min(next)].opens_right = true;
        } else {
            state[at.min(next)].opens_down = true;
        }
        trail.push(next);
    }
    let room = |place: usize| (place / pitch).min(rooms - 1);
    let is_between = |place: usize| place % pitch == pitch - 1 && room(place) + 1 < rooms;
    grid(side, side, |row, column| {
        let Room { opens_right, opens_down, .. } = state[room(row) * rooms + room(column)];
        is_between(column) && (is_between(row) || !opens_right) || is_between(row) && !opens_down
    })
}

fn corridor(side: usize, random: &mut Random) -> usize {
    random.within(2..=side / 100).min(side - 1)
}

fn snake(side: usize, random: &mut Random) -> Vec<u8> {
    let width = corridor(side, random);
    either_way(side, random, |row, column| {
        let from_gap = if (row / (width + 1)).is_multiple_of(2) { side - 1 - column } else { column };
        row % (width + 1) == width && row + width < side && from_gap >= width
    })
}

/// One wall that winds from the edge to the middle.
fn spiral(side: usize, random: &mut Random) -> Vec<u8> {
    let pitch = corridor(side, random) + 1;
    either_way(side, random, |row, column| {
        let depth = row.min(side - 1 - column).min(side - 1 - row).min(column + pitch);
        depth % pitch == pitch - 1
            && (depth == row || row > depth)
            && (depth < column + pitch || row > depth + pitch - 1)
    })
}

fn comb(side: usize, random: &mut Random) -> Vec<u8> {
    let pitch = random.within(2..=4);
    let gap = random.within(1..=side / 4);
    either_way(side, random, |row, column| {
        column % pitch == pitch - 1 && column + gap < side && row + gap < side
    })
}

/// Too large a wall for a recursive flood.
fn solid(side: usize, random: &mut Random) -> Vec<u8> {
    let width = random.within(2..=side / 10).min(side - 1);
    either_way(side, random, |row, column| row >= width && column + width < side)
}

/// A sealed hall, in which large squares fit and block nothing.
fn vault(side: usize, random: &mut Random) -> Vec<u8> {
    let width = random.within(2..=side / 8);
    either_way(side, random, |row, column| row.min(side - 1 - column) == width)
}

fn cut_off(side: usize, random: &mut Random) -> Vec<u8> {
    let distance = random.within(1..=2 * side - 3);
    grid(side, side, |row, column| row + column == distance)
}

pub fn simpler(input: &[u8]) -> Candidates<'_> {
    let rows = rows::of(input);
    let whole = rows.clone();
    let width = rows.first().map_or(0, Vec::len);
    let height = rows.len();
    let mut cuts: Vec<_> =
        rows::cuts(height).map(|cut| (cut, 0..0)).chain(rows::cuts(width).map(|cut| (0..0, cut))).collect();
    cuts.extend(rows::cuts(height.min(width)).map(|cut| (cut.clone(), cut)));
    cuts.sort_by_key(|(down, across)| (height - down.len()) * (width - across.len()));
    let cropped = cuts.into_iter().map(move |(down, across)| {
        rows::without(&whole, down).iter().map(|row| rows::without(row, across.clone())).collect()
    });
    Box::new(cropped.chain(rows::thinned(rows, b"#", b'.')).map(|rows| text(&rows)))
}
