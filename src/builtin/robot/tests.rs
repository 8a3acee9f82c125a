use fastrand::Rng;

use super::generate::text;
use super::{Block, ENGINE_SIDE, parse, smallest_block};
use crate::builtin::tests::solve;
use crate::text::Scanner;
use crate::text::simd::Simd;

type Maze = Vec<Vec<u8>>;

fn has_route(maze: &Maze) -> bool {
    let mut maze = maze.clone();
    let goal = (maze.len() - 1, maze[0].len() - 1);
    let mut stack = vec![(0usize, 0usize)];
    while let Some((row, column)) = stack.pop() {
        let Some(cell @ b'.') = maze.get_mut(row).and_then(|cells| cells.get_mut(column)) else { continue };
        if (row, column) == goal {
            return true;
        }
        *cell = b'#';
        stack.extend([
            (row.wrapping_sub(1), column),
            (row, column.wrapping_sub(1)),
            (row + 1, column),
            (row, column + 1),
        ]);
    }
    false
}

fn blocks(maze: &Maze, Block { top, left, side }: Block) -> bool {
    let covers_corner = (top, left) == (0, 0) || (top + side, left + side) == (maze.len(), maze[0].len());
    if covers_corner || maze[top..top + side].iter().any(|row| row[left..left + side].contains(&b'#')) {
        return false;
    }
    let mut filled = maze.clone();
    for row in &mut filled[top..top + side] {
        row[left..left + side].fill(b'#');
    }
    !has_route(&filled)
}

fn brute_force(maze: &Maze) -> Option<usize> {
    let height = maze.len();
    let width = maze[0].len();
    (1..=height.min(width)).find(|&side| {
        (0..=height - side).any(|top| (0..=width - side).any(|left| blocks(maze, Block { top, left, side })))
    })
}

/// The side found by both the vector and the portable path, after seeing that the square blocks.
fn side(maze: &Maze) -> Option<usize> {
    let text = text(maze);
    let side_by = |simd| {
        let walls = parse(&mut Scanner::with_simd(&text[..], simd).unwrap(), ENGINE_SIDE).unwrap();
        let square = smallest_block(walls, simd).unwrap()?;
        assert!(blocks(maze, square), "{square:?} in\n{}", String::from_utf8_lossy(&text));
        Some(square.side)
    };
    let side = side_by(Simd::best());
    assert_eq!(side, side_by(Simd::PORTABLE));
    side
}

fn noise(random: &mut Rng, width: usize, height: usize, density: f64) -> Maze {
    (0..height)
        .map(|_| (0..width).map(|_| if random.f64() < density { b'#' } else { b'.' }).collect())
        .collect()
}

fn assert_matches_brute_force(maze: &Maze) {
    assert_eq!(side(maze), brute_force(maze), "\n{}", String::from_utf8_lossy(&text(maze)));
}

#[test]
fn small_mazes_match_a_brute_force() {
    let mut random = Rng::with_seed(5);
    for _ in 0..10_000 {
        let width = random.usize(1..=9);
        let height = random.usize(1..=9);
        let density = random.f64().powi(2) * 0.5;
        assert_matches_brute_force(&noise(&mut random, width, height, density));
    }
}

#[test]
fn sides_around_the_vector_widths_match_a_brute_force() {
    let mut random = Rng::with_seed(6);
    for long in [15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129].repeat(20) {
        let short = random.usize(2..=7);
        let density = random.f64().powi(2) * 0.15;
        assert_matches_brute_force(&noise(&mut random, long, short, density));
        assert_matches_brute_force(&noise(&mut random, short, long, density));
    }
}

/// Repeated rows are left out of the flood, and words in which nothing changes are left out of the search.
#[test]
fn stretched_mazes_match_a_search_that_skips_nothing() {
    let mut random = Rng::with_seed(8);
    for round in 0..300 {
        let (width, height) =
            if round % 30 == 0 { (120, 4) } else { (random.usize(2..9), random.usize(2..9)) };
        let density = random.f64().powi(2) * 0.3;
        let mut stretches = |count| -> Vec<_> {
            (0..count).map(|_| if random.u8(..4) == 0 { 1 } else { random.usize(2..110) }).collect()
        };
        let widths = stretches(width);
        let heights = stretches(height);
        let mut maze = Maze::new();
        for (row, height) in noise(&mut random, width, height, density).into_iter().zip(heights) {
            let cells = row.iter().zip(&widths).flat_map(|(&cell, &width)| vec![cell; width]);
            maze.extend(vec![cells.collect(); height]);
        }
        for _ in 0..random.usize(..6) {
            let row = random.usize(..maze.len());
            let column = random.usize(..maze[0].len());
            maze[row][column] = b'#';
        }
        if has_route(&maze) {
            assert_eq!(side(&maze), plain_search(&maze), "round {round}");
        }
    }
}

/// For each cell, the side of the smallest square that ends there and covers an obstacle, and each shore.
fn plain_search(maze: &Maze) -> Option<usize> {
    let height = maze.len();
    let width = maze[0].len();
    let shore = |edge_row: usize, edge_column: usize| {
        let mut shore = vec![vec![false; width]; height];
        let mut stack: Vec<_> = (0..width).map(|column| (edge_row, column)).collect();
        stack.extend((0..height).map(|row| (row, edge_column)));
        while let Some((row, column)) = stack.pop() {
            if row < height
                && column < width
                && !std::mem::replace(&mut shore[row][column], true)
                && maze[row][column] == b'#'
            {
                stack.extend(
                    (0..9)
                        .map(|step| ((row + step / 3).wrapping_sub(1), (column + step % 3).wrapping_sub(1))),
                );
            }
        }
        shore
    };
    let lower = shore(height - 1, 0);
    let upper = shore(0, width - 1);
    let mut above = vec![[1; 3]; width + 1];
    let mut best = usize::MAX;
    for row in 0..height {
        let mut sides = vec![[1; 3]; width + 1];
        for column in 0..width {
            let is_obstacle =
                maze[row][column] == b'#' || [(0, 0), (height - 1, width - 1)].contains(&(row, column));
            for (kind, is_marked) in
                [is_obstacle, lower[row][column], upper[row][column]].into_iter().enumerate()
            {
                if !is_marked {
                    sides[column + 1][kind] =
                        sides[column][kind].min(above[column][kind]).min(above[column + 1][kind]) + 1;
                }
            }
            let [obstacle, lower, upper] = sides[column + 1];
            if lower.max(upper) < obstacle {
                best = best.min(lower.max(upper));
            }
        }
        above = sides;
    }
    (best != usize::MAX).then_some(best)
}

/// Two walls that leave one doorway, among pillars that keep the rest of the maze from blocking.
#[test]
fn a_doorway_is_found_wherever_it_falls_among_the_tiles() {
    let mut random = Rng::with_seed(7);
    for _ in 0..150 {
        let width = random.usize(450..600);
        let height = random.usize(450..600);
        let door = random.usize(2..200);
        let top = random.usize(1..height - door);
        let column = random.usize(door + 1..width - door);
        let mut maze = vec![vec![b'.'; width]; height];
        for row in (20..height - 20).step_by(20) {
            for pillar in (20..width - 20).step_by(20).filter(|pillar| pillar.abs_diff(column) > 2) {
                let by_door = (top..top + door).contains(&row) && (column - door..column).contains(&pillar);
                maze[row][pillar] = if by_door { b'.' } else { b'#' };
            }
        }
        for row in (0..top).chain(top + door..height) {
            maze[row][column] = b'#';
        }
        assert_eq!(side(&maze), Some(door));
    }
}

#[test]
fn a_solid_wall_needs_no_deep_stack() {
    let mut maze = vec![vec![b'#'; 1500]; 1500];
    for (index, row) in maze.iter_mut().enumerate() {
        row[if index < 3 { 0 } else { 1497 }..].fill(b'.');
    }
    assert_eq!(solve("robot", text(&maze)).unwrap(), "3\n");
}

#[test]
fn the_longest_row_and_column_are_solved() {
    assert_eq!(side(&vec![vec![b'.'; 20_000]; 4]), Some(4));
    assert_eq!(side(&vec![vec![b'.'; 4]; 20_000]), Some(4));
}
