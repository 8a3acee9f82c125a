//! Paths, names, messages, errors and cancellation: what every other folder may use.

mod error;
mod hash;
pub mod interrupt;
pub mod message;
pub mod names;
pub mod paths;
pub mod resources;
pub mod shell;
pub mod sync;
pub mod traces;
pub mod unpacked;
pub mod wording;

pub use error::{cannot_read, cannot_read_folder, cannot_write, explained};
pub use hash::{Hasher128, Memo, hash_of};
pub use message::{Locale, Message, ToMessage};
pub(crate) use message::{fail, say};
