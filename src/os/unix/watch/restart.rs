//! Keeps a signal from failing a watched call.
//!
//! A signal takes back a call that waits for the listener. If its handler lacks `SA_RESTART`, the call fails with
//! `EINTR`, which it never does alone. So a process that installs such a handler is traced, and a watched call that a
//! signal took back is made again after the handler. Every other call is interrupted as usual.
#![allow(unsafe_code)]

use std::path::Path;
use std::sync::mpsc::channel;
use std::{fs, io};

use libc::{c_int, c_long};

/// Traces the process of `task` and its children, until they end or become other programs. False if it cannot.
pub fn protect(task: u32, calls: Vec<c_long>) -> bool {
    if is_protected(task) {
        return true;
    }
    let (sender, has_attached) = channel();
    // Only the thread that attached to a process may work on it.
    let tracer = move || {
        let _ = sender.send(attach(task));
        while let Some((task, status)) = next_event() {
            if libc::WIFSTOPPED(status) {
                resume(task, status, &calls);
            }
        }
    };
    cfg!(target_arch = "x86_64")
        && std::thread::Builder::new().spawn(tracer).is_ok()
        && has_attached.recv() == Ok(true)
}

fn is_protected(task: u32) -> bool {
    let status = fs::read_to_string(format!("/proc/{task}/status")).unwrap_or_default();
    let tracer = status.lines().find_map(|line| line.strip_prefix("TracerPid:"));
    tracer.is_some_and(|tracer| Path::new("/proc/self/task").join(tracer.trim()).exists())
}

/// A thread may start another before it is traced, so this goes on until it finds no new thread.
fn attach(task: u32) -> bool {
    let options = libc::PTRACE_O_TRACECLONE
        | libc::PTRACE_O_TRACEFORK
        | libc::PTRACE_O_TRACEVFORK
        | libc::PTRACE_O_TRACEEXEC;
    let mut has_found = true;
    while has_found {
        has_found = false;
        for entry in fs::read_dir(format!("/proc/{task}/task")).into_iter().flatten().flatten() {
            if let Ok(thread) = entry.file_name().to_string_lossy().parse() {
                has_found |= request(libc::PTRACE_SEIZE as c_long, thread, options);
            }
        }
    }
    is_protected(task)
}

/// `None` once this thread traces nothing.
fn next_event() -> Option<(c_int, c_int)> {
    loop {
        let mut status = 0;
        // SAFETY: the kernel writes only `status`.
        let task = unsafe { libc::waitpid(-1, &mut status, libc::__WALL | libc::__WNOTHREAD) };
        if task > 0 {
            return Some((task, status));
        }
        if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return None;
        }
    }
}

fn resume(task: c_int, status: c_int, calls: &[c_long]) {
    const EVENT_STOP: c_int = 128;
    let signal = libc::WSTOPSIG(status);
    match status >> 16 {
        0 => {
            repeat_call(task, calls);
            request(libc::PTRACE_CONT as c_long, task, signal)
        }
        // A new program starts with no handler.
        libc::PTRACE_EVENT_EXEC => request(libc::PTRACE_DETACH as c_long, task, 0),
        // A signal has stopped the process, and it stays so until it is told to go on.
        EVENT_STOP if signal != libc::SIGTRAP => request(libc::PTRACE_LISTEN as c_long, task, 0),
        _ => request(libc::PTRACE_CONT as c_long, task, 0),
    };
}

fn request(kind: c_long, task: c_int, value: c_int) -> bool {
    let no_address: c_long = 0;
    // SAFETY: each request that is made here takes a number, and no pointer.
    unsafe { libc::syscall(libc::SYS_ptrace, kind, c_long::from(task), no_address, c_long::from(value)) == 0 }
}

/// The kernel decides by these two results whether a call is made again: only with `SA_RESTART`, or always.
#[cfg(target_arch = "x86_64")]
fn repeat_call(task: c_int, calls: &[c_long]) {
    const ERESTARTSYS: i64 = -512;
    const ERESTARTNOINTR: i64 = -513;
    // SAFETY: the registers are plain numbers, and the kernel uses no other memory of this process.
    unsafe {
        let mut registers: libc::user_regs_struct = std::mem::zeroed();
        libc::ptrace(libc::PTRACE_GETREGS, task, 0_usize, &raw mut registers);
        if registers.rax as i64 == ERESTARTSYS && calls.contains(&(registers.orig_rax as c_long)) {
            registers.rax = ERESTARTNOINTR as u64;
            libc::ptrace(libc::PTRACE_SETREGS, task, 0_usize, &raw const registers);
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn repeat_call(_: c_int, _: &[c_long]) {}
