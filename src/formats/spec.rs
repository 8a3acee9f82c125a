//! A problem with its programs, in the terms that every judge asks about.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};

use super::adapter::JuryProgram;
use super::groups::Group;
use super::names::safe_on_windows;
use super::{Package, cpp, sources};
use crate::base::names::{folded, is_plain, unicode};
use crate::base::wording::printable;
use crate::model::{CheckerSpec, FilesUsed, Origin, Problem, Protocol, Streams, Test};
use crate::os;
use crate::program::{FileNames, Program, is_answer_like, is_input_like};
use crate::text::{Comparer, Words};

type PointsOfAnswer<'a> = dyn Fn(&Test) -> Option<f64> + 'a;

/// All that a package is made from.
pub struct PackageSpec<'a> {
    pub problem: &'a Problem,
    pub solution: Option<&'a Program>,
    /// What a run of the solution has shown.
    pub files_used: Option<FilesUsed>,
    pub validator: Option<&'a Program>,
    /// With its confirmed protocol.
    pub checker: Option<(&'a Program, Protocol)>,
    /// What the checker gives a test's own answer, if it gives points.
    pub points_of_answer: Box<PointsOfAnswer<'a>>,
    /// With its confirmed protocol.
    pub interactor: Option<(&'a Program, Protocol)>,
}

/// How the judge is to tell a right answer.
pub enum PackedChecker<'a> {
    Comparer(Comparer),
    /// A built-in type's, in C++.
    Builtin(&'static str),
    Program(JuryProgram<'a>),
}

impl<'a> PackageSpec<'a> {
    /// Each test with its number, padded so that the order of the names is the order of the tests.
    pub fn numbered(&self, least_digits: usize) -> impl Iterator<Item = (String, &'a Test)> {
        let digits = self.problem.tests.len().to_string().len().max(least_digits);
        self.problem.tests.iter().zip(1..).map(move |(test, number)| (format!("{number:0digits$}"), test))
    }

    pub fn packed_checker(&self) -> Result<PackedChecker<'a>> {
        Ok(match (self.checker, &*self.problem.checker) {
            // Every judge has `lines` or its like, and then needs no program.
            (_, CheckerSpec::Comparer(Comparer::FilledLines)) if !self.has_blank_lines() => {
                PackedChecker::Comparer(Comparer::DEFAULT)
            }
            (Some((program, protocol)), _) => {
                PackedChecker::Program(JuryProgram { program, protocol, is_interactor: false })
            }
            (_, CheckerSpec::Builtin(kind)) if kind.cpp_source().has_many_answers => {
                PackedChecker::Builtin(kind.cpp_source().text)
            }
            (_, CheckerSpec::Comparer(comparer)) => PackedChecker::Comparer(*comparer),
            (_, CheckerSpec::Unavailable(why)) => bail!("{why}"),
            _ => PackedChecker::Comparer(Comparer::DEFAULT),
        })
    }

    /// Tells whether some answer has a blank line before a word.
    fn has_blank_lines(&self) -> bool {
        let has_some = |test: &Test| {
            let mut words = Words::new(os::open_regular(&test.answer(self.problem.answers).path)?)?;
            let mut line = 0;
            while !words.is_done() && words.line <= line + 1 {
                line = words.line;
                words.advance()?;
            }
            std::io::Result::Ok(!words.is_done())
        };
        self.problem.tests.iter().any(|test| has_some(test).unwrap_or(true))
    }

    pub fn jury_interactor(&self) -> Option<JuryProgram<'a>> {
        self.interactor.map(|(program, protocol)| JuryProgram { program, protocol, is_interactor: true })
    }

    /// Tells whether the program that has the last word may give a partial score.
    pub fn may_give_part(&self) -> bool {
        match (self.jury_interactor(), self.packed_checker()) {
            (Some(jury), _) | (_, Ok(PackedChecker::Program(jury))) => jury.may_give_part(),
            _ => false,
        }
    }

    /// Tells whether the checker has a say after the interactor. testlib's `tout` is the only way to its log.
    pub fn is_log_checked(&self) -> bool {
        let Some((interactor, Protocol::Testlib)) = self.interactor else { return false };
        let has_no_log = interactor.export().is_some_and(|source| {
            source.files.iter().any(|(name, _)| name == sources::TESTLIB)
                && sources::own_words(&source).all(|word| word != "tout")
        });
        let checker = self.checker.and_then(|(checker, _)| checker.export());
        let takes_any = checker.is_some_and(|source| sources::has(&source, cpp::ANY_OUTPUT));
        self.problem.checker.declared().is_some() && !has_no_log && !takes_any
    }

    /// For a judge that runs no checker after an interactor.
    pub fn require_lone_interactor(&self, judge: &str) -> Result<()> {
        let why = format!(
            "its log goes to a checker, and {judge} runs none after it; let it give the verdict itself, or use `pack polygon`"
        );
        self.jury_interactor()
            .filter(|_| self.is_log_checked())
            .map_or(Ok(()), |jury| Err(jury.refusal(&why)))
    }

    pub fn require_streams_to_interactor(&self, judge: &str) -> Result<()> {
        let names_pipes = self.problem.interactor.as_ref().is_some_and(|own| own.names_pipes);
        ensure!(
            !names_pipes,
            "its solutions talk to the interactor through named pipes, which {judge} lacks"
        );
        Ok(())
    }

    pub fn note_partial_needs(&self, package: &mut Package, groups: &[Group]) {
        if self.may_give_part() && groups.iter().any(|group| !group.needs.is_empty()) {
            package.note("for `needs`, the judge counts a test as passed even when the checker gives it a partial score");
        }
    }

    pub fn note_preamble(&self, package: &mut Package) {
        let lines: Vec<_> =
            self.problem.grader.preamble.lines().map(|line| format!("`{}`", printable(line))).collect();
        package
            .notes
            .extend((!lines.is_empty()).then(|| {
                format!("a solution in C or C++ must itself start with {} there", lines.join(", "))
            }));
    }

    /// For a judge that gets `lines` in place of a more lenient comparer.
    pub fn note_blank_lines(&self, package: &mut Package) {
        let is_lenient = *self.problem.checker == CheckerSpec::Comparer(Comparer::FilledLines);
        if is_lenient && matches!(self.packed_checker(), Ok(PackedChecker::Comparer(Comparer::DEFAULT))) {
            package.note("an output with a blank line before its end passes here, and fails there");
        }
    }

    /// In seconds and MiB, for a judge whose tests all have the same.
    pub fn common_limits(&self, package: &mut Package) -> (f64, u64) {
        if self.have_limits_of_their_own() {
            package.note(format!("its limits are {}", self.limits_in_words()));
        }
        self.largest_limits()
    }

    fn have_limits_of_their_own(&self) -> bool {
        let differ = |pair: &[Test]| {
            (pair[0].time_limit, pair[0].memory_limit) != (pair[1].time_limit, pair[1].memory_limit)
        };
        self.problem.tests.windows(2).any(differ)
    }

    /// The names of the input and the output, with an empty one for a standard stream.
    pub fn contest_files(&self) -> [String; 2] {
        let unknown = if self.problem.grader.files.is_empty() { Streams::default() } else { Streams::BOTH };
        let streams =
            if self.interactor.is_some() { Streams::BOTH } else { self.streams().unwrap_or(unknown) };
        let [input, output] = self.file_names();
        [(input, streams.stdin), (output, streams.stdout)]
            .map(|(name, is_stream)| if is_stream { String::new() } else { name })
    }

    /// In upper case where they are the problem's own, as Themis has them.
    pub fn themis_file_names(&self) -> [String; 2] {
        let (mut files, name) = (self.file_names(), safe_on_windows(&self.problem.name));
        for (file, usual) in
            files.iter_mut().zip(["INP", "OUT"].map(|extension| format!("{name}.{extension}")))
        {
            if folded(&*file) == folded(&usual) {
                *file = usual;
            }
        }
        files
    }

    /// The streams that contestants use: as the contest says, or else as the solution does.
    pub fn streams(&self) -> Option<Streams> {
        self.problem.io.streams.or(self.solution_streams())
    }

    /// `None` if it could not be run.
    pub fn solution_streams(&self) -> Option<Streams> {
        self.files_used
            .as_ref()
            .map(|used| Streams { stdin: used.input.is_none(), stdout: used.output.is_none() })
    }

    /// Tells whether anything says that contestants use files.
    pub fn is_solved_with_files(&self) -> bool {
        self.streams().is_some_and(|streams| streams != Streams::BOTH)
    }

    /// What contestants call the input and the output: as declared, else as the tests do, else as the programs do.
    pub fn file_names(&self) -> [String; 2] {
        let (io, used) = (&self.problem.io, self.files_used.clone().unwrap_or_default());
        let is_named_by_tests = matches!(io.input_files.origin, Origin::Guessed(_));
        let checker = self.checker.filter(|(_, protocol)| *protocol == Protocol::Themis);
        let of_programs = |used: Option<String>, is_like| {
            let opened = used.filter(|name| is_plain(name)).or_else(|| spelled_by(checker?.0, is_like));
            opened.filter(|_| !is_named_by_tests)
        };
        let [input, output] =
            [&io.input_files, &io.output_files].map(|names| names.declared().map(|names| names[0].clone()));
        let input = input
            .or_else(|| of_programs(used.input, is_input_like))
            .unwrap_or_else(|| io.input_files[0].clone());
        let extension = if input.ends_with(char::is_uppercase) { "OUT" } else { "out" };
        let output = output.or_else(|| of_programs(used.output, is_answer_like));
        let output = output.or_else(|| is_named_by_tests.then(|| io.output_files[0].clone()));
        let output = output.unwrap_or_else(|| unicode(Path::new(&input).with_extension(extension)));
        [input, output].map(|name| safe_on_windows(&name))
    }

    /// A note, if the solution's files are not those that contestants are to use.
    pub fn other_names(&self) -> Option<String> {
        let (FilesUsed { input, output, .. }, names) = (self.files_used.as_ref()?, self.file_names());
        let is_other = |(used, name): (&Option<String>, &String)| {
            used.clone().filter(|used| folded(used) != folded(name))
        };
        let others: Vec<_> = [input, output].into_iter().zip(&names).filter_map(is_other).collect();
        let [others, names] = [others.join(" and "), names.join(" and ")].map(printable);
        (!others.is_empty()).then(|| format!("the solution opens {others}, but the problem's files are {names}; --input-file and --output-file name others"))
    }

    /// The names of a test's other input files: declared, from `data`, or seen to be read by the solution.
    pub fn further_inputs(&self) -> Vec<String> {
        let Problem { io, data, .. } = self.problem;
        let data = data.iter().map(|file| unicode(file.file_name().unwrap_or_default()));
        let read = self.files_used.iter().flat_map(|used| &used.further).cloned();
        let mut seen = HashSet::new();
        io.input_files[1..]
            .iter()
            .cloned()
            .chain(data)
            .chain(read)
            .filter(|name| seen.insert(folded(name)))
            .collect()
    }

    /// For a judge that gives a program one input, and takes one output.
    pub fn require_one_file_each(&self, judge: &str) -> Result<()> {
        let further = [self.further_inputs(), self.problem.io.other_outputs().to_vec()].concat();
        ensure!(
            further.is_empty(),
            "{judge} has one input and one output for a test, and no place for {}",
            printable(further.join(" and "))
        );
        Ok(())
    }

    /// The contest's limits, as a person is to enter them. Where tests differ, the largest.
    pub fn limits_in_words(&self) -> String {
        let (seconds, mebibytes) = self.largest_limits();
        let loss = if self.have_limits_of_their_own() { ", the largest of the limits per test" } else { "" };
        format!("{seconds} s and {mebibytes} MiB{loss}")
    }

    /// In MiB, with room for other spacing and other right answers. `None` if the judge's `usual` limit will do.
    pub fn output_limit(&self, usual: u64) -> Option<u64> {
        let size =
            |test: &Test| test.answer(self.problem.answers).path.metadata().map_or(0, |file| file.len());
        let largest = self.problem.tests.iter().map(size).max().unwrap_or(0);
        Some((2 * (largest + 1)).div_ceil(1 << 20)).filter(|&needed| needed > usual)
    }

    /// In seconds and MiB.
    pub fn largest_limits(&self) -> (f64, u64) {
        let tests = || self.problem.tests.iter();
        let time = tests().map(|test| test.time_limit).max().unwrap_or_default();
        (time.as_secs_f64(), tests().map(|test| test.memory_limit).max().unwrap_or(0).div_ceil(1 << 20))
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

/// The refusal to go on without the user's checker.
pub fn cannot_carry(checker: &Program, why: &str) -> anyhow::Error {
    anyhow!(
        "the checker {} cannot be carried: {why}. Without it the judge would reject right answers; \
         name another with --checker, or `--checker lines` if each test has one right answer",
        printable(checker.file())
    )
}
