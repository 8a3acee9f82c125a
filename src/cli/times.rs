//! The flags of `times`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::args::{PageArgs, TestArgs};
use super::context::{Extras, context};
use crate::commands::{self, Exit};
use crate::report::Reporters;

#[derive(Args)]
pub struct TimesArgs {
    /// Compare with this earlier copy of `out`, and exit with 1 if a test has become slower
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    pub tests: TestArgs,
}

pub fn times(TimesArgs { against, page, tests }: TimesArgs, reporters: &mut Reporters) -> Result<Exit> {
    let names_nothing = tests.paths.is_empty() && !tests.affected && !tests.keys.has_solver();
    let context =
        context(tests, Extras { times_page: page.html, dry_run: true, ..Extras::default() }, reporters)?;
    let takes_every_log = names_nothing && context.request.config.file.is_none();
    commands::times::times(&context, against.as_deref(), takes_every_log)
}
