//! Archives as folders. [`open`] turns a path such as `Tests.zip/SUM` into one that can be read.

mod copy;
mod fault;
mod formats;
mod links;
mod names;
mod output;
mod plan;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::SystemTime;

pub use self::copy::close_all;
use self::fault::{DEEPEST, Fault};
pub use self::names::{is_named_so, looks_packed, require_known_kind, stem};
use self::plan::{Plan, Size};
use crate::base::paths::{self, find_at_start, folder_of};
use crate::base::sync::lock;
use crate::base::{Message, unpacked};

/// What this run has opened.
#[derive(Default)]
struct Opened {
    /// The unpacked folder of each archive, or why it has none, by the archive's real path.
    roots: BTreeMap<PathBuf, Result<PathBuf, Message>>,
    /// The size of each outermost archive, with the archives opened inside it. Nesting must not multiply the limits.
    sizes: BTreeMap<PathBuf, Size>,
    warnings: Vec<Message>,
    /// Where the files that are left out would lie.
    left_out: Vec<PathBuf>,
    /// The dates that the archives give their files. The unpacked files all have the date of their archive.
    dates: HashMap<PathBuf, SystemTime>,
    /// For each file that was a link, the file that it leads to.
    originals: HashMap<PathBuf, PathBuf>,
    /// The folders that stand for several, whose names differ in letter case.
    merged: HashSet<PathBuf>,
}

static OPENED: LazyLock<Mutex<Opened>> = LazyLock::new(Mutex::default);

/// The first archive that `path` is or goes through, as it is written there.
pub fn outermost(path: &Path) -> Option<&Path> {
    path.ancestors().find(|start| is_named_so(start) && start.is_file())
}

/// Tells whether `path`, as written or as [`open`] gave it, is an archive or is in one.
pub fn holds(path: &Path) -> bool {
    outermost(&unpacked::shown(path)).is_some()
}

/// Where to read `path`, with each archive on the way taken as a folder. Any other path stays as it is.
/// The result may not exist, and is never to be written to. Messages show it as `path`.
pub fn open(path: &Path) -> io::Result<PathBuf> {
    let Some(archive) = outermost(path) else { return Ok(path.to_owned()) };
    let mut found = root(archive)?;
    let mut rest = path.strip_prefix(archive).unwrap_or(path).components();
    while let Some(part) = rest.next() {
        if part == Component::ParentDir {
            return open(&find_at_start(folder_of(&unpacked::shown(&found)), rest.as_path()));
        }
        found = find_at_start(&found, part.as_ref());
        if is_named_so(&found) && found.is_file() {
            found = root(&found)?;
        }
    }
    Ok(found)
}

/// Like [`open`], for a file that is wanted as it is, even if it is an archive itself.
pub fn open_file(path: &Path) -> io::Result<PathBuf> {
    match (path.parent().filter(|folder| outermost(folder).is_some()), path.file_name()) {
        (Some(folder), Some(name)) => Ok(find_at_start(&open(folder)?, name.as_ref())),
        _ => Ok(path.to_owned()),
    }
}

/// The path and the size of each file in the archive `path`, which is not unpacked for this.
pub fn list(path: &Path) -> io::Result<Vec<(PathBuf, u64)>> {
    let file = open_file(path)?;
    let entries = formats::read(&file).map_err(|fault| fault.explain(&file))?.entries;
    let plan = Plan::of(&entries);
    let mut files: BTreeMap<_, _> = plan.files.into_values().map(|file| (file.relative, file.size)).collect();
    for (copy, original) in plan.copies {
        let size = files[&original];
        files.insert(copy, size);
    }
    files.retain(|path, _| !path.iter().any(|part| part.as_encoded_bytes().starts_with(b".")));
    Ok(files.into_iter().collect())
}

/// A file that an archive has at `path`, or right in that folder, and that could not be unpacked.
pub fn left_out_at(path: &Path) -> Option<PathBuf> {
    lock(&OPENED).left_out.iter().find(|file| *file == path || file.parent() == Some(path)).cloned()
}

/// The files that an archive has in `folder` at any depth, and that could not be unpacked.
pub fn left_out_below(folder: &Path) -> Vec<PathBuf> {
    lock(&OPENED).left_out.iter().filter(|file| file.starts_with(folder)).cloned().collect()
}

/// When `file` was last changed, which for an unpacked file is before it was packed.
pub fn date_of(file: &Path) -> Option<SystemTime> {
    let packed = lock(&OPENED).dates.get(file).copied();
    packed.or_else(|| file.metadata().and_then(|file| file.modified()).ok())
}

/// Where `file` really is. A link in an archive is followed like a link on disk.
pub fn target_of(file: &Path) -> PathBuf {
    paths::real(lock(&OPENED).originals.get(file).map_or(file, PathBuf::as_path))
}

/// Tells whether an archive has several folders that became the unpacked `folder`.
pub fn has_several_spellings(folder: &Path) -> bool {
    lock(&OPENED).merged.contains(folder)
}

/// What was left out of the archives that were opened since the last call.
pub fn take_warnings() -> Vec<Message> {
    std::mem::take(&mut lock(&OPENED).warnings)
}

fn root(archive: &Path) -> io::Result<PathBuf> {
    let mut opened = lock(&OPENED);
    let real = paths::real_entry(&unpacked::shown(archive));
    if !opened.roots.contains_key(&real) {
        let root = opened.unpack(archive, &real).map_err(|fault| fault.explain(archive));
        opened.roots.insert(real.clone(), root);
    }
    Ok(opened.roots[&real].clone()?)
}

impl Opened {
    fn unpack(&mut self, file: &Path, real: &Path) -> Result<PathBuf, Fault> {
        if real.ancestors().filter(|outer| self.roots.contains_key(*outer)).count() >= DEEPEST {
            return Err(Fault::TooDeep);
        }
        let entries = formats::read(file)?.entries;
        let size = self.sizes.entry(outermost(real).unwrap_or(real).to_owned()).or_default();
        *size = size.admitting(&entries)?;
        let plan = Plan::of(&entries);
        let root = copy::unpacked_root(file, real, &plan)?;
        self.warnings.extend(plan.left_out.iter().map(|(reason, names)| reason.warning(file, names)));
        self.left_out.extend(plan.gaps.iter().map(|relative| root.join(relative)));
        self.merged.extend(plan.merged.iter().map(|relative| root.join(relative)));
        self.originals
            .extend(plan.copies.iter().map(|(copy, original)| (root.join(copy), root.join(original))));
        self.dates
            .extend(plan.files.values().filter_map(|file| Some((root.join(&file.relative), file.date?))));
        Ok(root)
    }
}

/// Unpacks `bytes`, and panics if anything but plain files in the folder comes of it.
#[cfg(any(fuzzing, test))]
pub fn fuzz(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.zip");
    let root = folder.path().join("root");
    std::fs::write(&file, bytes).unwrap();
    let unpack = || {
        let archive = formats::read(&file)?;
        Size::default().admitting(&archive.entries)?;
        if archive.entries.iter().any(|entry| entry.size >= 1 << 20) {
            return Err(Fault::TooLarge);
        }
        output::write(&file, &Plan::of(&archive.entries), &root)
    };
    let is_whole = unpack().is_ok();
    for entry in walkdir::WalkDir::new(folder.path()).min_depth(1).into_iter().flatten() {
        assert!(!entry.path_is_symlink() && (entry.path() == file || entry.path().starts_with(&root)));
    }
    is_whole
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use super::*;

    #[test]
    fn no_changed_byte_and_no_cut_does_harm() {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("a/1.inp", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"1 2\n").unwrap();
        let mut seven = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
        let entry = sevenz_rust2::ArchiveEntry::new_file("a/1.inp");
        seven.push_archive_entry(entry, Some(&b"1 2\n"[..])).unwrap();
        for whole in [zip.finish().unwrap().into_inner(), seven.finish().unwrap().into_inner()] {
            assert!(fuzz(&whole));
            for place in 0..whole.len() {
                let mut changed = whole.clone();
                changed[place] ^= 0xFF;
                fuzz(&changed);
                assert!(!fuzz(&whole[..place]) || place + 2 >= whole.len());
            }
        }
    }
}
