//! Input descriptions: `input_format` and `constraints`. No files, threads or processes.
//!
//! `Description::parse(format, constraints)` gives a problem's description, and `description.with(constraints)` that of
//! a subtask or a group. `description.validate(reader)` checks an input.

mod cpp;
mod cursor;
mod expr;
mod format;
mod formula;
mod generate;
mod infer;
mod lower;
#[cfg(test)]
mod made_inputs;
mod model;
mod parse;
mod property;
mod schedule;
mod shapes;
mod shrink;
mod statement;
mod table;
mod validate;

pub use cpp::{ExitCodes, NamedGroup, literal as cpp_literal};
pub use cursor::{Mistake, Source};
pub use generate::{Series, SeriesPlan};
pub use infer::{Inferred, SizedInput, infer};
pub use model::Description;
pub use validate::Fault;
