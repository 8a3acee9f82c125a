//! The user's own cache folder. Any of it may be gone, damaged or read-only at any time.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use crate::base::paths::real;
use crate::base::wording::printable;
use crate::base::{hash_of, interrupt, unpacked};
use crate::os;

/// The folder that the user has chosen may hold other things, so all of ours goes one deeper.
const ENTRIES: &str = "entries";
/// Past this size, the entries that were used longest ago are dropped.
const LIMIT: u64 = 2 << 30;
/// The part of [`LIMIT`] that is kept for records such as verdicts, so that a large class's executables do not push them out.
const RECORDS: u64 = 256 << 20;
/// Unpacked archives have a limit of their own, so that a large archive does not push every build out.
const ARCHIVE_LIMIT: u64 = 8 << 30;
/// The kind of entry that holds what a dry run made. These have a limit of their own too.
pub const DRY_RUN: &str = "dry-run";
const DRY_RUN_LIMIT: u64 = 8 << 30;
/// Shared by the runs that read unpacked archives. A run that trims the archives must hold it alone.
const ARCHIVE_LOCK: &str = "archives.lock";
/// An entry's time of last use is this exact.
const MINUTE: Duration = Duration::from_secs(60);

static HAS_GROWN: AtomicBool = AtomicBool::new(false);
/// What the names of this project's results start with.
static PROJECT: OnceLock<String> = OnceLock::new();

/// `None` if there is no folder that only this user can write in.
pub fn folder() -> Option<&'static Path> {
    static FOLDER: OnceLock<Option<PathBuf>> = OnceLock::new();
    let make = || {
        let folder = real(&parent_folder()?).join(ENTRIES);
        let made = os::create_private_folder(&folder);
        made.inspect_err(|error| log::debug!("no cache in {}: {error}", printable(&folder)))
            .ok()
            .map(|()| folder)
    };
    FOLDER.get_or_init(make).as_deref()
}

fn parent_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("INP2OUT_CACHE_DIR").filter(|path| !path.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("inp2out")))
}

/// Makes no folder, since a built-in solver needs none.
pub fn has(kind: &str, key: u128) -> bool {
    parent_folder().is_some_and(|parent| parent.join(ENTRIES).join(name_of(kind, key)).exists())
}

fn name_of(kind: &str, key: u128) -> String {
    let project = match PROJECT.get() {
        Some(project) if kind == "results" || kind == DRY_RUN => project.as_str(),
        _ => "",
    };
    format!("{project}{key:032x}.{kind}")
}

/// From now on, results count as those of the project whose own folder is `state`.
pub fn work_for(state: &Path) {
    PROJECT.get_or_init(|| prefix_of(state));
}

/// The results that were worked out for a project. Builds are shared, and are not among them.
pub(super) fn entries_of(state: &Path) -> Vec<PathBuf> {
    let prefix = prefix_of(state);
    let entries = folder().into_iter().flat_map(fs::read_dir).flatten().flatten();
    let own = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()));
    own.map(|entry| entry.path()).collect()
}

fn prefix_of(state: &Path) -> String {
    format!("{:016x}-", hash_of(real(state)) as u64)
}

/// This project's results for `key`. Where it has none, it starts with the latest of any project, since it may be a
/// copy of that one. The reader checks whether they hold here.
pub fn results(key: u128) -> Option<PathBuf> {
    static OF_OTHERS: OnceLock<HashMap<String, Vec<PathBuf>>> = OnceLock::new();
    let list = || {
        let mut by_key = HashMap::<_, Vec<_>>::new();
        for entry in folder().into_iter().flat_map(fs::read_dir).flatten().flatten() {
            if let Some((_, name)) = entry.file_name().to_string_lossy().split_once('-') {
                by_key.entry(name.to_owned()).or_default().push(entry.path());
            }
        }
        by_key
    };
    let path = entry("results", key)?;
    if !path.exists()
        && let Some(others) = OF_OTHERS.get_or_init(list).get(&format!("{key:032x}.results"))
        && let Some(latest) =
            others.iter().max_by_key(|other| other.metadata().and_then(|file| file.modified()).ok())
    {
        let _ = fs::read(latest).and_then(|bytes| super::write_new(&path, &bytes)); // The cache only saves time.
    }
    Some(path)
}

/// Where the file or folder for `key` is, or would be. Asking counts as using it.
pub fn entry(kind: &str, key: u128) -> Option<PathBuf> {
    let path = folder()?.join(name_of(kind, key));
    match path.symlink_metadata().and_then(|entry| entry.modified()) {
        Ok(used) if used.elapsed().is_ok_and(|age| age < MINUTE) => {}
        Ok(_) => {
            let opened = File::options().read(true).write(cfg!(windows)).open(&path);
            let dated = opened.and_then(|file| file.set_modified(SystemTime::now()));
            // Windows does not open a folder so, but dates it when a file comes and goes.
            let _ = dated.or_else(|_| tempfile::tempfile_in(&path).map(drop));
        }
        Err(_) => HAS_GROWN.store(true, Relaxed),
    }
    Some(path)
}

/// No unpacked archive is dropped for as long as the result is kept.
pub fn hold_archives() -> io::Result<File> {
    wait_for(&folder().ok_or(io::ErrorKind::NotFound)?.join(ARCHIVE_LOCK), File::try_lock_shared)
}

/// Opens and locks the file `path`, which is made if need be. Unlike the system's own wait, Ctrl-C ends it.
pub fn wait_for(path: &Path, lock: fn(&File) -> Result<(), TryLockError>) -> io::Result<File> {
    let file = open_lock(path)?;
    loop {
        match lock(&file) {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) => interrupt::check()?,
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn open_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Call once, at the end of a command.
pub fn trim() {
    if HAS_GROWN.load(Relaxed)
        && let Some(folder) = folder()
    {
        super::temporary::clear_folder(folder);
        trim_to(folder, RECORDS, is_record);
        trim_to(folder, LIMIT - RECORDS, |entry| {
            !is_record(entry) && !is_archive(entry) && !is_dry_run(entry) && !entry.ends_with(ARCHIVE_LOCK)
        });
        trim_to(folder, DRY_RUN_LIMIT, is_dry_run);
        trim_archives_to(folder, ARCHIVE_LIMIT);
    }
}

fn is_record(entry: &Path) -> bool {
    entry.extension().is_some_and(|kind| kind == "build" || kind == "results" || kind == "used")
}

fn is_dry_run(entry: &Path) -> bool {
    entry.extension().is_some_and(|kind| kind == DRY_RUN)
}

fn is_archive(entry: &Path) -> bool {
    entry.extension().is_some_and(|kind| kind == unpacked::KIND)
}

fn trim_archives_to(folder: &Path, limit: u64) {
    let path = folder.join(ARCHIVE_LOCK);
    if path.exists()
        && !interrupt::requested()
        && let Ok(lock) = open_lock(&path)
        && lock.try_lock().is_ok()
    {
        trim_to(folder, limit, is_archive);
    }
}

fn trim_to(folder: &Path, limit: u64, counts: fn(&Path) -> bool) {
    const BLOCK: u64 = 4096;
    let size = |path: &Path| -> u64 {
        let files = walkdir::WalkDir::new(path).into_iter().flatten().flat_map(|file| file.metadata());
        files.map(|file| file.len().next_multiple_of(BLOCK)).sum()
    };
    let describe = |entry: fs::DirEntry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()));
    let mut entries: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().filter_map(describe).collect();
    entries.sort_unstable();
    let mut total = 0;
    for (_, path) in entries.iter().rev().filter(|(_, path)| counts(path)) {
        total += size(path);
        if total > limit {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_archive_is_dropped_while_a_run_reads_one() {
        let folder = tempfile::tempdir().unwrap();
        let entry = folder.path().join("0.archive");
        fs::write(&entry, "1").unwrap();
        let held = wait_for(&folder.path().join(ARCHIVE_LOCK), File::try_lock_shared).unwrap();
        trim_archives_to(folder.path(), 0);
        assert!(entry.exists());
        // Closing alone would leave the lock to a child of another test. Wine unlocks, and reports an error.
        let _ = held.unlock();
        trim_archives_to(folder.path(), 0);
        assert!(!entry.exists());
    }

    #[test]
    fn the_entries_used_longest_ago_go_first() {
        let folder = tempfile::tempdir().unwrap();
        for (name, minutes_ago) in [("a", 3), ("b", 1), ("c", 4), ("d", 2)] {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_len(4096).unwrap();
            file.set_modified(SystemTime::now() - minutes_ago * MINUTE).unwrap();
        }
        trim_to(folder.path(), 10_000, |_| true);
        assert_eq!(
            ["a", "b", "c", "d"].map(|name| folder.path().join(name).exists()),
            [false, true, false, true]
        );
    }
}
