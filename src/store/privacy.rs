//! Tests are secret before a contest, so whatever is made from a test is no more readable than the test.
//!
//! A test is closed by its own mode, or by a folder on the way to it. A folder that also holds the new file closes
//! both alike, and does not count.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::{fs, io};

use super::archive;
use crate::base::paths::{folder_of, real};
use crate::base::sync::lock;
use crate::base::unpacked;
use crate::model::{Place, Problem, Test};
use crate::os::Audience;

#[derive(Clone)]
struct ClosedFolder {
    real: PathBuf,
    audience: Audience,
}

/// Who may read a file at `made` that quotes the tests of these problems.
pub fn of_problems<'a>(problems: impl IntoIterator<Item = &'a Problem>, made: &Path) -> Audience {
    let mut audience = Audience::EVERYONE;
    for problem in problems {
        audience = audience.and(of_folder(&problem.dir, made));
        for test in &problem.tests {
            audience = audience.and(of_test(test, problem.answers, made));
        }
    }
    audience
}

/// The answer in `place` counts too.
pub fn of_test(test: &Test, place: Place, made: &Path) -> Audience {
    let mut audience = of_file(&test.input, made);
    if test.beside.exists {
        audience = audience.and(of_file(&test.beside.path, made));
    }
    if place == Place::Out && test.in_out.exists {
        audience = audience.and(of_file(&test.in_out.path, made));
    }
    audience
}

pub fn of_file(file: &Path, made: &Path) -> Audience {
    if let Some(archive) = archive_of(file) {
        return of_file(&archive, made);
    }
    let own = match file.symlink_metadata() {
        Ok(found) if !found.is_symlink() => Audience::of(&found),
        Ok(_) => fs::canonicalize(file).map_or(Audience::EVERYONE, |target| of_file(&target, made)),
        Err(_) => Audience::EVERYONE,
    };
    own.and(of_folder(folder_of(file), made))
}

pub fn of_folder(folder: &Path, made: &Path) -> Audience {
    if let Some(archive) = archive_of(folder) {
        return of_file(&archive, made);
    }
    let mut audience = Audience::EVERYONE;
    for closed in closed_on_way_to(folder) {
        if !closed_on_way_to(folder_of(made)).iter().any(|shared| shared.real == closed.real) {
            audience = audience.and(closed.audience);
        }
    }
    audience
}

/// Makes the folder `made` if need be, as closed as the folder of tests that it stands for.
pub fn create_folder_for(tests: &Path, made: &Path) -> io::Result<()> {
    super::journal::note_new_folders(made)?;
    fs::create_dir_all(folder_of(made))?;
    match of_folder(tests, made).create_folder(made) {
        Err(_) if made.is_dir() => Ok(()),
        created => created,
    }
}

/// An unpacked copy is always private, so its archive decides.
fn archive_of(path: &Path) -> Option<PathBuf> {
    let Cow::Owned(shown) = unpacked::shown(path) else { return None };
    archive::outermost(&shown).map(Path::to_owned)
}

/// The folder itself counts too. Each folder is looked at only once.
fn closed_on_way_to(folder: &Path) -> Vec<ClosedFolder> {
    static KNOWN: LazyLock<Mutex<HashMap<PathBuf, Vec<ClosedFolder>>>> = LazyLock::new(Mutex::default);
    if let Some(known) = lock(&KNOWN).get(folder) {
        return known.clone();
    }
    let mut closed = Vec::new();
    if folder.file_name().is_none() || folder.is_symlink() {
        closed.extend(real(folder).ancestors().filter_map(if_closed));
    } else {
        closed = closed_on_way_to(folder_of(folder));
        closed.extend(if_closed(folder));
    }
    lock(&KNOWN).insert(folder.to_owned(), closed.clone());
    closed
}

fn if_closed(folder: &Path) -> Option<ClosedFolder> {
    let audience = Audience::of(&folder.metadata().ok()?);
    (audience != Audience::EVERYONE).then(|| ClosedFolder { real: real(folder), audience })
}
