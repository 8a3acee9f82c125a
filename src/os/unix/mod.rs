//! Linux, macOS and their relatives.

mod files;
mod signals;

pub use files::*;
pub use signals::{catch_interrupts, exit_on_interrupt};
