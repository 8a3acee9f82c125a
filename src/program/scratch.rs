//! The folder in which a program runs once, and the files that serve as its standard streams.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use super::workspace;
use crate::base::names::with_slashes;
use crate::base::paths::folder_of;
use crate::base::resources::Limits;
use crate::base::{cannot_write, explained, hash_of, say};
use crate::os::{self, CommandLine, Finished, LONG_AGO, Launch, Reads, is_recent};
use crate::store::Pinned;

#[derive(Default)]
pub struct Scratch {
    folder: PathBuf,
    stdin: PathBuf,
    stdout: PathBuf,
    /// A file for all of standard error, of which otherwise only both ends are kept.
    pub errors: Option<PathBuf>,
    /// For a generator: what stands in for the clock.
    pub seed: Option<u32>,
    /// The pipes to the other side of a dialogue.
    pub line: Option<os::Line>,
    /// Another folder that the program is told of, and may use also in the sandbox.
    pub neighbour: Option<PathBuf>,
    /// The user's files, besides the test, of which the run got copies.
    pub originals: Vec<&'static Pinned<'static>>,
    pub reads: Arc<Reads>,
    /// The program has read standard input, however it then ended.
    pub was_stdin_read: bool,
    provided: Vec<PathBuf>,
    /// Second names of files that the program wrote itself.
    aliases: Vec<PathBuf>,
    provided_bytes: u64,
    /// Other runs have had this path, so the run may be forked from one of them.
    is_recurring: bool,
}

impl Scratch {
    /// `room` is the most that may be written.
    pub fn new(room: u64) -> io::Result<Self> {
        workspace::new_folder(workspace::root_with_room(room)?).map(Self::in_folder)
    }

    /// An empty folder, at the path that the last run of `command` on this thread had.
    pub(super) fn recurring(command: &CommandLine, room: u64) -> io::Result<Self> {
        let root = workspace::root_with_room(room)?;
        // A run's folder may still be there when the next run is made to compare it with.
        for turn in 0..2 {
            let number = hash_of((command, rayon::current_thread_index(), turn)) as u32;
            // No count of folders gets so far.
            let folder = root.join((u64::from(number) + (1 << 32)).to_string());
            if fs::create_dir(&folder).is_ok() {
                let mut scratch = Self::in_folder(folder);
                scratch.is_recurring = true;
                return Ok(scratch);
            }
        }
        Self::new(room)
    }

    pub fn is_recurring(&self) -> bool {
        self.is_recurring
    }

    pub(super) fn in_folder(folder: PathBuf) -> Self {
        let mut scratch = Self::default();
        scratch.stdin = folder.with_extension("stdin");
        scratch.stdout = folder.with_extension("stdout");
        scratch.folder = folder;
        scratch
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
        let refused = |error| say!("cannot write in {folder}: {error}", folder = self.folder, error);
        let mut file = File::create(&self.stdin).map_err(explained(refused))?;
        write(&mut file).map(|()| date_long_ago(&file))
    }

    /// Puts a file in the folder under each of `names`.
    pub fn provide(
        &mut self,
        names: &[impl AsRef<Path>],
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some((first, others)) = names.split_first() else { return Ok(()) };
        let original = self.make_way_for(first.as_ref())?;
        // The program may be running, and a file in its folder counts as its output until it has an old date.
        let unfinished = tempfile::TempPath::try_from_path(self.folder.with_extension("given"))?;
        let mut file = File::create(&unfinished).map_err(cannot_write(&original))?;
        write(&mut file)?;
        date_long_ago(&file);
        self.provided_bytes += file.metadata()?.len();
        drop(file);
        unfinished.persist(&original).map_err(|failed| cannot_write(&original)(failed.error))?;
        self.provided.push(original.clone());
        for name in others {
            // Where letter case does not count, a name may be taken by its twin.
            if !self.folder.join(name).exists() {
                self.provide_again(&original, name.as_ref())?;
            }
        }
        Ok(())
    }

    /// Gives a file in the folder another name.
    pub fn provide_again(&mut self, file: &Path, name: &Path) -> io::Result<()> {
        let path = self.make_way_for(name)?;
        fs::hard_link(file, &path)
            .or_else(|_| fs::copy(file, &path).map(drop))
            .map_err(cannot_write(&path))?;
        self.provided_bytes += path.metadata()?.len();
        if !self.provided.iter().any(|provided| provided == file) {
            self.aliases.push(path.clone());
        }
        self.provided.push(path);
        Ok(())
    }

    /// Makes the folders that `name` goes through.
    pub fn make_way_for(&self, name: &Path) -> io::Result<PathBuf> {
        let path = self.folder.join(name);
        if folder_of(&path) != self.folder {
            fs::create_dir_all(folder_of(&path)).map_err(cannot_write(&path))?;
        }
        Ok(path)
    }

    /// The last lines on standard output.
    pub fn last_printed(&self) -> io::Result<String> {
        let mut printed = os::Excerpt::default();
        io::copy(&mut File::open(&self.stdout)?, &mut printed)?;
        Ok(super::crash::last_lines(&printed))
    }

    /// The files that the program has made or changed, each with its name.
    pub fn written(&self) -> Vec<(String, PathBuf)> {
        let mut written = Vec::new();
        for entry in
            walkdir::WalkDir::new(&self.folder).min_depth(1).sort_by_file_name().into_iter().flatten()
        {
            let is_file = entry.file_type().is_file();
            let path = entry.into_path();
            let was_changed = || path.metadata().and_then(|file| file.modified()).is_ok_and(is_recent);
            if is_file && !self.aliases.contains(&path) && (!self.provided.contains(&path) || was_changed()) {
                written.push((with_slashes(path.strip_prefix(&self.folder).unwrap_or(&path)), path));
            }
        }
        written
    }

    pub(super) fn launch(&self, command: CommandLine, limits: Limits) -> io::Result<Launch> {
        File::options().create(true).append(true).open(&self.stdin)?;
        Ok(Launch {
            command,
            folder: self.folder.clone().into(),
            stdin: self.stdin.clone().into(),
            stdout: self.stdout.clone().into(),
            stderr: self.errors.clone().map(Into::into),
            limits,
            idle_cpu_limit: None,
            are_cores_apart: false,
            line: self.line.clone(),
            confinement: None,
            may_signal_unseen: false,
            exits_on_signal: false,
            may_fork: self.is_recurring,
            reads: Arc::clone(&self.reads),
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
            let place = folder_of(folder_of(&self.folder));
            return Err(say!(
                "the disk of {place} is full, or nearly full\n\
                 Free some space, or set TMPDIR to a folder on another disk.",
                place
            )
            .into());
        }
        Ok(())
    }
}

fn date_long_ago(file: &File) {
    let _ = file.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO);
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Windows removes no file that is open.
        self.reads = Arc::default();
        let _ = fs::remove_file(&self.stdin);
        let _ = fs::remove_file(&self.stdout);
        // The folder goes last, since that frees its name for another run.
        let _ = fs::remove_dir(&self.folder).or_else(|_| fs::remove_dir_all(&self.folder));
    }
}
