//! The flags of `tidy`.

use anyhow::Result;
use clap::Args;

use super::args::{PageArgs, ReviewArgs, TestArgs};
use super::context::{Extras, context};
use crate::commands::tidy::TidyOptions;
use crate::commands::{self, Exit};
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

pub fn tidy(
    TidyArgs { crlf, renumber, review, page, tests }: TidyArgs,
    reporters: &mut Reporters,
) -> Result<Exit> {
    let dry_run = review.stores_nothing();
    let extras =
        Extras { page: page.html, dry_run, changes_tests: true, needs_solutions: true, ..Extras::default() };
    commands::tidy::tidy(&context(tests, extras, reporters)?, TidyOptions { crlf, renumber })
}
