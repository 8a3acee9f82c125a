//! The board, with the winning king's squares numbered from 0.

use super::{Board, trail};
use crate::base::say;
use crate::builtin::picture::{Picture, Tile};
use crate::text::simd::Simd;

pub fn picture(board: &Board, simd: Simd) -> Picture {
    let turn = trail::winning_turn(board, simd);
    let caption = match &turn {
        Some(turn) => {
            let count = turn.len() - 1;
            say!("The king on {king} wins in {count} {count|jump|jumps}", king = turn[0], count)
        }
        None => say!("impossible: no king can take every piece"),
    };
    let mut picture =
        Picture::new(board.side(), board.side(), caption, |(row, column)| match (row + column) % 2 {
            0 => Tile::Light,
            _ if board.kings.get(row, column) => Tile::King,
            _ if board.pieces.get(row, column) => Tile::Piece,
            _ => Tile::Dark,
        });
    if let Some(turn) = turn {
        picture.paths.push(turn.iter().map(|square| (square.row.into(), square.column.into())).collect());
    }
    picture.is_numbered = true;
    picture
}
