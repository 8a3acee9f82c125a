//! All that differs between operating systems, behind one face.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fs::File;
use std::io;
use std::path::Path;

#[cfg(unix)]
use unix as imp;
#[cfg(windows)]
use windows as imp;

pub use imp::{
    canonical, catch_interrupts, exit_on_interrupt, hold, lock_folder, remove_if_abandoned, sync_folder,
};

/// Opens a regular file, and refuses anything that could block a reader for ever.
pub fn open_regular(path: &Path) -> io::Result<File> {
    let not_a_file = |what| io::Error::other(format!("it is {what}; move it away"));
    let file = imp::open_without_waiting(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => error,
        _ if path.is_dir() => not_a_file("a folder"),
        _ => error,
    })?;
    match file.metadata()?.file_type() {
        kind if kind.is_file() => Ok(file),
        kind if kind.is_dir() => Err(not_a_file("a folder")),
        _ => Err(not_a_file("a pipe or a device, not a file")),
    }
}
