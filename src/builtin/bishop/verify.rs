//! Takes any legal path of up to four moves.

use super::paths::{self, is_move};
use super::{Query, Square};
use crate::text::Line;

const MOST_MOVES: u8 = 4;

/// Why `line` is a wrong answer to `case`, if it is.
pub fn fault(case: Query, line: &Line) -> Option<String> {
    let (from, to) = case.squares();
    let (shortest, length) = paths::answer(case);
    if line.text.as_bytes() == &shortest[..length - 1] {
        return None;
    }
    if line.text == "Impossible" {
        return Some(line.fault(&format!("the bishop can go from {from} to {to}")));
    }
    let Some((moves, path)) = parse(&line.text) else {
        return Some(line.unlike("`Impossible`, or a number of moves and the squares, such as `1 A 1 B 2`"));
    };
    let illegal = path.windows(2).find(|step| !is_move(step[0], step[1]));
    let why = match illegal {
        _ if moves > MOST_MOVES => format!("at most {MOST_MOVES} moves are allowed"),
        _ if path.len() != usize::from(moves) + 1 => {
            format!("expected {} squares, found {}", moves + 1, path.len())
        }
        _ if path[0] != from => format!("the path must start on {from}"),
        Some(step) => format!("{} to {} is not a bishop's move", step[0], step[1]),
        None if path[path.len() - 1] != to => format!("the path must end on {to}"),
        None => return None,
    };
    Some(line.fault(&why))
}

pub fn parse(text: &str) -> Option<(u8, Vec<Square>)> {
    let [moves @ b'0'..=b'9', squares @ ..] = text.as_bytes() else { return None };
    let square = |square: &[u8]| match *square {
        [b' ', file @ b'A'..=b'H', b' ', rank @ b'1'..=b'8'] => {
            Some(Square { file: file - b'A', rank: rank - b'1' })
        }
        _ => None,
    };
    Some((moves - b'0', squares.chunks(4).map(square).collect::<Option<_>>()?))
}
