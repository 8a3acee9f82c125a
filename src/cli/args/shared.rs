//! The flags that several commands have.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueHint};

use crate::eval::Shard;
use crate::load::config::Keys;
use crate::program::Sandbox;

#[derive(Args)]
pub struct SheetArgs {
    /// Also write the marks as a sheet: .xlsx or .csv
    #[arg(long, value_name = "FILE")]
    pub sheet: Option<PathBuf>,
}

#[derive(Args, Clone, Copy)]
pub struct SandboxArgs {
    /// Keep every program away from your other files (Linux) [default: only contestants and candidates]
    #[arg(long, overrides_with = "no_sandbox")]
    sandbox: bool,
    /// Use no sandbox: the programs can read and change all your files
    #[arg(long)]
    no_sandbox: bool,
}

impl From<SandboxArgs> for Sandbox {
    fn from(flags: SandboxArgs) -> Self {
        match flags {
            SandboxArgs { sandbox: true, .. } => Self::All,
            SandboxArgs { no_sandbox: true, .. } => Self::Off,
            _ => Self::Strangers,
        }
    }
}

#[derive(Args)]
pub struct PageArgs {
    /// Also write the results as one web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

// For the commands that only read tests.
#[derive(Args)]
pub struct AuditArgs {
    #[command(flatten)]
    pub watch: WatchArgs,
    #[command(flatten)]
    pub page: PageArgs,
    #[command(flatten)]
    pub batch: BatchArgs,
    #[command(flatten)]
    pub tests: TestArgs,
}

// How to go through many tests.
#[derive(Args, Default)]
pub struct BatchArgs {
    /// Stop at the first failure
    #[arg(long)]
    pub fail_fast: bool,
    #[command(flatten)]
    pub part: PartArgs,
}

// Which of the tests are run.
#[derive(Args, Default)]
pub struct PartArgs {
    /// Split the tests into N parts, and take only part K
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Build and run everything again, even if nothing has changed
    #[arg(long)]
    pub no_cache: bool,
}

// Which tests, and with which settings.
#[derive(Args)]
pub struct TestArgs {
    /// Folders, test files or names of problems; `-` reads them from standard input [default: the problems of the
    /// config]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The PATHs are files that have changed; take only the tests that depend on them
    #[arg(long)]
    pub affected: bool,
    /// The config [default: config.toml, here or above]
    #[arg(short, long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The folder for answers and timing logs [default: out]
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: Option<PathBuf>,
    /// How many tests run at once [default: one per core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Take only the tests of this subtask
    #[arg(id = "only_subtask", long = "subtask", value_name = "NAME")]
    pub subtask: Option<String>,
    /// Print JSON Lines, and nothing else, on standard output
    #[arg(long)]
    pub json: bool,
    /// Also exit with 1 after a warning, or an unverified test
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub sandbox: SandboxArgs,
    #[command(flatten)]
    pub verbosity: VerbosityArgs,
    #[command(flatten)]
    pub keys: Keys,
}

#[derive(Args, Clone, Copy, Default)]
pub struct VerbosityArgs {
    /// Print only failures and errors
    #[arg(short, long, overrides_with = "verbose")]
    pub quiet: bool,
    /// Print a line for every test, and the error messages of a program that fails
    #[arg(short, long)]
    pub verbose: bool,
}

// For the commands that change tests or answers.
#[derive(Args)]
pub struct ReviewArgs {
    /// Show what would happen, but store nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// Print what would change as a patch, and store nothing; exit with 1 if anything would
    #[arg(long, conflicts_with = "json")]
    pub diff: bool,
}

impl ReviewArgs {
    pub fn stores_nothing(&self) -> bool {
        self.dry_run || self.diff
    }
}

#[derive(Args)]
pub struct WatchArgs {
    /// Run again whenever you save a test, a program or the config
    #[arg(long)]
    pub watch: bool,
}
