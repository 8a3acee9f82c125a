//! `run`: writes the answer of every test.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, bail};
use log::warn;

use super::{Settings, Verdict};
use crate::outcome::{Failure, Outcome, Status};
use crate::report::{Record, Subject, Summary, by_problem, console, terminal, timing};
use crate::suite::{self, Backups, Draft, Place, Store, Test, TestSet};
use crate::text::{self, names::printable};

pub struct Options {
    pub place: Place,
    pub dry_run: bool,
    pub force: bool,
}

pub fn run(settings: &Settings, options: &Options) -> Result<Verdict> {
    let sets = solvable(settings.test_sets()?)?;
    let log_name = timing::file_name(settings.shard);
    suite::check_writes(&sets, options.place, &settings.config, &log_name)?;
    if !options.dry_run {
        suite::remove_leftovers(&sets);
    }

    let store =
        Store::new(options.place, Backups::under(&settings.config.state), options.force, options.dry_run);
    let run = Run { store, disagreeing: AtomicUsize::new(0) };
    let subjects = settings.subjects(&sets);
    let records = settings.each(&subjects, |index| run.answer(subjects[index]).unwrap_or_else(Outcome::from));

    let mut logged = true;
    for (set, records) in by_problem(&records).filter(|_| !options.dry_run) {
        if let Err(error) = timing::write(set, records, &log_name, &run.store.backups) {
            console().error(&error.to_string());
            logged = false;
        }
    }
    run.warn_of_disagreement();
    let backups = run.store.backups.folder();
    let summary = Summary {
        records: &records,
        not_run: subjects.len() - records.len(),
        wall: settings.started.elapsed(),
        backups: backups.as_deref(),
    };
    summary.show(|| {
        let table = terminal::results(&records, &[Status::Created, Status::Updated, Status::Unchanged]);
        table + &whereabouts(&records, settings, options, &log_name)
    });
    Ok(Verdict::fine_if(logged && summary.failed() == 0))
}

/// Leaves out the problems that have no solver. It is an error if that is all of them.
fn solvable(sets: Vec<TestSet>) -> Result<Vec<TestSet>> {
    let (sets, unsolvable): (Vec<_>, Vec<_>) =
        sets.into_iter().partition(|set| set.problem.keys.kind.is_some());
    for set in unsolvable {
        let lack = format!(
            "{} has no solver; give it a --type, or `type` in the config",
            printable(&set.problem.dir)
        );
        if sets.is_empty() {
            bail!(lack);
        }
        warn!("{lack}. It is left out");
    }
    Ok(sets)
}

struct Run {
    store: Store,
    /// Answers beside the inputs that differ from the new ones in `out`.
    disagreeing: AtomicUsize,
}

impl Run {
    fn answer(&self, Subject { set, test }: Subject) -> Result<Outcome, Failure> {
        let mut draft = self.store.draft(test);
        set.problem.keys.kind.expect("only solvable problems run").solve(test.open()?, &mut draft)?;
        self.compare_with_beside(test, &draft);
        let status = self.store.save(set, test, draft)?;
        Ok(Outcome { output: Some(test.answer(self.store.place).path.clone()), ..Outcome::new(status) })
    }

    fn compare_with_beside(&self, test: &Test, draft: &Draft) {
        let beside = test.answer(Place::Beside);
        let same = || text::same_but_for_line_ends(suite::open(&beside.path)?, draft.reader()?);
        if self.store.place == Place::Out && beside.exists && !same().unwrap_or(false) {
            self.disagreeing.fetch_add(1, Relaxed);
        }
    }

    fn warn_of_disagreement(&self) {
        let (count, noun, verb, they) = match self.disagreeing.load(Relaxed) {
            0 => return,
            1 => (1, "answer", "disagrees with the new one", "it is"),
            count => (count, "answers", "disagree with the new ones", "they are"),
        };
        warn!("{count} {noun} beside the inputs {verb}; `inp2out check` tells whether {they} wrong");
    }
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
        Place::Out => format!("The answers are in {answers}, the times in {log}\n"),
        Place::Beside => format!("The answers are beside the inputs, the times in {log}\n"),
    }
}
