//! What can fill a place in a message. Names and paths are escaped, and an error keeps the message that it holds.

use std::borrow::Cow;
use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Message, say};
use crate::base::wording::printable;

pub trait ToMessage {
    fn to_message(&self) -> Message;
}

impl ToMessage for Message {
    fn to_message(&self) -> Message {
        self.clone()
    }
}

impl<T: ToMessage + ?Sized> ToMessage for &T {
    fn to_message(&self) -> Message {
        (**self).to_message()
    }
}

impl<T: ToMessage + ToOwned + ?Sized> ToMessage for Cow<'_, T> {
    fn to_message(&self) -> Message {
        (**self).to_message()
    }
}

macro_rules! shown_as {
    ($show:path: $($kind:ty),*) => {$(
        impl ToMessage for $kind {
            fn to_message(&self) -> Message {
                Message::verbatim($show(self))
            }
        }
    )*};
}

shown_as!(printable: str, String, OsStr, OsString, Path, PathBuf);
shown_as!(ToString::to_string: u8, u16, u32, u64, usize, i32, i64, f64, char);

impl ToMessage for io::Error {
    fn to_message(&self) -> Message {
        of_error(self)
    }
}

/// Shows every cause, the outermost first.
impl ToMessage for anyhow::Error {
    fn to_message(&self) -> Message {
        Message::joined(": ", self.chain().map(of_error))
    }
}

fn of_error(error: &(dyn Error + 'static)) -> Message {
    if let Some(message) = error.downcast_ref::<Message>() {
        return message.clone();
    }
    if let Some(error) = error.downcast_ref::<io::Error>() {
        if let Some(inner) = error.get_ref() {
            return of_error(inner);
        }
        if let Some(message) = of_kind(error.kind()) {
            return message;
        }
    }
    Message::displayed(error)
}

/// The common errors of the system, in the same plain words everywhere.
fn of_kind(kind: ErrorKind) -> Option<Message> {
    Some(match kind {
        ErrorKind::NotFound => say!("there is no such file or folder"),
        ErrorKind::PermissionDenied => say!("permission is denied"),
        ErrorKind::AlreadyExists => say!("a file of that name exists"),
        ErrorKind::NotADirectory => say!("a part of the path is a file, not a folder"),
        ErrorKind::IsADirectory => say!("it is a folder, not a file"),
        ErrorKind::DirectoryNotEmpty => say!("the folder is not empty"),
        ErrorKind::ReadOnlyFilesystem => say!("the disk is read-only"),
        ErrorKind::StorageFull => say!("there is no space left on the disk"),
        ErrorKind::FileTooLarge => say!("the file is larger than the system allows"),
        ErrorKind::InvalidFilename => say!("the name is too long, or not allowed here"),
        _ => return None,
    })
}
