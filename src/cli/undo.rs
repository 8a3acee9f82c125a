//! The flags of `undo` and `clean`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;

use super::args::VerbosityArgs;
use crate::commands::Exit;
use crate::commands::undo::{self as command, UndoOptions};
use crate::load::config::OwnFolder;
use crate::report::Reporters;

#[derive(Args)]
pub struct UndoArgs {
    /// The run to take back, as --list names it [default: the last one]
    run: Option<String>,
    /// List what can be taken back
    #[arg(long, conflicts_with = "run")]
    list: bool,
    /// Also replace files that have changed since; they get a backup first
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub project: ProjectArgs,
}

#[derive(Args)]
pub struct CleanArgs {
    /// Also remove the backups that are older than this, such as 30d
    #[arg(long, value_name = "AGE", value_parser = humantime::parse_duration)]
    backups: Option<Duration>,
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

pub fn undo(UndoArgs { run, list, force, project }: UndoArgs, reporters: &Reporters) -> Result<Exit> {
    let own = OwnFolder::find(project.config.as_deref())?;
    if list {
        command::list(&own, reporters)
    } else {
        command::undo(&own, UndoOptions { run, force }, reporters)
    }
}

pub fn clean(CleanArgs { backups, project }: CleanArgs, reporters: &Reporters) -> Result<Exit> {
    command::clean(&OwnFolder::find(project.config.as_deref())?, backups, reporters)
}
