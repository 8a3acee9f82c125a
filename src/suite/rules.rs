//! The rules of a problem: each from its own key, or else from its Themis settings, or the default.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use log::warn;

use super::listing::Entry;
use super::{Test, TestSet};
use crate::config::paths::{self, folder_of};
use crate::config::{CheckerKey, Problem, ProgramKey, Protocol};
use crate::os::{self, Limits};
use crate::problems::ProblemType;
use crate::text::Comparer;
use crate::text::names::{folded, printable};
use crate::themis::{self, Evaluator, Settings, Terms};

const TIMEOUT: Duration = Duration::from_secs(30);
const TIME_LIMIT: Duration = Duration::from_secs(1);
const MARK: f64 = 1.0;
const MEMORY: u64 = 1 << 30;
const OUTPUT: u64 = 1 << 30;

/// A problem's `Settings.cfg`.
pub struct Themis {
    pub file: PathBuf,
    pub settings: Settings,
    /// By the folded name of a test's folder.
    tests: HashMap<String, Terms>,
    /// The files named `Check<PROBLEM>.*` in the problem's folder.
    checkers: Vec<PathBuf>,
}

/// How answers are to be checked.
pub enum Checking {
    /// Nobody has said.
    Default,
    Type(ProblemType),
    Comparer(Comparer),
    Program(ProgramKey),
    /// Why the checker that the settings ask for cannot be had.
    Unavailable(String),
}

impl Themis {
    /// An error is for every test of the problem.
    pub(super) fn find(
        problem: &Problem,
        files: &[Entry],
        inputs: &[&Entry],
    ) -> Result<Option<Self>, String> {
        let found: Vec<_> =
            files.iter().map(|file| &file.below).filter(|below| themis::is_settings_file(below)).collect();
        let covers_all = |below: &&&PathBuf| {
            inputs.iter().all(|input| input.below.starts_with(below.parent().unwrap_or(below)))
        };
        let deepest = found.iter().filter(covers_all).max_by_key(|below| (below.iter().count(), **below));
        let Some(below) = deepest.or(found.first().filter(|_| found.len() == 1)) else {
            if found.len() > 1 && problem.keys.files.is_none() {
                let (dir, name) = (printable(&problem.dir), themis::FILE_NAME);
                warn!("{dir} holds several {name}, and none is used; `inp2out init` makes a problem of each");
            }
            return Ok(None);
        };
        let file = paths::join(&problem.dir, below);
        let settings =
            os::open_regular(&file).map_err(Into::into).and_then(Settings::read).map_err(|error| {
                format!(
                    "cannot use {}: {error:#}; save it again in Themis, or move it away",
                    printable(&file)
                )
            })?;
        let is_input = |name: &String| {
            inputs.iter().any(|input| input.below.file_name().map(folded) == Some(folded(name)))
        };
        if problem.keys.files.is_some() && !settings.input_files.iter().any(is_input) {
            return Ok(None); // It is for another problem in this folder.
        }
        let folder = paths::real(folder_of(&file));
        let stems = [folded(&settings.name), folded(folder.file_name().unwrap_or_default())]
            .map(|name| format!("check{name}"));
        let is_checker =
            |file: &&Entry| file.below.file_stem().is_some_and(|stem| stems.contains(&folded(stem)));
        let checkers =
            files.iter().filter(is_checker).map(|file| paths::join(&problem.dir, &file.below)).collect();
        let tests = settings.tests.iter().map(|(name, terms)| (folded(name), *terms)).collect();
        Ok(Some(Self { file, settings, tests, checkers }))
    }

    fn checking(&self) -> Checking {
        let (file, name) = (printable(&self.file), printable(&self.settings.name));
        let is_exe =
            |path: &&PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"));
        let lack = match self.settings.evaluator() {
            None => return Checking::Default,
            Some(Evaluator::Comparer(comparer)) => return Checking::Comparer(comparer),
            Some(Evaluator::Unknown) => {
                format!("{file} asks for {}, which is unknown", printable(&self.settings.evaluator))
            }
            Some(Evaluator::External) => {
                let source = self.checkers.iter().filter(|path| crate::program::is_source(path)).min();
                let executable = self.checkers.iter().find(|path| is_exe(path) || path.extension().is_none());
                match source.or(executable) {
                    Some(path) => {
                        return Checking::Program(ProgramKey {
                            file: path.clone(),
                            flags: None,
                            protocol: Some(Protocol::Themis),
                        });
                    }
                    None => format!(
                        "{file} asks for the checker Check{name}.exe, and neither it nor its source is there"
                    ),
                }
            }
        };
        Checking::Unavailable(format!("{lack}; name a checker's source, or a comparer, with --checker"))
    }
}

impl TestSet {
    /// Those of one test, or of the problem as a whole.
    fn terms(&self, test: Option<&Test>) -> Terms {
        let keys = &self.problem.keys;
        let chosen = Terms {
            mark: None,
            time_limit: keys.time_limit.map(|seconds| seconds.0),
            memory_limit: keys.memory_limit.map(|limit| limit.bytes),
        };
        let Some(themis) = &self.themis else { return chosen };
        let own = test.and_then(|test| themis.tests.get(&folder_name(&test.input)));
        chosen.or(own.copied().unwrap_or_default()).or(themis.settings.terms)
    }

    /// With the defaults filled in.
    pub fn full_terms(&self, test: Option<&Test>) -> Terms {
        self.terms(test).or(Terms {
            mark: Some(MARK),
            time_limit: Some(TIME_LIMIT),
            memory_limit: Some(MEMORY),
        })
    }

    /// What stops a program. CPU time does not, outside a contest.
    pub fn limits(&self, test: Option<&Test>) -> Limits {
        let keys = &self.problem.keys;
        Limits {
            wall: keys.timeout.map_or(TIMEOUT, |seconds| seconds.0),
            cpu: None,
            memory: self.terms(test).memory_limit.unwrap_or(MEMORY),
            output: keys.output_limit.map_or(OUTPUT, |limit| limit.bytes),
        }
    }

    /// For a program on trial. The clock on the wall only stops one that waits, so it is generous.
    pub fn contest_limits(&self, test: Option<&Test>) -> Limits {
        let (limits, cpu) = (self.limits(test), self.time_limit(test));
        let wall = if self.problem.keys.timeout.is_some() { limits.wall } else { limits.wall.max(10 * cpu) };
        Limits { cpu: Some(cpu), wall, ..limits }
    }

    /// The points that a test is worth.
    pub fn mark(&self, test: &Test) -> f64 {
        self.terms(Some(test)).mark.unwrap_or(MARK)
    }

    /// For a checker, validator or generator, which the contest's memory limit should not hinder.
    pub fn jury_limits(&self) -> Limits {
        let limits = self.limits(None);
        Limits {
            memory: self.problem.keys.memory_limit.map_or(limits.memory.max(MEMORY), |limit| limit.bytes),
            ..limits
        }
    }

    /// The contest's limit on CPU time.
    pub fn time_limit(&self, test: Option<&Test>) -> Duration {
        self.terms(test).time_limit.unwrap_or(TIME_LIMIT)
    }

    pub fn checking(&self) -> Checking {
        match (&self.problem.keys.checker, self.problem.keys.kind) {
            (Some(CheckerKey::Comparer(comparer)), _) => Checking::Comparer(*comparer),
            (Some(CheckerKey::Program(program)), _) => Checking::Program(program.clone()),
            (None, Some(kind)) => Checking::Type(kind),
            (None, None) => self.themis.as_ref().map_or(Checking::Default, Themis::checking),
        }
    }

    /// Tells whether line ends and trailing blanks are part of an answer.
    pub fn is_bytewise(&self) -> bool {
        matches!(self.checking(), Checking::Comparer(Comparer::Bytes))
    }

    /// The names that a program may know the input by, and then the answer.
    pub fn file_names(&self) -> [Vec<String>; 2] {
        let (keys, settings) = (&self.problem.keys, self.themis.as_ref().map(|themis| &themis.settings));
        let inputs = settings.map(|settings| settings.input_files.clone());
        let outputs = settings.map(|settings| settings.output_files.clone());
        [(&keys.input_file, inputs), (&keys.output_file, outputs)]
            .map(|(key, listed)| key.as_ref().map(|name| vec![name.0.clone()]).or(listed).unwrap_or_default())
    }

    /// The tests that the settings list and the folder lacks.
    pub fn absent_tests(&self) -> Vec<&str> {
        let present: std::collections::HashSet<_> =
            self.tests.iter().map(|test| folder_name(&test.input)).collect();
        let listed = self
            .themis
            .iter()
            .filter(|_| self.problem.selects(Path::new("")))
            .flat_map(|themis| &themis.settings.tests);
        listed.map(|(name, _)| &name[..]).filter(|name| !present.contains(&folded(name))).collect()
    }
}

fn folder_name(input: &Path) -> String {
    folded(folder_of(input).file_name().unwrap_or_default())
}
