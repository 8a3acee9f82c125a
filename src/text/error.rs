//! Why an input was not solved.

use std::io;

use crate::base::{Message, ToMessage, say};

/// Why an input was not solved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not an input of this problem type.
    #[error(transparent)]
    Invalid(#[from] InvalidInput),
    /// Reading the input or writing the answer failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The place where an input breaks its format, and what was expected there.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
pub struct InvalidInput {
    pub(super) line: u64,
    pub(super) column: u64,
    pub(super) message: Message,
}

impl InvalidInput {
    /// The line, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The character within the line, counted from 1.
    pub fn column(&self) -> u64 {
        self.column
    }
}

impl ToMessage for InvalidInput {
    fn to_message(&self) -> Message {
        let Self { line, column, message } = self;
        say!("line {line}, column {column}: {message}", line, column, message)
    }
}

impl ToMessage for Error {
    fn to_message(&self) -> Message {
        match self {
            Self::Invalid(invalid) => invalid.to_message(),
            Self::Io(error) => error.to_message(),
        }
    }
}

impl Error {
    /// Adds a line with a guess at the cause, or with what to do about it.
    pub(crate) fn hint(mut self, hint: Message) -> Self {
        if let Self::Invalid(invalid) = &mut self {
            invalid.message = Message::lines([invalid.message.clone(), hint]);
        }
        self
    }
}
