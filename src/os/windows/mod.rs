//! Windows.

mod audience;
mod calls;
mod clock;
mod console;
mod files;
mod job;
mod pipe;
mod programs;
mod supervisor;

pub use audience::Audience;
pub use calls::free_space;
pub use clock::thread_cpu_time;
pub use console::{catch_interrupts, exit_on_interrupt, keep_window_open};
pub use files::*;
pub use pipe::NamedPipe;
pub use programs::*;
pub use supervisor::run;

/// A job measures a program by itself, so there are no helpers.
pub fn serve_if_helper() {}

pub fn stop_helpers() {}

/// Windows does not show which files a program asks for.
pub fn watches_files() -> bool {
    false
}

pub fn can_confine() -> bool {
    false
}

pub fn keep_freed_memory() {}

/// Windows has no `ulimit`.
pub fn hard_limits() -> impl std::hash::Hash {}

pub fn most_jobs() -> usize {
    usize::MAX
}

pub fn hidden_trouble() -> Option<crate::base::Message> {
    None
}
