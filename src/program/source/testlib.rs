//! Finds the `testlib.h` that a tree keeps once for all of its problems.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use crate::base::names::{folded, natural_order};
use crate::base::paths;
use crate::base::sync::lock;

const NAMES: [&str; 2] = ["testlib.h", "testlib_themis_cms.h"];
#[rustfmt::skip]
const USUAL_FOLDERS: [&str; 14] = [
    "include", "includes", "files", "testlib", "testlib-master", "lib", "libs", "common", "headers", "resources",
    "checker", "checkers", "tools", "utils",
];
/// So many folders are searched, from the source's own upwards.
const LEVELS: usize = 6;
/// In so many of the nearest folders, a subfolder of any name will do.
const NEAR_LEVELS: usize = 2;

pub fn is_testlib(file: &Path) -> bool {
    file.file_name().is_some_and(|name| NAMES.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

/// The nearest header for `#include "included"` in a source in `folder`, if that names testlib.
pub fn nearby(folder: &Path, included: &str) -> Option<PathBuf> {
    let name = folded(included.rsplit(['/', '\\']).next()?);
    let name = NAMES.into_iter().find(|known| *known == name)?;
    let start = paths::real(folder);
    let temporary = paths::real(&std::env::temp_dir());
    // What lies in these folders belongs to no one tree, and maybe to another user.
    let is_public = |folder: &Path| folder == temporary || folder.parent().is_none();
    for (level, folder) in start.ancestors().take(LEVELS).take_while(|folder| !is_public(folder)).enumerate()
    {
        let found = in_or_below(folder, name, level < NEAR_LEVELS);
        if found.is_some() || folder.join(".git").exists() {
            return found;
        }
    }
    None
}

/// Each folder is searched once, since it may hold thousands of problems that all ask.
fn in_or_below(folder: &Path, name: &'static str, is_near: bool) -> Option<PathBuf> {
    type Search = (PathBuf, &'static str, bool);
    static FOUND: LazyLock<Mutex<HashMap<Search, Option<PathBuf>>>> = LazyLock::new(Mutex::default);
    let search = || {
        let usual = USUAL_FOLDERS.iter().map(|usual| paths::find_at_start(folder, usual.as_ref()));
        let mut others = Vec::new();
        if is_near && let Ok(entries) = folder.read_dir() {
            others.extend(entries.flatten().map(|entry| entry.path()));
        }
        others.sort_by(|a, b| natural_order(a, b));
        let places =
            [folder.to_owned()].into_iter().chain(usual).chain(others).filter(|place| place.is_dir());
        places.map(|place| paths::find_at_start(&place, name.as_ref())).find(|file| file.is_file())
    };
    lock(&FOUND).entry((folder.to_owned(), name, is_near)).or_insert_with(search).clone()
}
