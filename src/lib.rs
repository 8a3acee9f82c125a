//! Solves inputs of the olympiad problems that are built into the `inp2out` command.
//!
//! ```
//! let robot: inp2out::ProblemType = "robot".parse()?;
//! let mut answer = Vec::new();
//! robot.solve("4 2\n....\n....\n".as_bytes(), &mut answer)?;
//! assert_eq!(answer, b"2\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod cli;
mod commands;
mod config;
#[cfg(fuzzing)]
pub mod fuzzing;
mod interrupt;
mod os;
mod outcome;
mod pack;
mod problems;
mod program;
mod report;
mod roles;
mod simd;
mod suite;
mod survey;
mod text;
mod themis;

#[doc(hidden)]
pub use cli::main;
pub use problems::{ProblemType, UnknownType};
pub use text::{Error, InvalidInput};
