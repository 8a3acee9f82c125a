//! Finds the king that can win, and its Euler trail.
//!
//! The rule that picks one of many right answers, and that must never change: the first king in
//! reading order that can win, and Hierholzer's algorithm trying up-left, up-right, down-left and
//! down-right in that order.

use super::{Board, Position};
use crate::builtin::bit_grid::BitGrid;
use crate::text::simd::Simd;

pub fn winning_turn(board: &Board, simd: Simd) -> Option<Vec<Position>> {
    simd.run(
        #[inline(always)]
        |_| {
            let first_landing_row = first_landing_row(&board.pieces)?;
            let mut kings = possible_kings(board, first_landing_row);
            kings.sort_unstable();
            for king in kings.into_iter().flatten() {
                if let Some(turn) = Jumps::on_lattice_of(king, &board.pieces).trail_from(king) {
                    return Some(turn);
                }
            }
            None
        },
    )
}

/// The first row on which a king can land, 0 or 1.
/// `None` if a piece stands on the border, or two pieces are an odd number of rows apart.
#[inline(always)]
fn first_landing_row(pieces: &BitGrid) -> Option<usize> {
    let last = pieces.width - 1;
    let mut occupied = [false; 2];
    for row in (0..=last).filter(|&row| pieces.row(row).iter().fold(0, |any, word| any | word) != 0) {
        if row == 0 || row == last || pieces.get(row, 0) || pieces.get(row, last) {
            return None;
        }
        occupied[row % 2] = true;
    }
    (occupied[0] != occupied[1]).then_some(usize::from(occupied[0]))
}

/// The squares of `row` that belong to lattice 0 or 1.
#[inline(always)]
fn lattice_columns(lattice: usize, row: usize) -> u64 {
    0x1111_1111_1111_1111 << ((row + 1 + 2 * lattice) % 4)
}

/// For each direction in order, the squares in `words[index]` that have a piece next to them that way.
#[inline(always)]
fn neighbours(pieces: &BitGrid, index: usize) -> [u64; 4] {
    let sides = |index: usize| {
        let words = &pieces.words[index - 1..=index + 1];
        (words[1] << 1 | words[0] >> 63, words[1] >> 1 | words[2] << 63)
    };
    let above = sides(index - pieces.stride);
    let below = sides(index + pieces.stride);
    [above.0, above.1, below.0, below.1]
}

/// On each lattice, the king from which the degrees allow an Euler trail.
#[inline(always)]
fn possible_kings(board: &Board, first_landing_row: usize) -> [Option<Position>; 2] {
    #[derive(Clone, Copy, Default)]
    struct Counts {
        odd_squares: u32,
        kings_by_a_piece: u32,
        last_king: Option<(Position, bool)>,
    }
    let mut lattices = [Counts::default(); 2];
    for row in (first_landing_row..board.side()).step_by(2) {
        let start = board.pieces.start_of(row);
        for index in start..start + board.pieces.stride {
            let [a, b, c, d] = neighbours(&board.pieces, index);
            let odd = a ^ b ^ c ^ d;
            let kings = (a | b | c | d) & board.kings.words[index];
            if odd | kings == 0 {
                continue;
            }
            for (lattice, counts) in lattices.iter_mut().enumerate() {
                let columns = lattice_columns(lattice, row);
                counts.odd_squares += (odd & columns).count_ones();
                counts.kings_by_a_piece += (kings & columns).count_ones();
                if kings & columns != 0 {
                    let column = (index - start) * 64 + (kings & columns).trailing_zeros() as usize;
                    let king = Position { row: row as u16, column: column as u16 };
                    counts.last_king = Some((king, odd & kings & columns != 0));
                }
            }
        }
    }
    lattices.map(|counts| {
        let (king, starts_odd) = counts.last_king?;
        let odd_allowed = if starts_odd { 2 } else { 0 };
        (counts.kings_by_a_piece == 1 && counts.odd_squares == odd_allowed).then_some(king)
    })
}

/// The jumps not yet made. A landing square is numbered by half its row and half its column.
struct Jumps {
    /// A bit per direction, at half a square's number, since a lattice has every other one.
    /// So a contest's board fits in the CPU's first-level cache.
    directions: Vec<u8>,
    /// A row takes `1 << row_shift` numbers.
    row_shift: u32,
    count: usize,
}

impl Jumps {
    #[inline(always)]
    fn on_lattice_of(king: Position, pieces: &BitGrid) -> Self {
        let row_shift = (pieces.stride * 32).next_power_of_two().ilog2();
        let directions = vec![0; (pieces.height.div_ceil(2) << row_shift) / 2];
        let mut jumps = Self { directions, row_shift, count: 0 };
        let lattice = usize::from(lattice_columns(0, king.row.into()) >> (king.column % 64) & 1 == 0);
        for row in (usize::from(king.row % 2)..pieces.height).step_by(2) {
            let columns = lattice_columns(lattice, row);
            let first_column = columns.trailing_zeros();
            for word in 0..pieces.stride {
                let [a, b, c, d] = neighbours(pieces, pieces.start_of(row) + word);
                let [a, b, c, d] = [a & columns, b & columns, c & columns, d & columns];
                jumps.count += (a.count_ones() + b.count_ones()) as usize;
                // A lattice has every fourth column, which leaves each square four bits of its own.
                let nibbles = a >> first_column
                    | (b >> first_column) << 1
                    | (c >> first_column) << 2
                    | (d >> first_column) << 3;
                let squares = &mut jumps.directions[((row / 2) << row_shift) / 2 + word * 16..][..16];
                for (pair, byte) in squares.as_chunks_mut().0.iter_mut().zip(nibbles.to_le_bytes()) {
                    *pair = [byte & 0xF, byte >> 4];
                }
            }
        }
        jumps
    }

    /// `None` if some pieces are out of the king's reach.
    #[inline(always)]
    fn trail_from(mut self, king: Position) -> Option<Vec<Position>> {
        let row = 1 << self.row_shift;
        // For each set of open directions, the move along the first.
        let moves: [isize; 16] = std::array::from_fn(|open| {
            [-row - 1, -row + 1, row - 1, row + 1][open.trailing_zeros() as usize % 4]
        });
        let mut at = (usize::from(king.row / 2) << self.row_shift) + usize::from(king.column / 2);
        // The walk grows from the front. Squares that are finished move to the back, in their final order.
        let mut squares = vec![0u32; self.count + 1];
        let mut walked = 0;
        let mut finished = self.count;
        let mut open = self.directions[at / 2];
        while walked < finished {
            if open != 0 {
                let direction = open.trailing_zeros() as usize % 4;
                self.directions[at / 2] = open & (open - 1);
                squares[walked] = at as u32;
                walked += 1;
                at = at.wrapping_add_signed(moves[usize::from(open % 16)]);
                open = self.directions[at / 2] & !(8 >> direction);
            } else {
                self.directions[at / 2] = 0;
                squares[finished] = at as u32;
                finished -= 1;
                walked = walked.checked_sub(1)?;
                at = squares[walked] as usize;
                open = self.directions[at / 2];
            }
        }
        squares[walked] = at as u32;
        let square = |at: u32| Position {
            row: (at >> self.row_shift) as u16 * 2 + king.row % 2,
            column: (at & (row as u32 - 1)) as u16 * 2 + king.column % 2,
        };
        Some(squares.into_iter().map(square).collect())
    }
}
