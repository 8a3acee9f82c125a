//! The packages that list their own tests and programs: those of Polygon, CMS, Kattis and DMOJ.

mod cms;
mod dmoj;
mod draft;
mod expected;
mod kattis;
mod polygon;
mod root;
mod tolerance;
mod xml;
mod yaml;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use self::draft::Draft;
use self::root::Root;
use super::PackageSettings;
pub use super::themis::read::settings as settings_in;
use crate::base::paths;
use crate::base::wording::printable;

struct Reader {
    file: &'static str,
    /// Other tools have files of these names too.
    is_package: fn(&Root) -> bool,
    read: fn(&Root, &mut Draft) -> Result<()>,
}

static READERS: [Reader; 6] = [
    Reader { file: polygon::FILE, is_package: polygon::is_package, read: polygon::read },
    Reader { file: cms::ORIGINAL_FILE, is_package: cms::is_package, read: cms::read },
    Reader { file: cms::FILE, is_package: cms::is_package, read: cms::read },
    Reader { file: kattis::FILE, is_package: kattis::is_package, read: kattis::read },
    Reader { file: kattis::DOMJUDGE_FILE, is_package: kattis::is_package, read: kattis::read },
    Reader { file: dmoj::FILE, is_package: dmoj::is_package, read: dmoj::read },
];

/// Goes by the name alone.
pub fn may_describe_package(file: &Path) -> bool {
    READERS.iter().any(|reader| file.ends_with(reader.file))
}

pub fn is_package(dir: &Path) -> bool {
    reader_of(dir).is_some()
}

/// The package that `dir` is, or that is all it holds. It is an error if that cannot be judged as its judge would.
pub fn package(dir: &Path) -> Result<Option<PackageSettings>> {
    let Some((root, reader)) = reader_of(dir).or_else(|| reader_of(&only_folder(dir)?)) else {
        return Ok(None);
    };
    let (file, mut draft) = (paths::join(&root.dir, reader.file), Draft::new(dir));
    let read = (reader.read)(&root, &mut draft).and_then(|()| draft.finish());
    let settings = read.map_err(|error| anyhow!("cannot use {}: {error:#}", printable(&file)))?;
    Ok(Some(PackageSettings { file: Some(file), ..settings }))
}

fn reader_of(dir: &Path) -> Option<(Root, &'static Reader)> {
    let mut present = READERS.iter().filter(|reader| dir.join(reader.file).is_file()).peekable();
    let root = present.peek().map(|_| Root::new(dir))?;
    present.find(|reader| (reader.is_package)(&root)).map(|reader| (root, reader))
}

fn only_folder(dir: &Path) -> Option<PathBuf> {
    let names = dir.read_dir().ok()?.flatten().map(|entry| entry.file_name());
    let mut names = names.filter(|name| !name.as_encoded_bytes().starts_with(b".") && name != "__MACOSX");
    names.next().filter(|_| names.next().is_none()).map(|name| paths::join(dir, name))
}

/// Reads a small package in which `file` holds `bytes`, and panics if a test lies outside it.
#[cfg(any(fuzzing, test))]
pub fn fuzz(file: &str, bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let others: &[_] = match file {
        polygon::FILE => &["tests/01", "tests/01.a", "a.cpp"],
        dmoj::FILE => &["1.in", "1.out", "2.in", "2.out", "a.cpp"],
        cms::FILE | "gen/GEN" => &[cms::FILE, "input/input0.txt", "gen/generator.py", "sol/solution.c"],
        _ => &[kattis::FILE, "data/sample/1.in", "data/secret/a/1.in", "submissions/accepted/a.c"],
    };
    let usual = others.iter().map(|&name| (name, &b"type: scoring"[..]));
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
