//! Linux, macOS and their relatives.

mod audience;
pub mod channel;
mod clock;
mod files;
mod forks;
mod helper;
mod lifeline;
mod locks;
mod memory;
mod pipe;
mod processes;
mod programs;
#[cfg_attr(not(target_os = "linux"), path = "no_sandbox.rs")]
mod sandbox;
mod signals;
mod slowdown;
#[cfg_attr(not(target_os = "linux"), path = "plain_spawn.rs")]
mod spawn;
mod spawner;
mod supervisor;
mod trouble;
mod ulimits;
mod wait;
#[cfg_attr(not(target_os = "linux"), path = "no_watch.rs")]
mod watch;

pub use audience::Audience;
pub use clock::thread_cpu_time;
pub use files::*;
pub use helper::{can_confine, lack_of_sandbox, run, serve_if_helper, stop_helpers, watches_files};
pub use locks::{FolderLock, hold, lock_folder, remove_if_abandoned};
pub use memory::keep_freed_memory;
pub use pipe::NamedPipe;
pub use programs::*;
pub use signals::{catch_interrupts, exit_on_interrupt};
pub use trouble::hidden_trouble;
pub use ulimits::{hard_limits, most_jobs};

/// A terminal outlives the commands typed into it.
pub fn keep_window_open() {}

pub fn arguments() -> Vec<std::ffi::OsString> {
    std::env::args_os().collect()
}

/// The shell knows no `pause` here, and complains only on standard error.
pub fn prepare_shell(_: &std::path::Path) -> std::io::Result<()> {
    Ok(())
}
