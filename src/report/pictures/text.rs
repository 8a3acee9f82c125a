//! A picture in the terminal.

use anstyle::{AnsiColor, Style};

use crate::builtin::{Picture, Tile};
use crate::report::style::{BAD, FAINT, GOOD, NOTABLE};

/// A larger grid is scaled down.
const MOST_CELLS: usize = 60;

/// The character for a tile, and what it means if that needs saying.
fn look(tile: Tile) -> (char, Style, &'static str) {
    match tile {
        Tile::Light => ('-', FAINT, ""),
        Tile::Dark => ('+', FAINT, ""),
        Tile::Free => ('.', FAINT, ""),
        Tile::Wall => ('#', Style::new(), ""),
        Tile::Piece => ('o', BAD, ""),
        Tile::King => ('K', NOTABLE, ""),
        Tile::FirstPath => ('L', AnsiColor::Blue.on_default(), "the path along the left wall"),
        Tile::SecondPath => ('R', GOOD, "along the right wall"),
        Tile::BothPaths => ('B', AnsiColor::Magenta.on_default(), "both"),
        Tile::Block => ('X', BAD, "the square"),
    }
}

pub fn text(picture: &Picture) -> String {
    let flat = picture.flattened(MOST_CELLS);
    let is_scaled = (flat.width, flat.height) != (picture.width, picture.height);
    let labels = if is_scaled { Default::default() } else { picture.labels() };
    let width = labels.values().map(String::len).max().unwrap_or(1);
    let (mut text, mut used) = (String::new(), std::collections::BTreeSet::new());
    for point in (0..flat.height).flat_map(|row| (0..flat.width).map(move |column| (row, column))) {
        let (mark, style) = match (labels.get(&point), look(flat.get(point))) {
            (Some(label), _) => (label.clone(), NOTABLE),
            (None, (_, style, _)) if picture.is_numbered && flat.get(point) == Tile::FirstPath => {
                ("*".into(), style)
            }
            (None, (mark, style, meaning)) => {
                used.extend((!meaning.is_empty()).then_some(flat.get(point)));
                (mark.into(), style)
            }
        };
        text +=
            &format!("{style}{mark:>width$}{style:#}{}", if point.1 + 1 == flat.width { '\n' } else { ' ' });
    }
    let legend =
        used.into_iter().map(look).map(|(mark, style, meaning)| format!("{style}{mark}{style:#} {meaning}"));
    let scaled = is_scaled.then(|| {
        format!("Scaled down from {}×{}; --svg FILE shows every cell", picture.width, picture.height)
    });
    let notes =
        [legend.collect::<Vec<_>>().join(", "), scaled.unwrap_or_default(), picture.caption.to_string()];
    notes.iter().filter(|note| !note.is_empty()).fold(text, |text, note| text + note + "\n")
}
