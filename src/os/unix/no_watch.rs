//! Only Linux shows which files a program asks for.

use std::os::fd::{BorrowedFd, OwnedFd};

use super::sandbox::Guard;
use super::signals::Sent;
use crate::os::{Reads, Watcher};

pub fn start() -> Option<OwnedFd> {
    None
}

pub fn can_read_memory(_: u32) -> bool {
    false
}

pub fn hand_over_directly(_: BorrowedFd) {}

#[derive(Default)]
pub struct Watch {
    _private: (),
}

impl Watch {
    pub fn serve(
        &mut self,
        _: BorrowedFd,
        _: Option<&mut Guard>,
        _: &mut Sent,
        _: &mut Watcher,
        _: &Reads,
    ) -> bool {
        false
    }

    pub fn require_undisturbed(&self) -> std::io::Result<()> {
        Ok(())
    }
}
