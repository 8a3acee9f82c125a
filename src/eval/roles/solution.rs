//! The user's program as a solver: the jury's solution, or a submission.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::Input;
use super::runner::{Runner, Wanted};
use crate::base::names::folded;
use crate::base::resources::{Limits, Usage};
use crate::base::traces::Traces;
use crate::base::wording::{listed, printable};
use crate::base::{Message, fail, say};
use crate::model::{Advice, Doubt, Failure, FilesUsed, Hint, Problem, Reason};
use crate::program::Program;
use crate::store::PendingOutput;
use crate::{os, text};

#[derive(Hash)]
pub struct Solution {
    pub(super) runner: Runner,
    wanted: Wanted,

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
    pub other_outputs: Vec<PendingOutput<'static>>,
    /// The end of the program's standard error.
    pub stderr: String,
    /// The likely cause, should the answer be wrong.
    pub suspicion: Option<Reason>,
    /// Why the answer may be only progress text.
    pub doubt: Option<Doubt>,
}

impl Solution {
    fn new(runner: Runner, wanted: Wanted, problem: &Problem) -> Self {
        Self { runner, wanted, is_bytewise: problem.is_bytewise() }
    }

    pub fn of_jury(program: Arc<Program>, problem: &Arc<Problem>) -> Result<Self> {
        require_one_problem(&program, problem)?;
        let wanted = Wanted::Answer(problem.io.solution_output.clone());
        Ok(Self::new(Runner::new(program, problem), wanted, problem))
    }

    /// A program that the setter judges, which may name its files in its own way.
    pub fn submitted(program: Arc<Program>, problem: &Arc<Problem>) -> Self {
        Self::new(Runner::new(program, problem), Wanted::Submitted, problem)
    }

    pub fn of_contestant(program: Arc<Program>, problem: &Arc<Problem>) -> Self {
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
        let mut other_outputs = Vec::new();
        for file in &output.others {
            let mut copy = PendingOutput::temporary();
            self.copy(file, &mut copy, &mut traces)?;
            other_outputs.push(copy);
        }
        if output.name.is_some() && run.observation.has_printed {
            traces.search_file(&run.observation.stdout)?;
        }
        self.program().require_no_exception(&run.execution, traces, Some(input.text))?;
        run.advice.extend(output.advice);
        Ok(Solved {
            usage: Some(run.execution.usage),
            builtin_cpu: None,
            advice: run.advice,
            other_outputs,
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
        let features = self.program().unportable_features();
        if features.is_empty() {
            return None;
        }
        Some(say!(
            "A possible cause: {program} uses {features}.\nAnother system may give other results for the same code.",
            program = self.program().file(),
            features = listed(features)
        ))
    }

    fn copy(&self, file: &Path, sink: &mut dyn Write, traces: &mut Traces) -> io::Result<()> {
        let mut file = traces.watch(File::open(file)?);
        if self.is_bytewise { io::copy(&mut file, sink).map(drop) } else { text::copy_with_lf(file, sink) }
    }
}

/// Fails if the program opens one input of the folder by its name, and not the others.
pub fn require_one_problem(program: &Program, problem: &Problem) -> Result<()> {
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
            "{program} opens {opened}, but {dir} also holds {other}\n\
             {other} looks like an input of another problem.\n\
             Add --files {pattern} to take only the inputs of this problem.\n\
             Add --files {all} to take all inputs.",
            program = program.file(),
            dir = problem.dir,
            opened,
            other,
            pattern = os::shell_word(&printable(opened)),
            all = os::shell_word("*")
        );
    }
    Ok(())
}
