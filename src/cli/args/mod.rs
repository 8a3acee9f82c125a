//! The commands and their flags, as typed.
//!
//! A struct of flags has no doc comment, since clap would show that as the help of its command.

mod shared;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Arg, Args, CommandFactory, Parser, ValueHint, value_parser};

pub use self::shared::*;
pub use super::tidy::TidyArgs;
pub use super::times::TimesArgs;
pub use super::undo::{CleanArgs, UndoArgs};
use crate::base::Locale;
use crate::builtin::{ProblemType, UnknownType};
use crate::formats::Format;
use crate::load::config::{Keys, ProblemTypeParser, ProgramKey, Seconds};
use crate::report::Verbosity;

/// Writes the answer NAME.OUT for every olympiad test NAME.INP in a folder.
#[derive(Parser)]
#[command(name = "inp2out", version, args_override_self = true, defer = true)]
pub enum Command {
    /// Write the answer of every test
    Run(RunArgs),
    /// Solve one input, and print its answer
    Solve {
        /// Your program, or a built-in solver: checkers, bishop or robot
        #[arg(value_name = "PROGRAM|TYPE", value_parser = OsStringValueParser::new().try_map(Solver::named))]
        solver: Solver,
        /// The input file [default: standard input]
        file: Option<PathBuf>,
        #[command(flatten)]
        keys: Keys,
        #[command(flatten)]
        sandbox: SandboxArgs,
        #[command(flatten)]
        verbosity: VerbosityArgs,
    },
    /// Tell whether the inputs are legal and the answers are right
    Check {
        /// Also look for faults in the solution, the checker and the validator
        #[arg(long)]
        deep: bool,
        /// Write each confirmed candidate into the config, as the `solution` of its problem
        #[arg(long, conflicts_with = "watch")]
        pin: bool,
        #[command(flatten)]
        audit: AuditArgs,
    },
    /// Write a config for the problems in a folder
    Init {
        /// The folder to search for problems [default: this folder]
        #[arg(default_value = ".", value_hint = ValueHint::DirPath)]
        dir: PathBuf,
        /// Add the problems that the config lacks, and keep the rest of it
        #[arg(long)]
        update: bool,
        /// Print the config, and store nothing
        #[arg(short = 'n', long)]
        dry_run: bool,
        #[command(flatten)]
        verbosity: VerbosityArgs,
    },
    /// Work out the format of the inputs, and find tests that differ
    Describe(TestArgs),
    /// Make tests, and their answers
    Gen(GenArgs),
    /// Give tests plain line ends, and remove stray blanks
    Tidy(TidyArgs),
    /// Take back the last command that changed files
    Undo(UndoArgs),
    /// Remove the caches, and old backups
    Clean(CleanArgs),
    /// Show the slowest tests, and those that have become slower
    Times(TimesArgs),
    /// Find a small input on which a program is wrong
    Stress(StressArgs),
    /// Run programs on the tests, and score them
    Judge {
        /// A program to judge; repeat the flag for each [default: the programs in the config]
        #[arg(short, long = "program", value_name = "FILE", value_hint = ValueHint::FilePath)]
        programs: Vec<ProgramKey>,
        #[command(flatten)]
        sheet: SheetArgs,
        #[command(flatten)]
        audit: AuditArgs,
    },
    /// Grade the work of a class, and rank the contestants
    Grade(GradeArgs),
    /// Draw an input of a built-in type, with its answer
    Show {
        /// The built-in solver: checkers, bishop or robot
        #[arg(value_name = "TYPE", value_parser = ProblemTypeParser)]
        kind: ProblemType,
        /// The input file
        file: PathBuf,
        /// Write the picture to this file
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// Pack problems for Themis or an online judge
    Pack {
        /// The judge: themis, dmoj, vnoj, kattis, cms or polygon
        format: Format,
        /// The folder to write, or a file that ends in .zip
        #[arg(long, value_name = "DEST")]
        to: PathBuf,
        /// Replace DEST; the old one is kept in .inp2out/replaced
        #[arg(long)]
        force: bool,
        /// Pack even if the judge would give other scores, and list each difference
        #[arg(long)]
        lossy: bool,
        /// Say what would be packed, but store nothing
        #[arg(short = 'n', long)]
        dry_run: bool,
        #[command(flatten)]
        tests: TestArgs,
    },
    /// Print a script that lets a shell complete commands
    Completions {
        /// The shell: bash, elvish, fish, powershell or zsh
        shell: clap_complete::Shell,
    },
}

/// `--lang` is here only for help, completions and mistakes, since it is taken off the command line first.
pub fn definition() -> clap::Command {
    let language = Arg::new("lang")
        .long("lang")
        .value_name("LANG")
        .value_parser(value_parser!(Locale))
        .global(true)
        .help("The language: en (English) or vi (tiếng Việt)");
    Command::command().arg(language)
}

impl Command {
    /// `None` for a command that does not go through tests.
    pub fn tests(&self) -> Option<&TestArgs> {
        match self {
            Self::Run(RunArgs { tests, .. })
            | Self::Gen(GenArgs { tests, .. })
            | Self::Tidy(TidyArgs { tests, .. })
            | Self::Times(TimesArgs { tests, .. })
            | Self::Stress(StressArgs { tests, .. })
            | Self::Grade(GradeArgs { tests, .. })
            | Self::Check { audit: AuditArgs { tests, .. }, .. }
            | Self::Judge { audit: AuditArgs { tests, .. }, .. }
            | Self::Describe(tests)
            | Self::Pack { tests, .. } => Some(tests),
            Self::Solve { .. }
            | Self::Init { .. }
            | Self::Undo(_)
            | Self::Clean(_)
            | Self::Show { .. }
            | Self::Completions { .. } => None,
        }
    }

    pub fn prints_patch(&self) -> bool {
        match self {
            Self::Run(RunArgs { review, .. })
            | Self::Gen(GenArgs { review, .. })
            | Self::Tidy(TidyArgs { review, .. }) => review.diff,
            _ => false,
        }
    }

    pub fn verbosity(&self) -> Verbosity {
        let flags = match self {
            Self::Solve { verbosity, .. } | Self::Init { verbosity, .. } => *verbosity,
            Self::Undo(UndoArgs { project, .. }) | Self::Clean(CleanArgs { project, .. }) => {
                project.verbosity
            }
            _ => self.tests().map(|tests| tests.verbosity).unwrap_or_default(),
        };
        match flags {
            VerbosityArgs { quiet: true, .. } => Verbosity::Quiet,
            VerbosityArgs { verbose: true, .. } => Verbosity::Verbose,
            _ => Verbosity::Normal,
        }
    }
}

#[derive(Clone)]
pub enum Solver {
    Builtin(ProblemType),
    Program(ProgramKey),
}

impl Solver {
    fn named(name: OsString) -> Result<Self, UnknownType> {
        match (name.to_string_lossy().parse(), ProgramKey::from(name)) {
            (Ok(kind), _) => Ok(Self::Builtin(kind)),
            (Err(unknown), ProgramKey { file, .. }) if !file.exists() && file.extension().is_none() => {
                Err(unknown)
            }
            (Err(_), program) => Ok(Self::Program(program)),
        }
    }
}

#[derive(Args)]
pub struct RunArgs {
    /// Write each answer beside its input; a replaced answer is kept in .inp2out/replaced
    #[arg(long, overrides_with = "no_in_place")]
    pub in_place: bool,
    /// Write the answers to `out`, even if the config has `in_place`
    #[arg(long)]
    pub no_in_place: bool,
    #[command(flatten)]
    pub review: ReviewArgs,
    #[command(flatten)]
    pub watch: WatchArgs,
    /// Replace an old answer even if it is right too; also store answers that are all empty
    #[arg(long)]
    pub force: bool,

    #[command(flatten)]
    pub page: PageArgs,
    #[command(flatten)]
    pub batch: BatchArgs,
    #[command(flatten)]
    pub tests: TestArgs,
}

#[derive(Args)]
pub struct GenArgs {
    /// The number of tests, if the config has no plan [default: 20]
    #[arg(long, value_name = "N")]
    pub count: Option<usize>,
    /// The size of the tests, for a built-in type [default: from tiny to the largest]
    #[arg(long, value_name = "N")]
    pub size: Option<String>,
    /// The shape of the tests, for a built-in type [default: a mix]
    #[arg(long, value_name = "NAME")]
    pub shape: Option<String>,
    /// The generator's arguments, in place of the plan: "100 --max 9"
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    pub args: Option<String>,
    /// The same seed gives the same tests [default: 1]
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub review: ReviewArgs,
    #[command(flatten)]
    pub watch: WatchArgs,
    /// Also replace files that `gen` did not write; they are kept in .inp2out/replaced
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub page: PageArgs,
    #[command(flatten)]
    pub batch: BatchArgs,
    #[command(flatten)]
    pub tests: TestArgs,
}

#[derive(Args)]
pub struct StressArgs {
    /// The program that may be wrong: a source or an executable
    #[arg(value_hint = ValueHint::FilePath)]
    pub program: ProgramKey,
    /// The generator's arguments, in place of the plan: "100 --max 9"
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    pub args: Option<String>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N")]
    pub count: Option<usize>,
    /// Stop after this many seconds [default: 10]
    #[arg(long, value_name = "N")]
    pub seconds: Option<Seconds>,
    /// The same seed gives the same inputs [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub tests: TestArgs,
}

#[derive(Args)]
pub struct GradeArgs {
    /// The work: a folder or an archive with a folder for each contestant, or with files named
    /// [contestant][problem].cpp
    #[arg(value_name = "STUDENTS", value_hint = ValueHint::AnyPath)]
    pub contestants: PathBuf,
    #[command(flatten)]
    pub sheet: SheetArgs,
    #[command(flatten)]
    pub page: PageArgs,
    #[command(flatten)]
    pub part: PartArgs,
    #[command(flatten)]
    pub tests: TestArgs,
}
