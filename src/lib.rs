//! Solves inputs of the olympiad problems that are built into the `inp2out` command.
//!
//! ```
//! let robot: inp2out::ProblemType = "robot".parse()?;
//! let mut answer = Vec::new();
//! robot.solve("4 2\n....\n....\n".as_bytes(), &mut answer)?;
//! assert_eq!(answer, b"2\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod base;
mod builtin;
mod cli;
mod commands;
mod description;
mod eval;
mod formats;
#[cfg(fuzzing)]
pub mod fuzzing;
mod load;
mod model;
mod os;
mod program;
mod report;
mod store;
mod text;

pub use builtin::{ProblemType, UnknownType};
#[doc(hidden)]
pub use cli::main;
pub use text::{Error, InvalidInput};
