//! A problem with its programs, in the terms that every judge asks about.

use std::collections::HashSet;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::Result;

use super::groups::Group;
use super::names::safe_on_windows;
use super::{JuryProgram, cpp, sources};
use crate::base::names::{folded, is_plain, unicode};
use crate::base::wording::listed;
use crate::base::{Message, fail, say};
use crate::formats::package::is_binary;
use crate::formats::{Difference, Format, Package};
use crate::model::{Answer, CheckerSpec, FilesUsed, InOut, Origin, Points, Problem, Protocol, Streams, Test};
use crate::program::{Program, is_answer_like, is_input_like};
use crate::text::{Comparer, Readable};

type PointsOfAnswer<'a> = dyn Fn(&Test) -> Option<Points> + 'a;

/// All that a package is made from.
pub struct PackageSpec<'a> {
    pub format: Format,
    pub problem: &'a Problem,
    pub solution: Option<&'a Program>,
    /// What a run of the solution has shown.
    pub files_used: Option<FilesUsed>,
    pub validator: Option<&'a Program>,
    pub checker: Option<JuryProgram<'a>>,
    /// What the checker gives a test's own answer, if it gives points.
    pub points_of_answer: Box<PointsOfAnswer<'a>>,
    /// Tells whether the checker takes a test's answer without the other files of the test's folder.
    pub accepts_answer_alone: Box<dyn Fn(&Test) -> bool + 'a>,
    pub interactor: Option<JuryProgram<'a>>,
}

/// How the judge is to tell a right answer.
pub enum PackedChecker<'a> {
    /// Nobody has asked for a comparer, so the judge's usual one serves.
    Usual,
    Comparer(Comparer),
    /// The rules of a built-in type, in C++.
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
            (Some(checker), _) => PackedChecker::Program(checker),
            (_, CheckerSpec::Builtin(kind)) if kind.cpp_source().has_many_answers => {
                PackedChecker::Builtin(kind.cpp_source().text)
            }
            (_, CheckerSpec::Comparer(comparer)) if self.problem.checker.declared().is_some() => {
                PackedChecker::Comparer(*comparer)
            }
            (_, CheckerSpec::Unavailable(why)) => return Err(why.clone().into()),
            _ => PackedChecker::Usual,
        })
    }

    /// In bytes.
    pub fn largest_answer(&self) -> u64 {
        let answers = self.problem.tests.iter().map(|test| &test.answer(self.problem.answers).path);
        answers.filter_map(|answer| Some(answer.metadata().ok()?.len())).max().unwrap_or(0)
    }

    /// The program that has the last word on an output.
    pub fn jury(&self) -> Option<JuryProgram<'a>> {
        match self.packed_checker() {
            Ok(PackedChecker::Program(checker)) => self.interactor.or(Some(checker)),
            _ => self.interactor,
        }
    }

    /// Tells whether the checker has a say after the interactor. testlib's `tout` is the only way to its log.
    pub fn is_log_checked(&self) -> bool {
        let Some(JuryProgram { program, protocol: Protocol::Testlib, .. }) = self.interactor else {
            return false;
        };
        let has_no_log = program.export().is_some_and(|source| {
            sources::has_testlib(&source) && sources::words(&source).all(|word| word != "tout")
        });
        let checker = self.checker.and_then(|checker| checker.program.export());
        let takes_any = checker.is_some_and(|source| sources::has(&source, cpp::ANY_OUTPUT));
        self.problem.checker.declared().is_some() && !has_no_log && !takes_any
    }

    /// For a judge that runs no checker after an interactor.
    pub fn require_lone_interactor(&self) -> Result<()> {
        match self.interactor {
            Some(interactor) if self.is_log_checked() => Err(interactor.refusal(say!(
                "its log goes to a checker, and {judge} runs no checker after it\n\
                 Let the interactor give the verdict itself, or use `pack polygon`.",
                judge = self.format
            ))),
            _ => Ok(()),
        }
    }

    pub fn require_streams_to_interactor(&self) -> Result<()> {
        if self.problem.interactor.as_ref().is_some_and(|interactor| interactor.names_pipes) {
            let judge = self.format;
            fail!(
                "{judge} has no named pipes\n\
                 This problem's solutions talk to the interactor through named pipes.",
                judge
            );
        }
        Ok(())
    }

    /// For a judge that gives a program one input, and takes one output.
    pub fn require_one_file_each(&self) -> Result<()> {
        let others = [&self.other_inputs(), self.problem.io.other_outputs()].concat();
        if !others.is_empty() {
            let files = listed(&others);
            let judge = self.format;
            fail!(
                "{judge} has no place for {files}\nEach test there has only one input and one output.",
                judge,
                files
            );
        }
        Ok(())
    }

    /// For a judge that counts a partial score as a pass.
    pub fn lose_partial_needs(&self, package: &mut Package, groups: &[Group]) {
        if self.problem.rules.marking.part_meets_needs && matches!(self.format, Format::Dmoj | Format::Vnoj) {
            return;
        }
        let needy = groups.iter().find(|group| !group.needs.is_empty() && !group.is_worthless());
        if let Some(group) = needy
            && let Some(jury) = self.jury().filter(JuryProgram::may_give_part)
        {
            package.lose(Difference(say!(
                "on {judge}, a partial score of {file} counts as passing a test\n\
                 The subtask {name} then earns points, though a test that it needs failed.",
                file = jury.program.file(),
                name = group.name(),
                judge = self.format
            )));
        }
    }

    /// For a judge that puts nothing before a solution.
    pub fn lose_preamble(&self, package: &mut Package) {
        let preamble = &self.problem.grader.preamble;
        if !preamble.is_empty() {
            let lines = Message::joined(", ", preamble.lines().map(|line| format!("`{line}`")));
            package.lose(Difference(say!(
                "on the judge, a solution in C or C++ must itself start with {lines}",
                lines
            )));
        }
    }

    /// For a judge on Linux, whose answers get LF. On Windows that keeps the scores, since programs print CRLF there.
    pub fn lose_carriage_returns(&self, package: &mut Package) {
        if !cfg!(windows)
            && let Some(answer) = self.bytewise_answer_with(|_, byte| byte == b'\r')
        {
            package.lose(Difference(say!(
                "the comparer `bytes` asks for the CR in {answer}\n\
                 The package's answers have only LF, as programs print on {judge}.",
                answer,
                judge = self.format
            )));
        }
    }

    /// Under `bytes`, the first answer of text that has such a byte. `is_wanted` gets the byte before it first.
    pub fn bytewise_answer_with(&self, is_wanted: impl Fn(u8, u8) -> bool) -> Option<&'a Path> {
        if !self.problem.is_bytewise() {
            return None;
        }
        let has_wanted_byte = |answer: &Answer| -> io::Result<bool> {
            let mut before = 0;
            for byte in BufReader::new(answer.reader()?).bytes() {
                let byte = byte?;
                if is_wanted(before, byte) {
                    return Ok(!is_binary(answer)?);
                }
                before = byte;
            }
            Ok(false)
        };
        let tests = self.problem.tests.iter().flat_map(Test::each_output);
        let mut answers = tests.map(|test| test.answer(self.problem.answers));
        answers.find(|answer| has_wanted_byte(answer).unwrap_or(false)).map(|answer| answer.path.as_path())
    }

    /// The names of the input and the output. A standard stream has an empty name.
    pub fn contest_files(&self) -> InOut<String> {
        let streams = match self.streams() {
            _ if self.interactor.is_some() => Streams::BOTH,
            Some(streams) => streams,
            None if self.problem.grader.files.is_empty() => Streams::default(),
            None => Streams::BOTH,
        };
        let names = self.file_names();
        InOut {
            input: if streams.stdin { String::new() } else { names.input },
            output: if streams.stdout { String::new() } else { names.output },
        }
    }

    /// A file that is named after the problem is spelled as Themis spells it.
    pub fn themis_file_names(&self) -> InOut<String> {
        let spelled = |name: String, extension: &str| {
            let usual = format!("{}.{extension}", safe_on_windows(&self.problem.name));
            if folded(&name) == folded(&usual) { usual } else { name }
        };
        let names = self.file_names();
        InOut { input: spelled(names.input, "INP"), output: spelled(names.output, "OUT") }
    }

    /// The streams that contestants use: as the contest says, or else as the solution does.
    pub fn streams(&self) -> Option<Streams> {
        self.problem.io.streams.or(self.solution_streams())
    }

    /// `None` if the solution could not be run.
    pub fn solution_streams(&self) -> Option<Streams> {
        let used = self.files_used.as_ref()?;
        Some(Streams { stdin: used.input.is_none(), stdout: used.output.is_none() })
    }

    /// Tells whether anything says that contestants use files.
    pub fn is_solved_with_files(&self) -> bool {
        self.streams().is_some_and(|streams| streams != Streams::BOTH)
    }

    /// What contestants call the input and the output: as declared, else as the tests do, else as the programs do.
    pub fn file_names(&self) -> InOut<String> {
        let io = &self.problem.io;
        let used = self.files_used.clone().unwrap_or_default();
        let is_named_by_tests = io.input_files.origin == Origin::Guessed;
        let checker = self.checker.filter(|checker| checker.protocol == Protocol::Themis);
        let named_by_programs = |used: Option<String>, is_of_kind| {
            used.filter(|name| is_plain(name)).or_else(|| checker?.named_file(is_of_kind))
        };
        let mut input = io.input_files[0].clone();
        if !is_named_by_tests && io.input_files.declared().is_none() {
            input = named_by_programs(used.input, is_input_like).unwrap_or(input);
        }
        let mut output = io.output_files[0].clone();
        if !is_named_by_tests && io.output_files.declared().is_none() {
            let extension = if input.ends_with(char::is_uppercase) { "OUT" } else { "out" };
            let usual = unicode(Path::new(&input).with_extension(extension));
            output = named_by_programs(used.output, is_answer_like).unwrap_or(usual);
        }
        InOut { input: safe_on_windows(&input), output: safe_on_windows(&output) }
    }

    /// Advice, if the solution opens other files than contestants are to use.
    pub fn other_names(&self) -> Option<Message> {
        let used = self.files_used.as_ref()?;
        let InOut { input, output } = self.file_names();
        let mut others = Vec::new();
        for (opened, wanted) in [(&used.input, &input), (&used.output, &output)] {
            if let Some(opened) = opened
                && folded(opened) != folded(wanted)
            {
                others.push(opened);
            }
        }
        if others.is_empty() {
            return None;
        }
        Some(say!(
            "the solution opens {others}\n\
             But the problem's files are {input} and {output}.\n\
             To change these names, use --input-file and --output-file.",
            others = listed(&others),
            input,
            output
        ))
    }

    /// The names of a test's other input files: declared, from `data`, or seen to be read by the solution.
    pub fn other_inputs(&self) -> Vec<String> {
        let mut names = self.problem.io.input_files[1..].to_vec();
        names.extend(self.problem.data.iter().map(|file| unicode(file.file_name().unwrap_or_default())));
        names.extend(self.files_used.iter().flat_map(|used| used.further.clone()));
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(folded(name)));
        names
    }
}
