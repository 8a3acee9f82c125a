//! Which problems, and which of their tests, the paths on a command line mean.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::archives;
use super::config::{Config, DEFAULT_FILE, FolderIndex, Keys, ProblemConfig, TakenNames};
use crate::base::paths::{self, folder_of};
use crate::base::wording::printable;
use crate::base::{Message, explained, fail, interrupt, say, unpacked};
use crate::model::Layout;
use crate::store::archive;
use crate::{os, program};

impl Config {
    /// Adds to what is selected already. If nothing is, no paths mean every configured problem.
    pub(super) fn select(&self, paths: &[PathBuf], flags: &Keys) -> Result<Vec<ProblemConfig>> {
        let paths: Vec<_> =
            paths.iter().map(|path| archives::opened(paths::find_at_start(Path::new(""), path))).collect();
        let dirs: HashSet<_> = self.problems.iter().map(|problem| &problem.dir).collect();
        for path in paths.iter().filter(|path| !dirs.contains(path) && archive::outermost(path).is_none()) {
            path.symlink_metadata().map_err(explained(|error| match error.kind() {
                // Windows says so of a pattern that matched nothing.
                std::io::ErrorKind::InvalidFilename => say!("no file matches {path}", path),
                _ => say!("cannot find {path}: {error}", path, error),
            }))?;
        }
        self.select_found(&paths, flags)
    }

    /// Takes a path that does not exist for a folder that is yet to be made.
    pub(super) fn select_even_missing(&self, paths: &[PathBuf], flags: &Keys) -> Result<Vec<ProblemConfig>> {
        let find = |path: &PathBuf| {
            let found = archives::opened(paths::find_at_start(Path::new(""), path));
            // The built solution `sum` is not the new folder `SUM`.
            let is_namesake = !is_folder(&found) && found.extension().is_none();
            match path.file_name() {
                Some(name) if is_namesake => found.with_file_name(name),
                _ => found,
            }
        };
        self.select_found(&paths.iter().map(find).collect::<Vec<_>>(), flags)
    }

    fn select_found(&self, paths: &[PathBuf], flags: &Keys) -> Result<Vec<ProblemConfig>> {
        let paths = &self.with_inputs_for_answers(paths.to_vec(), flags);
        let mut wanted: Vec<_> = paths.iter().map(|path| archives::real(path)).collect();
        let selected = self.problems.iter().filter(|problem| !problem.selected.0.is_empty());
        wanted.extend(selected.map(|problem| problem.real_dir.clone()));
        let problems: Vec<_> = self
            .problems
            .iter()
            .map(|problem| problem.moved_to(archives::dir_for(problem, &wanted)))
            .collect();
        let mut configured = with_flags(&problems, flags);
        interrupt::check()?;
        for (problem, before) in configured.iter_mut().zip(&self.problems) {
            problem.selected = before.selected.clone();
        }
        let by_dir = FolderIndex::new(configured.iter().map(|problem| (&problem.dir, &problem.keys.files)));
        let by_real_dir =
            FolderIndex::new(configured.iter().map(|problem| (&problem.real_dir, &problem.keys.files)));
        let mut others = Unconfigured::default();
        if wanted.is_empty() {
            self.check_has_problems()?;
            for problem in &mut configured {
                problem.selected.0.insert(PathBuf::new());
            }
        }
        for path in paths {
            interrupt::check()?;
            let mut layouts = select_configured(path, &mut configured, &by_dir, &by_real_dir);
            let is_configured = !layouts.is_empty();
            if !is_configured {
                others.select(path, flags);
                layouts = flags.layouts();
            }
            let is_in_package =
                || path.ancestors().skip(1).any(|dir| crate::formats::read::is_package(&paths::tidy(dir)));
            let is_input = layouts.iter().any(|layout| layout.may_include(path));
            if !(is_input || is_folder(path) || is_configured && is_in_package())
                && (flags.names_inputs() || !super::folder::is_inferred_input(path))
            {
                return Err(explain_not_input(path, &layouts).into());
            }
        }
        configured.retain(|problem| !problem.selected.0.is_empty());
        if flags.has_solver() && configured.len() > 1 {
            fail!(
                "{flag} would apply to several configured problems: {names}\n\
                 Name the folder of one problem.",
                flag = if flags.builtin.is_some() { "--type" } else { "--solution" },
                names = Message::joined(", ", configured.iter().map(|problem| &problem.name))
            );
        }
        configured.append(&mut others.problems);
        let mut names = TakenNames::default();
        for problem @ ProblemConfig { name, keys, .. } in &configured {
            if keys.output_pattern.is_some() && keys.input_pattern.is_none() {
                fail!(
                    "{name} has an `output_pattern`, but no `input_pattern`\n\
                     Add an `input_pattern`. It tells what the `*` stands for.",
                    name
                );
            }
            names.take(problem)?;
        }
        Ok(configured)
    }

    /// Every configured problem with all its tests, in order. No archive is opened.
    pub(super) fn each_whole(&self, flags: &Keys) -> Vec<ProblemConfig> {
        with_flags(&self.problems, flags).iter().map(ProblemConfig::with_every_test).collect()
    }

    pub(super) fn add_working_folder(&mut self) {
        self.problems.push(ProblemConfig::new(".".into(), Keys::default()));
    }

    fn check_has_problems(&self) -> Result<()> {
        let lack = match &self.file {
            _ if !self.problems.is_empty() => return Ok(()),
            Some(file) => say!("{file} has no [[problem]]", file),
            None => say!("there is no {file} here", file = DEFAULT_FILE),
        };
        let advice = say!(
            "To make the answers of a folder with no config, run one of these:\ninp2out run FOLDER --solution SOURCE\ninp2out run FOLDER --type robot"
        );
        Err(Message::lines([lack, advice]).into())
    }
}

fn with_flags(problems: &[ProblemConfig], flags: &Keys) -> Vec<ProblemConfig> {
    let all =
        Arc::new(FolderIndex::new(problems.iter().map(|problem| (&problem.real_dir, &problem.keys.files))));
    problems.iter().map(|problem| problem.with_flags(flags, &all)).collect()
}

fn explain_not_input(file: &Path, layouts: &[Layout]) -> Message {
    if program::is_source(file) {
        return say!(
            "{file} is a source, not a folder or an input\n\
             Write a flag before each program, as in these commands:\n\
             inp2out run FOLDER --solution {word}\n\
             inp2out judge FOLDER --program {word} --program ANOTHER",
            file,
            word = os::shell_word(&printable(file))
        );
    }
    say!(
        "{file} is not a folder, and not an input ({names})\n\
         If it is an input, give its extension with --input-ext.\n\
         If it is a program, write --solution or --program before it.",
        file,
        names = super::folder::input_names(layouts)
    )
}

/// Returns the layouts of the configured problems that `path` lies in or holds. Empty if there is no such problem.
fn select_configured(
    path: &Path,
    problems: &mut [ProblemConfig],
    by_dir: &FolderIndex,
    by_real_dir: &FolderIndex,
) -> Vec<Layout> {
    let is_folder = is_folder(path);
    let real = if is_folder { archives::real(path) } else { paths::real_entry(&unpacked::shown(path)) };
    let archive_of =
        |path: &Path| unpacked::root_of(path).or_else(|| archive::outermost(path).map(paths::real));
    let mut layouts = Vec::new();
    let mut near = BTreeSet::new();
    for (in_folder, relative) in by_dir.above(path).chain(by_real_dir.above(&real)) {
        let is_all = is_folder || relative.as_os_str().is_empty();
        near.extend(if is_all { in_folder.all.clone() } else { in_folder.of_file(relative) });
    }
    near.extend(by_real_dir.below(&real).flat_map(|(_, in_folder)| &in_folder.all));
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
        let new: Vec<_> =
            problem.keys.layouts().into_iter().filter(|layout| !layouts.contains(layout)).collect();
        layouts.extend(new);
    }
    layouts
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.symlink_metadata().is_err() || archive::outermost(path).is_some()
}

/// The problems that are not in the config.
#[derive(Default)]
struct Unconfigured {
    problems: Vec<ProblemConfig>,
    by_real_dir: HashMap<PathBuf, usize>,
}

impl Unconfigured {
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
