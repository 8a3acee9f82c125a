//! The limits on an archive, and why one cannot be read.

use std::io;
use std::path::Path;

use crate::base::{Message, ToMessage, say};

pub const MOST_BYTES: u64 = 4 << 30;
pub const MOST_ENTRIES: usize = 200_000;
/// An archive in an archive in an archive.
pub const DEEPEST: usize = 3;

#[derive(Debug)]
pub enum Fault {
    Damaged(Message),
    Password,
    Volumes,
    Unsupported(Message),
    Duplicates,
    TooLarge,
    TooMany,
    TooDeep,
    Changed,
    /// The archive is not to blame, so another place may do.
    Unwritable(io::Error),
    Unreadable(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error)
    }
}

impl Fault {
    pub fn damaged(decoder_error: impl ToString) -> Self {
        Self::Damaged(decoder_error.to_string().to_message())
    }

    pub fn unsupported(decoder_error: impl ToString) -> Self {
        Self::Unsupported(decoder_error.to_string().to_message())
    }

    pub fn explain(self, archive: &Path) -> Message {
        let refused = |cause: Message| {
            Message::lines([cause, say!("Unpack the archive yourself, and use the unpacked folder.")])
        };
        let cause = match self {
            Self::Damaged(cause) => {
                say!("it is damaged or incomplete: {cause}\nGet another copy of the archive.", cause)
            }
            Self::Password => refused(say!("it has a password")),
            Self::Volumes => refused(say!("it is one part of several")),
            Self::Unsupported(cause) => {
                refused(say!("it is packed in a way that is not supported: {cause}", cause))
            }
            Self::Duplicates => refused(say!("it holds several files with the same name")),
            Self::TooLarge => refused(say!("it unpacks to more than {most} GiB", most = MOST_BYTES >> 30)),
            Self::TooMany => {
                refused(say!("it holds more than {most} files and folders", most = MOST_ENTRIES))
            }
            Self::TooDeep => {
                refused(say!("archives inside archives are opened only {most} deep", most = DEEPEST))
            }
            Self::Changed => say!("it changed while it was read\nRun the command again."),
            Self::Unwritable(error) => {
                say!(
                    "there is nowhere to unpack it: {error}\n\
                     Set INP2OUT_CACHE_DIR to a folder with enough free space.",
                    error
                )
            }
            Self::Unreadable(error) => error.to_message(),
        };
        say!("cannot read the archive {archive}: {cause}", archive, cause)
    }
}
