//! Results for people and for programs: the terminal, JSON Lines and the timing log.

mod console;
pub mod html;
pub mod json;
pub mod pictures;
pub mod scores;
pub mod terminal;
pub mod timing;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use console::{Console, Verbosity, console};

use crate::outcome::Outcome;
use crate::suite::{Test, TestSet};

/// What one outcome is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub set: &'a TestSet,
    /// The place of `set` among those of the command.
    pub set_index: usize,
    pub test: &'a Test,
    /// The program on trial.
    pub entry: Option<&'a scores::Entry>,
}

pub struct Record<'a> {
    pub subject: Subject<'a>,
    pub outcome: Outcome,
}

/// Gathers outcomes from the pool, and reports them in the order of their subjects.
pub struct Progress<'a> {
    subjects: &'a [Subject<'a>],
    gathered: Mutex<Gathered<'a>>,
}

struct Gathered<'a> {
    records: Vec<Option<Record<'a>>>,
    reported: usize,
    /// The common causes that have been given in full.
    told: HashSet<String>,
}

impl<'a> Progress<'a> {
    pub fn start(subjects: &'a [Subject<'a>]) -> Self {
        console().start_bar(Some(subjects.len()));
        let gathered =
            Gathered { records: subjects.iter().map(|_| None).collect(), reported: 0, told: HashSet::new() };
        Self { subjects, gathered: Mutex::new(gathered) }
    }

    pub fn record(&self, index: usize, outcome: Outcome) {
        console().advance_bar();
        let mut gathered = self.gathered.lock().unwrap_or_else(PoisonError::into_inner);
        let Gathered { records, reported, told } = &mut *gathered;
        records[index] = Some(Record { subject: self.subjects[index], outcome });
        while let Some(Some(record)) = records.get_mut(*reported) {
            announce(record, told);
            *reported += 1;
        }
    }

    /// The tests that ran to an end.
    pub fn finish(self) -> Vec<Record<'a>> {
        console().clear_bar();
        let Gathered { records, reported, mut told } =
            self.gathered.into_inner().unwrap_or_else(PoisonError::into_inner);
        #[expect(clippy::filter_map_identity, reason = "unlike `flatten`, this reuses the memory")]
        let mut records: Vec<_> = records.into_iter().filter_map(|record| record).collect();
        records[reported..].iter_mut().for_each(|record| announce(record, &mut told));
        records
    }
}

/// A cause that many tests share keeps only its first line after the first of them.
fn announce(Record { subject, outcome }: &mut Record, told: &mut HashSet<String>) {
    if let Some(message) = outcome.message.as_mut().filter(|_| outcome.is_common)
        && !told.insert(message.clone())
    {
        message.truncate(message.find('\n').unwrap_or(message.len()));
    }
    if console().json {
        json::outcome(
            &subject.set.problem.name,
            &subject.test.input,
            subject.entry.map(|entry| &entry.name[..]),
            outcome,
        );
    } else if console().verbosity == Verbosity::Verbose {
        console().print(&terminal::test_line(*subject, outcome));
    }
}

/// The end of a command that went through tests.
pub struct Summary<'a> {
    pub records: &'a [Record<'a>],
    /// Tests that an interruption or `--fail-fast` kept from running.
    pub not_run: usize,
    pub wall: Duration,
    pub backups: Option<PathBuf>,
}

impl Summary<'_> {
    pub fn failed(&self) -> usize {
        self.records.iter().filter(|record| record.outcome.status.is_failure()).count()
    }

    /// `for_people` gives the command's own table and closing lines.
    pub fn show(&self, for_people: impl FnOnce() -> String) {
        self.show_as(|| terminal::failures(self.records), || for_people() + &terminal::closing(self));
    }

    pub fn show_as(&self, in_brief: impl FnOnce() -> String, in_full: impl FnOnce() -> String) {
        match console() {
            Console { json: true, .. } => {
                json::totals(self.records.len(), self.failed(), self.wall, self.backups.as_deref())
            }
            Console { verbosity: Verbosity::Quiet, .. } => console().print(&in_brief()),
            _ => console().print(&in_full()),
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
