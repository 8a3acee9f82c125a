//! Themis: `NAME/Test01/NAME.INP` and `.OUT` with CRLF, and `Settings.cfg`.

pub mod read;
pub mod settings;
pub mod write;
