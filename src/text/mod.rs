//! The buffered parser, and the forms in which people save text.

mod buffer;
mod error;
mod forms;
pub mod names;
mod rows;
mod scanner;

pub use error::{Error, InvalidInput};
pub use forms::{CrlfWriter, decoded, same_but_for_line_ends, same_bytes, uses_crlf};
pub use rows::{Cell, Size};
pub use scanner::Scanner;

/// What DOS editors put at the end of a file.
const CTRL_Z: u8 = 0x1A;
