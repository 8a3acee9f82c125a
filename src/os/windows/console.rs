//! The console: Ctrl-C, and a window that would close too soon.
#![allow(unsafe_code)]

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::Ordering;

use windows_sys::Win32::System::Console::{GetConsoleProcessList, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

use crate::base::{interrupt, say};

/// Turns Ctrl-C and Ctrl-Break into a request to stop.
pub fn catch_interrupts() {
    extern "system" fn request(_: u32) -> BOOL {
        interrupt::REQUESTED.store(true, Ordering::Relaxed);
        1
    }
    set_handler(request);
}

/// For a command that has nothing to tidy up, and may be waiting for input.
pub fn exit_on_interrupt() {
    extern "system" fn exit(_: u32) -> BOOL {
        std::process::exit(interrupt::EXIT_CODE.into())
    }
    set_handler(exit);
}

fn set_handler(handler: extern "system" fn(u32) -> BOOL) {
    // SAFETY: the handler lives as long as the program, and runs on an ordinary thread.
    unsafe { SetConsoleCtrlHandler(Some(handler), 1) };
}

/// After a double-click, or a drop on the icon, the window goes when the program ends.
pub fn keep_window_open() {
    let mut processes = [0; 2];
    // SAFETY: the buffer has the length given.
    let is_alone = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) } == 1;
    // A scheduled task is alone too, but it names a command, and nobody would press a key.
    let has_no_command = super::arguments().iter().skip(1).all(|word| Path::new(word).is_absolute());
    if is_alone && has_no_command && io::stdin().is_terminal() && io::stderr().is_terminal() {
        exit_on_interrupt();
        eprintln!("\n{}", say!("Press Enter to close this window."));
        let _ = io::stdin().read_line(&mut String::new());
    }
}
