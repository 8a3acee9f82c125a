//! What the readers of all judges share, and the choice of the reader for a folder.

pub(super) mod commands;
pub(super) mod draft;
pub(super) mod expected;
mod groups;
pub(super) mod numbers;
pub(super) mod root;
pub(super) mod tolerance;

use std::path::{Path, PathBuf};

use anyhow::Result;
use strum::VariantArray;

use self::draft::Draft;
use self::root::Root;
pub use super::themis::read::settings as settings_in;
use super::{Format, PackageSettings};
use crate::base::{paths, say};

/// For a package that lists its own tests and programs.
pub(super) struct Reader {
    /// The names that its settings file may have.
    pub files: &'static [&'static str],
    /// Other tools have files of these names too.
    pub is_package: fn(&Root) -> bool,
    pub read: fn(&Root, &mut Draft) -> Result<()>,
}

/// A converted package may have the files of several judges. Then the last judge in `Format` has precedence.
fn readers() -> impl Iterator<Item = &'static Reader> {
    Format::VARIANTS.iter().rev().filter_map(|format| format.reader())
}

/// Goes by the name alone.
pub fn may_describe_package(file: &Path) -> bool {
    readers().flat_map(|reader| reader.files).any(|name| file.ends_with(name))
}

pub fn is_package(dir: &Path) -> bool {
    find(dir).is_some()
}

/// The package that `dir` is, or that is all it holds. It is an error if it cannot be judged as its judge would.
pub fn package(dir: &Path) -> Result<Option<PackageSettings>> {
    let Some(Found { reader, root, file }) = find(dir).or_else(|| find(&only_folder(dir)?)) else {
        return Ok(None);
    };
    let mut draft = Draft::new(dir);
    let read = (reader.read)(&root, &mut draft).and_then(|()| draft.finish());
    let settings = read.map_err(|error| say!("cannot use {file}: {error}", file, error))?;
    Ok(Some(PackageSettings { file: Some(file), ..settings }))
}

struct Found {
    reader: &'static Reader,
    root: Root,
    file: PathBuf,
}

fn find(dir: &Path) -> Option<Found> {
    readers().find_map(|reader| {
        let name = reader.files.iter().find(|name| dir.join(name).is_file())?;
        let root = Root::new(dir);
        (reader.is_package)(&root).then(|| Found { reader, root, file: paths::join(dir, name) })
    })
}

fn only_folder(dir: &Path) -> Option<PathBuf> {
    let names = dir.read_dir().ok()?.flatten().map(|entry| entry.file_name());
    let mut names = names.filter(|name| !name.as_encoded_bytes().starts_with(b".") && name != "__MACOSX");
    let first = names.next()?;
    names.next().is_none().then(|| paths::join(dir, first))
}

/// Reads a small package in which `file` holds `bytes`, and panics if a test lies outside it.
#[cfg(any(fuzzing, test))]
pub fn fuzz(file: &str, bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let others: &[_] = match file {
        "problem.xml" => &["tests/01", "tests/01.a", "a.cpp"],
        "init.yml" => &["1.in", "1.out", "2.in", "2.out", "a.cpp"],
        "task.yaml" | "gen/GEN" => &["task.yaml", "input/input0.txt", "gen/generator.py", "sol/solution.c"],
        _ => &["problem.yaml", "data/sample/1.in", "data/secret/a/1.in", "submissions/accepted/a.c"],
    };
    let text_of = |name: &str| if name == "task.yaml" { "name: a" } else { "type: scoring" };
    let usual = others.iter().map(|&name| (name, text_of(name).as_bytes()));
    for (name, bytes) in usual.chain([(file, bytes)]) {
        let path = folder.path().join(name);
        std::fs::create_dir_all(paths::folder_of(&path)).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let Ok(Some(settings)) = package(folder.path()) else { return false };
    for test in &settings.listed {
        let is_inside = |path: &Path| paths::real(path).starts_with(paths::real(folder.path()));
        assert!(is_inside(&test.input) && is_inside(&test.answer));
    }
    true
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_changed_byte_and_no_cut_does_harm() {
        let seeds = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/packages");
        for entry in
            walkdir::WalkDir::new(&seeds).into_iter().flatten().filter(|entry| entry.path().is_file())
        {
            let name = crate::base::names::with_slashes(entry.path().strip_prefix(&seeds).unwrap());
            let whole = std::fs::read(entry.path()).unwrap();
            assert!(super::fuzz(&name, &whole), "{name}");
            for place in (0..whole.len()).step_by(7) {
                let mut changed = whole.clone();
                changed[place] = b"9-/.[&*"[place / 7 % 7];
                super::fuzz(&name, &changed);
                super::fuzz(&name, &whole[..place]);
            }
        }
    }
}
