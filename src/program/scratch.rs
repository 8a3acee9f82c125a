//! The folder in which a program runs once, and the files that serve as its standard streams.

use std::fs::{self, File, FileTimes};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::workspace;
use crate::base::cannot;
use crate::base::paths::folder_of;
use crate::base::resources::Limits;
use crate::os::{self, CommandLine, Finished, Launch};

/// Provided files are dated long ago, so that reading one moves its access time.
const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);

pub struct Scratch {
    folder: PathBuf,
    stdin: PathBuf,
    stdout: PathBuf,
    provided: Vec<PathBuf>,
    provided_bytes: u64,
}

impl Scratch {
    /// `room` is the most that may be written.
    pub fn new(room: u64) -> io::Result<Self> {
        workspace::folder_with_room(room).map(Self::in_folder)
    }

    pub(super) fn in_folder(folder: PathBuf) -> Self {
        let (stdin, stdout) = (folder.with_extension("stdin"), folder.with_extension("stdout"));
        Self { folder, stdin, stdout, provided: Vec::new(), provided_bytes: 0 }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Leaves the folder until the run ends.
    pub(super) fn keep(self) -> PathBuf {
        std::mem::ManuallyDrop::new(self).folder.clone()
    }

    pub fn stdin(&self) -> &Path {
        &self.stdin
    }

    pub fn stdout(&self) -> &Path {
        &self.stdout
    }

    pub fn set_stdin(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        write(&mut File::create(&self.stdin).map_err(cannot("write in", &self.folder))?)
    }

    /// Puts a file in the folder under each of `names`.
    pub fn provide(
        &mut self,
        names: &[impl AsRef<Path>],
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some(first) = names.first() else { return Ok(()) };
        let original = self.make_way_for(first.as_ref())?;
        let mut file = File::create(&original).map_err(cannot("write", &original))?;
        write(&mut file)?;
        let long_ago = SystemTime::UNIX_EPOCH + LONG_AGO;
        let _ = file.set_times(FileTimes::new().set_accessed(long_ago).set_modified(long_ago));
        let size = file.metadata()?.len();
        for name in names {
            let path = self.make_way_for(name.as_ref())?;
            // Where letter case does not count, a name may be taken by its twin.
            if path != original && path.exists() {
                continue;
            }
            if path != original && fs::hard_link(&original, &path).is_err() {
                fs::copy(&original, &path).map_err(cannot("write", &path))?;
            }
            self.provided.push(path);
            self.provided_bytes += size;
        }
        Ok(())
    }

    /// Makes the folders that `name` goes through.
    pub fn make_way_for(&self, name: &Path) -> io::Result<PathBuf> {
        let path = self.folder.join(name);
        if folder_of(&path) != self.folder {
            fs::create_dir_all(folder_of(&path)).map_err(cannot("write", &path))?;
        }
        Ok(path)
    }

    /// False also on a file system that keeps no access times.
    pub fn was_read(&self, name: &Path) -> bool {
        let accessed = self.folder.join(name).metadata().and_then(|file| file.accessed());
        accessed.is_ok_and(|time| time > SystemTime::UNIX_EPOCH + LONG_AGO + Duration::from_secs(86_400))
    }

    /// The last lines on standard output.
    pub fn last_printed(&self) -> io::Result<String> {
        let mut printed = os::Excerpt::default();
        io::copy(&mut File::open(&self.stdout)?, &mut printed)?;
        Ok(super::crash::last_lines(&printed))
    }

    /// Every file in the folder, with whether it was provided.
    pub fn files(&self) -> Vec<(PathBuf, bool)> {
        let entries = walkdir::WalkDir::new(&self.folder).min_depth(1).sort_by_file_name().into_iter();
        let files =
            entries.flatten().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
        files.map(|path| (path.clone(), self.provided.contains(&path))).collect()
    }

    pub(super) fn launch(&self, command: CommandLine, limits: Limits) -> io::Result<Finished> {
        File::options().create(true).append(true).open(&self.stdin)?;
        let [folder, stdin, stdout] = [&self.folder, &self.stdin, &self.stdout].map(Into::into);
        os::run(&Launch { command, folder, stdin, stdout, provided: self.provided_bytes, limits })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.folder).or_else(|_| fs::remove_dir_all(&self.folder));
        let _ = [&self.stdin, &self.stdout].map(fs::remove_file);
    }
}
