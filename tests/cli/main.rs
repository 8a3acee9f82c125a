//! End-to-end tests of the `inp2out` binary.

mod answers;
mod cache;
mod check;
mod config;
mod init;
mod layouts;
mod limits;
mod reference;
mod reports;
#[cfg(unix)]
mod safety;
mod sandbox;
mod selection;
mod solutions;
mod themis;
