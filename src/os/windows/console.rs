//! Ctrl-C in a console.
#![allow(unsafe_code)]

use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::core::BOOL;

use crate::interrupt;

/// Turns Ctrl-C and Ctrl-Break into a request to stop.
pub fn catch_interrupts() {
    extern "system" fn request(_: u32) -> BOOL {
        interrupt::request();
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
