//! Windows.

mod arguments;
mod audience;
mod calls;
pub mod channel;
mod clock;
mod console;
mod files;
mod job;
mod keys;
mod pipe;
mod programs;
mod shell;
mod supervisor;

pub use arguments::arguments;
pub use audience::Audience;
pub use calls::free_space;
pub use clock::thread_cpu_time;
pub use console::{catch_interrupts, exit_on_interrupt, keep_window_open};
pub use files::*;
pub use pipe::NamedPipe;
pub use programs::*;
pub use shell::prepare_shell;
pub use supervisor::run;

/// Does not return if this process was started as a helper.
pub fn serve_if_helper() {
    shell::serve();
    keys::serve();
}

/// Each helper ends with its program.
pub fn stop_helpers() {}

/// Windows does not show which files a program asks for.
pub fn watches_files() -> bool {
    false
}

pub fn can_confine() -> bool {
    false
}

pub fn lack_of_sandbox() -> crate::base::Message {
    crate::base::say!("the sandbox needs Linux, and this system is {system}", system = "Windows")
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
