//! The command's temporary folders: one on disk, and one in memory where the system offers it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{fs, io};

use crate::base::{Message, say};
use crate::os;
use crate::store::{RunFolder, archive, user_cache};

static ON_DISK: OnceLock<Result<RunFolder, Message>> = OnceLock::new();
static IN_MEMORY: OnceLock<Option<RunFolder>> = OnceLock::new();

/// A folder in `root`, under a number that no other folder has had.
pub fn new_folder(root: &Path) -> io::Result<PathBuf> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let folder = root.join(COUNT.fetch_add(1, Relaxed).to_string());
    fs::create_dir(&folder).map(|()| folder)
}

fn root_on_disk() -> io::Result<&'static Path> {
    let make = || {
        let root = RunFolder::on_disk()?;
        let folder = root.path();
        os::prepare_shell(folder).map_err(|error| {
            say!("cannot work in {folder}: {error}\nSet TMPDIR to another folder.", folder, error)
        })?;
        Ok(root)
    };
    Ok(ON_DISK.get_or_init(make).as_ref().map_err(Message::clone)?.path())
}

/// A new folder with an absolute path. Executables need the disk, since memory may be mounted `noexec`.
pub fn folder_on_disk() -> io::Result<PathBuf> {
    new_folder(root_on_disk()?)
}

/// The place for new folders: in memory, if every thread could write `bytes` there.
pub fn root_with_room(bytes: u64) -> io::Result<&'static Path> {
    let wanted = bytes.saturating_mul(rayon::current_num_threads() as u64);
    match IN_MEMORY.get_or_init(|| RunFolder::under(&os::memory_folder()?).ok()) {
        Some(root) if os::free_space(root.path()).is_some_and(|free| free > wanted) => Ok(root.path()),
        _ => root_on_disk(),
    }
}

fn roots() -> impl Iterator<Item = &'static RunFolder> {
    let on_disk = ON_DISK.get().and_then(|root| root.as_ref().ok());
    on_disk.into_iter().chain(IN_MEMORY.get().and_then(Option::as_ref))
}

/// Tells whether `path` is in one of the command's folders.
pub fn holds(path: &Path) -> bool {
    roots().any(|root| path.starts_with(root.path()))
}

/// Call once, when no program runs any more.
pub fn clean_up() {
    os::stop_helpers();
    archive::close_all();
    user_cache::trim();
    RunFolder::clean_up(roots());
}
