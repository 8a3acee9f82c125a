//! Results for people and for programs: the terminal, JSON Lines and the timing log.

mod console;
mod json;
pub mod terminal;
pub mod timing;

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use console::{Console, Verbosity, console};

use crate::outcome::Outcome;
use crate::suite::{Test, TestSet};

/// What one outcome is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub set: &'a TestSet,
    pub test: &'a Test,
}

pub struct Record<'a> {
    pub subject: Subject<'a>,
    pub outcome: Outcome,
}

/// Gathers outcomes from the pool, and reports them in the order of their subjects.
pub struct Progress<'a> {
    subjects: &'a [Subject<'a>],
    gathered: Mutex<Gathered>,
}

struct Gathered {
    outcomes: Vec<Option<Outcome>>,
    reported: usize,
}

impl<'a> Progress<'a> {
    pub fn start(subjects: &'a [Subject<'a>]) -> Self {
        console().start_bar(subjects.len());
        Self {
            subjects,
            gathered: Mutex::new(Gathered { outcomes: vec![None; subjects.len()], reported: 0 }),
        }
    }

    pub fn record(&self, index: usize, outcome: Outcome) {
        console().advance_bar();
        let mut gathered = self.gathered.lock().unwrap_or_else(PoisonError::into_inner);
        gathered.outcomes[index] = Some(outcome);
        while let Some(Some(outcome)) = gathered.outcomes.get(gathered.reported) {
            announce(self.subjects[gathered.reported], outcome);
            gathered.reported += 1;
        }
    }

    /// The tests that ran to an end.
    pub fn finish(self) -> Vec<Record<'a>> {
        console().clear_bar();
        let Gathered { outcomes, reported } =
            self.gathered.into_inner().unwrap_or_else(PoisonError::into_inner);
        let records = outcomes.into_iter().zip(self.subjects);
        let records: Vec<_> =
            records.filter_map(|(outcome, &subject)| Some(Record { subject, outcome: outcome? })).collect();
        records[reported..].iter().for_each(|record| announce(record.subject, &record.outcome));
        records
    }
}

fn announce(subject: Subject, outcome: &Outcome) {
    if console().json {
        json::test(subject, outcome);
    } else if console().verbosity == Verbosity::Verbose {
        console().print(&terminal::test_line(subject, outcome));
    }
}

/// The end of a command that went through tests.
pub struct Summary<'a> {
    pub records: &'a [Record<'a>],
    /// Tests that an interruption or `--fail-fast` kept from running.
    pub not_run: usize,
    pub wall: Duration,
    pub backups: Option<&'a Path>,
}

impl Summary<'_> {
    pub fn failed(&self) -> usize {
        self.records.iter().filter(|record| record.outcome.status.is_failure()).count()
    }

    /// `for_people` gives the command's own table and closing lines.
    pub fn show(&self, for_people: impl FnOnce() -> String) {
        match console() {
            Console { json: true, .. } => json::summary(self),
            Console { verbosity: Verbosity::Quiet, .. } => console().print(&terminal::failures(self.records)),
            _ => console().print(&(for_people() + &terminal::closing(self))),
        }
    }
}

/// The records of each problem.
pub fn by_problem<'a, 'b>(
    records: &'b [Record<'a>],
) -> impl Iterator<Item = (&'a TestSet, &'b [Record<'a>])> {
    let groups = records.chunk_by(|a, b| std::ptr::eq(a.subject.set, b.subject.set));
    groups.map(|group| (group[0].subject.set, group))
}

/// To the microsecond.
fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
