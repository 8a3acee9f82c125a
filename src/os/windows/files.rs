//! Opening and locking files. Windows itself knows which files are open, so few locks are needed.

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;

/// Without the `\\?\` prefix where possible: people and compilers do not know it.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// An open file cannot be opened exclusively, which is all that [`remove_if_abandoned`] asks.
pub fn hold(_: &File) -> io::Result<bool> {
    Ok(true)
}

pub fn remove_if_abandoned(path: &Path) -> io::Result<()> {
    drop(File::options().read(true).share_mode(0).open(path)?);
    fs::remove_file(path)
}

/// Waits for other runs to be done with `folder`, and keeps them out until the result is dropped.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    retry_while_locked(Duration::from_secs(10), || options.open(folder.join(".inp2out.lock")))
}

/// NTFS journals names by itself.
pub fn sync_folder(_: &Path) {}

fn retry_while_locked<T>(patience: Duration, mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let deadline = std::time::Instant::now() + patience;
    loop {
        match action() {
            Err(error) if is_locked(&error) && std::time::Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(20));
            }
            result => return result,
        }
    }
}

fn is_locked(error: &io::Error) -> bool {
    use windows_sys::Win32::Foundation::{
        ERROR_ACCESS_DENIED, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION,
    };
    let code = error.raw_os_error().map(i32::cast_unsigned);
    matches!(code, Some(ERROR_ACCESS_DENIED | ERROR_LOCK_VIOLATION | ERROR_SHARING_VIOLATION))
}
