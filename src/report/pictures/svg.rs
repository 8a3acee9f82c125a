//! Pictures as SVG. One unit is one cell.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use crate::builtin::{Picture, Tile};

/// A grid with a longer side is drawn with plain colours, and without discs, lines or numbers.
const LONGEST_DETAILED: usize = 80;
/// A grid with a longer side is scaled down, so that the file stays within a few megabytes.
const LONGEST_EXACT: usize = 1500;
const MOST_PIXELS: usize = 900;
const PER_ROW: usize = 4;
const CAPTION: usize = 30;

fn colour(tile: Tile) -> &'static str {
    match tile {
        Tile::Light => "#f4ebd9",
        Tile::Dark => "#cdb694",
        Tile::Free => "#f7f7f4",
        Tile::Wall => "#3a4150",
        Tile::Piece => "#c8402f",
        Tile::King => "#f0b429",
        Tile::FirstPath => "#2b6fd6",
        Tile::SecondPath => "#1e9e6a",
        Tile::BothPaths => "#8b4fc7",
        Tile::Block => "#ee6a55",
    }
}

pub fn svg(pictures: &[Picture]) -> String {
    side_by_side(pictures, Some("http://www.w3.org/2000/svg")).into_string()
}

pub fn inline_svg(pictures: &[Picture]) -> Markup {
    side_by_side(pictures, None)
}

/// All pictures are as large as the first.
fn side_by_side(pictures: &[Picture], namespace: Option<&str>) -> Markup {
    let columns = pictures.first().map_or(1, |first| first.width);
    let rows = pictures.first().map_or(1, |first| first.height);
    let side = columns.max(rows);
    let pixels = if pictures.len() > 1 { 256 } else { (side * 40).min(MOST_PIXELS) };
    let grid_width = (pixels * columns).div_ceil(side);
    let grid_height = (pixels * rows).div_ceil(side);
    let caption_widths = pictures.iter().map(|picture| picture.caption.to_string().chars().count() * 7);
    let frame_width = caption_widths.fold(grid_width, usize::max) + 16;
    let frame_height = grid_height + CAPTION + 8;
    let width = frame_width * pictures.len().clamp(1, PER_ROW);
    let height = frame_height * pictures.len().div_ceil(PER_ROW).max(1);
    html! {
        svg xmlns=[namespace] width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } font-family="sans-serif" {
            "\n" rect width=(width) height=(height) fill="#fff" {} "\n"
            @for (index, picture) in pictures.iter().enumerate() {
                @let x = index % PER_ROW * frame_width + 8;
                @let y = index / PER_ROW * frame_height + 8;
                svg x=(x) y=(y) width=(grid_width) height=(grid_height) viewBox={ "0 0 " (columns) " " (rows) } {
                    @if side > LONGEST_DETAILED { (plain(picture)) } @else { (detailed(picture)) }
                } "\n"
                text x=(x) y=(y + grid_height + 18) font-size="13" fill="#222" { (picture.caption) } "\n"
            }
        } "\n"
    }
}

fn detailed(picture: &Picture) -> Markup {
    let mut squares = BTreeMap::<_, String>::new();
    let mut discs = Vec::new();
    for row in 0..picture.height {
        for column in 0..picture.width {
            let mut tile = picture.get((row, column));
            if matches!(tile, Tile::Piece | Tile::King) {
                discs.push(
                    html! { circle cx={ (column) ".5" } cy={ (row) ".5" } r=".32" fill=(colour(tile)) {} },
                );
                tile = Tile::Dark;
            }
            *squares.entry(tile).or_default() += &format!("M{column} {row}h1v1h-1z");
        }
    }
    // Two paths are drawn a little apart, so that both show where they meet.
    let shifts = if picture.paths.len() == 2 { [(".62", ".38"), (".38", ".62")] } else { [(".5", ".5"); 2] };
    html! {
        @for (tile, outline) in squares { path d=(outline) fill=(colour(tile)) shape-rendering="crispEdges" {} "\n" }
        @for disc in discs { (disc) }
        @for (index, tile) in [Tile::FirstPath, Tile::SecondPath].into_iter().take(picture.paths.len()).enumerate() {
            @let (right, down) = shifts[index];
            @let points = picture.paths[index].iter().map(|(row, column)| format!("{column}{right},{row}{down}"));
            polyline points=(points.collect::<Vec<_>>().join(" ")) fill="none" stroke=(colour(tile)) stroke-width=".14"
                stroke-linejoin="round" stroke-linecap="round" {} "\n"
        }
        @for ((row, column), label) in picture.labels() {
            @let tile = if picture.paths[0][0] == (row, column) { Tile::King } else { Tile::Free };
            // Browsers round tiny font sizes, so the text is made large and scaled down.
            g transform=(format!("translate({column}.5 {row}.5)scale(.01)")) {
                circle r="40" fill=(colour(tile)) stroke=(colour(Tile::FirstPath)) stroke-width="6" {}
                text dy=".35em" font-size=(110 / label.len().max(2)) text-anchor="middle" fill="#222" { (label) }
            } "\n"
        }
    }
}

/// Draws each row as a line of each colour. The walls are drawn last.
fn plain(picture: &Picture) -> Markup {
    let flat = picture.flattened(LONGEST_EXACT);
    let rows: Vec<Vec<_>> =
        (0..flat.height).map(|row| (0..flat.width).map(|column| flat.get((row, column))).collect()).collect();
    let mut tiles = Vec::from_iter(rows.iter().flatten().copied().collect::<BTreeSet<_>>());
    tiles.sort_by_key(|&tile| tile == Tile::Wall);
    let edges = if flat.width.max(flat.height) <= MOST_PIXELS { "crispEdges" } else { "auto" };
    html! {
        svg viewBox={ "0 0 " (flat.width) " " (flat.height) } preserveAspectRatio="none" shape-rendering=(edges) {
            @for tile in tiles {
                g stroke=(colour(tile)) fill="none" {
                    @for (row, cells) in rows.iter().enumerate() {
                        @if cells.contains(&tile) { path d={ "M0 " (row) ".5" (strokes(cells, tile)) } {} "\n" }
                    }
                }
            }
        }
    }
}

/// A stroke goes on under walls, which halves the strokes of a maze.
fn strokes(cells: &[Tile], tile: Tile) -> String {
    let may_cover = |cell: &Tile| *cell == tile || *cell == Tile::Wall;
    let mut path = String::new();
    let mut gap = 0;
    for run in cells.chunk_by(|a, b| may_cover(a) == may_cover(b)) {
        if run.contains(&tile) {
            path += &format!("m{gap} 0h{}", run.len());
            gap = 0;
        } else {
            gap += run.len();
        }
    }
    path
}
