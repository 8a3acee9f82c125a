//! Opening and syncing files.

pub use std::fs::rename;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::base::say;

/// Opening a named pipe would otherwise wait for a writer.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY).open(path)
}

pub fn make_executable(file: &File) -> io::Result<()> {
    let mode = file.metadata()?.mode();
    file.set_permissions(fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

/// When a file last changed, by a clock that its owner cannot set back, and which file it is.
pub fn change_stamp(file: &fs::Metadata) -> Option<(SystemTime, u64)> {
    let since = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
    Some((SystemTime::UNIX_EPOCH.checked_add(since)?, file.ino()))
}

/// Makes `folder` if need be, and closes it to other users. Fails if another user could have put files in it.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = folder.symlink_metadata()?;
    let is_private = found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o022 == 0;
    if !is_private {
        return Err(say!("other users can write in the folder").into());
    }
    super::Audience::ONLY_ME.close_folder(folder)
}

/// Makes the names in `folder` survive a power cut, where its file system can.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|handle| handle.sync_all());
}

/// The bytes that can still be written in `folder`.
pub fn free_space(folder: &Path) -> Option<u64> {
    // Some file systems report no size at all.
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Makes a new file appear whole with one change to its folder, where a temporary name takes three.
/// Fails if the name is taken, the folder is missing, or the system cannot do it.
#[cfg(target_os = "linux")]
pub fn create_at_once(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};
    let folder = crate::base::paths::folder_of(path);
    let mut file = File::options().write(true).custom_flags(libc::O_TMPFILE).open(folder)?;
    file.write_all(bytes)?;
    Ok(linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
pub fn create_at_once(_: &Path, _: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
