//! Replays an answer's jumps on the board.

use std::io;

use super::{Board, Position, trail};
use crate::base::{Message, fail, say};
use crate::text::simd::Simd;
use crate::text::{Line, Words};

/// Says why the answer is wrong, if it is.
pub fn fault(mut board: Board, answer: &mut Words, simd: Simd) -> io::Result<Option<Message>> {
    let Some(first) = answer.take_line()? else { return Ok(Some(say!("the answer is empty"))) };
    if first.text == "impossible" {
        if let Some(turn) = trail::winning_turn(&board, simd) {
            return Ok(Some(first.fault(say!("the king on {king} can take every piece", king = turn[0]))));
        }
        return Ok(answer
            .take_line()?
            .map(|line| line.unexpected(say!("expected nothing after `impossible`"))));
    }
    let mut at = match square(&first, &board) {
        Ok(start) if board.kings.get(start.row.into(), start.column.into()) => start,
        Ok(_) => return Ok(Some(first.fault(say!("no king stands there")))),
        Err(fault) => return Ok(Some(fault)),
    };
    board.kings.set(at.row.into(), at.column.into(), false);
    while let Some(line) = answer.take_line()? {
        match square(&line, &board).and_then(|to| jump(&mut board, at, to).map_err(|why| line.fault(why))) {
            Ok(to) => at = to,
            Err(fault) => return Ok(Some(fault)),
        }
    }
    let left = board.pieces.first().map(|(row, column)| Position { row: row as u16, column: column as u16 });
    Ok(left.map(|piece| say!("the turn ends on {at}, but the piece on {piece} is not taken", at, piece)))
}

fn square(line: &Line, board: &Board) -> Result<Position, Message> {
    let number = |word: &str| {
        if word != "0" && word.starts_with(['0', '+']) { None } else { word.parse::<usize>().ok() }
    };
    match line.text.split_once(' ').and_then(|(row, column)| Some((number(row)?, number(column)?))) {
        Some((row @ 1.., column @ 1..)) if row.max(column) <= board.side() => {
            Ok(Position { row: row as u16 - 1, column: column as u16 - 1 })
        }
        Some(_) => Err(line.fault(say!("that square is off the board"))),
        None => Err(line.unexpected(say!("expected a row and a column, or only `impossible`"))),
    }
}

fn jump(board: &mut Board, from: Position, to: Position) -> Result<Position, Message> {
    if from.row.abs_diff(to.row) != 2 || from.column.abs_diff(to.column) != 2 {
        fail!("that is not a jump from {from}", from);
    }
    let over = Position { row: from.row.midpoint(to.row), column: from.column.midpoint(to.column) };
    if !board.pieces.get(over.row.into(), over.column.into()) {
        fail!("the jump from {from} finds no piece on {over}", from, over);
    }
    if board.kings.get(to.row.into(), to.column.into()) {
        fail!("the jump from {from} lands on a king", from);
    }
    if board.pieces.get(to.row.into(), to.column.into()) {
        fail!("the jump from {from} lands on a piece", from);
    }
    board.pieces.set(over.row.into(), over.column.into(), false);
    Ok(to)
}
