//! Gives `grade` the problems under a path that no config speaks of.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::{Config, DEFAULT_FILE, TakenNames};
use super::{ProblemConfig, Request, archives, discovery};
use crate::base::names::{folded, matches_any};
use crate::base::wording::{listed, printable};
use crate::base::{cannot_read_folder, fail, paths};
use crate::model::EventSink;
use crate::os;
use crate::store::archive;

impl Request {
    /// The contestants' folder that `folder` means. A whole contest, as Themis saves it, also gives the problems.
    pub fn class_in(&mut self, folder: &Path) -> PathBuf {
        let contest = paths::find_at_start(Path::new(""), folder);
        let opened = archives::opened(contest.clone());
        let has = |name: &str| paths::find_at_start(&opened, name.as_ref()).is_dir();
        // Opening an archive that cannot be read gives the best message for it.
        let is_unreadable = opened.is_file() && folded(opened.extension().unwrap_or_default()) == "contest";
        if !(is_unreadable || has("Contestants") && has("Tasks")) {
            return folder.to_owned();
        }
        if self.paths.is_empty() && (self.config.file.is_none() || contest.is_file()) {
            self.paths.push(contest.clone());
        }
        for path in &mut self.paths {
            if paths::real(&paths::find_at_start(Path::new(""), path)) == paths::real(&contest) {
                path.push("Tasks");
            }
        }
        contest.join("Contestants")
    }

    /// Adds the problems under each path to the config: from the nearest config that has them, or else as `init`
    /// finds them. No problem is looked for in the folder of the `class`.
    pub fn discover(&mut self, class: &Path, events: &dyn EventSink) -> Result<()> {
        if self.paths.is_empty() && self.config.file.is_none() {
            fail!(
                "there is no {file} here; name the folder of the problems too, as in `inp2out grade Contestants Tasks`",
                file = DEFAULT_FILE
            );
        }
        let class = archives::real(&paths::find_at_start(Path::new(""), class));
        let problems = &mut self.config.problems;
        let mut wanted = Vec::new();
        for path in &self.paths {
            let path = paths::find_at_start(Path::new(""), path);
            let real = archives::real(&path);
            let is_near = |problem: &ProblemConfig| {
                problem.real_dir.starts_with(&real) || real.starts_with(&problem.real_dir)
            };
            if !problems.iter().any(is_near) {
                problems
                    .extend(Config::find(std::slice::from_ref(&path))?.problems.into_iter().filter(is_near));
            }
            if problems.iter().any(is_near) {
                wanted.push(path);
                continue;
            }
            if real == class {
                fail!("the contestants and the problems need a folder each, and both are {path}", path);
            }
            if let Some(dir) = folder_of_test(&path) {
                problems.extend(problems_under(&dir, &class, events)?.into_iter().filter(is_near));
                wanted.push(path);
                continue;
            }
            let found = problems_under(&path, &class, events)?;
            wanted.extend(found.iter().map(|problem| problem.dir.clone()));
            problems.extend(found);
        }
        self.paths = wanted;
        Ok(())
    }
}

/// The folder of the problem that `path` is an input of. `None` for a folder or an archive.
fn folder_of_test(path: &Path) -> Option<PathBuf> {
    if !archives::opened(path.to_owned()).is_file() || archive::is_named_so(path) {
        return None;
    }
    let mut dir = paths::folder_of(path).to_owned();
    loop {
        let name = folded(archives::real(&dir).file_name().unwrap_or_default());
        let word = name.trim_end_matches(|letter: char| !letter.is_alphabetic());
        if name.is_empty()
            || !(word.is_empty() || matches_any(word, "test tests in input inputs sub subtask"))
        {
            return Some(dir);
        }
        dir = if dir.file_name().is_some() { paths::folder_of(&dir).to_owned() } else { dir.join("..") };
    }
}

fn problems_under(dir: &Path, class: &Path, events: &dyn EventSink) -> Result<Vec<ProblemConfig>> {
    archive::open(dir)?.read_dir().map_err(cannot_read_folder(dir))?;
    let config_file = discovery::config_file_for(dir);
    let base = config_file.parent().unwrap_or(Path::new(""));
    let mut names = TakenNames::default();
    let mut problems = Vec::new();
    for found in discovery::problems_under(dir, Some(class), events)? {
        if found.checkers().len() > 1 {
            fail!(
                "any of {checkers} could be a checker; run `inp2out init {dir}`, and choose one in the config that it writes",
                checkers = listed(found.checkers()),
                dir = os::shell_word(&printable(dir))
            );
        }
        let problem = ProblemConfig::configured(found.keys()?, base)?;
        names.take(&problem)?;
        problems.push(problem);
    }
    Ok(problems)
}
