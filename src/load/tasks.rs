//! Gives `grade` the problems under a path that no config speaks of.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::config::{self, Config, DEFAULT_FILE};
use super::{ProblemConfig, Request, archives, discovery};
use crate::base::wording::{listed, printable};
use crate::base::{cannot, paths};
use crate::model::EventSink;
use crate::store::archive;

impl Request {
    /// Adds those problems to the config: from the nearest config that has them, or else as `init` finds them.
    /// None is looked for in the folder of the `class`.
    pub fn discover(&mut self, class: &Path, events: &dyn EventSink) -> Result<()> {
        ensure!(
            !self.paths.is_empty() || self.config.file.is_some(),
            "there is no {DEFAULT_FILE} here; name the folder of the problems too, as in `inp2out grade Contestants Tasks`"
        );
        let (class, mut wanted) = (archives::real(&paths::find_at_start(Path::new(""), class)), Vec::new());
        for path in &self.paths {
            let path = paths::find_at_start(Path::new(""), path);
            let real = archives::real(&path);
            let is_near = |problem: &ProblemConfig| {
                problem.real_dir.starts_with(&real) || real.starts_with(&problem.real_dir)
            };
            let files = path.ancestors().take(2).map(|folder| paths::join(folder, DEFAULT_FILE));
            for file in files.filter(|file| file.is_file()) {
                if !self.config.problems.iter().any(is_near) {
                    self.config
                        .problems
                        .extend(Config::load(Some(&file), false)?.problems.into_iter().filter(is_near));
                }
            }
            if self.config.problems.iter().any(is_near) {
                wanted.push(path);
                continue;
            }
            ensure!(
                real != class,
                "the contestants and the problems need a folder each, and both are {}",
                printable(&path)
            );
            let found = problems_under(&path, &class, events)?.problems;
            wanted.extend(found.iter().map(|problem| problem.dir.clone()));
            self.config.problems.extend(found);
        }
        self.paths = wanted;
        Ok(())
    }
}

fn problems_under(dir: &Path, class: &Path, events: &dyn EventSink) -> Result<Config> {
    archive::open(dir)?.read_dir().map_err(cannot("read the folder", dir))?;
    let problems = discovery::problems_under(dir, Some(class), events)?;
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
