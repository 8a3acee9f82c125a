//! The flags of `times`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::args::{PageArgs, TestArgs};
use crate::commands::Exit;
use crate::report::Reporters;

#[derive(Args)]
pub struct TimesArgs {
    /// Compare with the logs in this earlier `out`, and exit with 1 if a test has become slower
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    pub tests: TestArgs,
}

pub fn times(_: TimesArgs, _: &mut Reporters) -> Result<Exit> {
    todo!()
}
