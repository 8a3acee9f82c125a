//! The unpacked copy of an archive, in the user's cache or else in a folder of this run.
//!
//! A copy is named by the archive's content and place. Its digest is written last and compared at every use,
//! so a copy that is half made, or was changed since, is made again. Runs take turns to make a copy.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::fault::Fault;
use super::output;
use super::plan::Plan;
use crate::base::names::{is_plain, unicode};
use crate::base::sync::lock;
use crate::base::wording::printable;
use crate::base::{hash_of, interrupt, unpacked};
use crate::store::{RunFolder, record, user_cache};
use crate::text;

/// The lock that keeps this run's copies from being removed.
static HELD: Mutex<Option<File>> = Mutex::new(None);

/// `real` tells equal archives apart, since each is shown by its own name.
pub fn unpacked_root(archive: &Path, real: &Path, plan: &Plan) -> Result<PathBuf, Fault> {
    let content = text::content_hash(&archive)?;
    let mut held = lock(&HELD);
    let files = Vec::from_iter(plan.files.values().map(|file| &file.relative).chain(plan.copies.keys()));
    let key = hash_of((content, real, files));
    let stem = Some(super::stem(archive)).filter(|stem| is_plain(&unicode(stem)));
    let relative = Path::new("files").join(stem.unwrap_or("archive".as_ref()));
    let unpack = |entry: &Path| {
        output::write(archive, plan, &entry.join(&relative))?;
        if text::content_hash(&archive)? == content { Ok(()) } else { Err(Fault::Changed) }
    };
    let entry = match in_cache(&mut held, key, unpack) {
        Err(Fault::Unwritable(error)) => {
            log::debug!("{} is not kept unpacked: {error}", printable(archive));
            interrupt::check()?;
            let entry = RunFolder::for_files()
                .map_err(Fault::Unwritable)?
                .join(format!("{key:032x}.{}", unpacked::KIND));
            unpack(&entry).map(|()| entry)?
        }
        entry => entry?,
    };
    let root = entry.join(relative);
    unpacked::add(key, &root, archive);
    Ok(root)
}

/// Call once, when nothing unpacked is read any more.
pub fn close_all() {
    *lock(&HELD) = None;
}

fn in_cache(
    held: &mut Option<File>,
    key: u128,
    unpack: impl Fn(&Path) -> Result<(), Fault>,
) -> Result<PathBuf, Fault> {
    if held.is_none() {
        *held = Some(user_cache::hold_archives().map_err(Fault::Unwritable)?);
    }
    let entry =
        user_cache::entry(unpacked::KIND, key).ok_or(Fault::Unwritable(io::ErrorKind::NotFound.into()))?;
    let files = entry.join("files");
    let digest_file = entry.join("digest");
    let is_whole = || {
        record::read::<u128>(&digest_file).is_some_and(|known| digest(&files).is_ok_and(|now| now == known))
    };
    if is_whole() {
        return Ok(entry);
    }
    let turn =
        fs::create_dir_all(&entry).and_then(|()| user_cache::wait_for(&entry.join("turn"), File::try_lock));
    let _turn = turn.map_err(Fault::Unwritable)?;
    if is_whole() {
        return Ok(entry);
    }
    interrupt::check()?;
    let _ = fs::remove_file(&digest_file);
    if fs::remove_dir_all(&files).is_err() && files.symlink_metadata().is_ok() {
        return Err(Fault::Unwritable(io::ErrorKind::AlreadyExists.into()));
    }
    let seal = || digest(&files).and_then(|digest| record::write(&digest_file, &digest));
    let made = unpack(&entry).and_then(|()| seal().map_err(Fault::Unwritable));
    // After Ctrl-C, many files would take long to remove. The next run or trimming does it.
    if made.is_err() && !interrupt::requested() {
        let _ = fs::remove_dir_all(&files);
    }
    made.map(|()| entry)
}

/// Hashes the names and contents of everything below `folder`.
fn digest(folder: &Path) -> io::Result<u128> {
    let mut digest = 0;
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        interrupt::check()?;
        let entry = entry?;
        let content =
            if entry.file_type().is_file() { Some(text::content_hash(&entry.path())?) } else { None };
        digest = hash_of((digest, entry.depth(), entry.file_name(), entry.file_type().is_dir(), content));
    }
    Ok(digest)
}
