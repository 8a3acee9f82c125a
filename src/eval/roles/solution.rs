//! The user's program as a solver.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};

use super::Input;
use super::contest_run::{self, ContestRun, Delivered};
use super::files::{Files, Run, Wanted, names};
use crate::base::hash_of;
use crate::base::names::folded;
use crate::base::resources::{Limits, Usage};
use crate::base::wording::printable;
use crate::model::{Failure, FilesUsed, IoRule, Problem, Reason, Verdict};
use crate::program::{Program, is_answer_like, is_input_like};
use crate::store::PendingOutput;
use crate::text;

pub struct Solution {
    files: Files,
    problem: Arc<Problem>,
    is_submitted: bool,
    /// For a contestant's.
    rules: Option<[IoRule; 2]>,
    hint: OnceLock<Option<String>>,
    /// Some answer so far was printed; and some was in a file.
    has_answered: [AtomicBool; 2],
}

/// What came of a run, besides its answer.
#[derive(Default)]
pub struct Solved {
    /// `None` for a built-in solver.
    pub usage: Option<Usage>,
    pub warnings: Vec<String>,
    /// The problem's other output files, in their order.
    pub further: Vec<PendingOutput<'static>>,
    /// The end of its standard error.
    pub stderr: String,
    /// The likely cause, should its answer be wrong.
    pub suspicion: Option<Reason>,
}

impl Solution {
    /// A program that is judged, and may name its files in its own way.
    pub fn submitted(program: Arc<Program>, problem: &Arc<Problem>) -> Self {
        Self {
            files: Files::new(program, problem),
            problem: Arc::clone(problem),
            is_submitted: true,
            rules: None,
            hint: OnceLock::new(),
            has_answered: Default::default(),
        }
    }

    /// The problem's own solution.
    pub fn of_jury(program: Arc<Program>, problem: &Arc<Problem>) -> Result<Self> {
        let solution = Self { is_submitted: false, ..Self::submitted(program, problem) };
        solution.check_is_one_problem()?;
        Ok(solution)
    }

    pub fn held_to_rules(self) -> Self {
        Self { rules: Some(IoRule::of(&self.problem)), ..self }
    }

    pub fn keeping_errors_in(mut self, file: &Path) -> Self {
        self.files.errors = Some(file.to_owned());
        self
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.files.program
    }

    fn check_is_one_problem(&self) -> Result<()> {
        let (problem, program) = (&self.problem, self.program());
        let names = || problem.tests.iter().filter_map(|test| test.relative.file_name());
        let opened = || problem.io.solution_input.iter().chain(&program.file_names.inputs);
        let is_opened = |name: &&std::ffi::OsStr| opened().any(|opened| folded(opened) == folded(name));
        let takes_all = problem.folder.owns_every_input;
        if let (Some(own), Some(other), false) =
            (names().find(is_opened), names().find(|name| !is_opened(name)), takes_all)
        {
            let (program, dir) = (printable(program.file()), printable(&problem.dir));
            let (own, other) = (printable(own), printable(other));
            bail!(
                "{program} opens {own}, but {dir} also holds {other}, which looks like another problem's; \
                 take this problem's inputs with --files '{own}', or all of them with --files '*'"
            );
        }
        Ok(())
    }

    pub fn fingerprint(&self) -> Option<u128> {
        Some(hash_of((
            self.files.fingerprint()?,
            &self.problem.io.solution_output,
            self.problem.is_bytewise(),
            self.rules.as_ref().map(|rules| contest_run::fingerprint(rules, &self.problem)),
        )))
    }

    pub fn solve(&self, input: Input, answer: &mut dyn Write, limits: Limits) -> Result<Solved, Failure> {
        if let Some(rules) = &self.rules {
            return self
                .collect(ContestRun::new(self.program(), &self.problem, rules, input)?.run(limits)?, answer);
        }
        let mut run = self.files.run(Some(input), &[], limits)?;
        let usage = run.execution.require_success()?;
        let mut collect = || {
            let output = self.files.output(&mut run, self.wanted())?;
            self.copy(&output.path, answer)?;
            let further = self.problem.io.other_outputs().iter().map(|name| self.further(&run, name));
            let further = further.collect::<Result<_, _>>()?;
            let doubts = self.doubts(&run, output.name.as_deref(), output.path.metadata()?.len() == 0);
            run.warnings.extend(doubts);
            let used = FilesUsed { input: run.input_name.take(), output: output.name, further: Vec::new() };
            let warnings =
                std::mem::take(&mut run.warnings).into_iter().chain(self.breaches(&used, &run)).collect();
            Ok(Solved {
                usage: Some(usage),
                warnings,
                further,
                stderr: run.execution.shown_errors(),
                suspicion: None,
            })
        };
        collect()
            .map_err(|failure: Failure| failure.having_used(usage).with_stderr(run.execution.shown_errors()))
    }

    fn collect(&self, delivered: Delivered, answer: &mut dyn Write) -> Result<Solved, Failure> {
        let Delivered { scratch: _kept, execution, outputs, suspicion, warning } = delivered;
        self.copy(&outputs[0], answer)?;
        let further = outputs[1..].iter().map(|file| self.copy_of(file)).collect::<io::Result<_>>()?;
        Ok(Solved {
            usage: Some(execution.usage),
            warnings: Vec::from_iter(warning),
            further,
            stderr: execution.shown_errors(),
            suspicion,
        })
    }

    /// The files that it uses in a contest, where the input has no name but the problem's.
    pub fn files_used(&self, input: Input, limits: Limits) -> Result<FilesUsed, Failure> {
        let mut run = self
            .files
            .run_strictly(input, limits)
            .map_or_else(|| self.files.run(Some(input), &[], limits), Ok)?;
        run.execution.require_success()?;
        let output = self.files.output(&mut run, self.wanted())?.name;
        // Where reading leaves no trace, only the source can tell.
        let hinted = self.program().file_names.inputs.iter().find(|name| is_input_like(name));
        let is_unseen = !run.execution.was_watched && !run.execution.read_stdin;
        let further = run.further_inputs().collect();
        Ok(FilesUsed { further, input: run.input_name.or(hinted.filter(|_| is_unseen).cloned()), output })
    }

    /// What it uses that gives other results on Windows, where stored answers often come from.
    pub fn portability_hint(&self) -> Option<&str> {
        let hint = self.hint.get_or_init(|| {
            let (program, features) =
                (printable(self.program().file()), self.program().unportable_features());
            let hint = format!(
                "a possible cause: {program} uses {}, which another system may treat differently",
                features.join(" and ")
            );
            (!features.is_empty()).then_some(hint)
        });
        hint.as_deref()
    }

    /// Signs that the jury's answer is not whole, or is not the answer.
    fn doubts(&self, run: &Run, file: Option<&str>, is_empty: bool) -> Vec<String> {
        self.has_answered[usize::from(file.is_some())].fetch_or(!is_empty, SeqCst);
        let is_mixed = self.has_answered.iter().all(|has| has.load(SeqCst));
        let hints = &self.program().file_names;
        let has_lost_file = hints.has_unknown_output
            || hints.elsewhere[1].iter().any(|name| !names::is_log_like(&names::key(name)));
        let may_be_elsewhere =
            has_lost_file && !run.execution.was_watched && !file.is_some_and(is_answer_like);
        let doubts = [
            (
                may_be_elsewhere,
                "may write its answer to a file that was not found, and something else is taken; give that file a plain name",
            ),
            (is_mixed, "gives some answers in a file and prints others; name the answer with --output-file"),
            (
                run.execution.shows_exception(),
                "printed the trace of an exception, so its answer may be cut short",
            ),
        ];
        let found = doubts.into_iter().filter(|&(is_found, _)| is_found && !self.is_submitted);
        found.map(|(_, doubt)| format!("{} {doubt}", printable(self.program().file()))).collect()
    }

    fn wanted(&self) -> Wanted<'_> {
        if self.is_submitted {
            Wanted::Submitted
        } else {
            Wanted::JurysAnswer(self.problem.io.solution_output.as_deref())
        }
    }

    fn copy(&self, file: &Path, sink: &mut dyn Write) -> io::Result<()> {
        match self.problem.is_bytewise() {
            true => io::copy(&mut File::open(file)?, sink).map(drop),
            false => text::copy_with_lf(File::open(file)?, sink),
        }
    }

    fn copy_of(&self, file: &Path) -> io::Result<PendingOutput<'static>> {
        let mut output = PendingOutput::temporary();
        self.copy(file, &mut output)?;
        Ok(output)
    }

    fn further(&self, run: &Run, name: &str) -> Result<PendingOutput<'static>, Failure> {
        let lack = || {
            Failure::new(
                Verdict::NoOutput,
                format!("it wrote no {}, one of the problem's output files", printable(name)),
            )
        };
        Ok(self.copy_of(&run.written_as(name)?.ok_or_else(lack)?)?)
    }

    /// Where a submission's files are not those that the problem declares.
    fn breaches(&self, used: &FilesUsed, run: &Run) -> Vec<String> {
        let (io, program) = (&self.problem.io, printable(self.program().file()));
        let stdin = io.streams.map(|streams| streams.stdin);
        let sides = [
            (
                "reads",
                "standard input",
                &used.input,
                io.input_files.declared(),
                stdin.filter(|_| used.input.is_some() || run.execution.read_stdin),
            ),
            (
                "writes",
                "standard output",
                &used.output,
                io.output_files.declared(),
                io.streams.map(|streams| streams.stdout),
            ),
        ];
        let mut breaches = Vec::new();
        for (verb, stream, used, declared, wants_stream) in sides.into_iter().filter(|_| self.is_submitted) {
            let declared = declared.map(|names| &names[0]);
            let is_right = match (used, declared) {
                (None, _) => wants_stream != Some(false),
                (Some(used), Some(declared)) => folded(used) == folded(declared),
                (Some(_), None) => wants_stream != Some(true),
            };
            let wanted = if wants_stream == Some(true) {
                stream.into()
            } else {
                declared.map_or("a file".into(), printable)
            };
            breaches.extend((!is_right).then(|| {
                let (used, problem) = (used.as_ref().map_or(stream.into(), printable), printable(&self.problem.name));
                format!("{program} {verb} {used}, but {problem} {verb} {wanted}; in the contest it would score nothing")
            }));
        }
        breaches
    }
}
