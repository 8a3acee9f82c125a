//! Opening and locking files. Windows itself knows which files are open, so few locks are needed.

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;

use crate::base::{interrupt, say};
use crate::os::FOLDER_LOCK;

/// Enough for a virus scanner or an indexer to let go.
const BRIEFLY: Duration = Duration::from_secs(1);
const IN_USE: [u32; 2] = [ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION];
/// To replace an open file, or to make one that is still being deleted, is "denied".
const IN_THE_WAY: [u32; 3] = [ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION, ERROR_ACCESS_DENIED];

pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    retry(&IN_USE, BRIEFLY, || File::open(path))
}

/// An open file cannot be opened exclusively, which is all that [`remove_if_abandoned`] asks.
pub fn hold(_: &File) -> io::Result<bool> {
    Ok(true)
}

pub fn remove_if_abandoned(path: &Path) -> io::Result<bool> {
    drop(File::options().read(true).share_mode(0).open(path)?);
    fs::remove_file(path).map(|()| true)
}

/// Replaces even a read-only file, as other systems do.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let protected = to.symlink_metadata().map(|old| old.permissions()).ok().filter(fs::Permissions::readonly);
    if let Some(mut writable) = protected.clone() {
        #[expect(clippy::permissions_set_readonly_false, reason = "it is one attribute here")]
        writable.set_readonly(false);
        fs::set_permissions(to, writable)?;
    }
    retry(&IN_THE_WAY, BRIEFLY, || fs::rename(from, to)).inspect_err(|_| {
        let _ = protected.map(|permissions| fs::set_permissions(to, permissions));
    })
}

pub fn create_at_once(_: &Path, _: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Only a name makes a file a program here.
pub fn make_executable(_: &File) -> io::Result<()> {
    Ok(())
}

/// `None`: any program can set a file's times back here.
pub fn change_stamp(_: &fs::Metadata) -> Option<(SystemTime, u64)> {
    None
}

/// A folder inherits the rights of the user's profile.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

/// The system removes the file when it is closed, even by a kill.
pub type FolderLock = File;

/// Waits for other runs to be done with `folder`, and keeps them out until the result is dropped.
/// `None` if this user can change nothing in the folder.
pub fn lock_folder(folder: &Path) -> io::Result<Option<FolderLock>> {
    let mut options = File::options();
    options.write(true).create(true).truncate(false).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    let is_denied = |error: &io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    let is_read_only = || {
        let probe = tempfile::Builder::new().prefix(".inp2out-").suffix(".tmp").tempfile_in(folder);
        probe.is_err_and(|error| is_denied(&error))
    };
    let take = || match options.open(folder.join(FOLDER_LOCK)) {
        Err(error) if is_denied(&error) && is_read_only() => Ok(None),
        opened => opened.map(Some),
    };
    // The other run may be backing up a large test over the network.
    retry(&IN_THE_WAY, 60 * BRIEFLY, take)
}

/// NTFS journals names by itself.
pub fn sync_folder(_: &Path) {}

fn retry<T>(codes: &[u32], patience: Duration, mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let deadline = Instant::now() + patience;
    loop {
        match action() {
            Err(error) if error.raw_os_error().is_some_and(|code| codes.contains(&code.cast_unsigned())) => {
                if Instant::now() > deadline || interrupt::requested() {
                    let message = say!(
                        "{error}\n\
                             If another program has the file open, close it and run the command again.",
                        error
                    );
                    return Err(io::Error::new(error.kind(), message));
                }
                std::thread::sleep(Duration::from_millis(20));
            }
            result => return result,
        }
    }
}
