//! Keeps the old version of each of the user's files that a run replaces.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use crate::base::cannot;
use crate::base::paths::folder_of;
use crate::os;

pub struct Backups {
    root: PathBuf,
    /// This run's own folder, made when it is first needed.
    folder: Mutex<Option<PathBuf>>,
}

impl Backups {
    pub fn under(state: &Path) -> Self {
        Self { root: state.join("replaced"), folder: Mutex::new(None) }
    }

    /// Where this run's backups are, if it made any.
    pub fn folder(&self) -> Option<PathBuf> {
        self.folder.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Copies `path` to `name` in this run's folder. The copy is on the disk when this returns.
    pub fn keep(&self, path: &Path, name: &Path) -> io::Result<()> {
        let copy = self.own_folder().map_err(cannot("make a backup under", &self.root))?.join(name);
        let write = || {
            fs::create_dir_all(folder_of(&copy))?;
            let mut file = File::create(&copy)?;
            io::copy(&mut os::open_regular(path)?, &mut file)?;
            file.sync_all()
        };
        if let Err(error) = write() {
            let _ = fs::remove_file(&copy);
            return Err(cannot("make the backup", &copy)(error));
        }
        copy.ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(&self.root))
            .for_each(os::sync_folder);
        Ok(())
    }

    /// Moves a file or a whole folder to `name` in this run's folder. From another disk it is copied, and left whole.
    pub fn take(&self, path: &Path, name: &Path) -> io::Result<()> {
        let place = self.own_folder().map_err(cannot("make a backup under", &self.root))?.join(name);
        match os::rename(path, &place) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {}
            moved => return moved.map_err(cannot("move", path)),
        }
        if !path.symlink_metadata()?.is_dir() {
            return self.keep(path, name);
        }
        for entry in walkdir::WalkDir::new(path) {
            let entry = entry?;
            if let (false, Ok(relative)) = (entry.file_type().is_dir(), entry.path().strip_prefix(path)) {
                self.keep(entry.path(), &name.join(relative))?;
            }
        }
        Ok(())
    }

    fn own_folder(&self) -> io::Result<PathBuf> {
        let mut own = self.folder.lock().unwrap_or_else(PoisonError::into_inner);
        let mut attempt = 1;
        loop {
            if let Some(folder) = &*own {
                return Ok(folder.clone());
            }
            fs::create_dir_all(&self.root)?;
            let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(':', "-");
            let folder = self.root.join(if attempt == 1 { time } else { format!("{time}-{attempt}") });
            match fs::create_dir(&folder) {
                Ok(()) => *own = Some(folder),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                Err(error) => return Err(error),
            }
        }
    }
}
