//! The socket on which a program's observer calls.

use std::fs::{self, File};
use std::io;
use std::os::unix::net::UnixListener;
pub use std::os::unix::net::UnixStream as Caller;
use std::path::{Path, PathBuf};

use super::helper::receive_descriptor;
use crate::base::hash_of;

/// On macOS no socket has a longer path.
const LONGEST: usize = 103;

pub struct Listener {
    socket: UnixListener,
    address: PathBuf,
}

/// The same for each run in `folder`.
pub fn address(folder: &Path) -> PathBuf {
    let beside = folder.with_extension("socket");
    if beside.as_os_str().len() <= LONGEST {
        return beside;
    }
    format!("/tmp/inp2out-{:032x}.socket", hash_of(folder)).into()
}

impl Listener {
    pub fn new(address: &Path) -> io::Result<Self> {
        Ok(Self { socket: UnixListener::bind(address)?, address: address.to_owned() })
    }

    pub fn accept(&mut self) -> io::Result<Caller> {
        self.socket.accept().map(|(caller, _)| caller)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.address);
    }
}

/// Ends a wait for a caller.
pub fn knock(address: &Path) {
    let _ = Caller::connect(address);
}

/// `None` if the program could not open the file.
pub fn receive_file(caller: &Caller) -> Option<File> {
    receive_descriptor(caller).ok()?.map(File::from)
}
