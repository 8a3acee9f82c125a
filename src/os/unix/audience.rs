//! Who may read a file: its mode, its group and its owner.
//!
//! Some file systems, such as FAT, have none of these to set, so a failure to set them is no error.

use std::fs::{self, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

/// The users who may read a file, or enter a folder. `None` is everyone whom the umask admits.
#[derive(Clone, Copy, PartialEq)]
pub struct Audience(Option<Circle>);

#[derive(Clone, Copy, PartialEq)]
struct Circle {
    /// `None` is the user of this command.
    owner: Option<u32>,
    group: Option<u32>,
    /// The group's part of a new file's mode.
    group_rights: u32,
}

impl Audience {
    pub const EVERYONE: Self = Self(None);
    pub const ONLY_ME: Self = Self(Some(Circle { owner: None, group: None, group_rights: 0 }));

    pub fn of(found: &Metadata) -> Self {
        let needed = if found.is_dir() { 0o011 } else { 0o044 };
        if found.mode() & needed == needed {
            return Self::EVERYONE;
        }
        let group = if found.mode() & needed & 0o070 != 0 { Some(found.gid()) } else { None };
        Self(Some(Circle { owner: Some(found.uid()), group, group_rights: found.mode() & 0o020 | 0o040 }))
    }

    /// The users who are in both audiences.
    pub fn and(self, other: Self) -> Self {
        let (Some(first), Some(second)) = (self.0, other.0) else { return Self(self.0.or(other.0)) };
        Self(Some(Circle {
            owner: if first.owner == second.owner { first.owner } else { None },
            group: if first.group == second.group { first.group } else { None },
            group_rights: first.group_rights & second.group_rights,
        }))
    }

    fn includes(self, other: Self) -> bool {
        let Some(outer) = self.0 else { return true };
        other.0.is_some_and(|inner| inner.group.is_none() || inner.group == outer.group)
    }

    /// Makes a new file that nobody else could open at any moment.
    pub fn create(self, path: &Path) -> io::Result<File> {
        let Some(circle) = self.0 else { return File::create_new(path) };
        let file = OpenOptions::new().read(true).write(true).create_new(true).mode(0o600).open(path)?;
        circle.take(&file, 0o600 | circle.group_rights);
        Ok(file)
    }

    pub fn create_folder(self, path: &Path) -> io::Result<()> {
        let Some(circle) = self.0 else { return fs::create_dir(path) };
        fs::DirBuilder::new().mode(if circle.group.is_some() { 0o770 } else { 0o700 }).create(path)?;
        let folder = open_entry(path)?;
        circle.take(&folder, folder.metadata()?.mode());
        Ok(())
    }

    /// Closes an existing folder to all other users.
    pub fn close_folder(self, path: &Path) -> io::Result<()> {
        let folder = open_entry(path)?;
        let found = folder.metadata()?;
        if !self.includes(Self::of(&found))
            && let Some(circle) = self.and(Self::of(&found)).0
        {
            circle.take(&folder, found.mode());
        }
        Ok(())
    }

    /// Gives `new` the mode, the group and the owner of `old`, unless that would open it to other users than these.
    pub fn copy_rights(self, old: &Path, new: &Path) -> io::Result<()> {
        let Ok(found) = old.metadata() else { return Ok(()) };
        let file = open_entry(new)?;
        let made = file.metadata()?;
        if found.is_dir() != made.is_dir() || !self.includes(Self::of(&found)) {
            return Ok(());
        }
        let mut mode = found.mode() & if found.is_dir() { 0o7777 } else { 0o777 };
        if made.gid() == found.gid() || fchown(&file, None, Some(found.gid())).is_ok() {
            copy_access_list(old, &file);
        } else {
            // The file stays in another group, which gets no more than everyone had.
            mode &= !0o070 | (mode & 0o007) << 3;
        }
        let _ = file.set_permissions(Permissions::from_mode(mode));
        let _ = fchown(&file, Some(found.uid()), None); // Only root may give a file away.
        Ok(())
    }
}

impl Circle {
    /// Gives `file` to this circle, with no more rights than `mode` has.
    fn take(self, file: &File, mode: u32) {
        let has_group = self.group.is_some() && fchown(file, None, self.group).is_ok();
        let kept = if has_group { 0o7770 } else { 0o7700 };
        let _ = file.set_permissions(Permissions::from_mode(mode & kept));
        let _ = fchown(file, self.owner, None); // Only root may give a file away.
    }
}

fn open_entry(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).custom_flags(libc::O_NOFOLLOW).open(path)
}

/// Where a file has an access list, the group's part of its mode only limits that list.
#[cfg(target_os = "linux")]
fn copy_access_list(old: &Path, new: &File) {
    use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
    const NAME: &str = "system.posix_acl_access";
    let mut list = [0u8; 4096];
    let _ = match getxattr(old, NAME, &mut list[..]) {
        Ok(length) => fsetxattr(new, NAME, &list[..length], XattrFlags::empty()),
        Err(_) => fremovexattr(new, NAME),
    };
}

#[cfg(not(target_os = "linux"))]
fn copy_access_list(_: &Path, _: &File) {}
