//! The user's files that the programs of a problem have been seen to use, in any command so far.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{record, user_cache};
use crate::base::hash_of;
use crate::base::names::{matches_any, unicode};
use crate::base::paths::{folder_of, real};
use crate::model::Problem;

const SYSTEM_FOLDERS: [&str; 9] =
    ["/usr", "/lib", "/lib32", "/lib64", "/bin", "/sbin", "/etc", "/opt", "/var"];

fn file_of(problem: &Problem) -> Option<PathBuf> {
    user_cache::entry("used", hash_of((&problem.folder.real_dir, &problem.name)))
}

fn read(file: &Path) -> BTreeSet<OsString> {
    record::read(file).unwrap_or_default()
}

/// The paths are absolute, and need not exist.
pub fn of(problem: &Problem) -> impl Iterator<Item = PathBuf> + use<> {
    file_of(problem).map(|file| read(&file)).unwrap_or_default().into_iter().map(PathBuf::from)
}

/// `state` lies in the project, whose files count wherever it is.
pub fn add(problem: &Problem, state: &Path, paths: Vec<PathBuf>) {
    if paths.is_empty() {
        return;
    }
    let project = real(folder_of(state));
    // Toolchains keep their caches and counters in hidden folders.
    let is_private = |path: &Path| {
        path.iter().any(|name| name != ".." && matches_any(&unicode(name), ".* __pycache__ site-packages"))
    };
    let mut used = BTreeSet::<OsString>::new();
    for path in paths.iter().flat_map(std::path::absolute) {
        let is_users = match path.strip_prefix(&project) {
            Ok(inside) => !inside.parent().is_some_and(is_private),
            Err(_) => !SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder)) && !is_private(&path),
        };
        if is_users && !path.is_dir() {
            used.insert(path.into());
        }
    }
    if !used.is_empty()
        && let Some(file) = file_of(problem)
    {
        let mut known = read(&file);
        if !used.is_subset(&known) {
            known.extend(used);
            let _ = record::write(&file, &known); // The sources still tell most of it.
        }
    }
}
