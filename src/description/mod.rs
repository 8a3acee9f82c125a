//! Input descriptions: `input_format` and `constraints`. No files, threads or processes.
//!
//! `Description::parse(format, constraints)` gives a problem's description, and `description.with(constraints)` that of
//! a subtask or a group. `description.validate(reader)` checks an input.

mod cpp;
mod cursor;
mod expr;
mod format;
mod formula;
mod infer;
mod lower;
mod model;
mod parse;
mod property;
mod schedule;
mod shapes;
mod statement;
mod validate;

pub use cpp::{ExitCodes, NamedGroup};
pub use cursor::{Mistake, Source};
pub use infer::{Inferred, SizedInput, infer};
pub use model::Description;
pub use validate::Fault;
