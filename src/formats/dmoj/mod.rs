//! DMOJ, and its Vietnamese fork VNOJ.

pub mod read;
pub mod write;
