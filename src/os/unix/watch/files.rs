//! Shows the watcher the files that a call names, and makes the call on those that it chooses in their place.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::calls::{Call, Kind};
use super::i386;
use super::seccomp::{self, Notification};
use crate::os::access::Change;
use crate::os::{Access, Intent, Reads, Watcher};

/// What a call came to, if it was made here. `None` lets the program make it.
pub type Made = Option<io::Result<i64>>;

pub struct FileCall<'a> {
    pub listener: BorrowedFd<'a>,
    pub call: &'a Notification,
    pub known: &'a Call,
    pub reads: &'a Reads,
}

/// A path that a call names.
pub struct Named {
    pub path: PathBuf,
    is_relative: bool,
}

impl Named {
    fn show(&self, watcher: &mut Watcher, intent: Intent, change: Change, creates: bool) -> Option<PathBuf> {
        let is_relative = self.is_relative;
        watcher(&Access { path: &self.path, is_relative, is_hidden: false, intent, change, creates })
    }
}

impl FileCall<'_> {
    /// Fails if the call cannot be understood.
    pub fn show(&self, watcher: &mut Watcher) -> io::Result<Made> {
        let Some(named) = self.named(0)? else { return Ok(None) };
        self.make(&named, watcher)
    }

    /// Makes the call, if the watcher chooses another file for it.
    pub fn make(&self, named: &Named, watcher: &mut Watcher) -> io::Result<Made> {
        let after_path = &self.call.data.args[1 + usize::from(self.known.has_folder)..];
        let mut show = |intent, change| named.show(watcher, intent, change, false);
        let done = match self.known.kind {
            Kind::Open => return Ok(self.open(named, after_path[0], after_path[1], watcher)),
            Kind::OpenHow => {
                let [flags, mode] = seccomp::read_pair(self.call.pid, after_path[0])?;
                return Ok(self.open(named, flags, mode, watcher));
            }
            Kind::Create => {
                let flags = libc::O_WRONLY | libc::O_CREAT | libc::O_TRUNC;
                return Ok(self.open(named, flags as u64, after_path[0], watcher));
            }
            Kind::Probe => show(Intent::Probe, Change::None).map(|other| other.metadata().map(drop)),
            Kind::Stat if self.call.data.arch == i386::ARCHITECTURE => show(Intent::Probe, Change::None)
                .map(|other| i386::write_status(self.call.pid, after_path[0], &other, self.follows_link())),
            Kind::Stat => show(Intent::Probe, Change::None).map(|other| {
                seccomp::write_status(self.call.pid, after_path[0], &other, self.follows_link())
            }),
            Kind::Statx => show(Intent::Probe, Change::None).map(|other| {
                seccomp::write_long_status(self.call.pid, after_path[2], &other, self.follows_link())
            }),
            Kind::Run => show(Intent::Run, Change::None).map(|_| Err(io::ErrorKind::NotFound.into())),
            // Only an empty folder can be removed, so nothing is lost with it.
            Kind::Remove if self.known.has_folder && after_path[0] as i32 & libc::AT_REMOVEDIR != 0 => None,
            Kind::Remove => show(Intent::Manage, Change::Replace).map(fs::remove_file),
            Kind::Truncate => show(Intent::Manage, Change::Edit)
                .map(|other| File::options().write(true).open(other)?.set_len(after_path[0])),
            Kind::SetMode => {
                // Only a real file can be started, so a script may make one executable.
                let mode = after_path[0] as u32;
                let change = if mode & 0o111 == 0 { Change::Edit } else { Change::None };
                show(Intent::Manage, change)
                    .map(|other| fs::set_permissions(other, fs::Permissions::from_mode(mode)))
            }
            // The date tells what a program wrote from what it was given, so it stays.
            Kind::SetTimes => show(Intent::Manage, Change::None).map(|other| other.metadata().map(drop)),
            // `mkdtemp` makes its folder private.
            Kind::MakeFolder if after_path[0] & 0o077 == 0 => show(Intent::Manage, Change::Claim).and(None),
            Kind::Move | Kind::Link => self.give_name(named, watcher)?,
            Kind::MakeFolder | Kind::RemoveFolder | Kind::ReadLink | Kind::Visit | Kind::Symlink => None,
            Kind::Handler | Kind::Unseen => None,
        };
        Ok(done.map(|result| result.map(|()| 0)))
    }

    /// Tells whether the call is about the target of a link that it names.
    pub fn follows_link(&self) -> bool {
        let follows = |flags: usize| self.call.data.args[flags] & libc::AT_SYMLINK_NOFOLLOW as u64 == 0;
        match self.known.kind {
            #[cfg(target_arch = "x86_64")]
            Kind::Stat if self.known.number == libc::SYS_lstat => false,
            Kind::Stat if self.known.has_folder => follows(3),
            Kind::Statx => follows(2),
            Kind::Remove
            | Kind::RemoveFolder
            | Kind::Move
            | Kind::Link
            | Kind::MakeFolder
            | Kind::ReadLink => false,
            _ => true,
        }
    }

    /// A link to what the caller has open under this number.
    pub fn open_file(&self, number: i32) -> PathBuf {
        let pid = self.call.pid;
        if number == libc::AT_FDCWD { format!("/proc/{pid}/cwd") } else { format!("/proc/{pid}/fd/{number}") }
            .into()
    }

    fn open(&self, named: &Named, flags: u64, mode: u64, watcher: &mut Watcher) -> Made {
        let flags = flags as i32;
        let (intent, change) = opening(flags);
        let other = named.show(watcher, intent, change, flags & libc::O_CREAT != 0);
        let followed = self.reads.take_next();
        if other.is_none() && followed.is_none() {
            return None;
        }
        let access = flags & libc::O_ACCMODE;
        let mut options = File::options();
        options.read(access != libc::O_WRONLY).write(access != libc::O_RDONLY);
        // The kernel hands over no descriptor that was opened with `O_PATH`.
        let file = options
            .custom_flags(flags & !libc::O_PATH)
            .mode(mode as u32)
            .open(other.as_ref().unwrap_or(&named.path));
        Some(file.and_then(|file| {
            let number = seccomp::hand_in(self.listener, self.call, file.as_fd(), flags)?;
            if let Some(followed) = followed {
                self.reads.keep(followed, file);
            }
            Ok(number)
        }))
    }

    /// Moves a file, or links to it.
    fn give_name(&self, old: &Named, watcher: &mut Watcher) -> io::Result<Option<io::Result<()>>> {
        let Some(new) = self.named(1 + usize::from(self.known.has_folder))? else { return Ok(None) };
        let has_flags = self.known.number == libc::SYS_renameat2;
        let flags = RenameFlags::from_bits_retain(if has_flags { self.call.data.args[4] as u32 } else { 0 });
        let change = if flags.contains(RenameFlags::EXCHANGE) { Change::Edit } else { Change::Replace };
        let from = old.show(watcher, Intent::Manage, Change::Edit, false);
        let to = new.show(watcher, Intent::Manage, change, true);
        if from.is_none() && to.is_none() {
            return Ok(None);
        }
        let from = from.as_ref().unwrap_or(&old.path);
        let to = to.as_ref().unwrap_or(&new.path);
        let is_link = matches!(self.known.kind, Kind::Link);
        let result = if is_link {
            fs::hard_link(from, to)
        } else {
            renameat_with(CWD, from, CWD, to, flags).map_err(io::Error::from)
        };
        Ok(Some(match result {
            // The two names may have been on one disk, though the files in their place are not.
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                fs::copy(from, to).and_then(|_| if is_link { Ok(()) } else { fs::remove_file(from) })
            }
            result => result,
        }))
    }

    /// The path that starts at this argument. `None` if it is empty.
    pub fn named(&self, index: usize) -> io::Result<Option<Named>> {
        let pid = self.call.pid;
        let arguments = &self.call.data.args[index..];
        let mut path = read_path(pid, arguments[usize::from(self.known.has_folder)])?;
        let is_relative = path.is_relative();
        if path.as_os_str().is_empty() {
            return Ok(None);
        }
        if is_relative {
            let folder = if self.known.has_folder { arguments[0] as i32 } else { libc::AT_FDCWD };
            path = fs::read_link(self.open_file(folder))?.join(path);
        }
        Ok(Some(Named { path, is_relative }))
    }
}

fn opening(flags: i32) -> (Intent, Change) {
    let has = |flag| flags & flag == flag;
    let access = flags & libc::O_ACCMODE;
    if has(libc::O_PATH) {
        return (Intent::Probe, Change::None);
    }
    if has(libc::O_TMPFILE) {
        return (Intent::Write, Change::None);
    }
    let change = if has(libc::O_CREAT | libc::O_EXCL) {
        Change::Claim
    } else if access == libc::O_WRONLY || has(libc::O_TRUNC) || has(libc::O_APPEND | libc::O_RDWR) {
        Change::Replace
    } else if access == libc::O_RDWR || has(libc::O_CREAT) {
        Change::Edit
    } else {
        Change::None
    };
    (if has(libc::O_CREAT) || access == libc::O_WRONLY { Intent::Write } else { Intent::Read }, change)
}

fn read_path(pid: u32, address: u64) -> io::Result<PathBuf> {
    let mut buffer = [0; libc::PATH_MAX as usize];
    // Most paths are short, and copying is most of the cost.
    for room in [256, buffer.len()] {
        let count = seccomp::read_memory(pid, address, &mut buffer[..room])?;
        if let Some(end) = memchr::memchr(0, &buffer[..count]) {
            return Ok(Path::new(OsStr::from_bytes(&buffer[..end])).to_owned());
        }
    }
    Err(io::Error::from_raw_os_error(libc::ENAMETOOLONG))
}
