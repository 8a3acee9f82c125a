//! An input with its answer, in terms that any medium can draw.

use std::collections::BTreeMap;

use crate::base::Message;

/// A row and a column, from 0.
pub type Point = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tile {
    // When several cells must share one dot, the last of these wins.
    Light,
    Dark,
    Free,
    Wall,
    Piece,
    King,
    FirstPath,
    SecondPath,
    BothPaths,
    Block,
}

pub struct Picture {
    pub width: usize,
    pub height: usize,
    tiles: Vec<Tile>,
    /// Moves that are drawn as lines.
    pub paths: Vec<Vec<Point>>,
    /// The stops of the first path are numbered.
    pub is_numbered: bool,
    pub caption: Message,
}

impl Picture {
    pub fn new(width: usize, height: usize, caption: Message, tile: impl Fn(Point) -> Tile) -> Self {
        let tiles =
            (0..height).flat_map(|row| (0..width).map(move |column| (row, column))).map(tile).collect();
        Self { width, height, tiles, paths: Vec::new(), is_numbered: false, caption }
    }

    pub fn get(&self, (row, column): Point) -> Tile {
        self.tiles[row * self.width + column]
    }

    pub fn set(&mut self, (row, column): Point, tile: Tile) {
        self.tiles[row * self.width + column] = tile;
    }

    /// For each stop of a numbered path, its numbers: `0,4` where it is visited twice.
    pub fn labels(&self) -> BTreeMap<Point, String> {
        let mut labels = BTreeMap::<_, String>::new();
        if !self.is_numbered {
            return labels;
        }
        for (number, &point) in self.paths.iter().flatten().enumerate() {
            let label = labels.entry(point).or_default();
            *label += &format!("{}{number}", if label.is_empty() { "" } else { "," });
        }
        labels
    }

    /// The tiles with the paths among them, in at most `side` rows and columns.
    pub fn flattened(&self, side: usize) -> Self {
        let scale = self.width.max(self.height).div_ceil(side);
        let mut flat =
            Self::new(self.width.div_ceil(scale), self.height.div_ceil(scale), self.caption.clone(), |_| {
                Tile::Light
            });
        let mut paint = |(row, column): Point, tile: Tile| {
            let point = (row / scale, column / scale);
            let paths_meet = flat.get(point) == Tile::FirstPath && tile == Tile::SecondPath;
            flat.set(point, if paths_meet { Tile::BothPaths } else { flat.get(point).max(tile) });
        };
        for (index, &tile) in self.tiles.iter().enumerate() {
            paint((index / self.width, index % self.width), tile);
        }
        for (path, tile) in self.paths.iter().zip([Tile::FirstPath, Tile::SecondPath]) {
            for &point in path {
                paint(point, tile);
            }
        }
        flat
    }
}
