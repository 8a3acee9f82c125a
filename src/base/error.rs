//! I/O errors that name their file.

use std::io;
use std::path::Path;

use super::wording::printable;

/// Makes an I/O error say what was being done, and to which file.
pub fn cannot<'a>(verb: &'a str, path: &'a Path) -> impl FnOnce(io::Error) -> io::Error + 'a {
    move |error| io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", printable(path)))
}
