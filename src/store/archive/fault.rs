//! Why an archive cannot be read.

use std::io;

use super::DEEPEST;
use super::plan::{MOST_BYTES, MOST_ENTRIES};
use crate::base::wording::printable;

const ADVICE: &str = "unpack it yourself, and name the folder";

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("it is damaged or incomplete ({}); get another copy", printable(.0))]
    Damaged(String),
    #[error("it has a password; {ADVICE}")]
    Password,
    #[error("it is one part of several; {ADVICE}")]
    Volumes,
    #[error("it is packed in a way that is not supported ({}); {ADVICE}", printable(.0))]
    Unsupported(String),
    #[error("it holds several files of one name; {ADVICE}")]
    Duplicates,
    #[error("it unpacks to more than {} GiB; {ADVICE}", MOST_BYTES >> 30)]
    TooLarge,
    #[error("it holds more than {MOST_ENTRIES} files and folders; {ADVICE}")]
    TooMany,
    #[error("archives are opened only {DEEPEST} deep; {ADVICE}")]
    TooDeep,
    #[error("it changed while it was read; run again")]
    Changed,
    /// The archive is not to blame, so another place may do.
    #[error("there is nowhere to unpack it ({0}); set INP2OUT_CACHE_DIR to a folder with room")]
    Unwritable(io::Error),
    #[error(transparent)]
    Unreadable(#[from] io::Error),
}

impl Fault {
    pub fn damaged(detail: impl ToString) -> Self {
        Self::Damaged(detail.to_string())
    }
}
