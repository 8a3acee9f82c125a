//! The flags of `undo` and `clean`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::args::VerbosityArgs;
use crate::commands::Exit;
use crate::report::Reporters;

#[derive(Args)]
pub struct UndoArgs {
    /// The run to take back, as --list names it [default: the last one]
    run: Option<String>,
    /// List what can be taken back
    #[arg(long, conflicts_with = "run")]
    list: bool,
    /// Also replace files that have changed since; they are backed up first
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub project: ProjectArgs,
}

#[derive(Args)]
pub struct CleanArgs {
    /// Also remove the backups that are older than this, such as 30d
    #[arg(long, value_name = "AGE")]
    backups: Option<String>,
    #[command(flatten)]
    pub project: ProjectArgs,
}

#[derive(Args)]
pub struct ProjectArgs {
    /// The config [default: config.toml, here or above]
    #[arg(short, long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    pub verbosity: VerbosityArgs,
}

pub fn undo(_: UndoArgs, _: &mut Reporters) -> Result<Exit> {
    todo!()
}

pub fn clean(_: CleanArgs, _: &mut Reporters) -> Result<Exit> {
    todo!()
}
