//! The folders that a pattern in `dir` stands for, and those that the config leaves alone.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use globset::GlobMatcher;
use walkdir::{DirEntry, WalkDir};

use super::glob::Glob;
use super::keys::Keys;
use crate::base::names::{folded, natural_order, unicode, with_slashes};
use crate::base::{interrupt, paths};
use crate::formats::read::is_package;
use crate::load::discovery::{self, TestSet};
use crate::load::folder::is_trace_of_tests;
use crate::store::{Listing, archive};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// Where nobody looks for problems: in `out`, in the caches of other tools, and in what `exclude` names.
#[derive(Default)]
pub struct Excluded {
    pub real_base: PathBuf,
    pub real_out: PathBuf,
    pub globs: Vec<Glob>,
}

impl Excluded {
    /// Tells whether `exclude` names the file or the folder, or a folder above it.
    pub fn names(&self, real: &Path) -> bool {
        if self.globs.is_empty() {
            return false;
        }
        let is_named = |path: &Path| {
            self.globs.iter().any(|glob| glob.matches(path) || glob.text() == folded(with_slashes(path)))
        };
        paths::way_from(&self.real_base, real).ancestors().any(is_named)
    }

    pub fn has_folder(&self, real: &Path) -> bool {
        real == self.real_out
            || self.names(real)
            || real.ends_with("node_modules")
            || real.join("CACHEDIR.TAG").exists()
    }
}

/// The folders that match, from `base` and in natural order. `None` if `dir` is no pattern.
///
/// A part that is the name of a folder means that folder, whatever is in the name.
pub fn matching(dir: &str, base: &Path, excluded: &Excluded) -> Option<Vec<String>> {
    if !dir.contains(WILDCARDS) || paths::find_at_start(base, dir.as_ref()).exists() {
        return None;
    }
    let opened = |folder: &Path| {
        let path = paths::find_at_start(base, folder);
        archive::open(&path).unwrap_or(path)
    };
    let text = dir.replace('\\', "/");
    let text = text.strip_suffix("**/*").map_or(text.clone(), |start| format!("{start}**"));
    let mut parts = Path::new(&text).components().peekable();
    let mut found = vec![PathBuf::new()];
    let mut is_pattern = false;
    while let Some(part) = parts.next() {
        let glob = glob_of(part);
        for above in std::mem::take(&mut found) {
            let glob = match &glob {
                Some(glob) if !opened(&above.join(part)).exists() => glob,
                _ => {
                    found.push(above.join(part));
                    continue;
                }
            };
            is_pattern = true;
            let folder = opened(&above);
            let below = match part.as_os_str().to_str() {
                Some("**") if parts.peek().is_none() => problem_folders(&folder, excluded),
                Some("**") => all_folders(&folder, excluded),
                _ => children(&folder, glob),
            };
            found.extend(below.iter().map(|relative| above.join(relative)));
        }
    }
    found.retain(|folder| folder.to_str().is_some() && opened(folder).is_dir());
    // `gen` may be about to make a folder with brackets in its name.
    if !is_pattern || found.is_empty() && !dir.contains(['*', '?']) {
        return None;
    }
    let is_excluded = |folder: &Path| {
        folder.file_name().is_some() && excluded.has_folder(&paths::real(&paths::find_at_start(base, folder)))
    };
    found.retain(|folder| !folder.ancestors().any(is_excluded));
    found.sort_by(|a, b| natural_order(a, b));
    found.dedup();
    Some(found.iter().map(|folder| with_slashes(&paths::tidy(folder))).collect())
}

fn glob_of(part: Component) -> Option<GlobMatcher> {
    let Component::Normal(name) = part else { return None };
    let name = folded(name);
    if name.contains(WILDCARDS) { Some(globset::Glob::new(&name).ok()?.compile_matcher()) } else { None }
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// An archive matches only a pattern such as `*.zip`, since it is often a copy of the folder beside it.
fn children(folder: &Path, glob: &GlobMatcher) -> Vec<PathBuf> {
    let wants_archives = archive::is_named_so(glob.glob().glob().as_ref());
    let mut names = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        if !is_hidden(&name) && glob.is_match(folded(&name)) && (wants_archives || entry.path().is_dir()) {
            names.push(name.into());
        }
    }
    names
}

/// Includes `folder` itself, as an empty path.
fn all_folders(folder: &Path, excluded: &Excluded) -> Vec<PathBuf> {
    let real = paths::real(folder);
    let enters = |entry: &DirEntry| {
        entry.depth() == 0
            || entry.file_type().is_dir()
                && !is_hidden(entry.file_name())
                && !excluded.has_folder(entry.path())
    };
    let entries = WalkDir::new(&real).into_iter().filter_entry(enters).flatten();
    entries.filter_map(|entry| Some(entry.path().strip_prefix(&real).ok()?.to_owned())).collect()
}

/// Every folder above a test holds tests, so at any depth the problems are told apart as `init` does it.
fn problem_folders(folder: &Path, excluded: &Excluded) -> Vec<PathBuf> {
    let real = paths::real(folder);
    let listing = Listing::of(folder, |relative| !excluded.has_folder(&real.join(relative)));
    let files = listing.files.into_iter().map(|file| file.relative).collect();
    test_sets(folder, files, |_| true).into_iter().map(|set| set.home).collect()
}

/// The tests in the folders of `others`, which are real paths, do not count. A folder that cannot be read counts, so
/// that the command reports it.
pub fn holds_tests(dir: &Path, keys: &Keys, others: &BTreeSet<PathBuf>) -> bool {
    let Ok(root) = archive::open(dir) else { return true };
    let real = paths::real(dir);
    let relative = |entry: &DirEntry| entry.path().strip_prefix(&root).unwrap_or(entry.path()).to_owned();
    let is_claimed = |file: &Path| keys.files.as_ref().is_none_or(|glob| glob.matches(file));
    let layouts = keys.sure_layouts();
    let enters =
        |entry: &DirEntry| !is_hidden(entry.file_name()) && !others.contains(&real.join(relative(entry)));
    let mut files = Vec::new();
    for entry in WalkDir::new(&root).follow_links(true).min_depth(1).into_iter().filter_entry(enters) {
        let file = match entry {
            _ if interrupt::requested() => break,
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => relative(&entry),
            Err(error) if error.depth() == 0 => return true,
            Err(_) => continue,
        };
        // Mostly the first input settles it. But `Makefile.in` is no test.
        let name = folded(file.file_name().unwrap_or_default());
        let may_be_template = name.ends_with(".in") && !name.contains(|letter: char| letter.is_ascii_digit());
        if (keys.names_inputs() || !may_be_template)
            && is_claimed(&file)
            && layouts.iter().any(|layout| layout.includes(&file))
        {
            return true;
        }
        // A problem that has lost its inputs must not vanish from the marks.
        if keys.files.is_none() && is_trace_of_tests(&file, &unicode(real.file_name().unwrap_or_default())) {
            return true;
        }
        files.push(file);
    }
    is_package(&root) || !keys.names_inputs() && !test_sets(&root, files, is_claimed).is_empty()
}

/// The config says how large the global pool is, so reading the config must not start that pool.
fn test_sets(root: &Path, files: Vec<PathBuf>, is_wanted: impl Fn(&Path) -> bool + Send) -> Vec<TestSet> {
    let search = move || discovery::test_sets(root, files, is_wanted);
    match rayon::ThreadPoolBuilder::new().num_threads(1).build() {
        Ok(pool) => pool.install(search),
        Err(_) => search(),
    }
}
