//! The buffered parser, and the forms in which people save text.

mod buffer;
mod compare;
mod convert;
mod decimal;
mod digest;
mod error;
mod forms;
mod git;
mod likeness;
mod lints;
mod readable;
mod rows;
mod scanner;
pub mod simd;
mod tidy;
mod words;

pub use compare::Comparer;
pub use convert::{CrlfWriter, copy_as_data, copy_as_plain_text, copy_with_lf};
pub use decimal::has_real_number;
pub use digest::{Digested, Digester, digest};
pub use error::{Error, InvalidInput};
pub use forms::{decoded, is_blank, is_written_by, same_but_for_line_ends, same_bytes, uses_crlf};
pub use git::{Screened, screened};
pub use likeness::Likeness;
pub use lints::{FormatLint, LineFormat, format_lints};
pub use readable::{Readable, content_hash, plain_text_hash, same_text};
pub use rows::{Cell, Size};
pub use scanner::Scanner;
pub use tidy::{Form, Tidiness, copy_tidied};
pub use words::{Line, Words};

/// What DOS editors put at the end of a file.
const CTRL_Z: u8 = 0x1A;
