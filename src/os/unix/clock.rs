//! The CPU time of a thread.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::time::Duration;

/// What the calling thread has used so far.
pub fn thread_cpu_time() -> Option<Duration> {
    let mut time = MaybeUninit::<libc::timespec>::uninit();
    // SAFETY: the pointer is to a whole `timespec`, which the call has filled if it returns 0.
    let time = unsafe {
        if libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, time.as_mut_ptr()) != 0 {
            return None;
        }
        time.assume_init()
    };
    Some(Duration::new(time.tv_sec.try_into().ok()?, time.tv_nsec.try_into().ok()?))
}
