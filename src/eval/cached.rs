//! Skips a job if nothing that its outcome depends on has changed.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::evaluate::Case;
use super::roles::Roles;
use super::{Steps, Storage, Validation};
use crate::base::hash_of;
use crate::base::resources::Limits;
use crate::model::{EventSink, Job, Outcome, Place, Problem, Test, Verdict};
use crate::store::{Cache, Dependencies, user_cache};
use crate::{os, text};

/// A time within this part of its limit could fall on the other side in another run.
pub const NEAR: f64 = 0.25;

pub struct Caches<'a> {
    steps: &'a Steps,
    /// The tool's own folder beside the tests.
    state: PathBuf,
    is_read: bool,
    /// For each problem, that of its jury and then that of each submission. Opening one builds its programs.
    caches: Vec<Vec<OnceLock<Option<Cache<CachedOutcome>>>>>,
}

#[derive(Serialize, Deserialize)]
struct CachedOutcome {
    outcome: Outcome,
    /// The path itself is not stored, because the folder may move.
    is_about_answer: bool,
}

/// A job that can be cached.
pub struct Entry<'a> {
    caches: &'a Caches<'a>,
    cache: &'a Cache<CachedOutcome>,
    case: Case<'a>,
    test: &'a Test,
    limits: Limits,
    /// A hash of the settings and of the files that the job only reads, as they were before it.
    before: u128,
}

impl<'a> Caches<'a> {
    pub fn new(problems: &[Arc<Problem>], steps: &'a Steps, state: &Path, is_read: bool) -> Self {
        let slots =
            |problem: &Arc<Problem>| (0..=problem.submissions.len()).map(|_| OnceLock::new()).collect();
        let is_read = is_read && !steps.storage.as_ref().is_some_and(Storage::is_forced);
        Self { steps, state: state.to_owned(), is_read, caches: problems.iter().map(slots).collect() }
    }

    pub fn entry<'b>(&'b self, job: Job, case: Case<'b>, test: &'b Test) -> Option<Entry<'b>> {
        let (problem, slot) = (case.problem, job.entrant.submission().map_or(0, |index| index + 1));
        let cache = self.caches[job.problem][slot].get_or_init(|| self.open(case)).as_ref()?;
        let limits = match job.entrant.submission() {
            Some(_) => problem.contest_limits(Some(test)),
            None => problem.solution_limits(Some(test)),
        };
        let read = match self.steps.storage {
            None => hash_of((
                text::content_hash(test).ok()?,
                answers(test, problem.answers).or(problem.interactor.as_ref().map(|_| Vec::new()))?,
                case.roles.checker.test_data(case.input),
            )),
            Some(Storage::Answers { .. }) => text::content_hash(test).ok()?,
            Some(Storage::Tests { .. }) => case.roles.generator().input_key(test.index)?,
        };
        let is_validated = self.steps.validation != Validation::None && case.roles.validator.is_some();
        let validations = is_validated.then(|| problem.validations(test.membership.subtasks()));
        let before = hash_of((read, limits, test.points, problem.full_marks(test), validations));
        Some(Entry { caches: self, cache, case, test, limits, before })
    }

    fn open(&self, case @ Case { problem, roles, entrant, .. }: Case) -> Option<Cache<CachedOutcome>> {
        let submission = entrant.submission();
        let fingerprint = hash_of((os::own_version(), roles.fingerprint(problem, self.steps, submission)?));
        let file = match &self.steps.storage {
            Some(Storage::Answers { store }) => self
                .state
                .join("cache")
                .join(format!("{:032x}", hash_of((&problem.name, store.place == Place::Beside)))),
            // A verdict must not come with someone else's tests, and `check` changes nothing among them.
            storage => {
                let programs: Vec<_> = roles.programs(submission).map(|program| program.file()).collect();
                let owner = (&problem.folder.real_dir, &problem.dir, &problem.name, programs);
                user_cache::entry(
                    "results",
                    hash_of((owner, storage.is_some(), submission.is_some(), case.is_contestants())),
                )?
            }
        };
        Some(Cache::load(file, fingerprint))
    }

    pub fn save_one(&self, roles: &[Roles], problem: usize, submission: Option<usize>) -> io::Result<()> {
        let Some(Some(cache)) = self.caches[problem][submission.map_or(0, |index| index + 1)].get() else {
            return Ok(());
        };
        cache.save(|| {
            let mut all = Dependencies::default();
            for program in roles[problem].programs(submission) {
                all.add(program.observed.dependencies()?);
            }
            Some(all)
        })
    }

    pub fn save(&self, roles: &[Roles], events: &dyn EventSink) {
        let errors = self.caches.par_iter().enumerate().flat_map_iter(|(problem, caches)| {
            (0..caches.len()).filter_map(move |slot| self.save_one(roles, problem, slot.checked_sub(1)).err())
        });
        match (errors.collect::<Vec<_>>().pop(), &self.steps.storage) {
            (Some(error), Some(Storage::Answers { .. })) => events.advise(format!(
                "the next run will repeat this one, since the cache cannot be saved: {error}"
            )),
            (Some(error), _) => log::debug!("results are not kept: {error}"),
            (None, _) => {}
        }
    }
}

impl Entry<'_> {
    pub fn known(&self) -> Option<Outcome> {
        let cached = self.cache.get(self.test, || if self.caches.is_read { self.digest() } else { None })?;
        let mut outcome = Outcome { cached: true, ..cached.outcome.clone() };
        let mut place = self.case.problem.answers;
        if let Some(storage) = &self.caches.steps.storage {
            outcome.verdict = Verdict::Unchanged;
            place = storage.store().place;
        }
        if cached.is_about_answer {
            outcome = outcome.about(&self.test.answer(place).path);
        }
        Some(outcome)
    }

    /// Call once the job's files are stored.
    pub fn remember(&self, outcome: &Outcome) {
        if self.will_recur(outcome)
            && let Some(digest) = self.digest()
        {
            let cached =
                CachedOutcome { outcome: outcome.clone(), is_about_answer: outcome.answer.is_some() };
            self.cache.remember(self.test, digest, cached);
        }
    }

    fn will_recur(&self, outcome: &Outcome) -> bool {
        let limit = self.limits.cpu.map_or(self.limits.wall, |cpu| cpu.min(self.limits.wall));
        let share = outcome.usage.map_or(0.0, |usage| usage.cpu.div_duration_f64(limit));
        match (&self.caches.steps.storage, outcome.verdict) {
            (Some(storage), verdict) => !storage.store().dry_run && !verdict.is_failure(),
            // A contestant's best run counts, and a wait has been confirmed.
            (None, Verdict::TimeLimit) if self.case.is_contestants() => !(1.0..=1.0 + NEAR).contains(&share),
            (None, Verdict::TimeLimit) => self.limits.cpu.is_some() && share > 1.0 + NEAR,
            (None, Verdict::CheckerError | Verdict::IoError | Verdict::MissingAnswer) => false,
            (None, _) => share < 1.0 - NEAR || self.case.is_contestants(),
        }
    }

    /// Adds the files that the job writes, as they are now.
    fn digest(&self) -> Option<u128> {
        let Some(storage) = &self.caches.steps.storage else { return Some(self.before) };
        let input = matches!(storage, Storage::Tests { .. })
            .then(|| text::content_hash(self.test))
            .transpose()
            .ok()?;
        Some(hash_of((self.before, input, answers(self.test, storage.store().place)?)))
    }
}

fn answers(test: &Test, place: Place) -> Option<Vec<u128>> {
    let hash = |test: &Test| {
        text::content_hash(Some(test.answer(place)).filter(|answer| !answer.is_input || answer.exists)?).ok()
    };
    test.each_output().map(hash).collect()
}
