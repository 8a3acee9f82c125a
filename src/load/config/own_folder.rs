//! What `undo` and `clean` need of a project. They work even if its config cannot be read.

use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::file::{Config, DEFAULT_FILE};
use crate::base::paths::{self, folder_of};
use crate::store::{STATE_FOLDER, state};

pub struct OwnFolder {
    pub state: PathBuf,
    config: Option<Config>,
}

impl OwnFolder {
    /// It lies beside the config. With no config it is the nearest one, in the working folder or above.
    pub fn find(named: Option<&Path>) -> Result<Self> {
        let config = match named {
            Some(file) if file.is_file() => Config::load(file).ok(),
            Some(file) => Some(Config::load(file)?),
            None => Config::find(&[]).ok(),
        };
        let mut places = Vec::new();
        if let Some(file) = named.or(config.as_ref().and_then(|config| config.file.as_deref())) {
            places.push(file.with_file_name(STATE_FOLDER));
        } else {
            let here = paths::real(Path::new("."));
            for folder in here.ancestors() {
                places.push(paths::way_from(&here, folder).join(STATE_FOLDER));
                if config.is_none() && folder.join(DEFAULT_FILE).is_file() {
                    break;
                }
            }
        }
        // A user who may not write in the project has the folder in `out`.
        if let Some(config) = &config {
            places.insert(1, config.out.join(STATE_FOLDER));
        }
        let state = places.iter().find(|place| state::is_used(place)).unwrap_or(&places[0]).clone();
        Ok(Self { state, config })
    }

    /// The folder that the files in `backups` came from, which is named after their problem. `None` if in doubt.
    pub fn origin_of(&self, backups: &Path) -> Option<PathBuf> {
        let name = backups.file_name()?;
        let mut configured = self.config.iter().flat_map(|config| &config.problems);
        if let Some(problem) = configured.find(|problem| name == problem.name.as_str()) {
            return Some(problem.dir.clone());
        }
        let entries: Vec<_> = backups.read_dir().ok()?.flatten().map(|entry| entry.file_name()).collect();
        let is_open = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || entry.path().is_dir() && entry.file_name() != STATE_FOLDER
        };
        let mut found = Vec::new();
        for entry in WalkDir::new(folder_of(&self.state)).into_iter().filter_entry(is_open).flatten() {
            let folder = paths::tidy(entry.path());
            // The folder of a problem in `out` has its name too.
            let is_in_out = entry.depth() > 1 && folder_of(&folder).ends_with("out");
            if !is_in_out
                && (entry.file_name() == name || entry.depth() == 0 && paths::real(&folder).ends_with(name))
            {
                found.push(folder);
            }
        }
        if found.len() > 1 {
            found.retain(|folder| entries.iter().any(|entry| folder.join(entry).exists()));
        }
        if found.len() == 1 { found.pop() } else { None }
    }
}
