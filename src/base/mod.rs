//! Paths, names, errors and cancellation: what every other folder may use.

mod error;
mod hash;
pub mod interrupt;
pub mod names;
pub mod paths;
pub mod resources;
pub mod shell;
pub mod unpacked;
pub mod wording;

pub use error::cannot;
pub use hash::hash_of;
