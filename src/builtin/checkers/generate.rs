//! Makes boards, and simpler versions of one.

use crate::builtin::Random;
use crate::builtin::generator::BuiltinGenerator;
use crate::builtin::picture::Point;
use crate::builtin::rows::{self, Candidates, Rows};

#[rustfmt::skip]
pub static GENERATOR: BuiltinGenerator = BuiltinGenerator {
    shapes: &[
        ("noise", noise), ("walk", walk), ("loop", closed), ("full", full), ("kings", kings), ("blocked", blocked),
        ("stray", stray), ("split", split), ("crowd", crowd),
    ],
    sizes: 4..=500,
    contest: &[
        ("walk", 8), ("full", 500), ("blocked", 10), ("loop", 7), ("crowd", 500), ("kings", 500), ("split", 16),
        ("walk", 4), ("stray", 9), ("walk", 500), ("blocked", 500), ("noise", 6), ("loop", 60), ("kings", 13),
        ("split", 500), ("walk", 99), ("stray", 499), ("full", 31), ("loop", 499), ("kings", 200),
    ],
};

const DIRECTIONS: [(isize, isize); 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

fn text(board: &Rows) -> Vec<u8> {
    rows::text(board.len(), board)
}

pub fn empty(side: usize) -> Rows {
    (0..side).map(|row| (0..side).map(|column| b"-+"[(row + column) % 2]).collect()).collect()
}

fn dark_squares(side: usize) -> impl Iterator<Item = Point> {
    (0..side).flat_map(move |row| ((row + 1) % 2..side).step_by(2).map(move |column| (row, column)))
}

/// The square jumped over and the one landed on, for each jump from `from` that stays on the board.
fn jumps(side: usize, (row, column): Point) -> impl Iterator<Item = (Point, Point)> {
    let step = move |(down, right): (isize, isize), by| {
        (row.wrapping_add_signed(down * by), column.wrapping_add_signed(right * by))
    };
    DIRECTIONS
        .into_iter()
        .map(move |way| (step(way, 1), step(way, 2)))
        .filter(move |(_, to)| to.0.max(to.1) < side)
}

/// Pieces along a random turn, which avoids dead ends while it can. Also gives the king's squares.
fn with_walk(side: usize, random: &mut Random) -> (Rows, Vec<Point>) {
    let mut board = empty(side);
    let squares: Vec<_> = dark_squares(side).collect();
    let mut turn = vec![random.pick(&squares)];
    for _ in 0..random.within(side / 2..=side * side / 4) {
        let open = |from| jumps(side, from).filter(|(over, _)| board[over.0][over.1] != b'o');
        let ways: Vec<_> = open(turn[turn.len() - 1]).collect();
        let onward: Vec<_> = ways.iter().copied().filter(|&(_, to)| open(to).count() > 1).collect();
        if ways.is_empty() {
            break;
        }
        let (over, to) = random.pick(if onward.is_empty() { &ways } else { &onward });
        board[over.0][over.1] = b'o';
        turn.push(to);
    }
    board[turn[0].0][turn[0].1] = b'K';
    (board, turn)
}

/// Rings of four pieces, joined at their corners, with the king on top of the first.
fn with_rings(side: usize, mut has_ring: impl FnMut(Point) -> bool) -> Rows {
    let mut board = empty(side);
    let centres =
        (2..side - 2).step_by(4).flat_map(|row| (3..side - 2).step_by(4).map(move |column| (row, column)));
    for centre in centres.filter(|&centre| has_ring(centre) || centre == (2, 3)) {
        for ((row, column), _) in jumps(side, centre) {
            board[row][column] = b'o';
        }
    }
    board[0][3] = b'K';
    board[1][2] = b'o';
    board
}

/// Turns empty dark squares into `symbol`.
fn sprinkle(board: &mut Rows, symbol: u8, mut is_chosen: impl FnMut(Point) -> bool) {
    for (row, column) in dark_squares(board.len()) {
        if board[row][column] == b'+' && is_chosen((row, column)) {
            board[row][column] = symbol;
        }
    }
}

fn walk(side: usize, random: &mut Random) -> Vec<u8> {
    text(&with_walk(side, random).0)
}

fn noise(side: usize, random: &mut Random) -> Vec<u8> {
    let mut board = with_walk(side, random).0;
    for symbol in [b'K', b'K', b'o'] {
        sprinkle(&mut board, symbol, |_| random.below(side * side) == 0);
    }
    text(&board)
}

/// The king must end where it began.
fn closed(side: usize, random: &mut Random) -> Vec<u8> {
    let depths: Vec<_> = (0..side).map(|_| random.within(2..=side)).collect();
    text(&with_rings(side, |(row, column)| row <= depths[column]))
}

fn full(side: usize, _: &mut Random) -> Vec<u8> {
    text(&with_rings(side, |_| true))
}

/// A winner among kings that have no piece next to them.
fn kings(side: usize, random: &mut Random) -> Vec<u8> {
    let (mut board, turn) = with_walk(side, random);
    sprinkle(&mut board, b'K', |(row, _)| row % 2 != turn[0].0 % 2);
    text(&board)
}

/// A second king stands where the first must land.
fn blocked(side: usize, random: &mut Random) -> Vec<u8> {
    let (mut board, turn) = with_walk(side, random);
    let landings: Vec<_> = turn.iter().copied().filter(|&square| square != turn[0]).collect();
    let (row, column) = random.pick(&landings);
    board[row][column] = b'K';
    text(&board)
}

/// A piece on the border, which nothing can take.
fn stray(side: usize, random: &mut Random) -> Vec<u8> {
    let mut board = with_walk(side, random).0;
    let border: Vec<_> =
        dark_squares(side).filter(|&(row, column)| row * column == 0 && board[row][column] == b'+').collect();
    let (row, column) = random.pick(&border);
    board[row][column] = b'o';
    text(&board)
}

/// Every square has an even number of pieces around it, but they fall into two groups.
fn split(side: usize, random: &mut Random) -> Vec<u8> {
    let gap = 6 + 4 * random.below(side.saturating_sub(9) / 4);
    text(&with_rings(side, |(row, _)| row != gap))
}

/// Thousands of kings that can each take most of the pieces.
fn crowd(side: usize, random: &mut Random) -> Vec<u8> {
    let mut board = with_rings(side, |_| true);
    sprinkle(&mut board, b'K', |(row, _)| row % 2 == 1 || random.percent(25));
    text(&board)
}

pub fn simpler(input: &[u8]) -> Candidates<'_> {
    let board = rows::of(input);
    let whole = board.clone();
    let side = board.len();
    let margins =
        std::iter::successors(Some(side / 2), |margin| Some(margin / 2)).take_while(|&margin| margin > 0);
    let windows = margins.flat_map(|margin| {
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(down, right)| (margin, down * margin, right * margin))
    });
    let cropped = windows.map(move |(margin, top, left)| {
        let row = |row: &Vec<u8>| row.iter().skip(left).take(side - margin).copied().collect::<Vec<_>>();
        let mut window: Rows = whole[top..][..side - margin].iter().map(row).collect();
        // A window of even side that starts on a dark square is legal once it is mirrored.
        if (top + left) % 2 == 1 {
            for row in &mut window {
                row.reverse();
            }
        }
        window
    });
    let fewer_kings = rows::thinned(board.clone(), b"K", b'+');
    let fewer_pieces = rows::thinned(board, b"o", b'+');
    Box::new(cropped.chain(fewer_kings).chain(fewer_pieces).map(|board| text(&board)))
}
