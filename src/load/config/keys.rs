//! The keys of a `[[problem]]`. All the plain ones but `dir` are flags too.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueHint;
use clap::builder::{OsStringValueParser, PossibleValue, TypedValueParser};
use serde::Deserialize;

use super::checker::CheckerKey;
use super::description::constraints;
use super::glob::Glob;
use super::plan::{GroupTable, ProgramTable};
use super::program::ProgramKey;
use super::subtask::SubtaskTable;
use super::tables::Source;
use super::values::{
    Extension, IoKey, Mebibytes, PlainName, Seconds, number, one_or_more, parse_points, parsed, points, words,
};
use super::written_path::{WrittenPath, resolve_path};
use crate::base::names::folded;
use crate::base::{Message, fail};
use crate::builtin::ProblemType;
use crate::description::Description;
use crate::model::{Layout, Pattern, Platform, Points, Proof, Protocol, TestGroup};

#[derive(Clone, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields, expecting = "[[problem]]")]
#[command(next_help_heading = "Problem (each overrides its key in the config)")]
pub struct Keys {
    #[arg(skip)]
    pub(in crate::load) dir: Option<WrittenPath>,

    /// `None` for a problem that has no `[[problem]]`.
    #[arg(skip)]
    #[serde(skip)]
    pub(in crate::load) source: Option<Source>,

    /// The built-in solver: checkers, bishop or robot
    #[arg(short = 't', long = "type", value_name = "TYPE", value_parser = ProblemTypeParser)]
    #[serde(rename = "type", deserialize_with = "parsed")]
    pub(in crate::load) builtin: Option<ProblemType>,

    /// Your solution: a source (C++, C, Pascal, Python, Java, Rust) or an executable
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath, allow_hyphen_values = true)]
    pub(in crate::load) solution: Option<ProgramKey>,

    #[arg(skip)]
    pub(in crate::load) candidates: Vec<ProgramKey>,

    /// How outputs are checked: a program, or lines, words, lines-ignore-case, words-ignore-case, bytes or float:1e-6
    /// [default: Themis settings, else lines]
    #[arg(long, value_parser = OsStringValueParser::new().try_map(CheckerKey::from_flag))]
    pub(in crate::load) checker: Option<CheckerKey>,

    /// The jury's program in an interactive problem, written for testlib, Kattis or CMS
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(in crate::load) interactor: Option<ProgramKey>,

    /// A source or header that is built with every solution of its language; repeat the flag for each
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[serde(deserialize_with = "one_or_more")]
    pub(in crate::load) grader: Vec<PathBuf>,

    /// A program that reads an input, and exits with 0 or 42 if the input is legal
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(in crate::load) validator: Option<ProgramKey>,

    /// A program that prints or writes inputs; it is given the plan's arguments and a seed
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(in crate::load) generator: Option<ProgramKey>,

    #[arg(skip)]
    pub(in crate::load) tests: Vec<GroupTable>,

    #[arg(skip)]
    pub(in crate::load) program: Vec<ProgramTable>,

    #[arg(skip)]
    pub(in crate::load) subtask: Vec<SubtaskTable>,

    #[arg(skip)]
    #[serde(deserialize_with = "words")]
    pub(in crate::load) validator_args: Vec<String>,

    #[arg(skip)]
    pub(in crate::load) input_format: Option<String>,

    #[arg(skip)]
    #[serde(deserialize_with = "constraints")]
    pub(in crate::load) constraints: Option<Vec<String>>,

    /// What `input_format` and `constraints` say, once the keys are resolved.
    #[arg(skip)]
    #[serde(skip)]
    pub(in crate::load) description: Option<Arc<Description>>,

    /// The points of the problem, shared equally by its tests [default: Themis settings, else 1 for each test]
    #[arg(long, value_name = "N", value_parser = parse_points)]
    #[serde(deserialize_with = "points")]
    pub(in crate::load) points: Option<Points>,

    /// The name of the problem, and of its folder in `out` [default: the name of its folder]
    #[arg(long)]
    #[serde(deserialize_with = "parsed")]
    pub(in crate::load) name: Option<PlainName>,

    /// Take only the inputs whose names match, as in "BAI1*"
    #[arg(long, value_name = "GLOB")]
    #[serde(deserialize_with = "parsed")]
    pub(in crate::load) files: Option<Glob>,

    /// The extension of the inputs [default: inp, in, or another usual one]
    #[arg(long, value_name = "EXT")]
    #[serde(deserialize_with = "parsed")]
    pub(in crate::load) input_ext: Option<Extension>,

    /// The extension of the answers [default: OUT for INP, and out for inp]
    #[arg(long, value_name = "EXT")]
    #[serde(deserialize_with = "parsed")]
    pub(in crate::load) output_ext: Option<Extension>,

    /// The path of the inputs in the folder, with one `*`, as in "input/input*.txt"
    #[arg(long, value_name = "PATTERN")]
    #[serde(deserialize_with = "parsed")]
    pub(in crate::load) input_pattern: Option<Pattern>,

    /// The path of the answers, where `*` is the same text, as in "output/output*.txt"
    #[arg(long, value_name = "PATTERN")]
    #[serde(deserialize_with = "parsed")]
    pub(in crate::load) output_pattern: Option<Pattern>,

    /// The file that the solution reads [default: the file that it opens]
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "parsed")]
    pub(in crate::load) input_file: Option<PlainName>,

    /// The file that the solution writes [default: the file that it wrote, else standard output]
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "parsed")]
    pub(in crate::load) output_file: Option<PlainName>,

    /// How contestants must read and write: files, streams or either [default: Themis settings, else either]
    #[arg(long)]
    pub(in crate::load) io: Option<IoKey>,

    /// windows or native; with windows, `long` has 32 bits and `rand()` is that of Windows [default: windows for code
    /// written for it, and for contestants under Themis settings]
    #[arg(long)]
    pub(in crate::load) platform: Option<Platform>,

    /// A further file that the solution reads on every test; repeat the flag for each
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[serde(deserialize_with = "one_or_more")]
    pub(in crate::load) data: Vec<PathBuf>,

    /// Stop any of your programs after this many seconds on the clock [default: 30]
    #[arg(long, value_name = "SECONDS")]
    #[serde(deserialize_with = "number")]
    pub(in crate::load) timeout: Option<Seconds>,

    /// The contest's limit on CPU time [default: Themis settings, else 1]
    #[arg(long, value_name = "SECONDS")]
    #[serde(deserialize_with = "number")]
    pub(in crate::load) time_limit: Option<Seconds>,

    /// The most memory that a program may use [default: Themis settings, else 1024]
    #[arg(long, value_name = "MIB")]
    #[serde(deserialize_with = "number")]
    pub(in crate::load) memory_limit: Option<Mebibytes>,

    /// The most that a program may write [default: 1024]
    #[arg(long, value_name = "MIB")]
    #[serde(deserialize_with = "number")]
    pub(in crate::load) output_limit: Option<Mebibytes>,
}

impl Keys {
    /// Makes the paths of programs start from `base`, the config's folder.
    pub(super) fn resolve(&mut self, base: &Path) -> Result<(), Message> {
        self.describe().map_err(|wrong| wrong.mistake.message)?;
        let programs = self.solution.iter_mut().chain(&mut self.validator).chain(&mut self.generator);
        for program in programs.chain(&mut self.candidates) {
            program.check_has_no_protocol()?;
            program.resolve(base)?;
        }
        if let Some(interactor) = &mut self.interactor {
            if matches!(interactor.protocol, Some(Protocol::Themis | Protocol::CmsSwapped)) {
                fail!("the `protocol` of an interactor must be testlib, kattis or cms");
            }
            interactor.resolve(base)?;
        }
        for file in self.data.iter_mut().chain(&mut self.grader) {
            resolve_path(file, base)?;
        }
        for table in &mut self.tests {
            table.resolve(base)?;
        }
        for table in &mut self.program {
            table.resolve(base)?;
        }
        self.checker.as_mut().map_or(Ok(()), |checker| checker.resolve(base))
    }

    /// Tells whether the keys name what solves the problem.
    pub fn has_solver(&self) -> bool {
        self.solution.is_some() || self.builtin.is_some()
    }

    pub fn has_type(&self) -> bool {
        self.builtin.is_some()
    }

    /// Tells whether what a test is worth depends on which other tests there are.
    pub fn shares_points(&self) -> bool {
        !self.subtask.is_empty() || self.points.is_some() || self.tests.iter().any(|table| table.0.sample)
    }

    pub fn plan(&self) -> Vec<TestGroup> {
        self.tests.iter().map(GroupTable::group).collect()
    }

    pub fn names_inputs(&self) -> bool {
        self.input_ext.is_some() || self.input_pattern.is_some()
    }

    /// The layouts that the tests may have, in order of preference.
    pub fn layouts(&self) -> Vec<Layout> {
        match (&self.input_pattern, &self.input_ext) {
            (Some(inputs), _) => vec![Layout::of_patterns(inputs.clone(), self.output_pattern.clone())],
            (None, Some(extension)) => vec![Layout::of_extension(&folded(&extension.0))],
            (None, None) => Layout::known().to_vec(),
        }
    }

    /// The layouts in which a name alone makes an input.
    pub fn sure_layouts(&self) -> Vec<Layout> {
        self.layouts().into_iter().filter(|layout| layout.proof == Proof::Name).collect()
    }

    pub fn programs(&self) -> impl Iterator<Item = &ProgramKey> {
        let checker = match &self.checker {
            Some(CheckerKey::Program(program)) => Some(program),
            _ => None,
        };
        let submissions = self.program.iter().map(|table| &table.file);
        [&self.solution, &self.validator, &self.generator, &self.interactor]
            .into_iter()
            .flatten()
            .chain(checker)
            .chain(submissions)
            .chain(self.tests.iter().filter_map(|table| table.0.generator.as_ref()))
            .chain(&self.candidates)
    }

    /// These keys, with `defaults` for those that are not set.
    pub(in crate::load) fn with_defaults(self, mut defaults: Self) -> Self {
        // What a problem says of itself beats a rule for all, and a type brings its own programs.
        if self.builtin.is_some() {
            defaults = Self { solution: None, checker: None, validator: None, generator: None, ..defaults };
            defaults.input_format = None;
        }
        if self.input_format.is_none() && defaults.input_format.is_none() {
            defaults.constraints = None;
        }
        if !self.candidates.is_empty() {
            defaults.solution = None;
            defaults.candidates = self.candidates.clone();
        }
        if !self.validator_args.is_empty() {
            defaults.validator_args = self.validator_args.clone();
        }
        let merged = defaults.overridden_by(self.clone());
        let Self { dir, source, tests, program, subtask, .. } = self;
        Self { dir, source, tests, program, subtask, ..merged }
    }

    /// The first key that is set, of those that only a `[[problem]]` can have.
    pub(super) fn key_of_one_problem(&self) -> Option<&'static str> {
        let keys = [
            ("dir", self.dir.is_some()),
            ("name", self.name.is_some()),
            ("tests", !self.tests.is_empty()),
            ("program", !self.program.is_empty()),
            ("subtask", !self.subtask.is_empty()),
        ];
        keys.into_iter().find(|(_, is_set)| *is_set).map(|(key, _)| key)
    }

    /// These keys, with each of `flags` that is set in its place.
    pub(super) fn overridden_by(mut self, flags: Self) -> Self {
        // A pattern beats an extension, so the config's pattern must give way to a flag's extension.
        if flags.input_ext.is_some() {
            self.input_pattern = None;
        }
        if flags.input_ext.is_some() || flags.output_ext.is_some() {
            self.output_pattern = None;
        }
        Self {
            dir: self.dir,
            source: self.source,
            candidates: self.candidates,
            tests: self.tests,
            subtask: self.subtask,
            validator_args: self.validator_args,
            input_format: flags.input_format.or(self.input_format),
            constraints: flags.constraints.or(self.constraints),
            description: self.description,
            points: flags.points.or(self.points),
            program: self.program,
            generator: flags.generator.or(self.generator),
            builtin: flags.builtin.or(self.builtin),
            name: flags.name.or(self.name),
            files: flags.files.or(self.files),
            input_pattern: flags.input_pattern.or(self.input_pattern),
            output_pattern: flags.output_pattern.or(self.output_pattern),
            input_ext: flags.input_ext.or(self.input_ext),
            output_ext: flags.output_ext.or(self.output_ext),
            solution: flags.solution.or(self.solution),
            checker: flags.checker.or(self.checker),
            interactor: flags.interactor.or(self.interactor),
            grader: if flags.grader.is_empty() { self.grader } else { flags.grader },
            validator: flags.validator.or(self.validator),
            input_file: flags.input_file.or(self.input_file),
            output_file: flags.output_file.or(self.output_file),
            io: flags.io.or(self.io),
            platform: flags.platform.or(self.platform),
            data: if flags.data.is_empty() { self.data } else { flags.data },
            timeout: flags.timeout.or(self.timeout),
            time_limit: flags.time_limit.or(self.time_limit),
            memory_limit: flags.memory_limit.or(self.memory_limit),
            output_limit: flags.output_limit.or(self.output_limit),
        }
    }
}

/// Lets help and shell completion list the types.
#[derive(Clone)]
pub struct ProblemTypeParser;

impl TypedValueParser for ProblemTypeParser {
    type Value = ProblemType;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<ProblemType, clap::Error> {
        str::parse::<ProblemType>.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(ProblemType::names().into_iter().map(PossibleValue::new)))
    }
}
