//! One file per command, and the loop over tests that they share.

mod answering;
pub mod run;
pub mod solve;

use std::path::PathBuf;
use std::time::Instant;

use crate::batch::{self, Shard};
use crate::config::{Config, Keys};
use crate::outcome::{Failure, Outcome};
use crate::report::{Progress, Record, Subject};
use crate::suite::TestSet;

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
    pub started: Instant,
}

impl Settings {
    fn test_sets(&self) -> anyhow::Result<Vec<TestSet>> {
        TestSet::find_all(self.config.select(&self.paths, &self.flags)?, &self.config.out)
    }

    /// This shard's tests.
    fn subjects<'a>(&self, sets: &'a [TestSet]) -> Vec<Subject<'a>> {
        let all = sets
            .iter()
            .enumerate()
            .flat_map(|(set_index, set)| set.tests.iter().map(move |test| Subject { set, set_index, test }));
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
        let work = |index| work(subjects[index]).unwrap_or_else(Outcome::from);
        batch::run(&sizes, self.fail_fast, work, |index, outcome| progress.record(index, outcome));
        progress.finish()
    }
}
