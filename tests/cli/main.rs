//! End-to-end tests of the `inp2out` binary.

mod answers;
mod config;
mod layouts;
mod reference;
mod reports;
#[cfg(unix)]
mod safety;
mod sandbox;
mod selection;
