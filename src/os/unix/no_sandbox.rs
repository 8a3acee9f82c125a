//! Only Linux confines programs.

use std::io;
use std::os::fd::OwnedFd;

use crate::base::{Message, say};
use crate::os::{Confinement, Launch};

pub fn start() -> Option<OwnedFd> {
    None
}

pub fn obstacle() -> Message {
    let system = if cfg!(target_os = "macos") { "macOS" } else { std::env::consts::OS };
    say!("the sandbox needs Linux, and this system is {system}", system)
}

pub struct Guard {
    pub hindrance: Option<Message>,
}

impl Guard {
    pub fn new(_: &Launch, _: &Confinement, _: u32) -> Self {
        Self { hindrance: None }
    }
}

pub enum Rules {}

impl Rules {
    pub fn of(_: &Launch, _: &Confinement) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn apply<T>(self, _: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        match self {}
    }
}
