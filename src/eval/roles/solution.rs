//! The user's program as a solver: gives it the input where it looks, and finds what it answered.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::Input;
use crate::base::hash_of;
use crate::base::names::{folded, unicode};
use crate::base::resources::{Limits, Usage};
use crate::base::wording::printable;
use crate::model::{Failure, Problem, Verdict};
use crate::program::{Execution, Program, Scratch, is_answer_like, is_input_like};
use crate::{os, text};

pub struct Solution {
    pub program: Arc<Program>,
    /// As the user gave them. They overrule what the source says.
    input_file: Option<String>,
    output_file: Option<String>,
    /// What the problem calls its input, and its answer. The program need not agree.
    expected_names: [Vec<String>; 2],
    keeps_line_ends: bool,
}

impl Solution {
    /// A program that is judged, and may name its files in its own way.
    pub fn submitted(program: Arc<Program>, problem: &Problem) -> Self {
        Self {
            program,
            input_file: problem.io.solution_input.clone(),
            output_file: None,
            expected_names: problem.io.declared_names(),
            keeps_line_ends: problem.is_bytewise(),
        }
    }

    /// The problem's own solution.
    pub fn of_jury(program: Arc<Program>, problem: &Problem) -> Result<Self> {
        let output_file = problem.io.solution_output.clone();
        let solution = Self { output_file, ..Self::submitted(program, problem) };
        solution.check_is_one_problem(problem)?;
        Ok(solution)
    }

    /// The input's names that are certain.
    fn input_names(&self) -> impl Iterator<Item = &String> {
        self.input_file.iter().chain(&self.program.file_names.inputs)
    }

    fn check_is_one_problem(&self, problem: &Problem) -> Result<()> {
        let names = || problem.tests.iter().filter_map(|test| test.relative.file_name());
        let is_opened =
            |name: &&std::ffi::OsStr| self.input_names().any(|opened| folded(opened) == folded(name));
        let takes_all = problem.folder.owns_every_input;
        if let (Some(own), Some(other), false) =
            (names().find(is_opened), names().find(|name| !is_opened(name)), takes_all)
        {
            let (program, dir) = (printable(self.program.file()), printable(&problem.dir));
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
            self.program.fingerprint()?,
            &self.input_file,
            &self.output_file,
            &self.expected_names,
        )))
    }

    pub fn solve(&self, input: Input, answer: &mut dyn Write, limits: Limits) -> Result<Usage, Failure> {
        self.program.build()?;
        let mut scratch = Scratch::new(limits.output + 2 * input.size)?;
        scratch.set_stdin(|file| text::copy_as_plain_text(input.text.reader()?, file).map(drop))?;
        let (names, stdin) = (self.names_to_provide(input), scratch.stdin().to_owned());
        scratch.provide(&names, |file| io::copy(&mut File::open(stdin)?, file).map(drop))?;
        for name in self.output_file.iter().chain(&self.program.file_names.outputs) {
            scratch.make_way_for(name.as_ref())?;
        }

        let execution = self.program.run(&mut scratch, &[], limits)?;
        execution.code()?;
        let (usage, got_input) =
            (execution.usage, execution.read_stdin || names.iter().any(|name| scratch.was_read(name)));
        let found =
            self.find_answer(&scratch, execution, got_input).map_err(|failure| failure.having_used(usage))?;
        match self.keeps_line_ends {
            true => io::copy(&mut File::open(found)?, answer).map(drop)?,
            false => text::copy_with_lf(File::open(found)?, answer)?,
        }
        Ok(usage)
    }

    fn names_to_provide(&self, input: Input) -> Vec<PathBuf> {
        let found = &self.program.file_names;
        let mentioned = found.mentioned.iter().filter(|name| is_input_like(name));
        let mut names: BTreeSet<_> = self.input_names().chain(mentioned).cloned().collect();
        if found.has_unknown_input || self.program.is_executable() {
            for name in self.expected_names[0].iter().cloned().chain([unicode(input.name)]) {
                names.extend([name.to_lowercase(), name.to_uppercase(), name]);
            }
        }
        names.extend(names.clone().iter().filter_map(|name| os::name_as_opened(name)));
        names.into_iter().map(PathBuf::from).collect()
    }

    fn find_answer(
        &self,
        scratch: &Scratch,
        execution: Execution,
        got_input: bool,
    ) -> Result<PathBuf, Failure> {
        let (found, files) = (&self.program.file_names, scratch.files());
        let name_of = |path: &Path| path.strip_prefix(scratch.folder()).map(unicode).unwrap_or_default();
        let has_printed = scratch.stdout().metadata()?.len() > 0;
        let is_aside =
            |name: &str| found.logs.contains(name) || is_input_like(name) || has_printed && is_log_like(name);
        let new = files.iter().filter(|(path, is_provided)| !is_provided && !is_aside(&name_of(path)));
        let mut written: Vec<_> = new.map(|(path, _)| path).collect();

        let may_have_missed_input = match self.program.is_executable() {
            true => !written.is_empty() && !found.mentioned.iter().any(|name| is_input_like(name)),
            false => found.has_unknown_input,
        };
        if may_have_missed_input && !got_input && self.input_file.is_none() {
            let mut failure =
                execution.successful().err().unwrap_or_else(|| Failure::new(Verdict::NoOutput, ""));
            failure.message = format!("{MISSED_INPUT}\n{}", failure.message).trim_end().to_owned();
            return Err(failure);
        }
        execution.successful()?;

        let no_output = |message: String| Err(Failure::new(Verdict::NoOutput, message));
        if let Some(wanted) = &self.output_file {
            let is_input = |path| text::same_bytes(File::open(path)?, File::open(scratch.stdin())?);
            let own =
                files.iter().filter(|(path, is_provided)| !is_provided || !is_input(path).unwrap_or(true));
            let twins = own.map(|(path, _)| path).filter(|path| folded(name_of(path)) == folded(wanted));
            return match twins.min_by_key(|path| name_of(path) != *wanted) {
                Some(path) => Ok(path.clone()),
                None => {
                    no_output(format!("it wrote no {}, the file that --output-file names", printable(wanted)))
                }
            };
        }
        let is_expected =
            |name: &str| self.expected_names[1].iter().any(|expected| folded(expected) == folded(name));
        for is_likely in [&is_expected as &dyn Fn(&str) -> bool, &is_answer_like] {
            if written.iter().any(|path| is_likely(&name_of(path))) {
                written.retain(|path| is_likely(&name_of(path)));
            }
        }
        match (&written[..], found.outputs.first()) {
            ([], Some(expected)) if !has_printed && !got_input => {
                no_output(format!("it read nothing, printed nothing, and wrote no {}", printable(expected)))
            }
            ([], _) => Ok(scratch.stdout().to_owned()),
            ([only], _) => Ok(only.to_path_buf()),
            (several, _) => {
                let names: Vec<_> = several.iter().take(5).map(|path| printable(name_of(path))).collect();
                no_output(format!(
                    "it wrote several files ({}); name the answer with --output-file",
                    names.join(", ")
                ))
            }
        }
    }
}

const MISSED_INPUT: &str = "it opens a file whose name could not be worked out, and left standard input unread, \
    so it may not have seen the test; name that file with --input-file";

fn is_log_like(name: &str) -> bool {
    let name = folded(name);
    name.ends_with(".log") || name.ends_with(".err") || name.starts_with("debug")
}
