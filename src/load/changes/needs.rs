//! What each problem depends on, and so which of its tests a changed file affects.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use crate::base::names::{folded, matches_any, with_slashes};
use crate::base::paths::{self, folder_of};
use crate::base::{interrupt, unpacked};
use crate::formats;
use crate::load::config::ProblemConfig;
use crate::load::folder::{Folder, Listings};
use crate::load::{Request, archives, packages};
use crate::model::{CheckerSpec, InputSource, Language, Layout, Problem, ProgramSpec, Silent};
use crate::program::{Reach, Scanner, is_answer_like, is_input_like};
use crate::store::{archive, used_files};

/// Files that are for people, also in a judge's package.
const DOCUMENTS: &str = ".* *~ #* readme* license* *.md *.tex *.pdf *.htm *.html *.css *.png *.jpg *.jpeg *.svg \
    *.doc *.docx *.csv *.xlsx *.log *.swp *.tmp";
const STATEMENT_FOLDERS: &str = "statement* problem_statement attachments";
const HEADERS: &str = "*.h *.hh *.hpp *.hxx *.inc *.tcc";

/// A real path, folded, with a slash at its end. So the key of a folder starts the keys of all that is in it.
pub type Key = String;

fn key_of_real(real: &Path) -> Key {
    let mut key = folded(with_slashes(real));
    if !key.ends_with('/') {
        key.push('/');
    }
    key
}

/// A link counts as itself, and as what it leads to.
pub fn keys_of(path: &Path) -> Vec<Key> {
    let path = unpacked::shown(path);
    let mut keys = vec![key_of_real(&paths::real_entry(&path))];
    if path.is_symlink() {
        keys.push(key_of_real(&paths::real(&path)));
    }
    keys
}

fn below<'a, T>(map: &'a BTreeMap<Key, T>, key: &'a str) -> impl Iterator<Item = &'a T> {
    let later = map.range::<str, _>((Bound::Included(key), Bound::Unbounded));
    later.take_while(move |(other, _)| other.starts_with(key)).map(|(_, value)| value)
}

fn by_key(paths: impl IntoIterator<Item = PathBuf>) -> BTreeMap<Key, PathBuf> {
    let mut map = BTreeMap::new();
    for path in paths {
        map.extend(keys_of(&path).into_iter().map(|key| (key, path.clone())));
    }
    map
}

pub struct Needs {
    pub config: ProblemConfig,
    /// It has no tests if its folder was not read.
    pub problem: Problem,
    /// Its folder is an archive, or cannot be read.
    pub is_unread: bool,
    dir: Key,
    /// The files that a key, an include or an import names.
    pub named: BTreeMap<Key, PathBuf>,
    /// The files that a string names, or that a run has used.
    pub read: BTreeMap<Key, PathBuf>,
    /// Every file in these folders counts.
    pub folders: BTreeMap<Key, PathBuf>,
    /// By the key of an input or an answer, the positions of its tests.
    tests: BTreeMap<Key, Vec<usize>>,
    pub reach: Reach,
}

/// A changed file or folder, which need not exist.
pub struct Change {
    pub key: Key,
    real: PathBuf,
    /// Folded.
    name: String,
    pub is_test: bool,
    is_program: bool,
    /// The folder of the innermost problem that it lies in.
    home: Option<Key>,
}

pub enum Effect {
    None,
    /// The positions of the tests.
    Tests(Vec<usize>),
    /// It is named as a test's file, and is of no test now. What the others are worth may have changed.
    LostTest,
    All,
}

pub struct Project {
    pub problems: Vec<Needs>,
    tests: HashSet<Key>,
    programs: HashSet<Key>,
    dirs: HashSet<Key>,
}

impl Project {
    pub fn read(request: &Request, mut configs: Vec<ProblemConfig>) -> anyhow::Result<Self> {
        let mut unread = HashSet::new();
        let mut plain_dirs = HashSet::new();
        for config in &mut configs {
            if config.keys.source.is_none() {
                let defaults = request.config.defaults_for(&config.dir, &config.keys)?;
                config.keys = config.keys.clone().with_defaults(defaults);
            }
            if !archive::holds(&config.dir)
                && let Ok(package) = packages::read(config, &mut plain_dirs, &Silent)
            {
                config.package = package;
            } else {
                unread.insert(config.name.clone());
            }
        }
        let listings = Listings::new(&configs, &request.config.out, false);
        let mut scanner = Scanner::default();
        let mut project = Self {
            problems: Vec::new(),
            tests: HashSet::new(),
            programs: HashSet::new(),
            dirs: HashSet::new(),
        };
        for config in &configs {
            interrupt::check()?;
            let mut folder = None;
            if !unread.contains(&config.name) {
                folder = Folder::read(config, &listings, &Silent).ok();
            }
            let is_unread = folder.is_none() && (config.dir.exists() || archive::holds(&config.dir));
            let problem = request.resolve(config, folder.unwrap_or_default());
            let needs = Needs::new(config.clone(), problem, is_unread, &mut scanner);
            project.tests.extend(needs.tests.keys().cloned());
            project.programs.extend(needs.problem.programs().flat_map(|program| keys_of(&program.file)));
            project.dirs.insert(needs.dir.clone());
            project.problems.push(needs);
        }
        Ok(project)
    }

    pub fn changes_of(&self, path: &Path) -> Vec<Change> {
        let real = paths::real_entry(path);
        let change = |key: Key| Change {
            name: folded(path.file_name().unwrap_or_default()),
            is_test: self.tests.contains(&key),
            is_program: self.programs.contains(&key),
            home: real.ancestors().map(key_of_real).find(|dir| self.dirs.contains(dir)),
            real: real.clone(),
            key,
        };
        keys_of(path).into_iter().map(change).collect()
    }
}

impl Needs {
    fn new(config: ProblemConfig, problem: Problem, is_unread: bool, scanner: &mut Scanner) -> Self {
        let mut reach = Reach::default();
        let graders: Vec<_> = problem.grader.files.iter().cloned().map(ProgramSpec::of).collect();
        let keyed: Vec<_> = config.keys.programs().map(|key| key.spec()).collect();
        for program in problem.programs().chain(&graders).chain(&keyed) {
            scanner.add(program, &problem.dir, &mut reach);
        }
        let mut places = vec![&*problem.dir];
        places.extend(problem.programs().map(|program| folder_of(&program.file)));
        places.dedup();
        let planned = problem.plan.iter().flat_map(|group| &group.args);
        for word in planned.chain(&problem.validator_args).chain(&problem.checker_args) {
            reach.mention(word, &places);
        }
        reach.names.extend(problem.io.input_files.iter().skip(1).map(folded));

        let mut named: Vec<_> = reach.code.drain().collect();
        named.extend(problem.data.iter().chain(&problem.folder.package_file).cloned());
        for group in &problem.plan {
            if let InputSource::File(file) = &group.source {
                named.push(file.clone());
            }
        }
        let mut tests = BTreeMap::<_, Vec<_>>::new();
        let mut real_folders = HashMap::new();
        for (position, test) in problem.tests.iter().enumerate() {
            for file in
                test.each_output().flat_map(|test| [&test.input, &test.beside.path, &test.in_out.path])
            {
                let folder =
                    real_folders.entry(folder_of(file)).or_insert_with(|| archives::real(folder_of(file)));
                let key = key_of_real(&folder.join(file.file_name().unwrap_or_default()));
                for key in if file.is_symlink() { keys_of(file) } else { vec![key] } {
                    tests.entry(key).or_default().push(position);
                }
            }
        }
        Self {
            dir: key_of_real(&config.real_dir),
            named: by_key(named),
            read: by_key(reach.mentioned.drain().chain(used_files::of(&problem))),
            folders: by_key(reach.folders.drain()),
            tests,
            reach,
            is_unread,
            config,
            problem,
        }
    }

    pub fn effect_of(&self, change: &Change) -> Effect {
        let key = &change.key;
        if self.dir.starts_with(key) || below(&self.named, key).next().is_some() {
            return Effect::All;
        }
        // A solution names its input too, and yet one input affects one test.
        if !change.is_test && self.may_read(change) {
            return Effect::All;
        }
        let own: Vec<_> = below(&self.tests, key).flatten().copied().collect();
        if !own.is_empty() {
            return Effect::Tests(own);
        }
        if change.is_test || !key.starts_with(&self.dir) {
            return Effect::None;
        }
        let relative: PathBuf = change.real.iter().skip(self.config.real_dir.iter().count()).collect();
        self.effect_in_folder(change, &relative)
    }

    fn may_read(&self, change: &Change) -> bool {
        let Change { key, name, .. } = change;
        if below(&self.read, key).next().is_some()
            || self.folders.keys().any(|folder| key.starts_with(folder))
        {
            return true;
        }
        let is_of_other = change.home.as_ref().is_some_and(|home| !self.dir.starts_with(home));
        if is_of_other || is_input_like(name) || is_answer_like(name) {
            return false;
        }
        let names = if key.starts_with(&self.dir) { &self.reach.names } else { &self.reach.unfound };
        // A name may be put together, as in `NAME ".txt"`.
        let has_parts = |dot: usize| names.contains(&name[..dot]) && self.reach.names.contains(&name[dot..]);
        if self.reach.unfound.contains(name) || names.contains(name) || name.rfind('.').is_some_and(has_parts)
        {
            return true;
        }
        let language = Language::of(name.as_ref());
        let may_load = |&unknown: &Language| {
            language == Some(unknown) || unknown.is_c_family() && matches_any(name, HEADERS)
        };
        !change.is_program && self.reach.unknown.iter().any(may_load)
    }

    /// For a file in the problem's folder that no test has, and no program names.
    fn effect_in_folder(&self, change: &Change, relative: &Path) -> Effect {
        let Self { config, problem, .. } = self;
        if config.is_nested_problem(relative) {
            return Effect::None;
        }
        if formats::is_settings_file(relative) || formats::read::may_describe_package(relative) {
            return Effect::All;
        }
        let is_in_statement = relative.iter().any(|part| matches_any(&folded(part), STATEMENT_FOLDERS));
        if is_in_statement || matches_any(&change.name, DOCUMENTS) {
            return Effect::None;
        }
        let all_layouts = config.keys.layouts();
        let layouts = if problem.tests.is_empty() { &all_layouts } else { &problem.folder.layouts };
        let is_named_so = |layout: &Layout| layout.includes(relative) || layout.could_be_answer(relative);
        if layouts.iter().any(is_named_so) {
            return if config.claims(relative) { Effect::LostTest } else { Effect::None };
        }
        // A package finds its programs and its settings by their places, so any file may be one.
        let is_checker_lost = matches!(*problem.checker, CheckerSpec::Unavailable(_));
        if self.is_unread || config.package.is_some() || is_checker_lost {
            return Effect::All;
        }
        if !change.real.exists() && relative.extension().is_none() && change.name.contains(char::is_numeric) {
            return Effect::LostTest; // It may have been a test's folder.
        }
        // A checker gets the other files of a test's own folder.
        if matches!(*problem.checker, CheckerSpec::Program(..)) && relative.iter().count() > 1 {
            let folder = key_of_real(folder_of(&change.real));
            let mut around: Vec<_> = below(&self.tests, &folder).flatten().copied().collect();
            around.dedup();
            if around.len() == 1 {
                return Effect::Tests(around);
            }
        }
        Effect::None
    }
}
