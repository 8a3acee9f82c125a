//! A pipe that a program opens by its name.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_FIRST_PIPE_INSTANCE, PIPE_ACCESS_DUPLEX};
use windows_sys::Win32::System::Pipes::{ConnectNamedPipe, CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS};

use super::calls::wide;
use crate::base::hash_of;
use crate::base::sync::lock;

const BUFFER: u32 = 1 << 16;

pub struct NamedPipe {
    name: PathBuf,
    end: Mutex<Option<File>>,
}

impl NamedPipe {
    /// Pipes have a folder of their own here, so `path` only makes the name unique.
    pub fn new(path: PathBuf, _is_input: bool) -> io::Result<Self> {
        let name = PathBuf::from(format!(r"\\.\pipe\inp2out-{:032x}", hash_of(path)));
        let access = PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let mode = PIPE_REJECT_REMOTE_CLIENTS;
        // SAFETY: the name ends in a zero, and the attributes may be null.
        let handle =
            unsafe { CreateNamedPipeW(wide(&name).as_ptr(), access, mode, 1, BUFFER, BUFFER, 0, null()) };
        if handle == INVALID_HANDLE_VALUE {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the handle is open, and has no other owner.
        Ok(Self { name, end: Some(unsafe { File::from_raw_handle(handle) }).into() })
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Waits until the program opens its end, and returns the other.
    pub fn connect(&self) -> io::Result<File> {
        let end = lock(&self.end).take().ok_or(io::ErrorKind::NotConnected)?;
        // It also fails if the program came first, or has gone. Reading and writing tell those apart.
        // SAFETY: the handle is an open pipe, which was not made for overlapped use.
        unsafe { ConnectNamedPipe(end.as_raw_handle(), null_mut()) };
        Ok(end)
    }

    /// Ends a wait for a program that will not come.
    pub fn knock(&self) {
        let _ = File::open(&self.name);
    }
}
