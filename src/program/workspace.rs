//! This run's own temporary folders: one on disk, and one in memory where the system has that.
//!
//! Each holds a locked file, by which a later run tells the folders of a killed run from a live one's.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use crate::base::wording::printable;
use crate::os;
use crate::store::user_cache;

const PREFIX: &str = "inp2out-run-";
const LOCK: &str = "in-use";

struct Root {
    folder: PathBuf,
    /// Closed before the folder is removed, as Windows asks.
    lock: Mutex<Option<File>>,
}

static ON_DISK: OnceLock<Result<Root, String>> = OnceLock::new();
static IN_MEMORY: OnceLock<Option<Root>> = OnceLock::new();

impl Root {
    fn under(parent: &Path) -> io::Result<Self> {
        remove_abandoned(parent);
        loop {
            let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(absolute(parent)?)?;
            let lock = File::create_new(folder.path().join(LOCK))?;
            if os::hold(&lock)? {
                return Ok(Self { folder: folder.keep(), lock: Some(lock).into() });
            }
        }
    }

    fn new_folder(&self) -> io::Result<PathBuf> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let folder = self.folder.join(COUNT.fetch_add(1, Relaxed).to_string());
        fs::create_dir(&folder).map(|()| folder)
    }
}

/// A watched program's paths come with their links followed. On Windows that could undo a short name.
fn absolute(folder: &Path) -> io::Result<PathBuf> {
    if cfg!(windows) { std::path::absolute(folder) } else { folder.canonicalize() }
}

fn remove_abandoned(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        let is_ours = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_ours && os::remove_if_abandoned(&entry.path().join(LOCK)).unwrap_or(false) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// A new folder with an absolute path. Executables need one: memory may be mounted `noexec`.
pub fn folder_on_disk() -> io::Result<PathBuf> {
    let root = ON_DISK.get_or_init(|| {
        let parent = os::temporary_folder();
        Root::under(&parent).map_err(|error| {
            format!("cannot work in {}: {error}; set TMPDIR to another folder", printable(&parent))
        })
    });
    root.as_ref().map_err(|message| io::Error::other(message.clone()))?.new_folder()
}

/// A new folder, in memory if every thread could write `bytes` there.
pub fn folder_with_room(bytes: u64) -> io::Result<PathBuf> {
    let wanted = bytes.saturating_mul(rayon::current_num_threads() as u64);
    match IN_MEMORY.get_or_init(|| Root::under(&os::memory_folder()?).ok()) {
        Some(root) if os::free_space(&root.folder).is_some_and(|free| free > wanted) => root.new_folder(),
        _ => folder_on_disk(),
    }
}

fn roots() -> impl Iterator<Item = &'static Root> {
    let on_disk = ON_DISK.get().and_then(|root| root.as_ref().ok());
    on_disk.into_iter().chain(IN_MEMORY.get().and_then(Option::as_ref))
}

/// Tells whether `path` is in one of this run's folders.
pub fn holds(path: &Path) -> bool {
    roots().any(|root| path.starts_with(&root.folder))
}

/// Call once, when no program runs any more.
pub fn clean_up() {
    os::stop_helpers();
    user_cache::trim();
    for root in roots() {
        drop(root.lock.lock().map(|mut lock| lock.take()));
        let _ = fs::remove_dir_all(&root.folder);
    }
}
