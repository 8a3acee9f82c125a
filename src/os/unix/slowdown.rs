//! How much of a program's CPU time a busy machine could explain.
//!
//! Waiting for a core costs no CPU time. Other work slows a program only through what the two share: caches and
//! memory, the kernel, or the core's own circuits and clock. Whatever the system does not show counts as shared.

use std::fs;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};

use super::processes::stat_fields;
use crate::base::resources::Usage;

/// Two runs of any program may differ by this factor.
const LEAST: f64 = 1.25;
/// In bytes. So much data stays in the caches whatever else runs.
const CACHED: f64 = (2 << 20) as f64;
/// In bytes. A program with so much data may lose the most to other work.
const UNCACHED: f64 = (16 << 20) as f64;

/// Serves one run.
pub struct Slowdown {
    are_cores_apart: bool,
    start: Option<Sample>,
}

#[derive(Clone, Copy)]
struct Sample {
    machine: Duration,
    program: Duration,
}

impl Slowdown {
    pub fn new(are_cores_apart: bool) -> Self {
        Self { are_cores_apart, start: None }
    }

    /// Tells whether the program would be over `limit` on an idle machine too. Call it at each poll.
    ///
    /// `most` is the CPU time at which that holds for any program.
    pub fn is_surely_over(&mut self, limit: Duration, most: Duration, members: &[i32], seen: Usage) -> bool {
        if self.start.is_none() && !self.are_cores_apart {
            self.start = busy_time().map(|machine| Sample { machine, program: seen.cpu });
        }
        let least = limit.mul_f64(LEAST);
        let &[pid] = members else { return false };
        seen.cpu > least
            && self
                .shared_part(pid, seen)
                .is_some_and(|part| seen.cpu > least + most.saturating_sub(least).mul_f64(part))
    }

    /// From 0 for a program that shares nothing with other work, to 1.
    fn shared_part(&self, pid: i32, seen: Usage) -> Option<f64> {
        let fields = stat_fields(pid)?;
        let field = |number: usize| fields.get(number - 3)?.parse::<f64>().ok();
        let threads = field(20)?;
        if threads > 1.0 {
            return None;
        }
        let kernel = field(15)? / (field(14)? + field(15)?).max(1.0);
        // The pages of files are mostly code that never runs.
        let statm = fs::read_to_string(format!("/proc/{pid}/statm")).ok()?;
        let of_files = statm.split(' ').nth(2)?.parse::<u64>().ok()? * page_size() as u64;
        let data = seen.memory.saturating_sub(of_files) as f64;
        let memory = (data - CACHED).max(0.0) / (UNCACHED - CACHED);
        let core = if self.are_cores_apart { 0.0 } else { self.others_part(seen)? };
        Some((kernel + memory + core).min(1.0))
    }

    /// The CPU time of all other work during the run, as a part of the program's.
    fn others_part(&self, seen: Usage) -> Option<f64> {
        let start = self.start?;
        let own = seen.cpu.checked_sub(start.program)?;
        let all = busy_time()?.checked_sub(start.machine)?;
        // Some containers show a machine that does nothing.
        if own.is_zero() || all < own / 2 {
            return None;
        }
        Some(all.saturating_sub(own).div_duration_f64(own))
    }
}

/// The CPU time that the whole machine has used. The columns are those of `proc_stat(5)`.
fn busy_time() -> Option<Duration> {
    const BUSY_COLUMNS: [usize; 6] = [1, 2, 3, 6, 7, 8];
    let stat = fs::read_to_string("/proc/stat").ok()?;
    let columns: Vec<_> = stat.lines().next()?.split_whitespace().collect();
    let mut ticks = 0;
    for column in BUSY_COLUMNS {
        ticks += columns.get(column)?.parse::<u64>().ok()?;
    }
    Some(Duration::from_millis(ticks * 1000 / clock_ticks_per_second()))
}
