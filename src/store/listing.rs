//! The files below a folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::temporary;
use crate::base::wording::printable;
use crate::base::{Message, ToMessage, interrupt};

/// Paths are below the folder.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<ListedFile>,
    /// Folders that could not be read, and why.
    pub unreadable: Vec<(PathBuf, Message)>,
    /// Temporary files of this tool, as full paths.
    pub leftovers: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct ListedFile {
    pub relative: PathBuf,
    pub is_link: bool,
}

impl Listing {
    /// Follows links, and skips what is hidden and the folders that `enter` refuses.
    pub fn of(root: &Path, enter: impl Fn(&Path) -> bool) -> Self {
        let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
        let mut listing = Self::default();
        let wanted = |entry: &DirEntry| {
            !entry.file_type().is_dir() || !is_hidden(entry.path()) && enter(&relative(entry.path()))
        };
        for entry in WalkDir::new(root).follow_links(true).min_depth(1).into_iter().filter_entry(wanted) {
            let (path, is_link) = match &entry {
                _ if interrupt::requested() => break,
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => (entry.path(), entry.path_is_symlink()),
                Err(error) => match (error.path().unwrap_or(root), error.io_error()) {
                    (path, None) => {
                        log::debug!("{} leads back to a folder above it", printable(path));
                        (path, true)
                    }
                    (path, Some(_)) if path.is_symlink() && !path.is_dir() => (path, true),
                    (path, Some(error)) => {
                        listing.unreadable.push((relative(path), error.to_message()));
                        continue;
                    }
                },
            };
            if !is_hidden(path) {
                listing.files.push(ListedFile { relative: relative(path), is_link });
            } else if temporary::is_ours(path) {
                listing.leftovers.push(path.to_owned());
            }
        }
        listing
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
