//! The grader of a problem that is laid out as at the IOI, with `graders/grader.cpp` beside its tests.

use std::path::PathBuf;

use super::grouping::InputGroup;
use super::tree::{Tree, parent};
use crate::base::names::folded;

/// The graders in each language, and their headers. Variants such as `grader-old.cpp` are left out.
pub fn of(tree: &Tree, group: &InputGroup) -> Vec<PathBuf> {
    for name in ["graders", "grader"] {
        let folder = group.home(tree).join(name);
        let sources = tree.sources_in(&folder).iter();
        let mut files: Vec<_> = sources
            .filter(|file| folded(file.file_stem().unwrap_or_default()) == "grader")
            .cloned()
            .collect();
        if files.is_empty() {
            continue;
        }
        for file in &tree.files {
            if parent(file) == folder && file.extension().is_some_and(|end| end == "h" || end == "hpp") {
                files.push(file.clone());
            }
        }
        return files;
    }
    Vec::new()
}
