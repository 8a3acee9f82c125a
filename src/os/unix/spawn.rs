//! Starts a process, as `posix_spawn` does.
//!
//! `posix_spawn` first resets every signal in the child, and each of those sixty calls would wait for the watcher.
//! A helper's handlers do no harm in a child, and `execve` resets them anyway.
#![allow(unsafe_code)]

use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;

use super::spawner::Start;
use super::wait::wait;

/// What the child reads and writes in its parent's memory.
struct Shared {
    /// Both lists end with a null pointer.
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    streams: [c_int; 3],
    error: Option<io::Error>,
}

/// The process leads a group of its own.
pub fn spawn(start: &Start) -> io::Result<i32> {
    let mut arguments = vec![CString::new(start.command.program.as_bytes())?];
    for argument in &start.command.arguments {
        arguments.push(CString::new(argument.as_bytes())?);
    }
    let mut environment = Vec::new();
    for (name, value) in start.environment() {
        environment.push(CString::new([name, OsStr::new("="), value].map(OsStr::as_bytes).concat())?);
    }
    let mut shared = Shared {
        arguments: pointers(&arguments),
        environment: pointers(&environment),
        streams: start.streams.each_ref().map(AsRawFd::as_raw_fd),
        error: None,
    };
    let mut stack = [MaybeUninit::<u128>::uninit(); 2048];
    let top = stack.as_mut_ptr_range().end.cast();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: this thread sleeps until the child has left its memory, so the stack and `shared` are the child's alone.
    let pid = unsafe { libc::clone(become_program, top, flags, (&raw mut shared).cast()) };
    if pid < 0 {
        return Err(io::Error::last_os_error());
    }
    let Some(error) = shared.error else { return Ok(pid) };
    let _ = wait(pid, true);
    Err(error)
}

fn pointers(words: &[CString]) -> Vec<*const c_char> {
    words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect()
}

extern "C" fn become_program(shared: *mut c_void) -> c_int {
    // SAFETY: `shared` and its strings outlive the child's use of them. These calls take no lock and allocate nothing.
    unsafe {
        let shared = &mut *shared.cast::<Shared>();
        let [stdin, stdout, stderr] = shared.streams;
        // Rust ignores this signal, and a program would inherit that.
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        if libc::setpgid(0, 0) == 0
            && libc::dup2(stdin, 0) >= 0
            && libc::dup2(stdout, 1) >= 0
            && libc::dup2(stderr, 2) >= 0
        {
            libc::execve(shared.arguments[0], shared.arguments.as_ptr(), shared.environment.as_ptr());
        }
        shared.error = Some(io::Error::last_os_error());
        libc::_exit(127)
    }
}
