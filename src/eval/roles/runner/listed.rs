//! Fills a folder that a generator lists with the files of its namesake, beside the source or in the problem's folder.

use std::io;
use std::path::Path;

use super::observation::Content;
use super::supply::Supply;
use crate::base::names::{folded, unicode};
use crate::program::{Scratch, is_answer_like, is_input_like, is_source};
use crate::store::Lookup;

impl Supply<'_> {
    /// Does nothing unless `place` names such a folder. Its subfolders are filled when they are listed in turn.
    pub fn give_listed(&mut self, scratch: &mut Scratch, place: &Path) -> io::Result<()> {
        let program = &self.runner.program;
        let is_top = place.as_os_str().is_empty();
        // Python lists the working folder by itself.
        if program.is_confined() || is_top && !program.lists_folders() {
            return Ok(());
        }
        let mut originals = self.runner.folders.iter().map(|folder| folder.join(place));
        let Some(original) = originals.find(|folder| folder.is_dir()) else { return Ok(()) };
        program.observed.note(&original, Lookup::Read);
        std::fs::create_dir_all(scratch.folder().join(place))?;
        for entry in original.read_dir()? {
            let entry = entry?;
            let name = folded(entry.file_name());
            let place = place.join(entry.file_name());
            // Beside the source lie the tests that the generator is about to make again.
            let is_no_data = is_input_like(&name) || is_answer_like(&name) || is_source(name.as_ref());
            if name.starts_with('.') || is_top && is_no_data || scratch.folder().join(&place).exists() {
                continue;
            }
            if entry.path().is_file() {
                self.give(scratch, &unicode(&place), &place, Content::Beside(entry.path()))?;
            } else if !is_top {
                std::fs::create_dir(scratch.folder().join(place))?;
            }
        }
        Ok(())
    }
}
