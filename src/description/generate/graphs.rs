//! The edges that give a graph its shape. The rest of its edges are drawn as any other rows are.

use super::fill::MOST_VALUES;
use super::network::Graph;
use super::range::Range;
use crate::builtin::Random;
use crate::description::table::Column;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backbone {
    /// A shallow tree, or none if the graph need not be connected.
    Scattered,
    /// It leads from the first vertex to the last.
    Path,
    /// The path 1, 2, 3, with its edges in that order.
    Ordered,
    /// Its centre is the first vertex.
    Star,
    /// Each vertex hangs from one of the few before it.
    Deep,
    /// The children of vertex `k` are `2k` and `2k + 1`.
    Binary,
    /// A path with a leaf at each vertex.
    Caterpillar,
    /// A path that ends in a star.
    Broom,
}

use Backbone::*;

pub const ALL: [Backbone; 10] =
    [Scattered, Scattered, Scattered, Path, Ordered, Star, Deep, Binary, Caterpillar, Broom];

/// At most `count` different edges, of which the first span the vertices if there are enough.
pub fn edges(
    graph: &Graph,
    backbone: Backbone,
    vertices: Range,
    count: usize,
    random: &mut Random,
) -> Vec<(i128, i128)> {
    let backbone = if graph.is_path && backbone != Ordered { Path } else { backbone };
    if backbone == Scattered && !graph.is_connected {
        return Vec::new();
    }
    let used = vertices.size().min(count as i128 + 1) as usize;
    let mut names: Vec<_> = (0..used).map(|index| vertices.at(index as u128)).collect();
    match backbone {
        _ if graph.is_acyclic || used < 3 => {}
        Ordered | Binary => {}
        Scattered => random.shuffle(&mut names),
        _ => random.shuffle(&mut names[1..used - 1]),
    }
    let mut edges = Vec::new();
    for child in 1..used {
        let parent = match backbone {
            Scattered => random.below(child),
            Path | Ordered => child - 1,
            Star => 0,
            Deep => child - 1 - random.below(child.min(4)),
            Binary => (child - 1) / 2,
            Caterpillar => (child - 1) / 2 * 2,
            Broom => (child - 1).min(used / 2),
        };
        edges.push((names[parent], names[child]));
    }
    // Edges at random would be shortcuts, and leave nothing deep.
    if matches!(backbone, Path | Ordered) {
        let near = (2..used).flat_map(|distance| (distance..used).map(move |end| (end - distance, end)));
        edges.extend(near.take(count - edges.len()).map(|(start, end)| (names[start], names[end])));
    }
    edges
}

/// Hides the order of an acyclic graph, whose edges are the last `count` rows of their columns.
pub fn rename(graph: &Graph, vertices: Range, columns: &mut [Column], count: usize, random: &mut Random) {
    if vertices.size() > 1000 * count as i128 || vertices.size() > MOST_VALUES {
        return;
    }
    let mut names: Vec<_> = (vertices.low..=vertices.high).collect();
    random.shuffle(&mut names);
    for end in [graph.from, graph.to] {
        for vertex in columns[end].numbers_mut().iter_mut().rev().take(count) {
            *vertex = names[(*vertex - vertices.low) as usize];
        }
    }
}
