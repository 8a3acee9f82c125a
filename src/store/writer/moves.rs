//! How the writer moves and removes files and folders.

use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

use super::{Writer, content_of};
use crate::base::paths::{self, folder_of};
use crate::base::{explained, interrupt, say};
use crate::os::{self, Audience};
use crate::store::journal::Action;
use crate::store::{cannot_remove, create_folder_in, temporary};

impl Writer {
    /// The file must have been backed up.
    pub(in crate::store) fn remove(&self, path: &Path) -> io::Result<()> {
        self.note_removed(path)?;
        fs::remove_file(path).map_err(cannot_remove(path))
    }

    pub(in crate::store) fn note_removed(&self, path: &Path) -> io::Result<()> {
        self.keep_if_link(path);
        self.journal.note(Action::Removed, path)
    }

    /// Removes a file that needs no backup, since inp2out wrote it.
    pub fn remove_own(&self, path: &Path) -> io::Result<()> {
        self.keep(path, Audience::EVERYONE)?;
        self.remove(path)
    }

    /// Renames a file or a folder, and makes the folders on the way. Fails if `to` exists.
    pub fn rename(&self, path: &Path, to: &Path) -> io::Result<()> {
        if to.symlink_metadata().is_ok() {
            return Err(say!("{path} is not moved, because {to} already exists", path, to).into());
        }
        let rename = || {
            // With a line for each file, `undo` treats a move as it treats any other change.
            for entry in WalkDir::new(path).follow_root_links(false) {
                let entry = entry?;
                let old = entry.path();
                let new = paths::tidy(&to.join(old.strip_prefix(path).unwrap_or(old)));
                self.keep(old, Audience::EVERYONE)?;
                if old.is_dir() && !old.is_symlink() {
                    self.journal.note(Action::RemovedFolder, old)?;
                    self.journal.note(Action::MadeFolder, &new)?;
                } else {
                    self.journal.note_move(old, &new, content_of(old)?.unwrap_or(0))?;
                }
            }
            temporary::create_folders(folder_of(to))?;
            os::rename(path, to)
        };
        rename().map_err(explained(|error| say!("cannot move {path}: {error}", path, error)))
    }

    /// Removes `folder` if it is empty, and tells whether it did.
    pub fn remove_empty_folder(&self, folder: &Path) -> bool {
        folder.read_dir().is_ok_and(|mut entries| entries.next().is_none())
            && !folder.is_symlink()
            && self.keep(folder, Audience::EVERYONE).is_ok()
            && self.journal.note(Action::RemovedFolder, folder).is_ok()
            && fs::remove_dir(folder).is_ok()
    }

    /// Renames the finished file or folder `new` to `path`. Whatever was at `path` moves to the backups.
    pub fn install(&self, new: &Path, path: &Path, audience: Audience) -> io::Result<()> {
        interrupt::check()?;
        let put_new = || self.journal.note(Action::Made, path).and_then(|()| os::rename(new, path));
        if path.symlink_metadata().is_err() {
            return put_new();
        }
        audience.copy_rights(path, new)?;
        let name = Path::new(path.file_name().unwrap_or_default());
        let backup = self.place_for_backup(path, name, audience)?;
        self.journal.note_transfer(Action::Moved, path, &backup)?;
        // If the backups are on another disk, the old version waits here, from where one rename brings it back.
        let aside;
        let old = match os::rename(path, &backup) {
            Ok(()) => backup.clone(),
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                self.backups.copy_all(path, &backup)?;
                aside = create_folder_in(folder_of(path))?;
                let waiting = aside.path().join(name);
                os::rename(path, &waiting)?;
                waiting
            }
            Err(error) => return Err(say!("cannot move {path}: {error}", path, error).into()),
        };
        let Err(error) = put_new() else { return Ok(()) };
        if os::rename(&old, path).is_err() {
            return Err(say!("{error}\nThe old version is now at {old}.", error, old = backup).into());
        }
        self.journal.note_transfer(Action::Moved, &backup, path).and(Err(error))
    }
}
