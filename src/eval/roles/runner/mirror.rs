//! Keeps a program from changing the user's files.
//!
//! A file outside its folder that the program changes gets a stand-in, at the same path below [`MIRROR`] in that folder.
//! Every later call gets the stand-in, so a file whose stand-in was removed seems to be gone.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::names;
use super::supply::Supply;
use crate::base::names::{matches_any, unicode, with_slashes};
use crate::base::paths::{folder_of, real, real_entry};
use crate::base::{hash_of, say};
use crate::os::{self, Access, Intent};
use crate::program::Scratch;
use crate::store::Lookup;

const MIRROR: &str = ".elsewhere";

#[derive(Default)]
pub struct Mirror {
    /// The real paths that have a stand-in.
    files: BTreeSet<PathBuf>,
    /// The temporary files and folders that the program has made. They are real.
    temporary: Vec<PathBuf>,
    /// The first stand-in that could not be made or used.
    pub error: Option<io::Error>,
}

impl Supply<'_> {
    /// The stand-in of a path that the program has changed before.
    pub fn known_stand_in(&mut self, scratch: &mut Scratch, access: &Access) -> Option<PathBuf> {
        if self.mirror.files.is_empty() || is_systems(access.path) {
            return None;
        }
        let file = target(access);
        let stand_in = scratch.folder().join(place_of(&file));
        if !self.mirror.files.contains(&file) {
            // A folder that holds nothing but stand-ins lists them.
            let is_listed = access.intent == Intent::Read && stand_in.is_dir();
            let has_real_files =
                || access.exists() && file.read_dir().is_ok_and(|mut entries| entries.next().is_some());
            return (is_listed && !has_real_files()).then_some(stand_in);
        }
        if access.intent == Intent::Run && stand_in.is_file() && !self.runner.program.is_confined() {
            self.mirror.files.remove(&file);
            self.mirror.keep_error(install(&stand_in, &file));
            return None;
        }
        self.note_use(scratch, access, &file);
        Some(stand_in)
    }

    /// Makes a stand-in, if the call would change a file that is not the program's own.
    pub fn new_stand_in(&mut self, scratch: &mut Scratch, access: &Access) -> Option<PathBuf> {
        if !access.changes() || is_systems(access.path) {
            return None;
        }
        let file = target(access);
        let is_own = self.mirror.temporary.iter().any(|own| file.starts_with(own));
        if is_own || file.starts_with(real(scratch.folder())) || is_runtimes(&file) {
            return None;
        }
        let found = if access.is_hidden { None } else { file.symlink_metadata().ok() };
        if access.claims() && found.is_none() && is_in_temporary_folder(&file) && !names::is_authors(&file) {
            self.mirror.temporary.push(file);
            return None;
        }
        let place = place_of(&file);
        let is_managed = access.intent == Intent::Manage;
        if found.is_some_and(|found| !found.is_file() && !found.is_symlink()) {
            // A folder, a pipe or a device may be used, but not moved away.
            return (is_managed && access.edits()).then(|| scratch.folder().join(place));
        }
        // A new folder takes nothing from the user.
        if is_managed && access.claims() {
            return None;
        }
        let stand_in = scratch.folder().join(place);
        if !access.claims() && (access.exists() || access.creates && !is_managed) {
            let result = self.copy_original(scratch, &file, access.edits() && access.exists());
            self.mirror.keep_error(result);
        } else if access.claims() && is_in_temporary_folder(&file) {
            self.read_back.insert(stand_in.clone());
        }
        self.note_use(scratch, access, &file);
        self.mirror.files.insert(file);
        Some(stand_in)
    }

    /// An answer that is added to an old file starts empty, as it does in a contest.
    fn copy_original(&mut self, scratch: &mut Scratch, file: &Path, keeps_content: bool) -> io::Result<()> {
        let place = place_of(file);
        if !keeps_content || self.runner.program.is_confined() {
            return scratch.provide(&[place], |_| Ok(()));
        }
        self.runner.program.observed.note(file, Lookup::Read);
        self.seen.stray_reads.push(file.to_owned());
        scratch.provide(&[place], |copy| io::copy(&mut File::open(file)?, copy).map(drop))
    }

    fn note_use(&mut self, scratch: &mut Scratch, access: &Access, file: &Path) {
        let place = place_of(file);
        if access.intent == Intent::Read {
            self.read_back.insert(scratch.folder().join(&place));
        }
        if access.changes() && (access.intent != Intent::Manage || access.creates) {
            self.note_write(scratch, &unicode(file), &place);
        }
    }

    /// The files that the program has written, each with its name. A stand-in is named by as much of its path as
    /// tells it from the others.
    pub fn written_files(&self, scratch: &Scratch, with_stand_ins: bool) -> Vec<(String, PathBuf)> {
        let mirror = scratch.folder().join(MIRROR);
        let (mut stand_ins, mut files): (Vec<_>, Vec<_>) =
            scratch.written().into_iter().partition(|(_, path)| path.starts_with(&mirror));
        // A file of the user's that was only moved keeps its old date.
        let is_new = |path: &Path| path.metadata().and_then(|file| file.modified()).is_ok_and(os::is_recent);
        stand_ins.retain(|(_, path)| with_stand_ins && self.made.contains(path) && is_new(path));
        for (_, path) in &stand_ins {
            let holds_all = |folder: &&Path| stand_ins.iter().all(|(_, other)| other.starts_with(folder));
            let shared = path.ancestors().skip(1).find(holds_all).unwrap_or(&mirror);
            files.push((with_slashes(path.strip_prefix(shared).unwrap_or(path)), path.clone()));
        }
        files
    }
}

impl Mirror {
    fn keep_error(&mut self, result: io::Result<()>) {
        self.error = self.error.take().or(result.err());
    }
}

/// A link is followed, unless the call removes or replaces the link itself.
fn target(access: &Access) -> PathBuf {
    let is_about_name = access.intent == Intent::Manage && access.replaces();
    if is_about_name { real_entry(access.path) } else { real(access.path) }
}

fn place_of(file: &Path) -> PathBuf {
    let mut place = PathBuf::from(MIRROR);
    place.extend(file.components().filter(|part| matches!(part, Component::Normal(_))));
    place
}

pub fn is_systems(path: &Path) -> bool {
    ["/proc", "/sys", "/dev"].iter().any(|folder| path.starts_with(folder)) && !path.starts_with("/dev/shm")
}

/// Interpreters and compilers keep these for themselves.
fn is_runtimes(file: &Path) -> bool {
    let folders = "__pycache__ hsperfdata_* ccache .ccache go-build";
    folder_of(file).iter().any(|part| matches_any(&unicode(part), folders))
        || unicode(file).starts_with("/dev/shm/sem.")
}

fn is_in_temporary_folder(file: &Path) -> bool {
    let folders = [os::temporary_folder(), "/tmp".into(), "/var/tmp".into(), "/dev/shm".into()];
    folders.iter().any(|folder| real(folder) == folder_of(file))
}

/// Only a real file can be started. So a program that a script builds and starts takes the place of its older build.
fn install(stand_in: &Path, file: &Path) -> io::Result<()> {
    let mut start = [0; 4];
    let is_build =
        File::open(file).and_then(|mut old| old.read_exact(&mut start)).is_ok() && start == *b"\x7fELF";
    if file.exists() && !is_build && fs::read(file)? != fs::read(stand_in)? {
        return Err(say!(
            "the program writes over {file}, and then starts that file\n\
             Make it write only in its own folder.",
            file
        )
        .into());
    }
    // Another test may be running the older build.
    let copy = file.with_file_name(format!(".inp2out-{:x}", hash_of(stand_in)));
    fs::copy(stand_in, &copy)?;
    fs::rename(copy, file)?;
    fs::remove_file(stand_in)
}
