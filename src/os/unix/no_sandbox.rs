//! Only Linux confines programs.

use std::io;
use std::os::fd::OwnedFd;

use crate::os::{Confinement, Launch};

pub fn start() -> Option<OwnedFd> {
    None
}

pub struct Guard;

impl Guard {
    pub fn new(_: &Confinement, _: u32) -> Self {
        Self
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
