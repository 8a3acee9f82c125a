//! Whether work on one core slows the others.
//!
//! Two cores may be threads of one, or share a clock that follows the load. Linux shows both, but a virtual machine may
//! hide them. So a short calculation is also timed alone, and then on every core at once.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{fs, thread};

/// Threads of one core take about twice as long when both calculate.
const MOST_SLOWDOWN: f64 = 1.25;

/// The first call takes a few milliseconds, and must come before this command has other work.
pub fn are_cores_apart() -> bool {
    static ARE_APART: LazyLock<bool> = LazyLock::new(|| are_shown_apart() && are_measured_apart());
    *ARE_APART
}

fn are_shown_apart() -> bool {
    let folder = Path::new("/sys/devices/system/cpu");
    let has_one_thread = fs::read(folder.join("smt/active")).is_ok_and(|active| active == b"0\n");
    has_one_thread && !folder.join("cpu0/cpufreq").exists()
}

fn are_measured_apart() -> bool {
    let alone = sorted_times()[0];
    let is_unslowed = move || {
        let times = sorted_times();
        times[times.len() / 2] < alone.mul_f64(MOST_SLOWDOWN)
    };
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let others: Vec<_> = (1..cores).map(|_| thread::Builder::new().spawn(is_unslowed)).collect();
    let mut are_apart = is_unslowed();
    for other in others {
        are_apart &= other.is_ok_and(|other| other.join().unwrap_or(false));
    }
    are_apart
}

/// The sums do not wait for each other, so they keep all the circuits of a core busy.
fn sorted_times() -> [Duration; 100] {
    let mut times = [Duration::ZERO; 100];
    for time in &mut times {
        let start = Instant::now();
        let mut sums = black_box([1_u64; 8]);
        for step in 0..8000 {
            for sum in &mut sums {
                *sum = (*sum ^ step).wrapping_add(step).rotate_left(7);
            }
        }
        black_box(sums);
        *time = start.elapsed();
    }
    times.sort_unstable();
    times
}
