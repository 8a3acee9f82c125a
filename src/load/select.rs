//! Which problems, and which of their tests, the paths on a command line mean.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, bail};

use super::config::{Config, DEFAULT_FILE, Keys};
use super::index::{FolderIndex, TakenNames};
use super::{ProblemConfig, archives};
use crate::base::paths::{self, folder_of};
use crate::base::wording::printable;
use crate::base::{cannot, interrupt, unpacked};
use crate::model::Layout;
use crate::store::archive;
use crate::{os, program};

impl Config {
    /// No paths mean every configured problem.
    pub(super) fn select(&self, paths: &[PathBuf], flags: &Keys) -> Result<Vec<ProblemConfig>> {
        let paths: Vec<_> =
            paths.iter().map(|path| archives::opened(paths::find_at_start(Path::new(""), path))).collect();
        let dirs: HashSet<_> = self.problems.iter().map(|problem| &problem.dir).collect();
        for path in paths.iter().filter(|path| !dirs.contains(path) && archive::outermost(path).is_none()) {
            path.symlink_metadata().map_err(cannot("find", path))?;
        }
        self.select_found(&paths, flags)
    }

    /// Takes a path that does not exist for a folder that is yet to be made.
    pub(super) fn select_even_missing(&self, paths: &[PathBuf], flags: &Keys) -> Result<Vec<ProblemConfig>> {
        let find = |path: &PathBuf| {
            let found = archives::opened(paths::find_at_start(Path::new(""), path));
            // The built solution `sum` is not the new folder `SUM`.
            let is_namesake = !is_folder(&found) && found.extension().is_none();
            path.file_name().filter(|_| is_namesake).map_or(found.clone(), |name| found.with_file_name(name))
        };
        self.select_found(&paths.iter().map(find).collect::<Vec<_>>(), flags)
    }

    fn select_found(&self, paths: &[PathBuf], flags: &Keys) -> Result<Vec<ProblemConfig>> {
        let wanted: Vec<_> = paths.iter().map(|path| archives::real(path)).collect();
        let problems: Vec<_> = self
            .problems
            .iter()
            .map(|problem| problem.moved_to(archives::dir_for(problem, &wanted)))
            .collect();
        let all = Arc::new(FolderIndex::new(&problems, |problem| &problem.real_dir));
        let with_flags =
            |problem: &ProblemConfig| interrupt::check().map(|()| problem.with_flags(flags, &all));
        let mut configured = problems.iter().map(with_flags).collect::<Result<Vec<_>, _>>()?;
        let indices = [
            FolderIndex::new(&configured, |problem| &problem.dir),
            FolderIndex::new(&configured, |problem| &problem.real_dir),
        ];
        let mut others = Others::default();
        if paths.is_empty() {
            self.check_has_problems()?;
            configured.iter_mut().for_each(|problem| problem.selected.0 = [PathBuf::new()].into());
        }
        for path in paths {
            interrupt::check()?;
            let mut layouts = select_configured(path, &mut configured, &indices);
            let is_configured = !layouts.is_empty();
            if !is_configured {
                others.select(path, flags);
                layouts = flags.layouts();
            }
            let is_in_package =
                || path.ancestors().skip(1).any(|dir| crate::formats::read::is_package(&paths::tidy(dir)));
            let is_input = layouts.iter().any(|layout| layout.may_include(path));
            if !(is_input || is_folder(path) || is_configured && is_in_package()) {
                bail!(explain_not_input(path, &layouts));
            }
        }
        configured.retain(|problem| !problem.selected.0.is_empty());
        let solver_flag = flags.builtin.map(|_| "--type").or(flags.solution.as_ref().map(|_| "--solution"));
        if let Some(flag) = solver_flag.filter(|_| configured.len() > 1) {
            let names: Vec<_> = configured.iter().map(|problem| printable(&problem.name)).collect();
            bail!(
                "{flag} would apply to several configured problems ({}); name the folder of one",
                names.join(", ")
            );
        }
        configured.append(&mut others.problems);
        let lacks_inputs = |problem: &&ProblemConfig| {
            problem.keys.output_pattern.is_some() && problem.keys.input_pattern.is_none()
        };
        if let Some(problem) = configured.iter().find(lacks_inputs) {
            bail!(
                "{} has an `output_pattern`, and needs an `input_pattern` to tell what its `*` is",
                printable(&problem.name)
            );
        }
        let mut names = TakenNames::default();
        configured.iter().try_for_each(|problem| names.take(problem)).map_err(Error::msg)?;
        Ok(configured)
    }

    fn check_has_problems(&self) -> Result<()> {
        let lack = match &self.file {
            _ if !self.problems.is_empty() => return Ok(()),
            Some(file) => format!("{} has no [[problem]]", printable(file)),
            None => format!("there is no {DEFAULT_FILE} here"),
        };
        bail!(
            "{lack}. To solve a folder without a config:\n  inp2out run FOLDER --solution SOURCE\n  inp2out run FOLDER --type robot"
        )
    }
}

fn explain_not_input(file: &Path, layouts: &[Layout]) -> String {
    let (name, word) = (printable(file), os::shell_word(&printable(file)));
    if program::is_source(file) {
        return format!(
            "{name} is a source, not a folder or an input. A program follows its flag, which takes one file:\n  \
             inp2out run FOLDER --solution {word}\n  inp2out judge FOLDER --program {word} --program ANOTHER"
        );
    }
    format!(
        "{name} is not a folder, and no input ({}); leave it out, or name its extension with --input-ext. \
         A program follows --solution or --program",
        super::folder::input_names(layouts)
    )
}

/// Returns the layouts of the configured problems that `path` lies in or holds: none if there is no such.
fn select_configured(
    path: &Path,
    problems: &mut [ProblemConfig],
    [by_dir, by_real_dir]: &[FolderIndex; 2],
) -> Vec<Layout> {
    let is_folder = is_folder(path);
    let real = if is_folder { archives::real(path) } else { paths::real_entry(&unpacked::shown(path)) };
    let archive_of =
        |path: &Path| unpacked::root_of(path).or_else(|| archive::outermost(path).map(paths::real));
    let mut layouts = Vec::new();
    let mut near = BTreeSet::new();
    for (sharers, relative) in by_dir.above(path).chain(by_real_dir.above(&real)) {
        let is_all = is_folder || relative.as_os_str().is_empty();
        near.extend(if is_all { sharers.all.clone() } else { sharers.of_file(relative) });
    }
    near.extend(by_real_dir.below(&real).flat_map(|(_, sharers)| &sharers.all));
    for place in near {
        let problem = &mut problems[place];
        // As written first, since a link inside a problem may lead out of it.
        let written =
            path.strip_prefix(&problem.dir).ok().filter(|relative| !relative.iter().any(|part| part == ".."));
        let relative = match written.or_else(|| real.strip_prefix(&problem.real_dir).ok()) {
            // A folder does not reach into the archives that it holds.
            Some(_) if archive_of(path) != archive_of(&problem.dir) => continue,
            Some(relative) if is_folder && !problem.is_nested_problem(relative) => relative,
            Some(relative) if !is_folder && problem.claims(relative) => relative,
            None if problem.real_dir.starts_with(&real) => Path::new(""),
            _ => continue,
        };
        problem.selected.0.insert(relative.to_owned());
        let new: Vec<_> = problem.keys.layouts().into_iter().filter(|own| !layouts.contains(own)).collect();
        layouts.extend(new);
    }
    layouts
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.symlink_metadata().is_err() || archive::outermost(path).is_some()
}

/// The problems that are not in the config.
#[derive(Default)]
struct Others {
    problems: Vec<ProblemConfig>,
    by_real_dir: HashMap<PathBuf, usize>,
}

impl Others {
    /// Files of one folder make one problem.
    fn select(&mut self, path: &Path, flags: &Keys) {
        let (dir, relative) = match path.file_name() {
            Some(name) if !is_folder(path) => (folder_of(path), PathBuf::from(name)),
            _ => (path, PathBuf::new()),
        };
        let place = *self.by_real_dir.entry(archives::real(dir)).or_insert_with(|| {
            self.problems.push(ProblemConfig::new(dir.to_owned(), flags.clone()));
            self.problems.len() - 1
        });
        self.problems[place].selected.0.insert(relative);
    }
}
