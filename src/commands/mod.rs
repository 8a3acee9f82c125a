//! One file per command, and the loop over tests that they share.

mod answering;
pub mod check;
mod findings;
pub mod generate;
mod hunt;
pub mod init;
pub mod judge;
pub mod pack;
pub mod run;
pub mod show;
pub mod solve;
mod stale;
pub mod stress;

use std::path::PathBuf;
use std::time::Instant;

use crate::batch::{self, Shard};
use crate::config::{Config, Keys};
use crate::outcome::{Failure, Outcome};
use crate::report::{Progress, Record, Subject, Summary, console, html};
use crate::suite::{self, Place, TestSet};
use crate::text::names::{listed, printable};

/// How a command that did its work ended. One that could not start returns an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Fine,
    Failed,
}

impl Verdict {
    fn fine_if(fine: bool) -> Self {
        if fine { Self::Fine } else { Self::Failed }
    }
}

/// What every command on tests is given.
pub struct Settings {
    pub config: Config,
    pub paths: Vec<PathBuf>,
    pub flags: Keys,
    pub shard: Option<Shard>,
    pub fail_fast: bool,
    pub html: Option<PathBuf>,
    pub started: Instant,
}

impl Settings {
    fn test_sets(&self) -> anyhow::Result<Vec<TestSet>> {
        TestSet::find_all(self.config.select(&self.paths, &self.flags)?, &self.config.out)
    }

    /// This shard's tests.
    fn subjects<'a>(&self, sets: &'a [TestSet]) -> Vec<Subject<'a>> {
        let all = sets.iter().enumerate().flat_map(|(set_index, set)| {
            set.tests.iter().map(move |test| Subject { set, set_index, test, entry: None })
        });
        let ours = all.enumerate().filter(|&(index, _)| self.shard.is_none_or(|shard| shard.takes(index)));
        ours.map(|(_, subject)| subject).collect()
    }

    /// Runs `work` on the pool for each of `subjects`, reporting as it goes.
    fn each<'a>(
        &self,
        subjects: &'a [Subject<'a>],
        work: impl Fn(Subject) -> Result<Outcome, Failure> + Sync,
    ) -> Vec<Record<'a>> {
        let sizes: Vec<_> = subjects.iter().map(|subject| subject.test.size.unwrap_or(0)).collect();
        let progress = Progress::start(subjects);
        let work = |index| {
            let subject: Subject = subjects[index];
            subject.test.require_usable().and_then(|()| work(subject)).unwrap_or_else(Outcome::from)
        };
        batch::run(&sizes, self.fail_fast, work, |index, outcome| progress.record(index, outcome));
        progress.finish()
    }

    /// Writes the page, if one was asked for. False if that fails.
    fn write_page(&self, command: &str, summary: &Summary) -> bool {
        let written =
            self.html.as_ref().map(|path| suite::write_whole(path, html::page(command, summary).as_bytes()));
        written.transpose().inspect_err(|error| console().error(&error.to_string())).is_ok()
    }

    fn summary<'a>(
        &self,
        subjects: &[Subject],
        records: &'a [Record<'a>],
        backups: Option<PathBuf>,
    ) -> Summary<'a> {
        Summary { records, not_run: subjects.len() - records.len(), wall: self.started.elapsed(), backups }
    }
}

/// Says where the stored answers were read.
fn answer_places(sets: &[TestSet]) -> String {
    let in_out: Vec<_> =
        sets.iter().filter(|set| set.answers == Place::Out).map(|set| printable(&set.out)).collect();
    match in_out.len() {
        0 => "The answers were read from beside the inputs\n".into(),
        count if count == sets.len() => format!("The answers were read from {}\n", listed(in_out)),
        _ => {
            format!("The answers were read from {}, and the others from beside the inputs\n", listed(in_out))
        }
    }
}
