//! All that differs between operating systems, behind one interface.

mod access;
mod cores;
mod launch;
mod observer;
mod reads;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::Path;

#[cfg(unix)]
use unix as imp;
#[cfg(windows)]
use windows as imp;

use crate::base::wording::printable;
use crate::base::{Message, hash_of, say};

pub use access::{Access, Intent, Watcher};
pub use cores::are_cores_apart;
pub use imp::{Audience, FolderLock, arguments, prepare_shell};
pub use imp::{
    NamedPipe, RUNS_WINDOWS_PROGRAMS, STACK_IS_LINKED, can_confine, catch_interrupts, change_stamp,
    compiler_folders, create_at_once, create_private_folder, exit_on_interrupt, for_any_program, free_space,
    hard_limits, hidden_trouble, hold, keep_freed_memory, keep_window_open, lack_of_sandbox, lock_folder,
    make_executable, memory_folder, most_jobs, name_as_opened, private_builder, remove_if_abandoned, rename,
    run, serve_if_helper, shell_word, stop_helpers, sync_folder, temporary_folder, thread_cpu_time,
    watches_files,
};
pub use launch::{
    CommandLine, Confinement, Excerpt, Finished, LONG_AGO, Launch, Limit, Line, Termination, is_recent,
};
pub use observer::{declines_watching, run_observed};
pub use reads::Reads;

/// The file by which a folder is locked. It has a temporary name, so what a kill leaves goes with the other leftovers.
pub const FOLDER_LOCK: &str = ".inp2out-lock.tmp";

/// These commands of a shell only tend the console.
pub const CONSOLE_COMMANDS: [&str; 7] = ["pause", "cls", "clear", "color", "title", "chcp", "mode"];

/// Opens a regular file, and refuses anything that could block a reader for ever, as `InvalidInput`.
pub fn open_regular(path: &Path) -> io::Result<File> {
    let not_a_file = |message: Message| io::Error::new(io::ErrorKind::InvalidInput, message);
    let folder = || not_a_file(say!("it is a folder, not a file"));
    let file = imp::open_without_waiting(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => error,
        _ if path.is_dir() => folder(),
        _ => error,
    })?;
    match file.metadata()?.file_type() {
        kind if kind.is_file() => Ok(file),
        kind if kind.is_dir() => Err(folder()),
        _ => Err(not_a_file(say!("it is a pipe or a device, not a file"))),
    }
}

/// The command with these arguments, ready to be pasted into a shell.
pub fn typed_line(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let mut line = String::from("inp2out");
    for argument in arguments {
        line += &format!(" {}", shell_word(&printable(argument.as_ref())));
    }
    line
}

/// The version and the size of this tool: another build of it may work differently, and keeps its own cache.
pub fn own_version() -> u128 {
    static VERSION: std::sync::LazyLock<u128> = std::sync::LazyLock::new(|| {
        let size = std::env::current_exe().and_then(std::fs::metadata).map(|file| file.len());
        hash_of((env!("CARGO_PKG_VERSION"), size.ok()))
    });
    *VERSION
}
