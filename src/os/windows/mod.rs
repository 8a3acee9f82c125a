//! Windows.

mod console;
mod files;

pub use console::{catch_interrupts, exit_on_interrupt};
pub use files::*;
