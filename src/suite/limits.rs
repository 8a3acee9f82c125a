//! The limits of a problem: its own keys, or else the defaults.

use std::time::Duration;

use super::TestSet;
use crate::os::Limits;

const TIMEOUT: Duration = Duration::from_secs(30);
const TIME_LIMIT: Duration = Duration::from_secs(1);
const MEMORY: u64 = 1 << 30;
const OUTPUT: u64 = 1 << 30;

impl TestSet {
    /// What stops a program. CPU time does not, outside a contest.
    pub fn limits(&self) -> Limits {
        let keys = &self.problem.keys;
        Limits {
            wall: keys.timeout.map_or(TIMEOUT, |seconds| seconds.0),
            cpu: None,
            memory: keys.memory_limit.map_or(MEMORY, |limit| limit.bytes),
            output: keys.output_limit.map_or(OUTPUT, |limit| limit.bytes),
        }
    }

    /// The contest's limit on CPU time.
    pub fn time_limit(&self) -> Duration {
        self.problem.keys.time_limit.map_or(TIME_LIMIT, |seconds| seconds.0)
    }
}
