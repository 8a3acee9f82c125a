//! Picks, from a problem's grader, the files that go with a solution.

use std::path::{Path, PathBuf};

use crate::base::names::{folded, unicode};
use crate::model::Language;

/// The usual names of the source that starts the program.
const STARTS: [&str; 4] = ["grader", "stub", "main", "driver"];

pub fn is_header(file: &Path) -> bool {
    ["h", "hh", "hpp", "hxx", "inc", "tcc"].contains(&&folded(file.extension().unwrap_or_default())[..])
}

pub fn name_of(file: &Path) -> String {
    unicode(file.file_name().unwrap_or_default())
}

/// The grader's file that a source means by `path`.
pub fn named<'a>(path: &str, grader: &'a [PathBuf]) -> Option<&'a Path> {
    let name = folded(path.trim_start_matches(['.', '/', '\\']));
    grader.iter().find(|file| folded(name_of(file)) == name).map(PathBuf::as_path)
}

/// The sources come before the headers. A grader in C also serves C++, if there is no grader in C++.
pub fn files_for(language: Language, grader: &[PathBuf]) -> Vec<&PathBuf> {
    let sources_in =
        |language| grader.iter().filter(|file| Language::of(file) == Some(language)).collect::<Vec<_>>();
    let mut files = sources_in(language);
    if files.is_empty() && language == Language::Cpp {
        files = sources_in(Language::C);
    }
    files.sort_by_key(|file| !STARTS.contains(&&folded(file.file_stem().unwrap_or_default())[..]));
    if language.is_c_family() {
        files.extend(grader.iter().filter(|file| is_header(file)));
    }
    files
}
