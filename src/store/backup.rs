//! Keeps the old version of each of the user's files that a command replaces.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use crate::base::paths::folder_of;
use crate::base::sync::lock;
use crate::base::{explained, say};
use crate::os;

pub struct Backups {
    root: PathBuf,
    /// This command's folder, made when it is first needed.
    folder: Mutex<Option<PathBuf>>,
}

impl Backups {
    pub fn under(state: &Path) -> Self {
        Self { root: state.join("replaced"), folder: Mutex::new(None) }
    }

    pub fn folder(&self) -> Option<PathBuf> {
        lock(&self.folder).clone()
    }

    pub fn place_for(&self, name: &Path) -> io::Result<PathBuf> {
        let mut folder = lock(&self.folder);
        if let Some(folder) = &*folder {
            return Ok(folder.join(name));
        }
        let explain = |error| say!("cannot make a backup under {root}: {error}", root = self.root, error);
        Ok(folder.insert(self.new_folder().map_err(explained(explain))?).join(name))
    }

    /// The copy is on the disk when this returns.
    pub fn copy(&self, path: &Path, copy: &Path) -> io::Result<()> {
        let write = || {
            fs::create_dir_all(folder_of(copy))?;
            let mut file = File::create(copy)?;
            io::copy(&mut os::open_regular(path)?, &mut file)?;
            file.sync_all()
        };
        let written = write().inspect_err(|_| drop(fs::remove_file(copy)));
        written.map_err(explained(|error| say!("cannot make the backup {copy}: {error}", copy, error)))?;
        for folder in copy.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root)) {
            os::sync_folder(folder);
        }
        Ok(())
    }

    /// Moves a file or a whole folder to `place`. From another disk it is copied, and left whole.
    pub fn take(&self, path: &Path, place: &Path) -> io::Result<()> {
        match os::rename(path, place) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {}
            moved => {
                return moved.map_err(explained(|error| say!("cannot move {path}: {error}", path, error)));
            }
        }
        if !path.symlink_metadata()?.is_dir() {
            return self.copy(path, place);
        }
        for entry in walkdir::WalkDir::new(path) {
            let entry = entry?;
            if !entry.file_type().is_dir()
                && let Ok(relative) = entry.path().strip_prefix(path)
            {
                self.copy(entry.path(), &place.join(relative))?;
            }
        }
        Ok(())
    }

    fn new_folder(&self) -> io::Result<PathBuf> {
        fs::create_dir_all(&self.root)?;
        let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(':', "-");
        let mut folder = self.root.join(&time);
        for attempt in 2.. {
            match fs::create_dir(&folder) {
                Ok(()) => break,
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                Err(_) => folder = self.root.join(format!("{time}-{attempt}")),
            }
        }
        Ok(folder)
    }
}
