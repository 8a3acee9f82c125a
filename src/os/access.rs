//! What a running program asks of files.

use std::path::{Path, PathBuf};

/// A program is about to use a path, which need not exist. It waits until the watcher returns.
#[derive(Debug)]
pub struct Access<'a> {
    /// Absolute, with its `..` as they were written.
    pub path: &'a Path,
    /// The program named the path relative to its working folder.
    pub is_relative: bool,
    /// The sandbox hides the path, so nothing that the program gets may depend on what is there.
    pub is_hidden: bool,
    pub intent: Intent,
    pub change: Change,
    /// The call makes the file if it is missing.
    pub creates: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// The program asks whether the file is there, or how large it is.
    Probe,
    /// The program opens a file that must exist, or lists a folder.
    Read,
    /// The program creates a file, or opens one only to write.
    Write,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux shows it"))]
    Run,
    /// The program works on a file without opening it, as when it removes or moves it.
    Manage,
}

/// What a call may do to the file that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    None,
    /// The program needs what the file holds, and may change or move it.
    Edit,
    /// The program writes over the file, adds to it or removes it.
    Replace,
    /// The program makes a file or a private folder that must be new.
    Claim,
}

impl Access<'_> {
    /// Tells whether the file exists for this program.
    pub fn exists(&self) -> bool {
        !self.is_hidden && self.path.exists()
    }

    pub fn changes(&self) -> bool {
        self.change != Change::None
    }

    pub fn edits(&self) -> bool {
        self.change == Change::Edit
    }

    pub fn replaces(&self) -> bool {
        self.change == Change::Replace
    }

    pub fn claims(&self) -> bool {
        self.change == Change::Claim
    }
}

/// May return a file for the program to use in place of the one that it named.
pub type Watcher<'a> = dyn FnMut(&Access) -> Option<PathBuf> + 'a;
