//! Lets the next command remove the temporary files of a command that was killed, wherever they are.
//!
//! A command lists each folder that it writes in, in a temporary file in `.inp2out`. A list that no live command
//! holds leads to the litter. The folders of tests and answers need no list, since they are read anyway.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::state::{BACKUPS, CACHES, KEPT};
use super::temporary;
use crate::os::{self, Audience};

#[derive(Default)]
pub struct FoldersInUse {
    folders: HashSet<PathBuf>,
    list: Option<NamedTempFile>,
}

impl FoldersInUse {
    /// Also clears the folder, so a list that cannot be written only delays that.
    pub fn add(&mut self, state: &Path, folder: &Path) {
        if !self.folders.insert(folder.to_owned()) {
            return;
        }
        temporary::clear_folder(folder);
        if self.list.is_none() {
            self.list = temporary::create_in(state, Audience::EVERYONE).ok();
        }
        if let Some(list) = &mut self.list
            && let Ok(folder) = std::path::absolute(folder)
        {
            let _ = list.write_all(format!("{}\n", folder.to_string_lossy()).as_bytes());
        }
    }
}

pub fn remove(state: &Path) {
    for list in temporary::all_in(state) {
        let folders = os::open_regular(&list).and_then(std::io::read_to_string).unwrap_or_default();
        if os::remove_if_abandoned(&list).unwrap_or(false) {
            for folder in folders.lines() {
                temporary::clear_folder(folder.as_ref());
            }
        }
    }
    for folder in
        [".".into(), state.join(BACKUPS), state.join(KEPT), state.join(CACHES), std::env::temp_dir()]
    {
        temporary::clear_folder(&folder);
    }
}
