//! I/O errors that name their file.

use std::io;
use std::path::Path;

use super::{Message, say};

/// For `map_err`. Puts an error into the sentence that `explain` makes of it, and keeps its kind.
pub fn explained(explain: impl FnOnce(io::Error) -> Message) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), explain(error))
}

pub fn cannot_read(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    explained(move |error| say!("cannot read {path}: {error}", path, error))
}

pub fn cannot_read_folder(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    explained(move |error| say!("cannot read the folder {path}: {error}", path, error))
}

pub fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    explained(move |error| say!("cannot write {path}: {error}", path, error))
}
