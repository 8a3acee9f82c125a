//! A picture in the terminal.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::{AnsiColor, Style};

use crate::base::say;
use crate::builtin::{Picture, Tile};
use crate::report::style::{BAD, FAINT, GOOD, NOTABLE, styled};
use crate::report::table::line;

/// A larger grid is scaled down.
const MOST_CELLS: usize = 60;

fn look(tile: Tile) -> (&'static str, Style) {
    match tile {
        Tile::Light => ("-", FAINT),
        Tile::Dark => ("+", FAINT),
        Tile::Free => (".", FAINT),
        Tile::Wall => ("#", Style::new()),
        Tile::Piece => ("o", BAD),
        Tile::King => ("K", NOTABLE),
        Tile::FirstPath => ("L", AnsiColor::Blue.on_default()),
        Tile::SecondPath => ("R", GOOD),
        Tile::BothPaths => ("B", AnsiColor::Magenta.on_default()),
        Tile::Block => ("X", BAD),
    }
}

fn legend_entry(tile: Tile) -> Option<String> {
    let meaning = match tile {
        Tile::FirstPath => say!("the path along the left wall"),
        Tile::SecondPath => say!("the path along the right wall"),
        Tile::BothPaths => say!("both paths"),
        Tile::Block => say!("the square"),
        _ => return None,
    };
    let (sign, style) = look(tile);
    Some(format!("{} {meaning}", styled(style, sign)))
}

pub fn text(picture: &Picture) -> String {
    let Picture { width, height, .. } = *picture;
    let flat = picture.flattened(MOST_CELLS);
    let is_scaled = width.max(height) > MOST_CELLS;
    let labels = if is_scaled { BTreeMap::new() } else { picture.labels() };
    let cell_width = labels.values().map(String::len).max().unwrap_or(1);
    let mut text = String::new();
    let mut used = BTreeSet::new();
    for row in 0..flat.height {
        let mut cells = Vec::new();
        for column in 0..flat.width {
            let tile = flat.get((row, column));
            let (sign, style) = match labels.get(&(row, column)) {
                Some(label) => (label.as_str(), NOTABLE),
                None if picture.is_numbered && tile == Tile::FirstPath => ("*", look(tile).1),
                None => {
                    used.insert(tile);
                    look(tile)
                }
            };
            cells.push(styled(style, format!("{sign:>cell_width$}")));
        }
        text += &line(cells.join(" "));
    }
    let legend: Vec<_> = used.into_iter().filter_map(legend_entry).collect();
    if !legend.is_empty() {
        text += &line(legend.join("\n"));
    }
    if is_scaled {
        text += &line(say!(
            "Scaled down from {width}×{height}. Add --svg FILE to see every cell.",
            width,
            height
        ));
    }
    text + &line(&picture.caption)
}
