//! Locks that also work on a network share.
//!
//! On SMB a lock forbids every other handle to read or write the bytes that it covers. On NFS a lock on a folder holds
//! on one machine only. So a lock covers one byte far past the end of a file, and a folder is locked by a file in it.
#![allow(unsafe_code)]

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::files::open_without_waiting;
use crate::os::FOLDER_LOCK;

/// A folder's lock that cannot be waited for is left from a kill, if it stands this long.
const PATIENCE: Duration = Duration::from_secs(10);

/// Marks a new file as in use for as long as it is open. False if another run removed it first.
pub fn hold(file: &File) -> io::Result<bool> {
    let _ = lock(file, libc::F_OFD_SETLKW, libc::F_WRLCK as _); // Some network file systems have no locks.
    match file.metadata() {
        Err(error) if error.kind() == ErrorKind::StaleNetworkFileHandle => Ok(false),
        found => Ok(found?.nlink() > 0),
    }
}

/// Removes a file if no live process [holds](hold) it, and tells whether it did.
pub fn remove_if_abandoned(path: &Path) -> io::Result<bool> {
    const SURELY_DEAD: Duration = Duration::from_secs(24 * 60 * 60);
    let (file, kind) = match open_to_lock(path) {
        Ok(file) => (file, libc::F_WRLCK),
        Err(_) => (open_without_waiting(path)?, libc::F_RDLCK),
    };
    // Earlier releases lock the whole file.
    if let Err(TryLockError::WouldBlock) = file.try_lock_shared() {
        return Ok(false);
    }
    let _ = file.unlock();
    let is_abandoned = match lock(&file, libc::F_OFD_SETLK, kind as _) {
        Ok(()) => path.is_symlink() || is_at(&file, path),
        Err(error) if matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::EACCES)) => false,
        Err(_) => file.metadata()?.modified()?.elapsed().is_ok_and(|age| age > SURELY_DEAD),
    };
    if is_abandoned { fs::remove_file(path).map(|()| true) } else { Ok(false) }
}

/// Dropping it removes the file, and only then lets the next run in.
pub struct FolderLock {
    path: PathBuf,
    file: File,
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path) {
            let _ = fs::remove_file(&self.path); // Else it goes with the other leftovers.
        }
    }
}

/// Waits for other runs to be done with `folder`, and keeps them out until the result is dropped.
/// `None` if this user can change nothing in the folder.
pub fn lock_folder(folder: &Path) -> io::Result<Option<FolderLock>> {
    let path = folder.join(FOLDER_LOCK);
    let mut last_seen = None;
    let mut since = Instant::now();
    loop {
        let opened = match File::create_new(&path) {
            Ok(file) => {
                // Other users of the folder must be able to wait for it.
                let _ = file.set_permissions(fs::Permissions::from_mode(0o666));
                // Where there are no locks, the folder belongs to the run that made the file.
                let _ = lock(&file, libc::F_OFD_SETLKW, libc::F_WRLCK as _);
                Ok(file)
            }
            Err(error) => match error.kind() {
                ErrorKind::AlreadyExists => open_to_lock(&path)
                    .and_then(|file| lock(&file, libc::F_OFD_SETLKW, libc::F_WRLCK as _).map(|()| file)),
                ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => return Ok(None),
                // SMB answers so while the file is being removed, or is open on Windows.
                ErrorKind::NotFound | ErrorKind::ResourceBusy if folder.is_dir() => Err(error),
                _ => return Err(error),
            },
        };
        let error = match opened {
            Ok(file) if is_at(&file, &path) => return Ok(Some(FolderLock { path, file })),
            opened => opened.err(),
        };
        let seen = path.symlink_metadata().ok().map(|file| (file.ino(), file.mtime(), file.mtime_nsec()));
        if seen != last_seen {
            last_seen = seen;
            since = Instant::now();
        } else if since.elapsed() > PATIENCE {
            let error = error.ok_or(ErrorKind::ResourceBusy)?;
            fs::remove_file(&path).map_err(|_| error)?;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn open_to_lock(path: &Path) -> io::Result<File> {
    let flags = libc::O_NONBLOCK | libc::O_NOCTTY | libc::O_NOFOLLOW;
    File::options().read(true).write(true).custom_flags(flags).open(path)
}

/// The last holder may have removed the file, and another run may have made a new one.
fn is_at(file: &File, path: &Path) -> bool {
    match (file.metadata(), path.symlink_metadata()) {
        (Ok(open), Ok(named)) => open.ino() == named.ino(),
        _ => false,
    }
}

/// The lock belongs to this handle, so it keeps other threads out too.
fn lock(file: &File, command: libc::c_int, kind: libc::c_short) -> io::Result<()> {
    // SAFETY: the structure holds only numbers.
    let mut range: libc::flock = unsafe { std::mem::zeroed() };
    range.l_type = kind;
    range.l_start = libc::off_t::MAX / 2;
    range.l_len = 1;
    // SAFETY: the file is open, and these commands take that structure.
    while unsafe { libc::fcntl(file.as_raw_fd(), command, &range) } != 0 {
        let error = io::Error::last_os_error();
        if error.kind() != ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}
