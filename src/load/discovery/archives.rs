//! Adds the files in a tree's archives to the tree, as `Tests.zip/SUM/1.inp`.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::inputs::layouts_of;
use super::tree::parent;
use crate::base::names::natural_order;
use crate::base::{Message, ToMessage, interrupt, paths};
use crate::load::archives::{opened as opened_path, real};
use crate::load::folder::is_tools_own;
use crate::program::is_source;
use crate::store::{Listing, archive};
use crate::{os, text};

/// An archive with no tests is unpacked for its sources only up to this size. A larger archive is something else.
const MOST_BYTES_FOR_SOURCES: u64 = 64 << 20;

/// The root of the tree that `dir` means, and its listing. For a `dir` in an archive that is the archive's folder,
/// since a config has to lie there, with only the sources beside the archive and the archive itself.
pub fn listing(dir: &Path) -> (&Path, Listing) {
    let Some(archive) = archive::outermost(dir) else {
        return (dir, Listing::of(dir, |relative| !is_tools_own(dir, "out".as_ref(), relative)));
    };
    let mut listing = Listing::of(paths::folder_of(archive), |_| false);
    listing.files.retain(|file| is_source(&file.relative) || archive.ends_with(&file.relative));
    (paths::folder_of(archive), listing)
}

/// Adds to `files`, which are below `root`, and returns the archives that they came from. Only inputs in `dir` count.
pub fn expand(
    root: &Path,
    dir: &Path,
    files: &mut Vec<PathBuf>,
    unreadable: &dyn Fn(Message),
) -> HashSet<PathBuf> {
    let mut opened = HashSet::new();
    if !files.iter().any(|file| archive::is_named_so(file)) {
        return opened;
    }
    files.sort_by(|a, b| natural_order(a, b));
    let is_in_archive = archive::outermost(dir).is_some();
    let dir = real(&opened_path(dir.to_owned()));
    let wanted = dir.strip_prefix(paths::real(root)).unwrap_or(Path::new(""));
    let mut next = 0;
    while next < files.len() && !interrupt::requested() {
        let file = files[next].clone();
        next += 1;
        if !archive::is_named_so(&file) || file.to_str().is_none() {
            continue;
        }
        let is_named = is_in_archive && (opened.is_empty() || wanted.starts_with(&file));
        match contents(&paths::join(root, &file), &file, root, &opened, is_named) {
            Ok(inner) if inner.is_empty() => {}
            Ok(inner) => {
                let inner: Vec<_> = inner.iter().map(|relative| file.join(relative)).collect();
                let inputs = layouts_of(&inner);
                let is_wanted =
                    |path: &&PathBuf| path.starts_with(wanted) || !inputs.contains_key(path.as_path());
                files.extend(inner.iter().filter(is_wanted).cloned());
                opened.insert(file);
            }
            Err(_) if interrupt::requested() => {}
            Err(error) => unreadable(error.to_message()),
        }
    }
    opened
}

/// The files of an archive that matter to discovery, and are not also beside it.
///
/// An archive that the user has named keeps all its files, because the copies beside it are not searched.
fn contents(
    path: &Path,
    relative: &Path,
    root: &Path,
    earlier: &HashSet<PathBuf>,
    is_named: bool,
) -> io::Result<Vec<PathBuf>> {
    let (files, sizes): (Vec<_>, Vec<_>) = archive::list(path)?.into_iter().unzip();
    let is_small = sizes.into_iter().fold(0, u64::saturating_add) <= MOST_BYTES_FOR_SOURCES;
    let matters = |file: &PathBuf| {
        crate::formats::read::may_describe_package(file)
            || archive::is_named_so(file)
            || is_small && is_source(file)
    };
    if !files.iter().any(matters) && layouts_of(&files).is_empty() {
        return Ok(Vec::new());
    }
    let unpacked = archive::open(path)?;
    if is_named {
        return Ok(files);
    }
    // `Tests.zip` may have been unpacked into `Tests` or right here, or be a copy of `Tests.rar`.
    let folder = |file: &Path| file.with_file_name(archive::stem(file));
    let namesakes = earlier.iter().filter(|other| folder(other) == folder(relative)).cloned();
    let places = [folder(relative), parent(relative).to_owned()].into_iter().chain(namesakes);
    let places = places.filter_map(|place| archive::open(&paths::find_at_start(root, &place)).ok());
    let places: Vec<_> = places.filter(|place| place.is_dir()).collect();
    Ok(without_copies(files, &unpacked, &places))
}

/// Drops each folder whose inputs are all in one of `places` too, and each source that is.
fn without_copies(mut files: Vec<PathBuf>, unpacked: &Path, places: &[PathBuf]) -> Vec<PathBuf> {
    let has_copy = |file: &Path| {
        let original = unpacked.join(file);
        let without_top = PathBuf::from_iter(file.iter().skip(1));
        let is_same = |place: &Path, name: &Path| {
            let copy = os::open_regular(&paths::find_at_start(place, name))?;
            text::same_but_for_line_ends(os::open_regular(&original)?, copy)
        };
        places
            .iter()
            .any(|place| [file, &without_top].iter().any(|name| is_same(place, name).unwrap_or(false)))
    };
    let mut is_copied = BTreeMap::new();
    for input in layouts_of(&files).into_keys() {
        let has_copy = has_copy(input);
        for folder in input.ancestors().skip(1) {
            *is_copied.entry(folder.to_owned()).or_insert(true) &= has_copy;
        }
    }
    // The nearest folder with inputs decides, so a problem that stays keeps its solution and its checker.
    let is_in_copy = |file: &Path| file.ancestors().find_map(|folder| is_copied.get(folder)).copied();
    files.retain(|file| match is_in_copy(file) {
        Some(false) => true,
        _ if is_source(file) => !has_copy(file),
        is_in_copy => is_in_copy.is_none() || archive::is_named_so(file),
    });
    files
}
