//! A pipe that a program opens by its name.

use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

pub struct NamedPipe {
    path: PathBuf,
    is_input: bool,
}

impl NamedPipe {
    /// `is_input` tells that the program reads the pipe.
    pub fn new(path: PathBuf, is_input: bool) -> io::Result<Self> {
        let name = std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?;
        #[allow(unsafe_code)]
        // SAFETY: the name ends in a zero. `rustix` lacks this call on macOS.
        let is_made = unsafe { libc::mkfifo(name.as_ptr(), 0o600) } == 0;
        if is_made { Ok(Self { path, is_input }) } else { Err(io::Error::last_os_error()) }
    }

    pub fn name(&self) -> &Path {
        &self.path
    }

    /// Waits until the program opens its end, and returns the other.
    pub fn connect(&self) -> io::Result<File> {
        File::options().write(self.is_input).read(!self.is_input).open(&self.path)
    }

    /// Ends a wait for a program that will not come.
    pub fn knock(&self) {
        let _ = File::options().read(true).write(true).custom_flags(libc::O_NONBLOCK).open(&self.path);
    }
}
