//! A problem as the config and the flags give it, before its folder is read.

use std::path::{Path, PathBuf};

use super::config::{Glob, Keys};
use crate::base::names::{folded, unicode};
use crate::base::paths;

#[derive(Clone)]
pub struct ProblemConfig {
    pub name: String,
    /// As it is shown, from the working folder.
    pub dir: PathBuf,
    pub real_dir: PathBuf,
    pub keys: Keys,
    /// The files and folders below `dir` that were asked for. An empty path is all of it.
    pub selected: Vec<PathBuf>,
    /// The problems below `dir`, which keep their own tests.
    nested: Vec<(PathBuf, Option<Glob>)>,
}

impl ProblemConfig {
    pub(super) fn configured(mut keys: Keys, base: &Path) -> Result<Self, String> {
        keys.resolve(base)?;
        let dir =
            keys.dir.as_ref().ok_or("this problem needs `dir`, the folder of its tests")?.under(base)?;
        Ok(Self::new(dir, keys))
    }

    pub(super) fn new(dir: PathBuf, keys: Keys) -> Self {
        let real_dir = paths::real(&dir);
        let name = keys.name.as_ref().map_or_else(|| default_name(&dir, &real_dir), |name| name.0.clone());
        Self { name, dir, real_dir, keys, selected: Vec::new(), nested: Vec::new() }
    }

    /// A problem with no folder of its own, named after its type.
    pub fn of_flags(flags: &Keys) -> Self {
        let problem = Self::new(".".into(), flags.clone());
        let name =
            flags.builtin.filter(|_| flags.name.is_none()).map_or(problem.name, |kind| kind.to_string());
        Self { name, ..problem }
    }

    pub(super) fn with_flags(&self, flags: &Keys, all: &[Self]) -> Self {
        let relative = |other: &Self| {
            let relative = other
                .real_dir
                .strip_prefix(&self.real_dir)
                .ok()
                .filter(|relative| *relative != Path::new(""))?;
            Some((relative.to_owned(), other.keys.files.clone()))
        };
        let keys = self.keys.clone().overridden_by(flags.clone());
        Self { nested: all.iter().filter_map(relative).collect(), ..Self::new(self.dir.clone(), keys) }
    }

    /// Tells whether a deeper problem takes all that is in the folder `relative`.
    pub fn is_nested_problem(&self, relative: &Path) -> bool {
        self.nested.iter().any(|(dir, files)| files.is_none() && relative.starts_with(dir))
    }

    /// Tells whether the file `relative` would be this problem's, if it were an input.
    pub fn claims(&self, relative: &Path) -> bool {
        let matches =
            |files: &Option<Glob>, relative| files.as_ref().is_none_or(|glob| glob.matches(relative));
        matches(&self.keys.files, relative)
            && !self
                .nested
                .iter()
                .any(|(dir, files)| relative.strip_prefix(dir).is_ok_and(|relative| matches(files, relative)))
    }

    /// Tells whether no path and no pattern leaves any test out.
    pub fn is_whole(&self) -> bool {
        self.selects(Path::new("")) && self.keys.files.is_none() && self.keys.input_ext.is_none()
    }

    pub fn selects(&self, relative: &Path) -> bool {
        self.selected.iter().any(|path| path.as_os_str().is_empty() || relative.starts_with(path))
    }
}

/// The last part of the folder, or the one before a last part that says nothing.
pub fn default_name(dir: &Path, real_dir: &Path) -> String {
    let telling = |dir: &Path| {
        let is_plain = matches!(folded(dir.file_name()?).as_str(), "test" | "tests");
        if is_plain { dir.parent()?.file_name() } else { dir.file_name() }.map(unicode)
    };
    telling(dir).or_else(|| telling(real_dir)).unwrap_or_else(|| "tests".into())
}
