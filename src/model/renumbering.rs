//! A test's move to another number.

use std::path::PathBuf;

use super::Test;

pub struct Renumbering {
    /// An index into the problem's tests.
    pub test: usize,
    /// The test under its new names.
    pub new: Test,
    /// Files and folders, each with its new path, in the order in which they move.
    pub renames: Vec<(PathBuf, PathBuf)>,
    /// Answers in `out` that would pass for the test's own afterwards.
    pub stale: Vec<PathBuf>,
}
