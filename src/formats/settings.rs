//! What a judge's package declares, in terms that every format shares.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::{Message, say};
use crate::model::{CheckerSpec, Grader, InputSource, InteractorSpec, PointScale, Points, ProgramSpec};
use crate::model::{JudgeRules, Share, Streams, Submission, Subtask, TestGroup, TestRules, Timing};
use crate::store::ListedFile;

/// A problem's folder, in which a format looks for its files. The paths start from `dir`.
pub struct PackageFolder<'a> {
    pub dir: &'a Path,
    pub files: &'a [ListedFile],
    pub inputs: &'a [&'a Path],
    /// Other problems may lie in this folder too.
    pub is_shared: bool,
}

/// What is empty or `None` is not declared.
#[derive(Default)]
pub struct PackageSettings {
    /// Where the settings were read.
    pub file: Option<PathBuf>,
    pub input_files: Vec<String>,
    pub output_files: Vec<String>,
    pub streams: Option<Streams>,
    pub checker: Option<CheckerSpec>,
    pub common: TestSettings,
    pub timing: Option<Timing>,
    /// By the name of each test's folder.
    pub tests: Vec<(String, TestSettings)>,
    /// In bytes.
    pub output_limit: Option<u64>,

    /// Its tests in its own order, if it lists them.
    pub listed: Vec<ListedTest>,
    /// What makes each of `listed`, in turn.
    pub plan: Vec<TestGroup>,
    pub subtasks: Vec<Subtask>,

    pub checker_args: Vec<String>,
    pub point_scale: PointScale,
    pub interactor: Option<InteractorSpec>,
    pub grader: Grader,
    pub validator: Option<ProgramSpec>,
    pub validator_args: Vec<String>,
    pub solution: Option<ProgramSpec>,
    pub submissions: Vec<Submission>,
    pub rules: JudgeRules,
    /// What is passed over, and changes no verdict.
    pub warnings: Vec<Message>,
}

#[derive(Default)]
pub struct ListedTest {
    /// From the working folder, as is `answer`. Neither need exist.
    pub input: PathBuf,
    pub answer: PathBuf,
    /// From the problem's folder, or from the archive there that holds the test.
    pub relative: PathBuf,
    pub relative_answer: PathBuf,
    pub is_sample: bool,
    pub shares: Vec<Share>,
    pub points: Option<Points>,
    pub rules: TestRules,
}

/// A test with the points that it earns in one group.
#[derive(Clone, Copy)]
pub struct TestShare {
    pub test: usize,
    pub points: Points,
}

/// What a test is worth and what it may take. `None` inherits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TestSettings {
    pub points: Option<Points>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
}

impl PackageSettings {
    /// Empty if the plan would only leave every test as it is.
    pub fn generating_plan(&self) -> Vec<TestGroup> {
        for (group, test) in self.plan.iter().zip(&self.listed) {
            if !matches!(&group.source, InputSource::File(file) if *file == test.input) {
                return self.plan.clone();
            }
        }
        Vec::new()
    }
}

impl TestSettings {
    pub fn or(self, inherited: Self) -> Self {
        Self {
            points: self.points.or(inherited.points),
            time_limit: self.time_limit.or(inherited.time_limit),
            memory_limit: self.memory_limit.or(inherited.memory_limit),
        }
    }
}

/// The rest of the package can still be used, with a checker of the user's.
pub fn unavailable_checker(place: &Path, why: Message) -> CheckerSpec {
    CheckerSpec::Unavailable(Message::lines([
        say!("cannot use the checker of {place}: {why}", place, why),
        say!("Name a checker's source, or a comparer, with --checker."),
    ]))
}
