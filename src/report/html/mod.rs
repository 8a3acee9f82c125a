//! The report as one page that needs no other file, no script and no network.

pub mod changes;
mod parts;
mod plot;
pub mod results;
pub mod scoreboard;
pub mod times;
