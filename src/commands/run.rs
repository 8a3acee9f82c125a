//! `run`: writes the answer of every test.

use anyhow::{Result, bail};
use log::warn;

use super::answering::Answering;
use super::{Settings, Verdict};
use crate::outcome::Status;
use crate::report::{Record, by_problem, console, terminal, timing};
use crate::roles::{Programs, Roles};
use crate::suite::{self, Place, TestSet};
use crate::text::names::printable;

pub struct Options {
    pub place: Place,
    pub dry_run: bool,
    pub force: bool,
    pub use_cache: bool,
}

pub fn run(settings: &Settings, options: &Options) -> Result<Verdict> {
    let sets = solvable(settings.test_sets()?)?;
    let log_name = timing::file_name(settings.shard);
    suite::check_writes(&sets, options.place, &settings.config, &log_name)?;
    let roles = Roles::of_all(&sets, &mut Programs::default())?;
    if !options.dry_run {
        suite::remove_leftovers(&sets);
    }

    let subjects = settings.subjects(&sets);
    let answering = Answering::prepare(&sets, &roles, &settings.config.state, options);
    let records = settings.each(&subjects, |subject| answering.answer(subject));
    answering.finish(&records);

    let mut logged = true;
    for (set, records) in by_problem(&records).filter(|_| !options.dry_run) {
        if let Err(error) = timing::write(set, records, &log_name, answering.backups()) {
            console().error(&error.to_string());
            logged = false;
        }
    }
    let summary = settings.summary(&subjects, &records, answering.backups().folder());
    summary.show(|| {
        let table = terminal::results(&records, &[Status::Created, Status::Updated, Status::Unchanged]);
        table + &whereabouts(&records, settings, options, &log_name)
    });
    Ok(Verdict::fine_if(settings.write_page("run", &summary) && logged && summary.failed() == 0))
}

/// Leaves out the problems that have no solver. It is an error if that is all of them.
fn solvable(sets: Vec<TestSet>) -> Result<Vec<TestSet>> {
    let (sets, unsolvable): (Vec<_>, Vec<_>) = sets.into_iter().partition(|set| set.problem.has_solver());
    for set in unsolvable {
        let lack = format!(
            "{} has no solver; give it a --solution or a --type, or those keys in the config",
            printable(&set.problem.dir)
        );
        if sets.is_empty() {
            bail!(lack);
        }
        warn!("{lack}. It is left out");
    }
    Ok(sets)
}

fn whereabouts(records: &[Record], settings: &Settings, options: &Options, log_name: &str) -> String {
    let mut sets = by_problem(records).map(|(set, _)| set);
    let out = match (sets.next(), sets.next()) {
        _ if options.dry_run => return "Dry run: nothing was stored\n".into(),
        (None, _) => return String::new(),
        (Some(only), None) => only.out.clone(),
        _ => settings.config.out.join("<problem>"),
    };
    let (answers, log) = (printable(&out), printable(out.join(log_name)));
    match options.place {
        _ if records.iter().all(|record| record.outcome.status.is_failure()) => String::new(),
        Place::Out => format!("The answers are in {answers}, the times in {log}\n"),
        Place::Beside => format!("The answers are beside the inputs, the times in {log}\n"),
    }
}
