//! Skips a job if nothing that its outcome depends on has changed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::Steps;
use super::pipeline::Case;
use super::roles::Roles;
use crate::base::hash_of;
use crate::base::resources::Usage;
use crate::model::{EventSink, Job, Outcome, Place, Problem, Test, Verdict};
use crate::store::{Cache, Dependencies};
use crate::{os, text};

pub struct Caches<'a> {
    steps: &'a Steps,
    /// The tool's own folder beside the tests.
    state: PathBuf,
    /// For each problem, that of its jury and then that of each submission. Opening one builds its programs.
    caches: Vec<Vec<OnceLock<Option<Cache<Record>>>>>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    usage: Option<Usage>,
    warnings: Vec<String>,
}

/// A job that can be cached, with its input as it was before any program ran.
pub struct Entry<'a> {
    cache: &'a Cache<Record>,
    test: &'a Test,
    place: Place,
    before: u128,
}

impl<'a> Caches<'a> {
    pub fn new(problems: &[Arc<Problem>], steps: &'a Steps, state: &Path) -> Self {
        let slots =
            |problem: &Arc<Problem>| (0..=problem.submissions.len()).map(|_| OnceLock::new()).collect();
        Self { steps, state: state.to_owned(), caches: problems.iter().map(slots).collect() }
    }

    pub fn entry<'b>(&'b self, job: Job, case: Case, test: &'b Test) -> Option<Entry<'b>> {
        let slot = &self.caches[job.problem][job.submission.map_or(0, |index| index + 1)];
        let cache = slot.get_or_init(|| self.open(case)).as_ref()?;
        let place = self.steps.storage.as_ref()?.store().place;
        let before = hash_of((text::content_hash(test).ok()?, case.problem.solution_limits(Some(test))));
        Some(Entry { cache, test, place, before })
    }

    fn open(&self, Case { problem, roles, submission, .. }: Case) -> Option<Cache<Record>> {
        let place = self.steps.storage.as_ref().filter(|_| self.steps.seed.is_none())?.store().place;
        let fingerprint = hash_of((os::own_version(), roles.fingerprint(problem, self.steps, submission)?));
        let name = hash_of((&problem.name, place == Place::Beside));
        Some(Cache::load(self.state.join("cache").join(format!("{name:032x}")), fingerprint))
    }

    pub fn save(&self, roles: &[Roles], events: &dyn EventSink) {
        let mut last_error = None;
        for (caches, roles) in self.caches.iter().zip(roles) {
            for (slot, cache) in
                caches.iter().enumerate().filter_map(|(slot, cache)| Some((slot, cache.get()?.as_ref()?)))
            {
                let dependencies = || {
                    let mut all = Dependencies::default();
                    for program in roles.programs(slot.checked_sub(1)) {
                        all.add(program.observed.dependencies()?);
                    }
                    Some(all)
                };
                last_error = cache.save(dependencies).err().or(last_error);
            }
        }
        if let Some(error) = last_error {
            events
                .warn(format!("the next run will repeat this one, since the cache cannot be saved: {error}"));
        }
    }
}

impl Entry<'_> {
    pub fn known(&self) -> Option<Outcome> {
        let Record { usage, warnings } = self.cache.get(self.test, || self.digest())?;
        let outcome = Outcome {
            usage: *usage,
            warnings: warnings.clone(),
            cached: true,
            ..Outcome::new(Verdict::Unchanged)
        };
        Some(outcome.about(self.test.answer(self.place)))
    }

    /// Call once the answer is stored.
    pub fn remember(&self, outcome: &Outcome) {
        if let Some(digest) = self.digest() {
            self.cache.remember(
                self.test,
                digest,
                Record { usage: outcome.usage, warnings: outcome.warnings.clone() },
            );
        }
    }

    fn digest(&self) -> Option<u128> {
        let answers = self.test.with_further().map(|test| text::content_hash(test.answer(self.place)).ok());
        Some(hash_of((self.before, answers.collect::<Option<Vec<_>>>()?)))
    }
}
