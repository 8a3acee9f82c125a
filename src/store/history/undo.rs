//! Takes the changes of one command back.
//!
//! Each step makes a path what it was before the command, and uses nothing up. So an `undo` that was killed is
//! finished by doing it all again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;

use super::changes::{Before, Change, Changes};
use super::{Run, RunKind, UNDOING, UNDONE};
use crate::base::paths::folder_of;
use crate::base::{cannot_read, cannot_write, fail, interrupt};
use crate::os::{self, Audience};
use crate::store::manifest::Manifest;
use crate::store::state::KEPT;
use crate::store::writer::{Writer, content_of};
use crate::store::{cannot_remove, temporary};

pub struct Undo<'a> {
    run: &'a Run,
    changes: &'a Changes,
    /// The files that are not as they were before the run.
    steps: Vec<(&'a Path, &'a Before)>,
    /// The run did not leave these files as they are now.
    pub changed: Vec<&'a Path>,
    /// There is no copy of what these files were.
    pub lost: Vec<&'a Path>,
    /// The run or an earlier `undo` of it was killed, and may have left a file missing or under a hidden name.
    was_killed: bool,
}

enum Finding {
    AsBefore,
    AsLeft,
    Changed,
    Lost,
}

impl<'a> Undo<'a> {
    /// Changes nothing.
    pub fn plan(run: &'a Run, changes: &'a Changes) -> io::Result<Self> {
        let was_killed = !changes.has_ended || run.is_half_undone();
        let files: Vec<_> = changes.files.iter().collect();
        let examine = |&(path, change): &(&PathBuf, &Change)| {
            examine(path, change, was_killed && changes.partners.contains(path))
        };
        let findings = files.par_iter().map(examine).collect::<io::Result<Vec<_>>>()?;
        let mut undo =
            Self { run, changes, steps: Vec::new(), changed: Vec::new(), lost: Vec::new(), was_killed };
        for ((path, change), finding) in files.into_iter().zip(findings) {
            match finding {
                Finding::AsBefore => {}
                Finding::AsLeft => undo.steps.push((path, &change.before)),
                Finding::Changed => {
                    undo.changed.push(path);
                    undo.steps.push((path, &change.before));
                }
                Finding::Lost => undo.lost.push(path),
            }
        }
        Ok(undo)
    }

    /// The files that come back, and the files that go.
    pub fn files(&self) -> (Vec<&'a Path>, Vec<&'a Path>) {
        let mut restored = Vec::new();
        let mut removed = Vec::new();
        for &(path, before) in &self.steps {
            if matches!(before, Before::Nothing) { removed.push(path) } else { restored.push(path) }
        }
        (restored, removed)
    }

    pub fn carry_out(&self, writer: &Writer) -> io::Result<()> {
        let Changes { records, partners, .. } = self.changes;
        for &(path, _) in &self.steps {
            interrupt::check()?;
            if path.symlink_metadata().is_ok() {
                writer.back_up_by_link(path)?;
            }
        }
        let mark = self.run.journal.with_extension(UNDOING);
        fs::create_dir_all(folder_of(&mark))
            .and_then(|()| fs::write(&mark, ""))
            .map_err(cannot_write(&mark))?;
        if self.was_killed {
            self.remove_leftovers();
        }
        // Meanwhile, the old answers and the new ones both have their records.
        for (home, records) in records {
            Manifest::amend(home, &BTreeSet::new(), &records.superseded)?;
        }
        for &(path, before) in &self.steps {
            let goes = matches!(before, Before::Nothing) || partners.contains(path);
            if goes && path.symlink_metadata().is_ok() {
                fs::remove_file(path).map_err(cannot_remove(path))?;
            }
        }
        self.restore_folders()?;
        let (last, first): (Vec<_>, Vec<_>) =
            self.steps.iter().copied().partition(|(path, _)| partners.contains(*path));
        for (path, before) in first.into_iter().chain(last) {
            restore(path, before).map_err(cannot_write(path))?;
        }
        for (home, records) in records {
            Manifest::amend(home, &records.added, &records.superseded)?;
        }
        self.remove_new_folders();
        let done = mark.with_extension(UNDONE);
        os::rename(&mark, &done).map_err(cannot_write(&mark))?;
        for folder in &self.run.folders {
            if folder_of(folder).ends_with(KEPT) {
                let _ = fs::remove_dir_all(folder); // Else `clean` removes it.
            }
        }
        Ok(())
    }

    /// An old answer that waits under a hidden name has a backup too.
    fn remove_leftovers(&self) {
        let mut folders: BTreeSet<_> = self.changes.files.keys().map(|path| folder_of(path)).collect();
        folders.extend(self.changes.folders.keys().map(PathBuf::as_path));
        for folder in &folders {
            temporary::remove_leftovers(&temporary::all_in(folder));
        }
        // The tests that the run had only begun are in no journal, and lie in the folders beside these.
        let parents: BTreeSet<_> = folders.into_iter().map(folder_of).collect();
        for entry in parents.into_iter().flat_map(Path::read_dir).flatten().flatten() {
            temporary::remove_litter(&temporary::all_in(&entry.path()));
        }
    }

    fn restore_folders(&self) -> io::Result<()> {
        for (folder, copy) in &self.changes.folders {
            let Some(copy) = copy else { continue };
            if !folder.is_dir() {
                let audience = copy.metadata().map_or(Audience::EVERYONE, |found| Audience::of(&found));
                let made =
                    fs::create_dir_all(folder_of(folder)).and_then(|()| audience.create_folder(folder));
                made.map_err(cannot_write(folder))?;
            }
            Audience::EVERYONE.copy_rights(copy, folder).map_err(cannot_write(folder))?;
        }
        Ok(())
    }

    /// A folder that holds anything, such as a timing log, stays.
    fn remove_new_folders(&self) {
        for (folder, copy) in self.changes.folders.iter().rev() {
            if copy.is_none() && fs::remove_dir(folder).is_err() {
                temporary::clear_folder(folder);
                let _ = fs::remove_dir(folder);
            }
        }
        // Earlier releases did not note their folders, and Themis would take an empty one for a test.
        if self.run.kind != RunKind::Undoable {
            for path in self.files().1 {
                let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
            }
        }
    }
}

fn examine(path: &Path, change: &Change, may_be_missing: bool) -> io::Result<Finding> {
    interrupt::check()?;
    if path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        fail!(
            "{path} is a folder now, so it is not replaced\n\
             Move it away, and run `inp2out undo` again.",
            path
        );
    }
    let now = content_of(path).map_err(cannot_read(path))?;
    let (before, has_old_rights) = match &change.before {
        Before::Nothing => (None, true),
        Before::Lost => return Ok(Finding::Lost),
        Before::Backup(copy) | Before::Kept(copy) => {
            let Some(before) = content_of(copy).map_err(cannot_read(copy))? else { return Ok(Finding::Lost) };
            let rights = |file: &Path| file.symlink_metadata().map(|found| found.permissions()).ok();
            (Some(before), rights(copy) == rights(path))
        }
    };
    Ok(if now == before && has_old_rights {
        Finding::AsBefore
    } else if now == before || change.after.contains(&now) || now.is_none() && may_be_missing {
        Finding::AsLeft
    } else {
        Finding::Changed
    })
}

/// A backup stays what it is, so the user gets a copy of it.
fn restore(path: &Path, before: &Before) -> io::Result<()> {
    let (Before::Backup(copy) | Before::Kept(copy)) = before else { return Ok(()) };
    if matches!(before, Before::Kept(_)) {
        let hidden = temporary::path_in(folder_of(path), "undo");
        let _ = fs::remove_file(&hidden); // Only a killed `undo` leaves one.
        if fs::create_dir_all(folder_of(path)).and_then(|()| fs::hard_link(copy, &hidden)).is_ok() {
            return os::rename(&hidden, path).inspect_err(|_| drop(fs::remove_file(&hidden)));
        }
    }
    let file = temporary::create_in(folder_of(path), Audience::ONLY_ME)?;
    io::copy(&mut os::open_regular(copy)?, &mut file.as_file())?;
    Audience::EVERYONE.copy_rights(copy, file.path())?;
    temporary::put_in_place(file, path)
}
