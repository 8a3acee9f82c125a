//! Only Linux shows which files a program asks for.

use std::os::fd::{BorrowedFd, OwnedFd};

use crate::os::Watcher;

pub fn start() -> Option<OwnedFd> {
    None
}

pub fn serve(_: BorrowedFd, _: &mut Watcher) -> bool {
    false
}
