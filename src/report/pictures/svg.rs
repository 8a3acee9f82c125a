//! Pictures as SVG. One unit is one cell.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::escape::escape;

use crate::builtin::{Picture, Point, Tile};

/// A larger grid is a bitmap, since a browser would labour over millions of shapes.
const MOST_SHAPES: usize = 80;
const MOST_PIXELS: usize = 2500;
const PER_ROW: usize = 4;
const CAPTION: usize = 30;

/// In the order of [`Tile`].
const COLOURS: [u32; 10] =
    [0xF4EBD9, 0xCDB694, 0xF7F7F4, 0x3A4150, 0xC8402F, 0xF0B429, 0x2B6FD6, 0x1E9E6A, 0x8B4FC7, 0xEE6A55];

fn colour(tile: Tile) -> String {
    format!("#{:06x}", COLOURS[tile as usize])
}

/// Several pictures stand side by side, all as large as the first.
pub fn svg(pictures: &[Picture]) -> String {
    let (columns, rows) = pictures.first().map_or((1, 1), |first| (first.width, first.height));
    let side = columns.max(rows);
    let longest = if pictures.len() > 1 { 256 } else { (side * 40).min(900) };
    let (grid_width, grid_height) = ((longest * columns).div_ceil(side), (longest * rows).div_ceil(side));
    let caption_width =
        pictures.iter().map(|picture| picture.caption.to_string().chars().count() * 7).max().unwrap_or(0);
    let (width, height) = (grid_width.max(caption_width) + 16, grid_height + CAPTION + 8);
    let mut body = String::new();
    for (index, picture) in pictures.iter().enumerate() {
        let (x, y) = (index % PER_ROW * width + 8, index / PER_ROW * height + 8);
        let grid = if side > MOST_SHAPES { bitmap(picture) } else { shapes(picture) };
        body += &format!(
            "<svg x='{x}' y='{y}' width='{grid_width}' height='{grid_height}' viewBox='0 0 {columns} {rows}'>{grid}</svg>\n\
             <text x='{x}' y='{}' font-size='13' fill='#222'>{}</text>\n",
            y + grid_height + 18,
            escape(&picture.caption.to_string())
        );
    }
    let (width, height) =
        (width * pictures.len().clamp(1, PER_ROW), height * pictures.len().div_ceil(PER_ROW).max(1));
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}' \
         font-family='sans-serif'>\n<rect width='{width}' height='{height}' fill='#fff'/>\n{body}</svg>\n"
    )
}

fn shapes(picture: &Picture) -> String {
    let (mut squares, mut discs) = (BTreeMap::<_, String>::new(), String::new());
    for (row, column) in
        (0..picture.height).flat_map(|row| (0..picture.width).map(move |column| (row, column)))
    {
        let mut tile = picture.get((row, column));
        if [Tile::Piece, Tile::King].contains(&tile) {
            discs += &format!("<circle cx='{column}.5' cy='{row}.5' r='.32' fill='{}'/>", colour(tile));
            tile = Tile::Dark;
        }
        *squares.entry(tile).or_default() += &format!("M{column} {row}h1v1h-1z");
    }
    let squares = squares.iter().map(|(&tile, outline)| {
        format!("<path d='{outline}' fill='{}' shape-rendering='crispEdges'/>\n", colour(tile))
    });
    let mut drawing = squares.collect::<String>() + &discs;
    // Two paths are drawn a little apart, so that both show where they meet.
    let shifts = if picture.paths.len() == 2 { [[".62", ".38"], [".38", ".62"]] } else { [[".5"; 2]; 2] };
    for ((path, tile), [right, down]) in
        picture.paths.iter().zip([Tile::FirstPath, Tile::SecondPath]).zip(shifts)
    {
        let points: Vec<_> =
            path.iter().map(|(row, column): &Point| format!("{column}{right},{row}{down}")).collect();
        let (points, colour) = (points.join(" "), colour(tile));
        drawing += &format!(
            "<polyline points='{points}' fill='none' stroke='{colour}' stroke-width='.14' stroke-linejoin='round' stroke-linecap='round'/>\n"
        );
    }
    for ((row, column), label) in picture.labels() {
        let fill = colour(if picture.paths[0][0] == (row, column) { Tile::King } else { Tile::Free });
        let size = 110 / label.len().max(2);
        // Browsers round tiny font sizes, so the text is made large and scaled down.
        drawing += &format!(
            "<g transform='translate({column}.5 {row}.5)scale(.01)'><circle r='40' fill='{fill}' stroke='{}' stroke-width='6'/>\
             <text dy='.35em' font-size='{size}' text-anchor='middle' fill='#222'>{label}</text></g>\n",
            colour(Tile::FirstPath)
        );
    }
    drawing
}

fn bitmap(picture: &Picture) -> String {
    let flat = picture.flattened(MOST_PIXELS);
    let pixels: Vec<_> = (0..flat.width * flat.height)
        .map(|index| flat.get((index / flat.width, index % flat.width)) as u8)
        .collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, flat.width as u32, flat.height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_palette(
        COLOURS.iter().flat_map(|colour| colour.to_be_bytes().into_iter().skip(1)).collect::<Vec<_>>(),
    );
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels))
        .expect("a grid is never empty");
    let rendering = if picture.width.max(picture.height) <= 900 { "pixelated" } else { "auto" };
    format!(
        "<image width='{}' height='{}' preserveAspectRatio='none' style='image-rendering:{rendering}' href='data:image/png;base64,{}'/>",
        picture.width,
        picture.height,
        BASE64_STANDARD.encode(file)
    )
}
