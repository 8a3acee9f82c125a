//! What the writers of all judges share.

pub mod adapter;
pub mod cpp;
pub mod groups;
pub mod judge_rules;
mod jury;
mod limits;
pub mod names;
pub mod solutions;
pub mod sources;
mod spec;
mod validator;

pub use jury::JuryProgram;
pub use spec::{PackageSpec, PackedChecker};
