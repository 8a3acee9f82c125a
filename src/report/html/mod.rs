//! The report as one page that needs no other file, no script and no network.

mod parts;
mod plot;
pub mod results;
pub mod scoreboard;
