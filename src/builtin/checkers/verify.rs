//! Replays an answer's jumps on the board.

use std::io;

use super::{Board, Position, trail};
use crate::text::simd::Simd;
use crate::text::{Line, Words};

/// Why the answer is wrong, if it is.
pub fn fault(mut board: Board, answer: &mut Words, simd: Simd) -> io::Result<Option<String>> {
    let Some(first) = answer.take_line()? else { return Ok(Some("the answer is empty".into())) };
    if first.text == "impossible" {
        return match trail::winning_turn(&board, simd) {
            Some(turn) => Ok(Some(first.fault(&format!("the king on {} can take every piece", turn[0])))),
            None => answer.surplus_after("`impossible`"),
        };
    }
    let mut at = match square(&first, &board) {
        Ok(start) if board.kings.get(start.row.into(), start.column.into()) => start,
        Ok(_) => return Ok(Some(first.fault("no king stands there"))),
        Err(fault) => return Ok(Some(fault)),
    };
    board.kings.set(at.row.into(), at.column.into(), false);
    while let Some(line) = answer.take_line()? {
        match square(&line, &board).and_then(|to| jump(&mut board, at, to).map_err(|why| line.fault(&why))) {
            Ok(to) => at = to,
            Err(fault) => return Ok(Some(fault)),
        }
    }
    let left = board.pieces.first().map(|(row, column)| Position { row: row as u16, column: column as u16 });
    Ok(left.map(|piece| format!("the turn ends on {at}, but the piece on {piece} is not taken")))
}

fn square(line: &Line, board: &Board) -> Result<Position, String> {
    let number =
        |word: &str| word.parse::<usize>().ok().filter(|_| word == "0" || !word.starts_with(['0', '+']));
    let numbers = line.text.split_once(' ').and_then(|(row, column)| number(row).zip(number(column)));
    match numbers.ok_or_else(|| line.unlike("a row and a column, or only `impossible`"))? {
        (row @ 1.., column @ 1..) if row.max(column) <= board.side() => {
            Ok(Position { row: row as u16 - 1, column: column as u16 - 1 })
        }
        _ => Err(line.fault("that square is off the board")),
    }
}

fn jump(board: &mut Board, from: Position, to: Position) -> Result<Position, String> {
    if from.row.abs_diff(to.row) != 2 || from.column.abs_diff(to.column) != 2 {
        return Err(format!("that is not a jump from {from}"));
    }
    let over = Position { row: from.row.midpoint(to.row), column: from.column.midpoint(to.column) };
    let (row, column) = (to.row.into(), to.column.into());
    if !board.pieces.get(over.row.into(), over.column.into()) {
        Err(format!("the jump from {from} finds no piece on {over}"))
    } else if board.kings.get(row, column) || board.pieces.get(row, column) {
        Err(format!(
            "the jump from {from} lands on a {}",
            if board.kings.get(row, column) { "king" } else { "piece" }
        ))
    } else {
        board.pieces.set(over.row.into(), over.column.into(), false);
        Ok(to)
    }
}
