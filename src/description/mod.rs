//! Input descriptions: `input_format` and `constraints`. No files, threads or processes.
//!
//! `Description::parse(format, constraints)` gives a problem's description, and `description.with(constraints)` that of
//! a subtask or a group. `description.validate(reader)` checks an input.

mod expr;
mod model;

pub use model::Description;
