//! Lets kept results follow a project that was moved or copied, or is used from another folder.
//!
//! A source runs in a scratch folder, and gets the user's files only from us. The files are noted as they are written,
//! from the working folder, so they move along by themselves. An absolute path means the same file anywhere.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Dependencies, Lookup};
use crate::base::paths::{self, folder_of};
use crate::model::Problem;

/// Where a problem was when its results were made.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Whereabouts {
    /// As it is written.
    dir: OsString,
    has_data: bool,
    /// These run where they lie, and may look around. The paths are absolute.
    executables: Vec<OsString>,
}

impl Whereabouts {
    pub fn of<'a>(problem: &Problem, files: impl Iterator<Item = &'a Path>) -> Self {
        let mut executables = Vec::new();
        for file in files.flat_map(std::path::absolute).map(OsString::from) {
            if !executables.contains(&file) {
                executables.push(file);
            }
        }
        Self { dir: problem.dir.clone().into(), has_data: !problem.data.is_empty(), executables }
    }

    /// What results that were made here depend on `now`. `None` if that cannot be told.
    pub fn follow(&self, dependencies: Dependencies, now: &Self) -> Option<Dependencies> {
        if self == now {
            return Some(dependencies);
        }
        if self.executables.len() != now.executables.len() {
            return None;
        }
        let mut dependencies = dependencies;
        let moved: Vec<_> =
            self.executables.iter().zip(&now.executables).filter(|(old, new)| old != new).collect();
        for (old, _) in &moved {
            // Its bytes are in the key, and the folders on the way to it are there.
            dependencies.retain(|path, lookup| {
                path != *old && !(lookup == Lookup::Probed && Path::new(old).starts_with(path))
            });
        }
        for (old, new) in moved {
            if dependencies.paths().any(|path| may_be_relative(path, old.as_ref(), new.as_ref())) {
                return None;
            }
        }
        dependencies.renamed(|path| self.in_new_dir(path, now))
    }

    fn in_new_dir(&self, path: &Path, now: &Self) -> Option<PathBuf> {
        if self.dir == now.dir || path.is_absolute() && !path.starts_with(&self.dir) {
            return Some(path.to_owned());
        }
        // Nothing tells whether such a file was found by way of the folder.
        if path.is_absolute() || self.has_data {
            let is_same_dir = paths::real(self.dir.as_ref()) == paths::real(now.dir.as_ref());
            return (path.is_absolute() && is_same_dir).then(|| path.to_owned());
        }
        let rest = if self.dir == "." { path } else { path.strip_prefix(&self.dir).ok()? };
        Some(Path::new(&now.dir).join(rest))
    }
}

/// Tells whether an executable that has moved from `old` to `new` may have found `path` by way of its own place.
fn may_be_relative(path: &Path, mut old: &Path, mut new: &Path) -> bool {
    while old.file_name().is_some() && old.file_name() == new.file_name() {
        old = folder_of(old);
        new = folder_of(new);
    }
    if path.starts_with(old) {
        return true;
    }
    // Above the folder that has moved, the system's files and a toolchain's hidden ones are nobody's neighbours.
    let is_left_behind = |above: &Path| {
        let first = path.strip_prefix(above).ok().and_then(|rest| rest.iter().next());
        above.parent().is_some() && first.is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    };
    old.ancestors()
        .zip(new.ancestors())
        .skip(1)
        .any(|(above, now_above)| above != now_above && is_left_behind(above))
}
