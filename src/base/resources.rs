//! What one run of a program may use, and what it did use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Limits {
    pub wall: Duration,
    pub cpu: Option<Duration>,
    /// In bytes, as is `output`. The stack may take all of it.
    pub memory: u64,
    pub output: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    /// The peak, in bytes.
    pub memory: u64,
    /// The program was stopped at a CPU time that a busy machine cannot explain.
    pub is_far_over: bool,
}
