//! Finds the config that holds for a command, from whichever folder the command is given.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::file::{Config, DEFAULT_FILE, parse, read};
use crate::base::{fail, paths};

impl Config {
    /// The config that has the problems of `wanted`, or else the nearest one in the working folder or above.
    pub fn find(wanted: &[PathBuf]) -> Result<Self> {
        let here = paths::real(Path::new("."));
        let mut configs = Configs::default();
        let mut nearest = None;
        for folder in here.ancestors() {
            if configs.in_folder(folder, Some(&here))?.is_some() {
                nearest = Some(folder.to_owned());
                break;
            }
        }
        let mut chosen: Option<PathBuf> = None;
        for path in wanted {
            let path = paths::find_at_start(Path::new(""), path);
            let Some(folder) = configs.folder_for(&path, nearest.as_deref(), &here)? else { continue };
            if let Some(other) = chosen.replace(folder.clone())
                && other != folder
            {
                fail!(
                    "the paths belong to two configs, {first} and {second}\n\
                     Run one command for each config, or choose one with --config.",
                    first = paths::way_from(&here, &other).join(DEFAULT_FILE),
                    second = paths::way_from(&here, &folder).join(DEFAULT_FILE)
                );
            }
        }
        let found = chosen.or(nearest).and_then(|folder| configs.0.remove(&folder)?);
        Ok(found.map_or_else(|| Self::empty_in(Path::new("")), |found| found.config))
    }

    /// Tells whether `path` lies in a configured problem, or holds one.
    pub fn covers(&self, path: &Path) -> bool {
        is_near(&self.real_dirs(), &paths::real(path))
    }

    /// Tells whether the working folder is in the project, and lies in a problem or holds some.
    pub(in crate::load) fn is_around_working_folder(&self) -> bool {
        let here = Path::new(".");
        paths::real(here).starts_with(&self.excluded.real_base) && self.covers(here)
    }

    pub fn forget_problems(&mut self) {
        self.problems.clear();
    }

    fn real_dirs(&self) -> BTreeSet<PathBuf> {
        self.problems.iter().map(|problem| problem.real_dir.clone()).collect()
    }
}

fn is_near(dirs: &BTreeSet<PathBuf>, real: &Path) -> bool {
    real.ancestors().any(|folder| dirs.contains(folder))
        || dirs.range(real.to_owned()..).next().is_some_and(|dir| dir.starts_with(real))
}

/// What each real folder that was looked into holds.
#[derive(Default)]
struct Configs(HashMap<PathBuf, Option<Found>>);

struct Found {
    config: Config,
    dirs: BTreeSet<PathBuf>,
}

impl Configs {
    /// The folder of the first config that covers `path`: the nearest to the user, and then those above the path.
    fn folder_for(&mut self, path: &Path, nearest: Option<&Path>, here: &Path) -> Result<Option<PathBuf>> {
        let real = if path.is_dir() { paths::real(path) } else { paths::real_entry(path) };
        let start = if path.is_relative() { Some(here) } else { None };
        // A link may lead out of its project, so the folders as they are written count too.
        let written = path.ancestors().filter(|folder| folder.is_dir()).map(paths::real);
        let folders = nearest.into_iter().chain(real.ancestors()).map(Path::to_owned).chain(written);
        for folder in folders {
            if self.in_folder(&folder, start)?.is_some_and(|found| is_near(&found.dirs, &real)) {
                return Ok(Some(folder));
            }
        }
        Ok(None)
    }

    /// With `start`, the working folder, the config's paths are relative.
    fn in_folder(&mut self, folder: &Path, start: Option<&Path>) -> Result<Option<&Found>> {
        if !self.0.contains_key(folder) {
            let shown = start.map_or_else(|| folder.to_owned(), |start| paths::way_from(start, folder));
            let config = config_at(&shown.join(DEFAULT_FILE))?;
            self.0.insert(folder.to_owned(), config.map(|config| Found { dirs: config.real_dirs(), config }));
        }
        Ok(self.0[folder].as_ref())
    }
}

/// Other tools have a `config.toml` too. Theirs is passed over, unless it is in the working folder.
fn config_at(file: &Path) -> Result<Option<Config>> {
    if file.symlink_metadata().is_err() {
        return Ok(None);
    }
    if file == Path::new(DEFAULT_FILE) {
        return Config::load(file).map(Some);
    }
    let Ok(bytes) = read(file) else { return Ok(None) };
    let has_problem =
        |line: &[u8]| line.trim_ascii().starts_with(b"[") && line.windows(7).any(|word| word == b"problem");
    match parse(&bytes, file) {
        Ok(config) => Ok(Some(config)),
        Err(error) if bytes.split(|&byte| byte == b'\n').any(has_problem) => Err(error),
        Err(_) => Ok(None),
    }
}
