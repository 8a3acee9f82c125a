//! The folder in which a program runs once, and the files that serve as its standard streams.

use std::fs::{self, File, FileTimes};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use super::workspace;
use crate::base::cannot;
use crate::base::names::with_slashes;
use crate::base::paths::folder_of;
use crate::base::resources::Limits;
use crate::base::wording::printable;
use crate::os::{self, CommandLine, Finished, LONG_AGO, Launch, is_recent};

pub struct Scratch {
    folder: PathBuf,
    stdin: PathBuf,
    stdout: PathBuf,
    /// A file for all of standard error, of which otherwise only both ends are kept.
    pub errors: Option<PathBuf>,
    /// For a generator: what stands in for the clock.
    pub seed: Option<u32>,
    /// To the other side of a dialogue.
    pub line: Option<os::Line>,
    /// Another folder that the program is told of, and may use also in the sandbox.
    pub neighbour: Option<PathBuf>,
    provided: Vec<PathBuf>,
    /// Further names of files that the program wrote itself.
    aliases: Vec<PathBuf>,
    provided_bytes: u64,
}

impl Scratch {
    /// `room` is the most that may be written.
    pub fn new(room: u64) -> io::Result<Self> {
        workspace::folder_with_room(room).map(Self::in_folder)
    }

    pub(super) fn in_folder(folder: PathBuf) -> Self {
        let (stdin, stdout) = (folder.with_extension("stdin"), folder.with_extension("stdout"));
        Self {
            folder,
            stdin,
            stdout,
            errors: None,
            line: None,
            seed: None,
            neighbour: None,
            provided: Vec::new(),
            aliases: Vec::new(),
            provided_bytes: 0,
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Leaves the folder until the run ends.
    pub(super) fn keep(self) -> PathBuf {
        std::mem::ManuallyDrop::new(self).folder.clone()
    }

    pub fn stdout(&self) -> &Path {
        &self.stdout
    }

    pub fn set_stdin(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut file = File::create(&self.stdin).map_err(cannot("write in", &self.folder))?;
        write(&mut file).map(|()| date_long_ago(&file))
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
        date_long_ago(&file);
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

    /// Gives a file in the folder another name.
    pub fn provide_again(&mut self, file: &Path, name: &Path) -> io::Result<()> {
        let path = self.make_way_for(name)?;
        fs::hard_link(file, &path)
            .or_else(|_| fs::copy(file, &path).map(drop))
            .map_err(cannot("write", &path))?;
        self.provided_bytes += path.metadata()?.len();
        self.aliases.extend((!self.provided.iter().any(|own| own == file)).then(|| path.clone()));
        self.provided.push(path);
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
        self.folder.join(name).metadata().and_then(|file| file.accessed()).is_ok_and(is_recent)
    }

    /// For a program that opened its standard input again, or was stopped. On Windows our own opening can leave that trace.
    pub fn was_stdin_read(&self) -> bool {
        cfg!(unix) && self.was_read(&self.stdin)
    }

    /// Tells whether the program has written to a file that was provided.
    pub fn was_changed(&self, path: &Path) -> bool {
        let is_alias = || self.aliases.iter().any(|alias| alias == path);
        path.metadata().and_then(|file| file.modified()).is_ok_and(is_recent) && !is_alias()
    }

    /// Tells whether reading a file leaves a trace here.
    pub fn keeps_access_times(&self) -> bool {
        static KNOWN: Mutex<Vec<(PathBuf, bool)>> = Mutex::new(Vec::new());
        let (root, mut known) =
            (folder_of(&self.folder), KNOWN.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(&(_, keeps)) = known.iter().find(|(other, _)| other == root) {
            return keeps;
        }
        let probe = root.join("read-me");
        let written =
            File::create(&probe).and_then(|mut file| file.write_all(b"\n").map(|()| date_long_ago(&file)));
        let keeps = written.and_then(|()| fs::read(&probe)).is_ok() && self.was_read(&probe);
        known.push((root.to_owned(), keeps));
        keeps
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

    /// The files that the program has made or changed, each with its name.
    pub fn written(&self) -> Vec<(String, PathBuf)> {
        let own =
            self.files().into_iter().filter(|(path, is_provided)| !is_provided || self.was_changed(path));
        own.map(|(path, _)| (with_slashes(path.strip_prefix(&self.folder).unwrap_or(&path)), path)).collect()
    }

    pub(super) fn launch(&self, command: CommandLine, limits: Limits) -> io::Result<Launch> {
        File::options().create(true).append(true).open(&self.stdin)?;
        let [folder, stdin, stdout] = [&self.folder, &self.stdin, &self.stdout].map(Into::into);
        let stderr = self.errors.clone().map(Into::into);
        Ok(Launch {
            command,
            folder,
            stdin,
            stdout,
            stderr,
            limits,
            line: self.line.clone(),
            confinement: None,
        })
    }

    /// Fails if the disk may have been full during the run. Few programs notice a failed write.
    pub(super) fn require_room(&self, finished: &Finished) -> io::Result<()> {
        static LARGEST: AtomicU64 = AtomicU64::new(0);
        const SPARE: u64 = 1 << 16;
        let held = finished.written + self.provided_bytes + self.stdin.metadata()?.len();
        // Each other thread may have given back the room of a folder, and of the output that it took from it.
        let given_back =
            2 * LARGEST.fetch_max(held, Relaxed).max(held) * (rayon::current_num_threads() as u64 - 1);
        let is_short = os::free_space(&self.folder).is_some_and(|free| free < SPARE + given_back);
        // A quota does not show in the free space, but it cuts a file at the end of a block.
        let is_refused = || {
            let probe = self.folder.with_extension("probe");
            let written = fs::write(&probe, [0; 4096]);
            let _ = fs::remove_file(probe);
            written.is_err()
        };
        if is_short || finished.written.is_multiple_of(512) && is_refused() {
            let place = printable(folder_of(folder_of(&self.folder)));
            return Err(io::Error::other(format!(
                "the disk of {place} is full, or nearly; set TMPDIR to another"
            )));
        }
        Ok(())
    }
}

fn date_long_ago(file: &File) {
    let long_ago = SystemTime::UNIX_EPOCH + LONG_AGO;
    let _ = file.set_times(FileTimes::new().set_accessed(long_ago).set_modified(long_ago));
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.folder).or_else(|_| fs::remove_dir_all(&self.folder));
        let _ = [&self.stdin, &self.stdout].map(fs::remove_file);
    }
}
