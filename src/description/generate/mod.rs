//! Makes legal inputs from a description, in the shapes that break programs.
//!
//! `build.rs` turns the description into a network of unknowns, and `solver.rs` chooses values that the network allows.
//! `fill.rs` does that row by row, for one of the shapes in `shapes.rs`. `space.rs` checks the result, and `series.rs`
//! makes the tests of a group, which `earlier.rs` keeps out of earlier subtasks.
//!
//! The same seed must give the same bytes on every system. So nothing here uses a float or the order of a hash table.

mod build;
mod bundles;
mod columns;
mod earlier;
mod factors;
mod fill;
mod graphs;
mod links;
mod network;
mod patterns;
mod properties;
mod range;
mod roles;
mod series;
mod shapes;
mod sizes;
mod solver;
mod space;
mod strings;

pub use series::{Series, SeriesPlan};
