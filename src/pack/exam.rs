//! A problem, in the terms that every judge asks about.

use std::path::Path;

use anyhow::{Result, anyhow, bail};

use crate::config::{Protocol, default_name};
use crate::program::{FileNames, Program, is_answer_like, is_input_like};
use crate::roles::{Checker, Roles};
use crate::suite::{Test, TestSet};
use crate::text::Comparer;
use crate::text::names::{folded, printable, unicode};

pub struct Exam<'a> {
    pub set: &'a TestSet,
    pub roles: &'a Roles,
}

/// How the judge is to tell a right answer.
pub enum Verdicts<'a> {
    Comparer(Comparer),
    /// A built-in type's, in C++.
    Rules(&'static str),
    /// The protocol of an executable may be unknown.
    Program(&'a Program, Option<Protocol>),
}

impl<'a> Exam<'a> {
    pub fn name(&self) -> &'a str {
        &self.set.problem.name
    }

    /// Each with its number, padded so that the order of the names is the order of the tests.
    pub fn numbered(&self, least_digits: usize) -> impl Iterator<Item = (String, &'a Test)> {
        let digits = self.set.tests.len().to_string().len().max(least_digits);
        self.set.tests.iter().zip(1..).map(move |(test, number)| (format!("{number:0digits$}"), test))
    }

    pub fn verdicts(&self) -> Result<Verdicts<'a>> {
        Ok(match &self.roles.checker {
            Checker::Type(kind) if kind.kit().has_many_answers => Verdicts::Rules(kind.kit().source),
            Checker::Type(_) => Verdicts::Comparer(Comparer::DEFAULT),
            Checker::Comparer(comparer) => Verdicts::Comparer(*comparer),
            Checker::Program(checker) => Verdicts::Program(&checker.program, checker.protocol),
            Checker::Unavailable(why) => bail!("{why}"),
        })
    }

    pub fn solution(&self) -> Option<&'a Program> {
        self.roles.solution().map(|solution| &*solution.program)
    }

    /// Whether Themis settings ask for standard input, and for standard output.
    pub fn set_streams(&self) -> Option<[bool; 2]> {
        self.set.themis.as_ref().map(|themis| [themis.settings.uses_stdin, themis.settings.uses_stdout])
    }

    /// Whether the solution uses those. `None` if its source does not tell.
    pub fn solution_streams(&self) -> Option<[bool; 2]> {
        let keys = &self.set.problem.keys;
        let names = &self.solution().filter(|program| !program.is_executable())?.file_names;
        let reads_file = !names.inputs.is_empty() || names.has_unknown_input || keys.input_file.is_some();
        let may_write = names.has_unknown_input && names.mentioned.iter().any(|name| is_answer_like(name));
        Some([!reads_file, names.outputs.is_empty() && !may_write && keys.output_file.is_none()])
    }

    /// Tells whether anything says that contestants use files.
    pub fn is_solved_with_files(&self) -> bool {
        self.set_streams().or(self.solution_streams()).is_some_and(|streams| streams != [true; 2])
    }

    /// What contestants call the input and the output: as the settings or the programs do, or else
    /// as every test does, or else after the problem.
    pub fn file_names(&self) -> [String; 2] {
        let programs =
            || self.solution().into_iter().chain(self.roles.checker.program().map(|checker| &**checker));
        let opened = |is_like| programs().find_map(|program| spelled_by(program, is_like));
        let [inputs, outputs] = self.set.file_names().map(|names| names.into_iter().next());
        let input = inputs.or_else(|| opened(is_input_like)).or_else(|| self.shared_input_name());
        let input = input.unwrap_or_else(|| format!("{}.INP", self.name()));
        let extension = if input.ends_with(char::is_uppercase) { "OUT" } else { "out" };
        let output = outputs.or_else(|| opened(is_answer_like));
        let output = output.unwrap_or_else(|| unicode(Path::new(&input).with_extension(extension)));
        [input, output].map(|name| safe_on_windows(&name))
    }

    /// As in `Test01/SUM.INP`, unless the user has given the problem another name.
    fn shared_input_name(&self) -> Option<String> {
        let (problem, tests) = (&self.set.problem, &self.set.tests);
        let first = unicode(tests.first()?.below.file_name()?);
        let shares = |test: &Test| {
            test.below.iter().count() > 1 && test.below.file_name().map(folded) == Some(folded(&first))
        };
        let is_renamed = problem.name != default_name(&problem.dir, &problem.real_dir);
        (!is_renamed && folded(&first).ends_with(".inp") && tests.iter().all(shares)).then_some(first)
    }

    /// The contest's limits, as a person is to enter them. Where tests differ, the largest.
    pub fn limits_in_words(&self) -> String {
        let (seconds, mebibytes) = self.largest_limits();
        let first = self.set.full_terms(self.set.tests.first());
        let differs = |test| {
            let terms = self.set.full_terms(Some(test));
            (terms.time_limit, terms.memory_limit) != (first.time_limit, first.memory_limit)
        };
        let loss =
            if self.set.tests.iter().any(differs) { ", the largest of the limits per test" } else { "" };
        format!("{seconds} s and {mebibytes} MiB{loss}")
    }

    /// In seconds and MiB.
    pub fn largest_limits(&self) -> (f64, u64) {
        let limits = || self.set.tests.iter().map(|test| self.set.contest_limits(Some(test)));
        let time = limits().filter_map(|limits| limits.cpu).max().unwrap_or_default();
        (time.as_secs_f64(), limits().map(|limits| limits.memory).max().unwrap_or(0).div_ceil(1 << 20))
    }
}

/// The first file of a kind that a program names.
pub fn spelled_by(program: &Program, is_like: fn(&str) -> bool) -> Option<String> {
    let FileNames { inputs, outputs, mentioned, .. } = &program.file_names;
    inputs
        .iter()
        .chain(outputs)
        .chain(mentioned)
        .find(|name| is_like(name) && !name.contains(['/', '\\']))
        .cloned()
}

pub fn safe_on_windows(name: &str) -> String {
    name.replace(|character: char| character.is_control() || "<>:\"|?*/\\".contains(character), "_")
}

/// The refusal to go on without the user's checker.
pub fn cannot_carry(checker: &Program, why: &str) -> anyhow::Error {
    anyhow!(
        "the checker {} cannot be carried: {why}. Without it the judge would reject right answers; \
         name another with --checker, or `--checker lines` if each test has one right answer",
        printable(checker.file())
    )
}
