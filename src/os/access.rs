//! What a running program asks of files, where the system can show that.

use std::path::{Path, PathBuf};

/// A program is about to use a path, which need not exist. It waits until the watcher returns.
#[derive(Debug)]
pub struct Access<'a> {
    /// Absolute, with its `..` as they were written.
    pub path: &'a Path,
    /// The program named the path relative to its working folder.
    pub is_relative: bool,
    pub intent: Intent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux shows any"))]
pub enum Intent {
    /// The program asks whether the file is there, or how large it is.
    Probe,
    /// The program opens a file that must exist, or lists a folder.
    Read,
    /// The program creates a file, or opens one only to write.
    Write,
    Run,
}

/// May return a file for the program to open in place of the one that it named.
pub type Watcher<'a> = dyn FnMut(&Access) -> Option<PathBuf> + 'a;
