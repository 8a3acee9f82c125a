//! Tuning the allocator for many short jobs.
#![allow(unsafe_code)]

/// glibc hands large blocks back to the system at once, and the next test pays a page fault for
/// every 4 KiB of them: half the time of a full-size `robot`.
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these options only set thresholds, and may be changed at any time.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
    }
}
