//! Takes any legal path of up to four moves.

use super::paths::{self, is_move};
use super::{Query, Square};
use crate::base::{Message, say};
use crate::text::Line;

const MOST_MOVES: u8 = 4;

/// Why `line` is a wrong answer to `case`, if it is.
pub fn fault(case: Query, line: &Line) -> Option<Message> {
    let (from, to) = case.squares();
    let (shortest, length) = paths::answer(case);
    if line.text.as_bytes() == &shortest[..length - 1] {
        return None;
    }
    if line.text == "Impossible" {
        return Some(line.fault(say!("the bishop can go from {from} to {to}", from, to)));
    }
    let Some((moves, path)) = parse(&line.text) else {
        let expected = say!("expected `Impossible`, or a count of moves and a path like `1 A 1 B 2`");
        return Some(line.unexpected(expected));
    };
    let cause = if moves > MOST_MOVES {
        say!("at most {most} moves are allowed", most = MOST_MOVES)
    } else if path.len() != usize::from(moves) + 1 {
        say!("expected {expected} squares, found {found}", expected = moves + 1, found = path.len())
    } else if path[0] != from {
        say!("the path must start on {from}", from)
    } else if let Some(step) = path.windows(2).find(|step| !is_move(step[0], step[1])) {
        say!("{from} to {to} is not a bishop's move", from = step[0], to = step[1])
    } else if path[path.len() - 1] != to {
        say!("the path must end on {to}", to)
    } else {
        return None;
    };
    Some(line.fault(cause))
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
