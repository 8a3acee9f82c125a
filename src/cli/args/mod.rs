//! The commands and their flags, as typed.
//!
//! A struct of flags has no doc comment, since clap would show that as the help of its command.

mod shared;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, ValueHint};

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
///
/// With no command, inp2out runs every problem in config.toml.
#[derive(Parser)]
#[command(name = "inp2out", version, after_help = EXAMPLES, args_override_self = true, defer = true)]
pub enum Command {
    /// Write the answer of every test
    Run(RunArgs),
    /// Solve one input, and print its answer
    Solve {
        /// Your program, or a built-in type: checkers, bishop or robot
        #[arg(value_name = "PROGRAM|TYPE", value_parser = OsStringValueParser::new().try_map(Solver::named))]
        solver: Solver,
        /// The input [default: standard input]
        file: Option<PathBuf>,
        #[command(flatten)]
        keys: Keys,
        #[command(flatten)]
        sandbox: SandboxArgs,
        #[command(flatten)]
        verbosity: VerbosityArgs,
    },
    /// Tell whether the inputs are legal and the answers right; change nothing
    Check {
        /// Also put the solution, the checker and the validator to the test
        #[arg(long)]
        deep: bool,
        /// Write each candidate that the answers confirm into the config, as its problem's solution
        #[arg(long, conflicts_with = "watch")]
        pin: bool,
        #[command(flatten)]
        audit: AuditArgs,
    },
    /// Write a config for the problems found under a folder
    Init {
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
    /// Infer `input_format` and `constraints` from the tests, and name those that do not fit
    Describe(TestArgs),
    /// Write the planned tests, and their answers
    Gen(GenArgs),
    /// Give inputs and answers plain line ends, and no stray blanks
    Tidy(TidyArgs),
    /// Take back the last command that changed files
    Undo(UndoArgs),
    /// Remove the caches, and old backups
    Clean(CleanArgs),
    /// Show the slowest tests in the timing logs, and what has become slower
    Times(TimesArgs),
    /// Find a small input on which a program is wrong
    Stress(StressArgs),
    /// Run programs on the tests, and score them
    Judge {
        /// A program to judge; repeat the flag for each [default: those in the config]
        #[arg(short, long = "program", value_name = "FILE", value_hint = ValueHint::FilePath)]
        programs: Vec<ProgramKey>,
        #[command(flatten)]
        sheet: SheetArgs,
        #[command(flatten)]
        audit: AuditArgs,
    },
    /// Score a class, and rank it
    Grade(GradeArgs),
    /// Draw an input with its answer
    Show {
        /// The built-in problem type
        #[arg(value_name = "TYPE", value_parser = ProblemTypeParser)]
        kind: ProblemType,
        /// The input
        file: PathBuf,
        /// Write a picture to this file instead
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// Write a package for a judge
    Pack {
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
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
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

    pub fn locale(&self) -> Locale {
        if let Self::Grade(arguments) = self { arguments.lang } else { Locale::English }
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

fn locale_parser() -> impl TypedValueParser<Value = Locale> {
    PossibleValuesParser::new(Locale::ALL.map(Locale::code))
        .map(|code| Locale::ALL.into_iter().find(|locale| locale.code() == code).unwrap_or_default())
}

const EXAMPLES: &str = "\
Examples:
  inp2out                                Every problem in config.toml
  inp2out run SUM -s sum.cpp             One folder and its solution, no config
  inp2out run SUM -s sum.cpp --in-place  The same, each answer beside its input
  inp2out solve sum.cpp SUM.INP          One answer, on standard output
  inp2out run mazes --type robot         A built-in solver
  inp2out init && inp2out check          Find the wrong answers in an archive
  inp2out grade Contestants Tasks        Score a class, and rank it
  inp2out pack vnoj SUM --to sum.zip     From a Themis folder to an online judge";

#[derive(Args)]
pub struct RunArgs {
    /// Write each answer beside its input; what it replaces is kept in .inp2out/replaced
    #[arg(long, overrides_with = "no_in_place")]
    pub in_place: bool,
    /// Write the answers to `out`, although the config has `in_place`
    #[arg(long)]
    pub no_in_place: bool,
    #[command(flatten)]
    pub review: ReviewArgs,
    #[command(flatten)]
    pub watch: WatchArgs,
    /// Replace an answer even if the checker accepts it, or it differs only in blanks; store answers that are all empty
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
    /// How many tests, for a problem with no plan in the config [default: 20]
    #[arg(long, value_name = "N")]
    pub count: Option<usize>,
    /// Their size, for a built-in type [default: from tiny to the largest]
    #[arg(long, value_name = "N")]
    pub size: Option<String>,
    /// Their shape, for a built-in type [default: a mix]
    #[arg(long, value_name = "NAME")]
    pub shape: Option<String>,
    /// The generator's arguments, in place of the plan: '100 --max {n}'
    #[arg(long, value_name = "'A B'", allow_hyphen_values = true)]
    pub args: Option<String>,
    /// The same seed gives the same tests
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub review: ReviewArgs,
    #[command(flatten)]
    pub watch: WatchArgs,
    /// Also replace files that gen did not write; they are kept in .inp2out/replaced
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
    /// The program under suspicion: a source or an executable
    #[arg(value_hint = ValueHint::FilePath)]
    pub program: ProgramKey,
    /// The generator's arguments, in place of the plan: '100 --max {n}'
    #[arg(long, value_name = "'A B'", allow_hyphen_values = true)]
    pub args: Option<String>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N")]
    pub count: Option<usize>,
    /// Stop after this long [default: 10]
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
    /// A folder for each contestant, an archive of those, or files named [contestant][problem].cpp
    #[arg(value_name = "STUDENTS", value_hint = ValueHint::AnyPath)]
    pub contestants: PathBuf,
    /// The language of the ranking, the sheet, the page and the reports
    #[arg(long, value_name = "LANG", value_parser = locale_parser(), default_value = "en")]
    pub lang: Locale,
    #[command(flatten)]
    pub sheet: SheetArgs,
    #[command(flatten)]
    pub page: PageArgs,
    #[command(flatten)]
    pub part: PartArgs,
    #[command(flatten)]
    pub tests: TestArgs,
}
