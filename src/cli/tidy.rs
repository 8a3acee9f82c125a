//! The flags of `tidy`.

use anyhow::Result;
use clap::Args;

use super::args::{PageArgs, ReviewArgs, TestArgs};
use crate::commands::Exit;
use crate::report::Reporters;

#[derive(Args)]
pub struct TidyArgs {
    /// End lines with CRLF, as Windows does [default: LF]
    #[arg(long)]
    crlf: bool,
    /// Also close the gaps between the tests' numbers
    #[arg(long)]
    renumber: bool,
    #[command(flatten)]
    pub review: ReviewArgs,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    pub tests: TestArgs,
}

pub fn tidy(_: TidyArgs, _: &mut Reporters) -> Result<Exit> {
    todo!()
}
