//! Safe forms of the system calls on names, disks and the command line.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;

use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar, lstrlenW};
use windows_sys::Win32::Storage::FileSystem::{GetDiskFreeSpaceExW, GetShortPathNameW};
use windows_sys::Win32::System::Environment::GetCommandLineW;

const LONGEST: usize = 1024;

pub fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

pub fn free_space(folder: &Path) -> Option<u64> {
    let mut free = 0;
    // SAFETY: the path ends in a zero, and the other results may be null.
    let is_done = unsafe { GetDiskFreeSpaceExW(wide(folder).as_ptr(), &mut free, null_mut(), null_mut()) };
    (is_done != 0).then_some(free)
}

/// The same path in MS-DOS names, if the disk keeps such names.
pub fn short_path(path: &Path) -> Option<PathBuf> {
    let mut short = [0; LONGEST];
    // SAFETY: the path ends in a zero, and the buffer has the length given.
    let length = unsafe { GetShortPathNameW(wide(path).as_ptr(), short.as_mut_ptr(), LONGEST as u32) };
    Some(OsString::from_wide(short.get(..length as usize).filter(|short| !short.is_empty())?).into())
}

/// What these bytes mean in the system's code page.
pub fn from_code_page(bytes: &[u8]) -> Option<String> {
    let mut text = [0; LONGEST];
    let count = bytes.len().try_into().ok()?;
    // SAFETY: both buffers have the lengths given.
    let length =
        unsafe { MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), count, text.as_mut_ptr(), LONGEST as i32) };
    String::from_utf16(&text[..length as usize]).ok().filter(|text| !text.is_empty())
}

pub fn command_line() -> Vec<u16> {
    // SAFETY: the text ends in a zero, and lasts as long as the process.
    unsafe {
        let start = GetCommandLineW();
        std::slice::from_raw_parts(start, lstrlenW(start) as usize).to_vec()
    }
}
