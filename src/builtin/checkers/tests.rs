use fastrand::Rng;

use super::generate::empty;
use crate::builtin::rows;
use crate::builtin::tests::{fault, solve};

type Cells = Vec<Vec<u8>>;
type Coordinates = (i32, i32);

const DIRECTIONS: [Coordinates; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

fn cell(board: &mut Cells, (row, column): Coordinates) -> Option<&mut u8> {
    board.get_mut(usize::try_from(row).ok()?)?.get_mut(usize::try_from(column).ok()?)
}

fn count(board: &Cells, symbol: u8) -> usize {
    board.iter().flatten().filter(|&&cell| cell == symbol).count()
}

/// Makes the king on `from` jump if it may, and returns where it lands.
fn jump(board: &mut Cells, from: Coordinates, (down, right): Coordinates) -> Option<Coordinates> {
    let over = (from.0 + down, from.1 + right);
    let to = (from.0 + 2 * down, from.1 + 2 * right);
    let cells = [from, over, to].map(|square| cell(board, square).copied());
    if cells != [b'K', b'o', b'+'].map(Some) {
        return None;
    }
    for (square, symbol) in [(from, b'+'), (over, b'+'), (to, b'K')] {
        *cell(board, square)? = symbol;
    }
    Some(to)
}

fn can_win(board: &Cells, king: Coordinates) -> bool {
    count(board, b'o') == 0
        || DIRECTIONS.iter().any(|&direction| {
            let mut next = board.clone();
            jump(&mut next, king, direction).is_some_and(|to| can_win(&next, to))
        })
}

fn squares_of(answer: &str) -> Vec<Coordinates> {
    let square = |line: &str| {
        let (row, column) = line.split_once(' ').unwrap();
        (row.parse::<i32>().unwrap() - 1, column.parse::<i32>().unwrap() - 1)
    };
    answer.lines().map(square).collect()
}

/// Applies the rules, a jump at a time.
fn wins(mut board: Cells, squares: &[Coordinates]) -> bool {
    let is_jump = |pair: &[Coordinates]| {
        let direction = ((pair[1].0 - pair[0].0).signum(), (pair[1].1 - pair[0].1).signum());
        jump(&mut board, pair[0], direction) == Some(pair[1])
    };
    squares.windows(2).all(is_jump) && count(&board, b'o') == 0
}

/// Checks that the solver's answer wins, and returns the square that it starts on.
fn replay(board: &Cells) -> Coordinates {
    let squares = squares_of(&answer(board));
    assert!(wins(board.clone(), &squares), "{squares:?}");
    squares[0]
}

fn dark_square(random: &mut Rng, side: usize) -> Coordinates {
    let mut squares = std::iter::repeat_with(|| (random.i32(0..side as i32), random.i32(0..side as i32)));
    squares.find(|(row, column)| (row + column) % 2 == 1).unwrap()
}

/// Pieces along a random walk of a king.
fn winnable(random: &mut Rng, side: usize, steps: usize) -> Cells {
    let mut board = empty(side);
    let start = dark_square(random, side);
    let mut at = start;
    for _ in 0..steps {
        let (down, right) = DIRECTIONS[random.usize(..4)];
        let to = (at.0 + 2 * down, at.1 + 2 * right);
        if cell(&mut board, to).is_some()
            && std::mem::replace(cell(&mut board, (at.0 + down, at.1 + right)).unwrap(), b'o') != b'o'
        {
            at = to;
        }
    }
    *cell(&mut board, start).unwrap() = b'K';
    board
}

fn answer(board: &Cells) -> String {
    solve("checkers", rows::text(board.len(), board)).unwrap()
}

#[test]
fn small_boards_match_a_brute_force() {
    let mut random = Rng::with_seed(3);
    let mut outcomes = [0; 2];
    for _ in 0..20_000 {
        let side = random.usize(3..=11);
        let steps = random.usize(1..30);
        let mut board = winnable(&mut random, side, steps);
        for _ in 0..random.usize(..4) {
            *cell(&mut board, dark_square(&mut random, side)).unwrap() = b"KKo+"[random.usize(..4)];
        }
        if count(&board, b'K') == 0 || count(&board, b'o') == 0 {
            continue;
        }
        let squares = (0..side * side).map(|index| ((index / side) as i32, (index % side) as i32));
        let mut kings = squares.filter(|&(row, column)| board[row as usize][column as usize] == b'K');
        let winner = kings.find(|&king| can_win(&board, king));
        outcomes[usize::from(winner.is_some())] += 1;
        match winner {
            Some(king) => assert_eq!(replay(&board), king),
            None => assert_eq!(answer(&board), "impossible\n"),
        }
    }
    assert!(outcomes.iter().all(|&count| count > 3000), "{outcomes:?}");
}

#[test]
fn long_walks_across_word_boundaries_replay() {
    let mut random = Rng::with_seed(4);
    for side in [63, 64, 65, 66, 127, 128, 129, 130, 257].repeat(20) {
        let board = winnable(&mut random, side, 5000);
        replay(&board);
    }
}

/// A ring of four pieces around each of `centres`.
fn diamonds(side: usize, centres: impl Iterator<Item = Coordinates>) -> Cells {
    let mut board = empty(side);
    for (row, column) in centres {
        for (down, right) in DIRECTIONS {
            *cell(&mut board, (row + down, column + right)).unwrap() = b'o';
        }
    }
    board[0][3] = b'K';
    board
}

#[test]
fn a_full_board_with_idle_kings_replays() {
    let centres = (2..498).step_by(4).flat_map(|row| (3..498).step_by(4).map(move |column| (row, column)));
    let mut board = diamonds(500, centres);
    for cell in board.iter_mut().skip(1).step_by(2).flatten().filter(|cell| **cell == b'+') {
        *cell = b'K';
    }
    assert!(count(&board, b'o') > 60_000);
    replay(&board);
}

#[test]
fn a_ring_out_of_reach_is_impossible() {
    assert_eq!(answer(&diamonds(14, [(2, 3), (10, 11)].into_iter())), "impossible\n");
}

#[test]
fn the_choice_among_right_answers_is_pinned() {
    let board = diamonds(10, [(2, 3), (2, 7), (6, 3)].into_iter());
    let squares = "1 4,3 2,5 4,7 2,9 4,7 6,5 4,3 6,1 8,3 10,5 8,3 6,1 4,";
    assert_eq!(answer(&board), squares.replace(',', "\n"));
}

#[test]
fn the_checker_agrees_with_the_rules_on_mutated_and_reversed_answers() {
    let mut random = Rng::with_seed(11);
    let mut others_accepted = 0;
    for _ in 0..20_000 {
        let side = random.usize(5..=9);
        let steps = random.usize(5..40);
        let mut board = winnable(&mut random, side, steps);
        if count(&board, b'o') == 0 {
            continue;
        }
        let ours = squares_of(&answer(&board));
        let mut squares = ours.clone();
        let at = random.usize(..ours.len());
        let other = random.usize(..ours.len());
        match random.usize(..7) {
            0 => drop(squares.remove(at)),
            1 => squares.swap(at, other),
            2 => squares.insert(at, ours[other]),
            3 => squares[at].0 += [-2, 2, side as i32][random.usize(..3)],
            4 => *cell(&mut board, ours[at]).unwrap() = b'K',
            5 => squares[at.min(other)..=at.max(other)].reverse(),
            _ => squares.reverse(),
        }
        let input = rows::text(side, &board);
        let text = squares.iter().map(|(row, column)| format!("{} {}\n", row + 1, column + 1));
        let is_right = wins(board.clone(), &squares);
        assert_eq!(fault("checkers", &input, text.collect::<String>()).is_none(), is_right, "{squares:?}");
        assert_eq!(fault("checkers", &input, "impossible").is_none(), answer(&board) == "impossible\n");
        others_accepted += usize::from(is_right && squares != ours);
    }
    assert!(others_accepted > 300, "{others_accepted}");
}

#[test]
fn the_first_illegal_jump_is_named() {
    let board = "5\n-K-+-\n+-o-+\n-+-K-\n+-+-+\n-+-+-\n";
    assert_eq!(
        fault("checkers", board, "1 2\n3 4\n").unwrap(),
        "line 2, `3 4`: the jump from 1 2 lands on a king"
    );
}
