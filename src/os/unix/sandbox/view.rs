//! The files that a confined program can see.
//!
//! Landlock only keeps a program from using a file, and would let it learn that the file exists, and its size. So every
//! other path seems to lead nowhere. In place of the system's temporary folders, the program sees a folder of its own.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::base::paths::real;
use crate::os::{Confinement, Launch};

/// The kernel follows no more links in one path.
const MOST_LINKS: usize = 40;

static SHARED_TEMPORARY: LazyLock<[PathBuf; 3]> =
    LazyLock::new(|| ["/tmp", "/var/tmp", "/dev/shm"].map(|folder| real(folder.as_ref())));

/// All paths are real. A folder counts with all below it.
#[derive(Default)]
pub struct View {
    shown: Vec<PathBuf>,
    /// The folders that the program may change. They can hold no link.
    own: Vec<PathBuf>,
    pub temporary: PathBuf,
}

/// Where a path leads.
pub enum Destination {
    /// To this real path, which need not exist.
    Shown(PathBuf),
    /// Into a temporary folder of the system, and so to this path in the program's own.
    Temporary(PathBuf),
    Hidden,
}

impl View {
    pub fn of(launch: &Launch, confinement: &Confinement) -> Self {
        let temporary = real(&launch.temporary_folder());
        let mut own = vec![temporary.clone(), real(launch.folder.as_ref())];
        own.extend(confinement.writable.iter().map(|folder| real(folder.as_ref())));
        let mut shown = own.clone();
        shown.extend(
            confinement.readable.iter().chain(&super::streams(launch)).map(|file| real(file.as_ref())),
        );
        shown.push(real(launch.stdin.as_ref()));
        Self { shown, own, temporary }
    }

    /// Tells whether a real path lies inside a folder that the program may change.
    pub fn owns(&self, path: &Path) -> bool {
        self.own.iter().any(|folder| path.starts_with(folder) && path != folder)
    }

    /// `task` has named the absolute `path`. With `follows`, a link at its end stands for its target.
    pub fn find(&self, task: u32, path: &Path, follows: bool) -> Destination {
        let text = path.as_os_str().as_bytes();
        let follows = follows || text.ends_with(b"/") || text.ends_with(b"/.");
        let Some(found) = self.resolve(task, path, follows) else { return Destination::Hidden };
        if SHARED_TEMPORARY.contains(&found) {
            return Destination::Temporary(self.temporary.clone());
        }
        let leads_to_shown =
            || self.resolve(task, path, true).is_some_and(|target| self.shows(task, &target));
        if self.shows(task, &found) || !follows && leads_to_shown() {
            return Destination::Shown(found);
        }
        match SHARED_TEMPORARY.iter().find_map(|folder| found.strip_prefix(folder).ok()) {
            Some(rest) => Destination::Temporary(self.temporary.join(rest)),
            None => Destination::Hidden,
        }
    }

    /// The folders on the way to a file are shown too, though they cannot be listed.
    fn shows(&self, task: u32, path: &Path) -> bool {
        let path = path.as_os_str().as_bytes();
        let is_on_line = |root: &[u8]| is_within(path, root) || is_within(root, path);
        self.shown.iter().any(|root| is_on_line(root.as_os_str().as_bytes()))
            || is_on_line(format!("/proc/{task}").as_bytes())
    }

    /// Follows a path as the kernel does for `task`. `None` if the way itself would tell of something hidden.
    fn resolve(&self, task: u32, path: &Path, follows: bool) -> Option<PathBuf> {
        let process = PathBuf::from(format!("/proc/{task}"));
        let mut found = PathBuf::from("/");
        // The parts to come, the next one last. The first `written` of them are the program's, and the rest a link's.
        let mut parts: Vec<_> = path.iter().rev().map(OsString::from).collect();
        let mut written = parts.len();
        let mut links = 0;
        while let Some(part) = parts.pop() {
            let is_written = parts.len() < written;
            written = written.min(parts.len());
            if part == "." {
                continue;
            }
            if part == ".." {
                if !found.is_dir() || is_written && !self.shows(task, &found) {
                    return None;
                }
                found.pop();
                continue;
            }
            let is_in_proc = found == Path::new("/proc");
            let is_open_file = found.starts_with(&process) && found.ends_with("fd");
            found.push(&part);
            if is_in_proc && part == "thread-self" {
                found = process.join(format!("task/{task}"));
            } else if is_in_proc && (part == "self" || part.as_bytes().iter().all(u8::is_ascii_digit)) {
                if part != "self" && !process.join("task").join(&part).exists() {
                    return None;
                }
                found = process.clone();
            }
            // An open file may have no path, as a pipe has none.
            if parts.is_empty() && (!follows || is_open_file) {
                break;
            }
            if let Ok(target) = fs::read_link(&found) {
                links += 1;
                if links > MOST_LINKS {
                    return None;
                }
                found.pop();
                parts.extend(target.iter().rev().map(OsString::from));
            }
        }
        Some(found)
    }
}

/// As `Path::starts_with` for real paths, which is too slow for each call of a compiler.
fn is_within(path: &[u8], folder: &[u8]) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest[0] == b'/' || folder == b"/")
}
