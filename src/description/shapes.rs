//! The properties of whole columns. Memory follows the length of the columns, never a number in them.

use crate::base::hash_of;

/// A `row` is a place in the columns.
pub enum Flaw {
    Repeated { row: usize, earlier: usize },
    OutOfRange { row: usize },
    Loop { row: usize },
    Cycle { row: usize },
    Fork { row: usize },
    Asymmetric { row: usize, mirror: usize },
    NotSquare,
    EdgeCount { vertices: i128 },
    Apart { vertex: usize },
}

type Checked = Result<(), Flaw>;

fn all_differ<T: Ord>(keys: impl Iterator<Item = T>) -> Checked {
    let mut keys: Vec<_> = keys.zip(0..).collect();
    keys.sort_unstable();
    let repeats = keys.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| (pair[1].1, pair[0].1));
    repeats.min().map_or(Ok(()), |(row, earlier)| Err(Flaw::Repeated { row, earlier }))
}

pub fn distinct(columns: &[Vec<i128>]) -> Checked {
    match columns {
        [only] => all_differ(only.iter().copied()),
        [first, second] => all_differ(first.iter().zip(second)),
        _ => all_differ(
            (0..columns[0].len())
                .map(|row| columns.iter().fold(0, |key, column| hash_of((key, column[row])))),
        ),
    }
}

pub fn permutation(values: &[i128]) -> Checked {
    let mut rows = vec![None; values.len()];
    for (row, &value) in values.iter().enumerate() {
        let place = usize::try_from(value - 1).ok().and_then(|place| rows.get_mut(place));
        if let Some(earlier) = place.ok_or(Flaw::OutOfRange { row })?.replace(row) {
            return Err(Flaw::Repeated { row, earlier });
        }
    }
    Ok(())
}

pub fn symmetric(cells: &[i128], row_starts: &[usize]) -> Checked {
    let size = row_starts.len();
    let is_even = row_starts.iter().enumerate().all(|(row, &start)| Some(start) == row.checked_mul(size));
    if !is_even || Some(cells.len()) != size.checked_mul(size) {
        return Err(Flaw::NotSquare);
    }
    for row in 0..cells.len() {
        let mirror = row % size * size + row / size;
        if mirror < row && cells[mirror] != cells[row] {
            return Err(Flaw::Asymmetric { row, mirror });
        }
    }
    Ok(())
}

/// The sets of the vertices from 1.
struct Components(Vec<usize>);

impl Components {
    fn root(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Joins the ends of each edge, and returns the first edge whose ends were joined already.
    fn of(vertices: i128, from: &[i128], to: &[i128]) -> Result<(Self, Option<usize>), Flaw> {
        if vertices > from.len() as i128 + 1 {
            return Err(Flaw::EdgeCount { vertices });
        }
        let mut components = Self((0..=vertices.max(1) as usize).collect());
        let mut needless = None;
        for (row, (&from, &to)) in from.iter().zip(to).enumerate() {
            if from.min(to) < 1 || from.max(to) > vertices {
                return Err(Flaw::OutOfRange { row });
            }
            let first = components.root(from as usize);
            let second = components.root(to as usize);
            if first == second {
                needless = needless.or(Some(row));
            }
            components.0[first.max(second)] = first.min(second);
        }
        Ok((components, needless))
    }
}

pub fn tree(vertices: i128, from: &[i128], to: &[i128]) -> Checked {
    if vertices != from.len() as i128 + 1 {
        return Err(Flaw::EdgeCount { vertices });
    }
    Components::of(vertices, from, to)?.1.map_or(Ok(()), |row| Err(Flaw::Cycle { row }))
}

pub fn path(vertices: i128, from: &[i128], to: &[i128]) -> Checked {
    tree(vertices, from, to)?;
    let mut degrees = vec![0u8; from.len() + 2];
    for row in 0..from.len() {
        for end in [from[row], to[row]] {
            degrees[end as usize] += 1;
            if degrees[end as usize] > 2 {
                return Err(Flaw::Fork { row });
            }
        }
    }
    Ok(())
}

pub fn connected(vertices: i128, from: &[i128], to: &[i128]) -> Checked {
    let (mut components, _) = Components::of(vertices, from, to)?;
    let apart = (2..components.0.len()).find(|&vertex| components.root(vertex) != 1);
    apart.map_or(Ok(()), |vertex| Err(Flaw::Apart { vertex }))
}

pub fn simple(from: &[i128], to: &[i128]) -> Checked {
    if let Some(row) = (0..from.len()).find(|&row| from[row] == to[row]) {
        return Err(Flaw::Loop { row });
    }
    all_differ(from.iter().zip(to).map(|(&from, &to)| (from.min(to), from.max(to))))
}

pub fn acyclic(from: &[i128], to: &[i128]) -> Checked {
    // A vertex is known by the place of its first edge in this order. One with no edge of its own is on no cycle.
    let mut edges: Vec<_> = from.iter().copied().zip(0..).collect();
    edges.sort_unstable();
    let first_edge = |vertex: i128| {
        let place = edges.partition_point(|&(start, _)| start < vertex);
        edges.get(place).is_some_and(|&(start, _)| start == vertex).then_some(place)
    };
    let mut is_seen = vec![false; edges.len()];
    let mut is_open = vec![false; edges.len()];
    for root in edges.iter().filter_map(|&(start, _)| first_edge(start)) {
        if std::mem::replace(&mut is_seen[root], true) {
            continue;
        }
        is_open[root] = true;
        let mut stack = vec![(root, root)];
        while let Some((vertex, next)) = stack.pop() {
            let Some(&(_, row)) = edges.get(next).filter(|edge| edge.0 == edges[vertex].0) else {
                is_open[vertex] = false;
                continue;
            };
            stack.push((vertex, next + 1));
            let Some(end) = first_edge(to[row]) else { continue };
            if is_open[end] {
                return Err(Flaw::Cycle { row });
            }
            if !std::mem::replace(&mut is_seen[end], true) {
                is_open[end] = true;
                stack.push((end, end));
            }
        }
    }
    Ok(())
}
