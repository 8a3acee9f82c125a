//! The user's program as a solver: the jury's solution, or a submission.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::Input;
use super::runner::{Output, Policy, Run, Runner, Wanted};
use crate::base::names::folded;
use crate::base::resources::{Limits, Usage};
use crate::base::traces::Traces;
use crate::base::{Message, ToMessage, fail, say};
use crate::model::{Advice, Doubt, Failure, FilesUsed, Hint, Problem, Reason};
use crate::program::Program;
use crate::store::PendingOutput;
use crate::text;

#[derive(Hash)]
pub struct Solution {
    pub(super) runner: Runner,
    wanted: Wanted,
    problem_name: String,
    is_bytewise: bool,
}

/// What came of a run, besides its answer.
#[derive(Default)]
pub struct Solved {
    /// `None` for a built-in solver.
    pub usage: Option<Usage>,
    pub builtin_cpu: Option<Duration>,
    pub advice: Vec<Advice>,
    /// The problem's other output files, in their order.
    pub further: Vec<PendingOutput<'static>>,
    /// The end of the program's standard error.
    pub stderr: String,
    /// The likely cause, should the answer be wrong.
    pub suspicion: Option<Reason>,
    /// Why the answer may be only progress text.
    pub doubt: Option<Doubt>,
}

impl Solution {
    fn new(runner: Runner, wanted: Wanted, problem: &Problem) -> Self {
        Self { runner, wanted, problem_name: problem.name.clone(), is_bytewise: problem.is_bytewise() }
    }

    pub fn of_jury(program: Arc<Program>, problem: &Problem) -> Result<Self> {
        require_one_problem(&program, problem)?;
        let wanted = Wanted::Answer(problem.io.solution_output.clone());
        Ok(Self::new(Runner::new(program, problem), wanted, problem))
    }

    /// A program that the setter judges, which may name its files in its own way.
    pub fn submitted(program: Arc<Program>, problem: &Problem) -> Self {
        Self::new(Runner::new(program, problem), Wanted::Submitted, problem)
    }

    pub fn of_contestant(program: Arc<Program>, problem: &Problem) -> Self {
        Self::new(Runner::new(program, problem).held_to_rules(problem), Wanted::Submitted, problem)
    }

    pub fn keeping_errors_in(mut self, file: &Path) -> Self {
        self.runner.errors = Some(file.to_owned());
        self
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.runner.program
    }

    pub fn solve(&self, input: Input, answer: &mut dyn Write, limits: Limits) -> Result<Solved, Failure> {
        let (mut run, output) = self.runner.solve(input, &self.wanted, limits)?;
        let mut traces = Traces::default();
        self.copy(&output.path, answer, &mut traces)?;
        let mut further = Vec::new();
        for file in &output.others {
            let mut copy = PendingOutput::temporary();
            self.copy(file, &mut copy, &mut traces)?;
            further.push(copy);
        }
        if output.name.is_some() && run.observation.has_printed {
            traces.search_file(&run.observation.stdout)?;
        }
        self.program().require_no_exception(&run.execution, traces, Some(input.text))?;
        let remarks = match (&self.wanted, &self.runner.policy) {
            (Wanted::Answer(_), _) => Vec::new(),
            (_, Policy::AnyName) => {
                self.wrong_input(&run).into_iter().chain(self.wrong_output(&output)).collect()
            }
            (_, Policy::Contest { .. }) => Vec::new(),
        };
        run.advice.extend(output.advice);
        run.advice.extend(remarks.into_iter().map(Advice::from));
        Ok(Solved {
            usage: Some(run.execution.usage),
            builtin_cpu: None,
            advice: run.advice,
            further,
            stderr: run.execution.shown_errors(),
            suspicion: output.suspicion,
            doubt: output.doubt,
        })
    }

    /// The files that the program uses in a contest, where the input has no name but the problem's.
    pub fn files_used(&self, input: Input, limits: Limits) -> Result<FilesUsed, Failure> {
        let run = match self.runner.run_strictly(input, limits) {
            Some(run) => run,
            None => self.runner.run(Some(input), &[], limits)?,
        };
        run.execution.require_success()?;
        let output = self.runner.output(&run, &self.wanted)?.name;
        Ok(FilesUsed { input: run.input_name, output, further: run.observation.other_inputs() })
    }

    /// What the program uses that gives other results on Windows, where stored answers often come from.
    pub fn portability_hint(&self) -> Option<Message> {
        let features = self.program().unportable_features().into_iter().map(|feature| feature.to_message());
        Some(say!(
            "a possible cause: {program} uses {features}, which another system may treat differently",
            program = self.program().file(),
            features = features.reduce(|first, second| say!("{first} and {second}", first, second))?
        ))
    }

    fn copy(&self, file: &Path, sink: &mut dyn Write, traces: &mut Traces) -> io::Result<()> {
        let mut file = traces.watch(File::open(file)?);
        if self.is_bytewise { io::copy(&mut file, sink).map(drop) } else { text::copy_with_lf(file, sink) }
    }

    fn wrong_input(&self, run: &Run) -> Option<Message> {
        if run.input_name.is_none() && !run.execution.read_stdin {
            return None;
        }
        let files = &self.runner.files;
        let wants_stream = files.streams.map(|streams| streams.stdin);
        let stream = say!("standard input");
        let (used, wanted) =
            mismatch(run.input_name.as_ref(), files.declared.input.first(), wants_stream, stream)?;
        Some(say!(
            "{program} reads {used}, but {problem} reads {wanted}; in the contest it would score nothing",
            program = self.program().file(),
            problem = self.problem_name,
            used,
            wanted
        ))
    }

    fn wrong_output(&self, output: &Output) -> Option<Message> {
        let files = &self.runner.files;
        let wants_stream = files.streams.map(|streams| streams.stdout);
        let stream = say!("standard output");
        let (used, wanted) =
            mismatch(output.name.as_ref(), files.declared.output.first(), wants_stream, stream)?;
        Some(say!(
            "{program} writes {used}, but {problem} writes {wanted}; in the contest it would score nothing",
            program = self.program().file(),
            problem = self.problem_name,
            used,
            wanted
        ))
    }
}

/// Returns what a submission used and what the problem wants, if the two differ.
fn mismatch(
    used: Option<&String>,
    declared: Option<&String>,
    wants_stream: Option<bool>,
    stream: Message,
) -> Option<(Message, Message)> {
    match (used, declared) {
        (Some(used), Some(declared)) if folded(used) == folded(declared) => None,
        (Some(used), _) if wants_stream == Some(true) => Some((used.to_message(), stream)),
        (Some(used), Some(declared)) => Some((used.to_message(), declared.to_message())),
        (None, _) if wants_stream == Some(false) => {
            Some((stream, declared.map_or(say!("a file"), String::to_message)))
        }
        _ => None,
    }
}

/// Fails if the program opens one input of the folder by its name, and not the others.
fn require_one_problem(program: &Program, problem: &Problem) -> Result<()> {
    let inputs = problem.io.solution_input.iter().chain(&program.file_names.inputs);
    let opened_names: Vec<_> = inputs.map(folded).collect();
    let tests = problem.tests.iter().filter_map(|test| test.relative.file_name());
    // `3.inp` and `add3.inp` are tests of `add.cpp`. `bai3.inp` may be a problem, and so may the `3.inp` of `3.cpp`.
    let is_numbered_like = |other: &OsStr, opened: &OsStr| {
        let own = folded(program.file().file_stem().unwrap_or_default());
        let start = |name: &OsStr| {
            let name = folded(name);
            let end = name.find(|digit: char| digit.is_ascii_digit()).or_else(|| name.rfind('.'));
            end.map(|end| name[..end].to_owned())
        };
        let shared = start(opened).unwrap_or_default();
        let word = shared.trim_end_matches(['.', '_', '-']);
        let names_tests =
            matches!(Hint::of_name(word), Hint::Blank | Hint::Input) || word.starts_with("test");
        start(opened) == start(other)
            && Path::new(opened).file_stem().is_some_and(|stem| folded(stem) != own || word.contains('.'))
            && (names_tests || word == own || word == folded(&problem.name))
    };
    if !problem.folder.owns_every_input
        && let Some(opened) = tests.clone().find(|name| opened_names.contains(&folded(name)))
        && let Some(other) = tests
            .clone()
            .find(|name| !opened_names.contains(&folded(name)) && !is_numbered_like(name, opened))
    {
        fail!(
            "{program} opens {opened}, but {dir} also holds {other}, which looks like another problem's; take this \
             problem's inputs with --files '{opened}', or all of them with --files '*'",
            program = program.file(),
            dir = problem.dir,
            opened,
            other
        );
    }
    Ok(())
}
