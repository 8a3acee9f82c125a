//! Gives `grade` the problems under a path that no config speaks of.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::config::{self, Config, DEFAULT_FILE};
use super::{Request, archives, discovery};
use crate::base::wording::{listed, printable};
use crate::base::{cannot, interrupt, paths};
use crate::model::EventSink;
use crate::store::archive;

impl Request {
    /// Adds those problems to the config: from the folder's own config if it has one, or else as `init` finds them.
    pub fn discover(&mut self, events: &dyn EventSink) -> Result<()> {
        ensure!(
            !self.paths.is_empty() || self.config.file.is_some(),
            "there is no {DEFAULT_FILE} here; name the folder of the problems too, as in `inp2out grade Contestants Tasks`"
        );
        let mut wanted = Vec::new();
        for path in &self.paths {
            let path = paths::find_at_start(Path::new(""), path);
            let real = archives::real(&path);
            let is_near = |dir: &PathBuf| dir.starts_with(&real) || real.starts_with(dir);
            if self.config.problems.iter().any(|problem| is_near(&problem.real_dir)) {
                wanted.push(path);
                continue;
            }
            let found = problems_under(&path, events)?.problems;
            wanted.extend(found.iter().map(|problem| problem.dir.clone()));
            self.config.problems.extend(found);
        }
        self.paths = wanted;
        Ok(())
    }
}

fn problems_under(dir: &Path, events: &dyn EventSink) -> Result<Config> {
    archive::open(dir)?.read_dir().map_err(cannot("read the folder", dir))?;
    if dir.join(DEFAULT_FILE).is_file() {
        return Config::load(Some(&paths::join(dir, DEFAULT_FILE)), false);
    }
    let problems = discovery::problems_under(dir, events);
    interrupt::check()?;
    ensure!(!problems.is_empty(), "no input (*.inp, *.in, input.txt…) found under {}", printable(dir));
    if let Some(checkers) =
        problems.iter().map(|problem| problem.checkers()).find(|checkers| checkers.len() > 1)
    {
        bail!(
            "any of {} could be a checker; run `inp2out init {}`, and choose one in the config that it writes",
            listed(checkers.iter().map(printable)),
            crate::os::shell_word(&printable(dir))
        );
    }
    config::parse(discovery::config_text(&problems).as_bytes(), &discovery::config_file_for(dir))
}
