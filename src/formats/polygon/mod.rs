//! Polygon's full package.

pub mod read;
pub mod write;
