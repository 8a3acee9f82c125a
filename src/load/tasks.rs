//! Gives `grade` the problems under a path that no config speaks of.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::{Config, DEFAULT_FILE, Keys, TakenNames, default_name};
use super::discovery::DiscoveredProblem;
use super::folder::{extra_folders, has_backup_word, is_backup, is_trace_of_tests, original_path, shape};
use super::{ProblemConfig, Request, archives, discovery};
use crate::base::names::{folded, matches_any, path_key, unicode};
use crate::base::wording::{listed, printable};
use crate::base::{cannot_read_folder, fail, paths, say};
use crate::formats::is_settings_file;
use crate::model::EventSink;
use crate::program::{is_answer_like, is_input_like};
use crate::store::{Listing, archive};
use crate::{os, text};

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
                "there is no {file} here\n\
                 Name the folder of the problems too: `inp2out grade Contestants Tasks`.",
                file = DEFAULT_FILE
            );
        }
        if self.paths.is_empty()
            && let Some(pattern) = self.config.idle_patterns.first()
        {
            fail!(
                "no folder matches `dir = \"{pattern}\"`\n\
                 The totals would lack these problems.\n\
                 Put the folders back, or take the pattern out of the config.",
                pattern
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
                fail!(
                    "{path} is given for both the contestants and the problems\n\
                     Put the contestants and the problems in two separate folders.",
                    path
                );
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
    let mut problems = Vec::new();
    let all = discovery::problems_under(dir, Some(class), events)?;
    let mistyped = mistyped_tests(&all);
    for (index, found) in all.iter().enumerate() {
        if found.checkers().len() > 1 {
            fail!(
                "any of these files could be the checker: {checkers}\n\
                 Run `inp2out init {dir}`, and choose one in the config that it writes.",
                checkers = listed(found.checkers()),
                dir = os::shell_word(&printable(dir))
            );
        }
        if mistyped.tests.contains(&index) {
            continue;
        }
        let mut keys = found.keys()?;
        if mistyped.problems.contains(&index) {
            keys.files = None;
        }
        problems.push(ProblemConfig::configured(keys, base)?);
    }
    let found = problems.len();
    let emptied = without_inputs(dir, class, &problems);
    join_layouts(&mut problems);
    drop_copies(dir, &mut problems, events)?;
    if problems.len() < found {
        restore_names(&mut problems);
    }
    problems.extend(emptied);
    let mut names = TakenNames::default();
    for problem in &problems {
        names.take(problem)?;
    }
    Ok(problems)
}

/// Indices of the discovered problems.
#[derive(Default)]
struct Mistyped {
    /// Each of these is only a test of another problem.
    tests: BTreeSet<usize>,
    /// These have such a test.
    problems: BTreeSet<usize>,
}

fn mistyped_tests(all: &[DiscoveredProblem]) -> Mistyped {
    let mut by_dir = HashMap::<_, Vec<_>>::new();
    for (index, problem) in all.iter().enumerate() {
        if problem.inputs().len() > 1 {
            by_dir.entry(problem.dir()).or_default().push(index);
        }
    }
    let mut mistyped = Mistyped::default();
    for (index, odd) in all.iter().enumerate() {
        let [input] = odd.inputs() else { continue };
        for &owner in input.ancestors().nth(2).and_then(|dir| by_dir.get(dir)).into_iter().flatten() {
            if is_mistyped_test(input, &all[owner]) {
                mistyped.tests.insert(index);
                mistyped.problems.insert(owner);
            }
        }
    }
    mistyped
}

/// Whether `odd` is only a test of `problem` under another name, as `Test04/SUN.INP` is beside `Test03/SUM.INP`.
fn is_mistyped_test(odd: &Path, problem: &DiscoveredProblem) -> bool {
    let folder = paths::folder_of(odd);
    let mut siblings = problem.inputs().iter().filter_map(|input| input.parent());
    siblings.all(|sibling| sibling != folder && shape(&path_key(sibling)) == shape(&path_key(folder)))
}

/// The folders in `dir` that have Themis settings or test folders with answers, and have lost every input.
fn without_inputs(dir: &Path, class: &Path, found: &[ProblemConfig]) -> Vec<ProblemConfig> {
    let mut emptied = Vec::new();
    let entries = dir.read_dir().into_iter().flatten().flatten();
    for name in entries.map(|entry| entry.file_name()).collect::<BTreeSet<_>>() {
        let problem = ProblemConfig::new(paths::join(dir, &name), Keys::default());
        let is_near =
            |other: &Path| other.starts_with(&problem.real_dir) || problem.real_dir.starts_with(other);
        let is_taken =
            |other: &ProblemConfig| is_near(&other.real_dir) || folded(&other.name) == folded(&problem.name);
        if !problem.dir.is_dir() || is_near(class) || found.iter().any(is_taken) {
            continue;
        }
        let files = Listing::of(&problem.dir, |folder| folder.iter().count() <= 2).files;
        if files.iter().any(|file| is_trace_of_tests(&file.relative, &unicode(&name))) {
            emptied.push(problem);
        }
    }
    emptied
}

/// `init` makes two problems of `1.inp` and `2.in`. With nobody to look that over, they are one, whose tests are in doubt.
fn join_layouts(problems: &mut Vec<ProblemConfig>) {
    let mut by_dir = HashMap::<_, Vec<_>>::new();
    for problem in problems.iter() {
        by_dir.entry(problem.real_dir.clone()).or_default().push(is_named_after_folder(problem));
    }
    by_dir.retain(|_, named| named.len() > 1 && !named.contains(&false));
    let mut joined = BTreeSet::new();
    problems.retain_mut(|problem| {
        if !by_dir.contains_key(&problem.real_dir) {
            return true;
        }
        problem.keys.files = None;
        joined.insert(problem.real_dir.clone())
    });
}

/// Drops the backups of other problems, and the packages that lie in a problem and repeat its tests.
fn drop_copies(root: &Path, problems: &mut Vec<ProblemConfig>, events: &dyn EventSink) -> Result<()> {
    let root = archives::real(root);
    let dirs: BTreeSet<_> = problems.iter().map(|problem| problem.real_dir.clone()).collect();
    let key = |dir: &Path| path_key(dir.strip_prefix(&root).unwrap_or(dir));
    let by_key: HashMap<_, _> = dirs.iter().map(|dir| (key(dir), dir)).collect();
    let mut copies = BTreeSet::new();
    for problem in problems.iter() {
        let dir = &problem.real_dir;
        let own = key(dir);
        let outside_backups: Vec<_> = own.split('/').filter(|part| !is_backup(part, "")).collect();
        let original = original_path(&outside_backups.join("/"));
        // `SUM (2)` and `SUM_COPY` may be problems of their own, but `SUM/Test02 (2)` is none.
        let has_word = own.contains(' ') && own.ends_with(char::is_alphabetic);
        let is_marked = has_word || outside_backups.join("/") != own;
        let is_inside = dir.ancestors().skip(1).any(|above| above != root && dirs.contains(above));
        if original != own && is_inside {
            copies.insert(dir.clone());
        } else if let Some(first) = by_key.get(&original)
            && original != own
            && is_marked
        {
            if !has_backup_word(&own, &original) && !repeats(dir, first) {
                fail!(
                    "{dir} is named like a copy of another problem, but its tests differ\n\
                     Move the wrong folder away, or name the folder of each problem in the command.",
                    dir = problem.dir
                );
            }
            copies.insert(dir.clone());
        }
        if dirs.range(dir.clone()..).nth(1).is_some_and(|next| next.starts_with(dir)) {
            let config = ProblemConfig::new(problem.dir.clone(), Keys::default());
            let files = Listing::of(&problem.dir, |_| true).files;
            copies.extend(extra_folders(&config, &files).into_iter().map(|folder| dir.join(folder)));
        }
    }
    let dropped =
        problems.extract_if(.., |problem| problem.real_dir.ancestors().any(|dir| copies.contains(dir)));
    // What lies inside a problem is told of with that problem.
    let is_outside = |copy: &ProblemConfig| !copy.real_dir.ancestors().skip(1).any(|dir| dirs.contains(dir));
    for copy in dropped.filter(is_outside) {
        events.advise(say!("{dir} is skipped, because it is a copy of another problem", dir = copy.dir));
    }
    Ok(())
}

/// Tells whether `original` has each test and each setting of `copy`, with the same text.
fn repeats(copy: &Path, original: &Path) -> bool {
    let digest = |folder: &Path, file: &Path| text::digest(&folder.join(file).as_path()).ok();
    for file in Listing::of(copy, |_| true).files.iter().map(|file| &file.relative) {
        let name = unicode(file);
        let counts = is_input_like(&name) || is_answer_like(&name) || is_settings_file(file);
        if counts && digest(copy, file) != digest(original, file) {
            return false;
        }
    }
    true
}

/// A problem that was renamed for a namesake gets its folder's name back, once the namesake is gone.
fn restore_names(problems: &mut [ProblemConfig]) {
    let plain = |problem: &ProblemConfig| folded(default_name(&problem.dir, &problem.real_dir));
    let mut counts = HashMap::<_, usize>::new();
    for problem in problems.iter() {
        for name in BTreeSet::from([plain(problem), folded(&problem.name)]) {
            *counts.entry(name).or_default() += 1;
        }
    }
    for problem in problems {
        if counts[&plain(problem)] == 1 && is_named_after_folder(problem) {
            *problem = ProblemConfig::new(problem.dir.clone(), Keys { name: None, ..problem.keys.clone() });
        }
    }
}

/// Also true of `Tasks-SUM` and `SUM-2`, the names that tell namesakes apart.
fn is_named_after_folder(problem: &ProblemConfig) -> bool {
    let plain = format!("-{}", folded(default_name(&problem.dir, &problem.real_dir)));
    let name = format!("-{}", folded(&problem.name));
    let uncounted = name.trim_end_matches(|letter: char| letter.is_ascii_digit()).strip_suffix('-');
    name.ends_with(&plain) || uncounted.is_some_and(|name| name.ends_with(&plain))
}
