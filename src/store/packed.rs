//! The folders that `pack` has written. Their tests are copies, and no problems that the config lacks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::record;
use crate::base::paths::{folder_of, real, way_from};

const FILE: &str = "packed";

/// Their real paths.
pub fn folders(state: &Path) -> BTreeSet<PathBuf> {
    let root = real(folder_of(state));
    let noted: Vec<PathBuf> = record::read(&state.join(FILE)).unwrap_or_default();
    noted.iter().map(|folder| root.join(folder)).collect()
}

/// A failure only costs a warning later.
pub fn add(state: &Path, folder: &Path) {
    let root = real(folder_of(state));
    let folder = real(folder);
    let mut all = folders(state);
    if folder.starts_with(&root) && all.insert(folder) {
        let noted: Vec<_> =
            all.iter().filter(|folder| folder.is_dir()).map(|folder| way_from(&root, folder)).collect();
        let _ = record::write(&state.join(FILE), &noted);
    }
}
