//! A board for a case, with rank 8 at the top.

use super::{Query, Square, paths, verify};
use crate::base::say;
use crate::builtin::picture::{Picture, Tile};

pub const MOST_CASES: usize = 12;

/// Draws case `number` of `count`.
pub fn picture(case: Query, number: usize, count: usize) -> Picture {
    let point = |square: Square| (7 - usize::from(square.rank), usize::from(square.file));
    let (from, to) = case.squares();
    let (line, length) = paths::answer(case);
    let answer = String::from_utf8_lossy(&line[..length - 1]);
    let caption = say!("{number} of {count}, {from} to {to}: {answer}", number, count, from, to, answer);
    let tile = |(row, column)| if (row + column) % 2 == 0 { Tile::Light } else { Tile::Dark };
    let mut picture = Picture::new(8, 8, caption, tile);
    match verify::parse(&answer) {
        Some((_, path)) => picture.paths.push(path.into_iter().map(point).collect()),
        None => {
            picture.set(point(from), Tile::King);
            picture.set(point(to), Tile::Piece);
        }
    }
    picture.is_numbered = true;
    picture
}
