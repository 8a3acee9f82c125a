//! Draws the pictures of built-in types.

mod svg;
mod text;

pub use svg::{inline_svg, svg};
pub use text::text;
