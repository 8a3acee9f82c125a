//! The table of answers.
//!
//! The rule that picks one of many right answers, and that must never change: a shortest path and,
//! of two middle squares, the one on the earlier file.

use super::{Query, Square};

/// Room for the longest answer, `2 F 1 B 5 E 8` and its line end. The last byte holds the length.
pub const LINE: usize = 16;

static ANSWERS: [[u8; LINE]; Query::COUNT] = {
    let mut answers = [[0; LINE]; Query::COUNT];
    let mut index = 0;
    while index < Query::COUNT {
        let (from, to) = Query(index as u16).squares();
        answers[index] = shortest(from, to);
        index += 1;
    }
    answers
};

/// The answer's line, padded, and its length.
#[inline]
pub fn answer(case: Query) -> (&'static [u8; LINE], usize) {
    let text = &ANSWERS[usize::from(case.0) % Query::COUNT];
    (text, text[LINE - 1].into())
}

pub const fn is_move(from: Square, to: Square) -> bool {
    from.file != to.file && from.file.abs_diff(to.file) == from.rank.abs_diff(to.rank)
}

const fn shortest(from: Square, to: Square) -> [u8; LINE] {
    if (from.file + from.rank + to.file + to.rank) % 2 == 1 {
        return *b"Impossible\n\0\0\0\0\x0B";
    }
    if from.file == to.file && from.rank == to.rank {
        return line(&[from]);
    }
    if is_move(from, to) {
        return line(&[from, to]);
    }
    // Squares of one colour are never more than two moves apart.
    let mut index = 0;
    loop {
        let middle = Square { file: index / 8, rank: index % 8 };
        if is_move(from, middle) && is_move(middle, to) {
            return line(&[from, middle, to]);
        }
        index += 1;
    }
}

const fn line(path: &[Square]) -> [u8; LINE] {
    let mut text = [b' '; LINE];
    text[0] = b'0' + path.len() as u8 - 1;
    let mut step = 0;
    while step < path.len() {
        text[2 + 4 * step] = b'A' + path[step].file;
        text[4 + 4 * step] = b'1' + path[step].rank;
        step += 1;
    }
    text[1 + 4 * step] = b'\n';
    text[LINE - 1] = 2 + 4 * step as u8;
    text
}
