//! What a judge's package declares, in terms that every format shares.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::model::{CheckerSpec, Layout, Streams};
use crate::store::ListedFile;

/// A problem's folder, in which a format looks for its files. The paths start from `dir`.
pub struct PackageFolder<'a> {
    pub dir: &'a Path,
    pub files: &'a [ListedFile],
    pub inputs: &'a [&'a Path],
    /// Other problems may lie in this folder too.
    pub is_shared: bool,
}

/// What is empty or `None` is not declared.
#[derive(Default)]
pub struct PackageSettings {
    /// Where they were read.
    pub file: Option<PathBuf>,
    /// Where its tests are.
    pub layout: Option<Layout>,
    pub input_files: Vec<String>,
    pub output_files: Vec<String>,
    pub streams: Option<Streams>,
    pub checker: Option<CheckerSpec>,
    pub common: TestSettings,
    /// By the name of each test's folder.
    pub tests: Vec<(String, TestSettings)>,
}

/// What a test is worth and what it may take. `None` inherits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TestSettings {
    pub points: Option<f64>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
}

impl TestSettings {
    pub fn or(self, inherited: Self) -> Self {
        Self {
            points: self.points.or(inherited.points),
            time_limit: self.time_limit.or(inherited.time_limit),
            memory_limit: self.memory_limit.or(inherited.memory_limit),
        }
    }
}
