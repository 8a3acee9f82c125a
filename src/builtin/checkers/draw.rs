//! The board, with the winning king's squares numbered from 0.

use super::{Board, trail};
use crate::base::wording::counted;
use crate::builtin::picture::{Picture, Tile};
use crate::text::simd::Simd;

pub fn picture(board: &Board, simd: Simd) -> Picture {
    let mut picture = Picture::new(board.side(), board.side(), |(row, column)| match (row + column) % 2 {
        0 => Tile::Light,
        _ if board.kings.get(row, column) => Tile::King,
        _ if board.pieces.get(row, column) => Tile::Piece,
        _ => Tile::Dark,
    });
    let turn = trail::winning_turn(board, simd);
    picture.caption = match &turn {
        Some(turn) => format!("The king on {} wins in {}", turn[0], counted(turn.len() - 1, "jump")),
        None => "impossible: no king can take every piece".into(),
    };
    picture.paths.extend(
        turn.map(|turn| turn.iter().map(|square| (square.row.into(), square.column.into())).collect()),
    );
    picture.is_numbered = true;
    picture
}
