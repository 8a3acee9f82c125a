//! The one way to run a solution, a submission, a validator or a generator.
//!
//! `supply` sets up the program's folder, and `requests` adds what the program asks for as it runs, while
//! `mirror` keeps its writes off the user's files. The run leaves an `Observation`, watched or not, from which `judge`
//! alone decides. Where one run cannot tell, `reruns` makes another. Where nothing can be seen, `trial` experiments.

mod judge;
mod listed;
mod mirror;
pub mod names;
mod observation;
mod requests;
mod reruns;
mod supply;
mod trial;

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use self::judge::{Output, Wanted};
use self::judge::{ProblemFiles, RunContext};
use self::observation::Observation;
use self::reruns::RunResult;
use self::supply::{Setup, Supply};
use super::Input;
use crate::base::names::{folded, is_plain};
use crate::base::resources::Limits;
use crate::base::sync::lock;
use crate::base::traces::Traces;
use crate::base::{Memo, paths, say};
use crate::model::{Advice, Failure, InOut, IoRule, Problem, Reason, Test, Verdict};
use crate::os::Line;
use crate::program::{Execution, Program, Scratch, is_answer_like, is_source};
use crate::store::Lookup;

/// A forked run lacks the pages of code that only its start-up needed. This near its memory limit, it is made again.
const FORK_MARGIN: u64 = 16 << 20;

/// Which names of files count.
#[derive(Hash)]
pub enum Policy {
    /// The input is under whatever name the program asks for, and any file may be the output.
    AnyName,
    /// The input and the output are only where the contest's rules say.
    Contest { problem: String, rules: InOut<IoRule> },
}

#[derive(Hash)]
pub struct Runner {
    pub program: Arc<Program>,
    pub files: ProblemFiles,
    pub policy: Policy,
    /// For a program in the sandbox: the folded names of the answers that do not look like answers.
    secrets: Option<BTreeSet<String>>,
    ends_last_line: bool,
    /// For a generator: where the files are that it may ask for.
    folders: Vec<PathBuf>,
    /// The folded names of the problem's inputs, and the real folder that holds them.
    stored_names: Memo<BTreeSet<String>>,
    stored_in: Memo<PathBuf>,
    starts_programs: Memo<bool>,
    /// A file for all of standard error.
    pub errors: Option<PathBuf>,
    /// The result of each search in a test's folder.
    found: Memo<Mutex<HashMap<PathBuf, Option<PathBuf>>>>,
    /// The results of the probes that read nothing of their test. Any other test would give the same results.
    probes: Memo<Mutex<HashMap<u128, Option<RunResult>>>>,
    /// Its tests serve the trials of a program that cannot be seen. A generator has no input, and so no trial.
    problem: Memo<Option<Arc<Problem>>>,
    trials: Memo<Mutex<HashMap<u128, trial::TrialResult>>>,
}

/// A run that is not yet judged.
struct Attempt {
    scratch: Scratch,
    execution: Result<Execution, Failure>,
    observation: Observation,
}

/// A run that kept within its limits, and took nothing but the test for its input.
pub struct Run {
    pub scratch: Scratch,
    pub execution: Execution,
    pub observation: Observation,
    /// The name under which the program read the input. `None` for standard input, or for no input.
    pub input_name: Option<String>,
    pub advice: Vec<Advice>,
}

impl Runner {
    pub fn new(program: Arc<Program>, problem: &Arc<Problem>) -> Self {
        Self { problem: Memo(Some(Arc::clone(problem))), ..Self::without_trials(program, problem) }
    }

    fn without_trials(program: Arc<Program>, problem: &Problem) -> Self {
        let mut secrets = None;
        if program.is_confined() {
            let tests = problem.tests.iter().flat_map(Test::each_output);
            let answers = tests.filter_map(|test| test.beside.path.file_name()).map(folded);
            secrets = Some(answers.filter(|name| !is_answer_like(name)).collect());
        }
        let io = &problem.io;
        let has_rules = io.streams.is_some()
            || io.input_files.declared().is_some()
            || io.output_files.declared().is_some();
        let is_held = has_rules && program.is_scored();
        let runner = Self {
            starts_programs: Memo(program.starts_programs()),
            program,
            files: ProblemFiles::of(problem),
            policy: Policy::AnyName,
            secrets,
            ends_last_line: false,
            folders: Vec::new(),
            stored_names: Memo(problem.tests.iter().map(|test| folded(test.file_name())).collect()),
            stored_in: Memo(paths::real(&problem.dir)),
            errors: None,
            found: Memo::default(),
            probes: Memo::default(),
            problem: Memo(None),
            trials: Memo::default(),
        };
        if is_held { runner.held_to_rules(problem) } else { runner }
    }

    /// A contestant gets only declared files, so there is no secret to filter out.
    pub fn held_to_rules(self, problem: &Problem) -> Self {
        let policy = Policy::Contest { problem: problem.name.clone(), rules: IoRule::of(problem) };
        Self { policy, secrets: None, ..self }
    }

    /// A strict validator wants a line end after the last line.
    pub fn ending_last_line(self) -> Self {
        Self { ends_last_line: true, ..self }
    }

    /// A generator gets the files that lie beside its source, or in the problem's folder.
    pub fn for_generator(program: Arc<Program>, problem: &Problem) -> Self {
        let folders = vec![paths::folder_of(program.file()).to_owned(), problem.dir.clone()];
        Self { folders, ..Self::without_trials(program, problem) }
    }

    /// The exit code is left to the caller.
    pub fn run(&self, input: Option<Input>, arguments: &[&OsStr], limits: Limits) -> Result<Run, Failure> {
        self.run_until_sure(Setup::new(input, arguments, limits))
    }

    pub fn generate(&self, arguments: &[&OsStr], seed: u32, limits: Limits) -> Result<Run, Failure> {
        self.run_until_sure(Setup { seed: Some(seed), ..Setup::new(None, arguments, limits) })
    }

    /// Gives the input no name but the problem's. Returns `None` if the program needs another.
    pub fn run_strictly(&self, input: Input, limits: Limits) -> Option<Run> {
        let run =
            self.run_until_sure(Setup { is_strict: true, ..Setup::new(Some(input), &[], limits) }).ok()?;
        let has_input = run.execution.read_stdin || run.input_name.is_some();
        (run.execution.exit == Ok(0) && has_input).then_some(run)
    }

    /// Runs a program that must end well, and finds its output files.
    pub fn solve(&self, input: Input, wanted: &Wanted, limits: Limits) -> Result<(Run, Output), Failure> {
        let (run, mut output) = match &self.policy {
            Policy::Contest { problem, rules } => self.solve_by_rules(problem, rules, input, limits)?,
            Policy::AnyName => self.solve_by_any_name(input, wanted, limits).map_err(|failure| {
                // A run that is not seen does not show the loop.
                let may_be_cause = [Verdict::NoOutput, Verdict::Crashed].contains(&failure.verdict);
                if may_be_cause && !self.program.can_be_seen() && self.program.loops_over_tests() {
                    return failure.noting(say!(
                        "The source seems to loop over the tests. Make it solve only one test."
                    ));
                }
                failure
            })?,
        };
        output.suspicion = run.execution.hindrance.clone().map(Reason::Hindered).or(output.suspicion);
        Ok((run, output))
    }

    fn solve_by_any_name(
        &self,
        input: Input,
        wanted: &Wanted,
        limits: Limits,
    ) -> Result<(Run, Output), Failure> {
        let run = self.run(Some(input), &[], limits)?;
        let usage = run.execution.require_success()?;
        let found = self.output(&run, wanted).and_then(|output| {
            Ok(Output { others: judge::other_outputs(&self.files, &run.observation)?, ..output })
        });
        match found {
            Ok(output) => Ok((run, output)),
            Err(failure) => Err(failure.having_used(usage).with_stderr(run.execution.shown_errors())),
        }
    }

    /// Runs the solution of an interactive problem, which gets `data` but no input.
    pub fn talk(&self, line: Line, arguments: &[&OsStr], limits: Limits) -> Result<Execution, Failure> {
        let attempt = self.observe(&Setup { line: Some(line), ..Setup::new(None, arguments, limits) })?;
        if let Some(failure) = attempt.observation.failure {
            return Err(failure);
        }
        let execution = attempt.execution?;
        self.program.require_no_exception(&execution, Traces::default(), None)?;
        Ok(execution)
    }

    /// Finds only the main output.
    pub fn output(&self, run: &Run, wanted: &Wanted) -> Result<Output, Failure> {
        judge::output(&self.context(), &run.observation, run.input_name.as_deref(), wanted)
    }

    /// The inputs that a generator has made, in natural order. Never empty.
    pub fn inputs(&self, run: &Run) -> Result<Vec<Output>, Failure> {
        judge::inputs(&self.context(), &run.observation)
    }

    /// Runs the program once, and once more if watching it fails, as with a program for another processor.
    fn observe(&self, setup: &Setup) -> Result<Attempt, Failure> {
        self.program.build()?;
        let mut is_watched = !setup.is_unseen && self.program.can_be_seen();
        let mut may_fork = true;
        loop {
            let mut supply = Supply::new(self, setup, is_watched);
            let mut scratch = supply.prepare(may_fork)?;
            let execution =
                self.program.run_with(&mut scratch, setup.arguments, setup.limits, &mut |scratch, access| {
                    supply.serve(scratch, access)
                });
            if let Some(error) = supply.mirror.error.take() {
                return Err(error.into());
            }
            let is_near_limit = |ended: &Execution| ended.usage.memory + FORK_MARGIN > setup.limits.memory;
            if scratch.is_recurring() && execution.as_ref().is_ok_and(is_near_limit) {
                may_fork = false;
                continue;
            }
            let has_lost_sight =
                is_watched && execution.as_ref().is_ok_and(|ended| !ended.was_watched && !ended.was_observed);
            // A dialogue cannot be held again. It has no input file to miss either.
            if !has_lost_sight || setup.line.is_some() {
                let observation = supply.finish(&scratch, &execution);
                return Ok(Attempt { scratch, execution, observation });
            }
            is_watched = false;
        }
    }

    fn context(&self) -> RunContext<'_> {
        RunContext {
            files: &self.files,
            program: self.program.file(),
            hints: &self.program.file_names,
            tests: &self.stored_names,
        }
    }

    /// The file of this name in the test's folder.
    fn beside(&self, input: Input, name: &str) -> Option<PathBuf> {
        self.in_folder(input.folder?, name, false)
    }

    /// The file that a generator means by this name.
    fn for_generating(&self, name: &str) -> Option<PathBuf> {
        self.folders.iter().find_map(|folder| self.in_folder(folder, name, !self.program.is_confined()))
    }

    fn in_folder(&self, folder: &Path, name: &str, may_climb: bool) -> Option<PathBuf> {
        if name.split(['/', '\\']).all(|part| is_plain(part) || may_climb && part == "..")
            && let Some(file) = self.find(folder.join(name))
        {
            return Some(file);
        }
        self.find(folder.join(names::last_part(name)))
    }

    fn find(&self, path: PathBuf) -> Option<PathBuf> {
        let search = |path: &PathBuf| {
            self.program.observed.note(path, Lookup::AnyCase);
            let file = paths::find(Path::new(""), path);
            (file.is_file() && !self.is_secret(&file)).then_some(file)
        };
        lock(&self.found).entry(path).or_insert_with_key(search).clone()
    }

    /// The sandbox would be of no use if a program could simply ask for answers and sources.
    fn is_secret(&self, file: &Path) -> bool {
        let Some(secrets) = &self.secrets else { return false };
        let name = folded(paths::real(file).file_name().unwrap_or_default());
        secrets.contains(&name) || is_answer_like(&name) || is_source(name.as_ref())
    }
}

impl Attempt {
    fn accept(self, input_name: Option<String>, advice: Option<Advice>) -> Result<Run, Failure> {
        let Self { scratch, execution, observation } = self;
        Ok(Run { scratch, execution: execution?, observation, input_name, advice: Vec::from_iter(advice) })
    }
}
