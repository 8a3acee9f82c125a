//! Keeps a thread, its helper and their programs on one core while those programs are brief.
//!
//! The three take turns. Left free, each is woken on whichever core seems best at that moment, and
//! the cores stand idle for a fifth of the time.
#![allow(unsafe_code)]

use std::sync::LazyLock;

/// The cores that this process was given, if each will have a thread. With fewer threads, several
/// runs at once would crowd onto the first cores.
static CORES: LazyLock<Vec<usize>> = LazyLock::new(|| {
    Some(allowed()).filter(|cores| cores.len() == rayon::current_num_threads()).unwrap_or_default()
});

/// Binds the calling thread and the process `helper` to that thread's core, or frees them.
pub fn set_bound(helper: i32, is_bound: bool) {
    if let Some(own) = rayon::current_thread_index().and_then(|index| CORES.get(index..=index)) {
        [0, helper].into_iter().for_each(|id| allow(id, if is_bound { own } else { &CORES }));
    }
}

#[cfg(target_os = "linux")]
fn allowed() -> Vec<usize> {
    // SAFETY: the set is plain numbers and has the size given; every index lies within it.
    unsafe {
        let mut set: libc::cpu_set_t = std::mem::zeroed();
        libc::sched_getaffinity(0, size_of_val(&set), &mut set);
        (0..8 * size_of_val(&set)).filter(|&core| libc::CPU_ISSET(core, &set)).collect()
    }
}

#[cfg(target_os = "linux")]
fn allow(id: i32, cores: &[usize]) {
    // SAFETY: as in `allowed`, where the indices come from.
    unsafe {
        let mut set: libc::cpu_set_t = std::mem::zeroed();
        cores.iter().for_each(|&core| libc::CPU_SET(core, &mut set));
        libc::sched_setaffinity(id, size_of_val(&set), &set);
    }
}

#[cfg(not(target_os = "linux"))]
fn allowed() -> Vec<usize> {
    Vec::new()
}

#[cfg(not(target_os = "linux"))]
fn allow(_: i32, _: &[usize]) {}
