//! The pipe on which a program's observer calls.
#![allow(unsafe_code)]

pub use std::fs::File as Caller;
use std::fs::File;
use std::io::{self, Read};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut, without_provenance_mut};

use windows_sys::Win32::Foundation::{DUPLICATE_SAME_ACCESS, DuplicateHandle, INVALID_HANDLE_VALUE};
use windows_sys::Win32::Storage::FileSystem::PIPE_ACCESS_DUPLEX;
use windows_sys::Win32::System::Pipes::{
    ConnectNamedPipe, CreateNamedPipeW, GetNamedPipeClientProcessId, PIPE_REJECT_REMOTE_CLIENTS,
    PIPE_UNLIMITED_INSTANCES,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcess, PROCESS_DUP_HANDLE};

use super::calls::wide;
use crate::base::hash_of;

const BUFFER: u32 = 1 << 13;

pub struct Listener {
    address: PathBuf,
    /// The instance of the pipe that the next caller gets.
    waiting: File,
}

pub fn address(folder: &Path) -> PathBuf {
    format!(r"\\.\pipe\inp2out-observer-{:032x}", hash_of(folder)).into()
}

impl Listener {
    pub fn new(address: &Path) -> io::Result<Self> {
        Ok(Self { address: address.to_owned(), waiting: new_instance(address)? })
    }

    pub fn accept(&mut self) -> io::Result<Caller> {
        // It also fails if the caller came first, or has gone. Reading tells those apart.
        // SAFETY: the handle is an open pipe, which was not made for overlapped use.
        unsafe { ConnectNamedPipe(self.waiting.as_raw_handle(), null_mut()) };
        Ok(std::mem::replace(&mut self.waiting, new_instance(&self.address)?))
    }
}

fn new_instance(address: &Path) -> io::Result<File> {
    let name = wide(address);
    let mode = PIPE_REJECT_REMOTE_CLIENTS;
    // SAFETY: the name ends in a zero, and the attributes may be null.
    let handle = unsafe {
        CreateNamedPipeW(
            name.as_ptr(),
            PIPE_ACCESS_DUPLEX,
            mode,
            PIPE_UNLIMITED_INSTANCES,
            BUFFER,
            BUFFER,
            0,
            null(),
        )
    };
    if handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is open, and has no other owner.
    Ok(unsafe { File::from_raw_handle(handle) })
}

/// Ends a wait for a caller. If the pipe is busy, that wait is over anyway.
pub fn knock(address: &Path) {
    let _ = File::open(address);
}

/// `None` if the program could not open the file. It sends its handle, and waits until `caller` is dropped.
pub fn receive_file(mut caller: &Caller) -> Option<File> {
    let mut bytes = [0; 8];
    caller.read_exact(&mut bytes).ok()?;
    let theirs = without_provenance_mut(u64::from_le_bytes(bytes) as usize);
    let mut id = 0;
    let mut copy = null_mut();
    // SAFETY: the system checks the program's handle, and each handle that it returns is new.
    unsafe {
        GetNamedPipeClientProcessId(caller.as_raw_handle(), &mut id);
        let process = OpenProcess(PROCESS_DUP_HANDLE, 0, id);
        if process.is_null() {
            return None;
        }
        let process = OwnedHandle::from_raw_handle(process);
        let ours = GetCurrentProcess();
        if DuplicateHandle(process.as_raw_handle(), theirs, ours, &mut copy, 0, 0, DUPLICATE_SAME_ACCESS) == 0
        {
            return None;
        }
        Some(File::from_raw_handle(copy))
    }
}
