//! Keeps the old version of each of the user's files that a command replaces.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;
use std::{fs, io};

use super::state::{BACKUPS, KEPT};
use super::temporary;
use crate::base::paths::folder_of;
use crate::base::sync::lock;
use crate::base::{explained, say};
use crate::os::{self, Audience};

pub struct Backups {
    root: PathBuf,
    /// Its copies are to survive a power cut.
    must_last: bool,
    /// This command's folder, made when it is first needed.
    folder: Mutex<Option<PathBuf>>,
}

impl Backups {
    pub fn under(state: &Path) -> Self {
        Self { root: state.join(BACKUPS), must_last: true, folder: Mutex::new(None) }
    }

    /// For the files that only `undo` wants.
    pub fn kept_under(state: &Path) -> Self {
        Self { root: state.join(KEPT), must_last: false, folder: Mutex::new(None) }
    }

    pub fn folder(&self) -> Option<PathBuf> {
        lock(&self.folder).clone()
    }

    /// A free place for a backup. From now on, the command's backups are closed to all but `audience`.
    pub fn place_for(&self, name: &Path, audience: Audience) -> io::Result<PathBuf> {
        let find = || -> io::Result<PathBuf> {
            let mut folder = lock(&self.folder);
            let folder = match &mut *folder {
                Some(folder) => folder,
                none => none.insert(self.new_folder()?),
            };
            audience.close_folder(folder)?;
            let mut place = folder.join(name);
            while place.symlink_metadata().is_ok() {
                place.as_mut_os_string().push("~");
            }
            Ok(place)
        };
        find().map_err(explained(|error| {
            say!("cannot make a backup under {root}: {error}", root = self.root, error)
        }))
    }

    /// The copy is whole when this returns, and a backup is on the disk.
    pub fn copy(&self, path: &Path, copy: &Path) -> io::Result<()> {
        let write = || {
            fs::create_dir_all(folder_of(copy))?;
            let file = temporary::create_in(&self.root, Audience::ONLY_ME)?;
            io::copy(&mut os::open_regular(path)?, &mut file.as_file())?;
            if self.must_last {
                file.as_file().sync_all()?;
            }
            // Until it is moved, no closed folder hides the copy.
            temporary::put_in_place(file, copy)?;
            Audience::EVERYONE.copy_rights(path, copy)
        };
        write().map_err(explained(|error| say!("cannot make the backup {copy}: {error}", copy, error)))?;
        if self.must_last {
            for folder in copy.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root)) {
                os::sync_folder(folder);
            }
        }
        Ok(())
    }

    /// Gives a file that is about to lose its name another one. Copies it where there are no hard links.
    pub fn link(&self, path: &Path, place: &Path) -> io::Result<()> {
        let link = || fs::hard_link(path, place);
        let linked = link().or_else(|_| fs::create_dir_all(folder_of(place)).and_then(|()| link()));
        linked.or_else(|_| self.copy(path, place))
    }

    /// Copies a file or a whole folder.
    pub fn copy_all(&self, path: &Path, place: &Path) -> io::Result<()> {
        if !path.is_dir() {
            return self.copy(path, place);
        }
        fs::create_dir_all(place)?;
        for entry in path.read_dir()? {
            let name = entry?.file_name();
            self.copy_all(&path.join(&name), &place.join(&name))?;
        }
        Audience::EVERYONE.copy_rights(path, place)
    }

    pub fn root(&self) -> &Path {
        &self.root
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

/// When a command made this folder. Its name tells, since copying changes its date.
pub fn time_of(folder: &Path) -> Option<SystemTime> {
    let (day, rest) = folder.file_name()?.to_str()?.split_once('T')?;
    let (time, _attempt) = rest.split_once('Z')?;
    humantime::parse_rfc3339(&format!("{day}T{}Z", time.replace('-', ":"))).ok()
}
