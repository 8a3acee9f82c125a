//! The limits that the shell sets with `ulimit`. A soft limit is raised, and a hard limit is respected.

use std::hash::Hash;
use std::sync::LazyLock;

use rustix::process::{Resource, Rlimit, geteuid, getrlimit, setrlimit};

/// Linux gives a program this much stack, unless it is told otherwise.
const USUAL_STACK: u64 = 8 << 20;
/// macOS takes no more, and a program that closes every descriptor would be slow with more.
const ENOUGH_FILES: u64 = 10240;
/// Every shell has a hard limit on open files and on processes. Only a lower limit than this was meant to bind.
const USUAL_COUNT: u64 = 1024;

/// The hard limits that could be in a program's way. Sizes are in bytes.
#[derive(Hash)]
pub(super) struct HardLimits {
    pub stack: Option<u64>,
    pub address_space: Option<u64>,
    pub data: Option<u64>,
    pub file_size: Option<u64>,
    pub cpu_seconds: Option<u64>,
    pub open_files: Option<u64>,
    pub processes: Option<u64>,
}

pub(super) static HARD: LazyLock<HardLimits> = LazyLock::new(|| {
    let hard = |resource| getrlimit(resource).maximum;
    let if_low = |resource| hard(resource).filter(|&count| count < USUAL_COUNT);
    HardLimits {
        stack: hard(Resource::Stack),
        address_space: hard(Resource::As),
        data: hard(Resource::Data),
        file_size: hard(Resource::Fsize),
        cpu_seconds: hard(Resource::Cpu),
        open_files: if_low(Resource::Nofile),
        processes: if geteuid().is_root() { None } else { if_low(Resource::Nproc) },
    }
});

/// A program may notice a limit and go on, so a result holds only under the limits that it was found under.
pub fn hard_limits() -> impl Hash {
    &*HARD
}

/// Raises the soft limits of this process, and so of all that it starts.
pub(super) fn lift_soft_limits() {
    for resource in [Resource::As, Resource::Data, Resource::Fsize, Resource::Cpu, Resource::Nproc] {
        set(resource, u64::MAX);
    }
    for (resource, enough) in [(Resource::Nofile, ENOUGH_FILES), (Resource::Stack, USUAL_STACK)] {
        if getrlimit(resource).current.is_some_and(|current| current < enough) {
            set(resource, enough);
        }
    }
}

/// How many jobs at once the limit on open files leaves room for.
pub fn most_jobs() -> usize {
    const FILES_OF_A_JOB: u64 = 20;
    let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    usize::try_from(files / FILES_OF_A_JOB).unwrap_or(usize::MAX).max(1)
}

/// Sets a soft limit for this process and its children, as near to `wanted` as is allowed.
pub(super) fn set(resource: Resource, wanted: u64) {
    let limit = getrlimit(resource);
    // macOS takes only whole pages.
    let wanted =
        if resource == Resource::Nofile { Some(wanted) } else { wanted.checked_next_multiple_of(1 << 16) };
    let current = [wanted, limit.maximum].into_iter().flatten().min();
    if current != limit.current {
        let _ = setrlimit(resource, Rlimit { current, ..limit }); // The hard limit explains what follows.
    }
}

/// The limit that lets the main stack take all of `memory`.
///
/// glibc also reserves that much for each thread, unless there is no limit at all.
pub(super) fn stack_for(memory: u64) -> u64 {
    static LARGEST: LazyLock<Option<u64>> = LazyLock::new(largest_reservation);
    match *LARGEST {
        None if HARD.stack.is_none() => u64::MAX,
        largest => memory.min(largest.unwrap_or(u64::MAX)).max(USUAL_STACK),
    }
}

/// The most that each thread can reserve and leave unused. `None` if reserved memory counts as used.
fn largest_reservation() -> Option<u64> {
    let read = |path| std::fs::read_to_string(path).unwrap_or_default();
    if HARD.address_space.or(HARD.data).is_some() || read("/proc/sys/vm/overcommit_memory").trim() == "2" {
        return None;
    }
    let mut kibibytes = 0;
    for line in read("/proc/meminfo").lines() {
        if let Some(amount) = line.strip_prefix("MemTotal:").or(line.strip_prefix("SwapTotal:")) {
            kibibytes += amount.trim_end_matches("kB").trim().parse::<u64>().unwrap_or(0);
        }
    }
    // The system refuses a single reservation of more than all its memory.
    Some(if kibibytes == 0 { u64::MAX } else { kibibytes / 16 * 15 * 1024 })
}
