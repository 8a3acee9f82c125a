//! Skips a job if nothing that its outcome depends on has changed.
//!
//! The key is the hash of the job's [`Task`], and of the files that the job reads and writes.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::case::{Case, Task};
use super::roles::Roles;
use super::{Steps, Storage};
use crate::base::resources::Limits;
use crate::base::{hash_of, say};
use crate::model::{Entrant, EventSink, Job, Outcome, Place, Problem, Test, Verdict};
use crate::store::{Cache, Dependencies, user_cache};
use crate::{os, text};

/// A time within this part of its limit could fall on the other side in another run.
pub const NEAR: f64 = 0.25;

pub struct Caches<'a> {
    steps: &'a Steps,
    /// The tool's own folder beside the tests.
    state: PathBuf,
    is_read: bool,
    /// By the index of a problem and an entrant. A cache is opened late, because that builds its programs.
    caches: HashMap<(usize, Entrant), OnceLock<Option<Cache<CachedOutcome>>>>,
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
    task: Task<'a>,
    /// A hash of the files that the job only reads, as they were before it.
    read: u128,
}

impl<'a> Caches<'a> {
    pub fn new(problems: &[Arc<Problem>], steps: &'a Steps, state: &Path, is_read: bool) -> Self {
        let mut caches = HashMap::new();
        for (index, problem) in problems.iter().enumerate() {
            caches.insert((index, Entrant::Solution), OnceLock::new());
            for submission in 0..problem.submissions.len() {
                caches.insert((index, problem.entrant(submission)), OnceLock::new());
            }
        }
        let is_read = is_read && !steps.storage.as_ref().is_some_and(Storage::is_forced);
        Self { steps, state: state.to_owned(), is_read, caches }
    }

    pub fn entry<'b>(&'b self, job: Job, case: Case<'b>, test: &'b Test) -> Option<Entry<'b>> {
        let cache = self.caches[&(job.problem, job.entrant)].get_or_init(|| self.open(case)).as_ref()?;
        let read = self.hash_of_read(case, test)?;
        Some(Entry { caches: self, cache, case, test, task: case.task(self.steps), read })
    }

    fn hash_of_read(&self, case: Case, test: &Test) -> Option<u128> {
        if let Some(Storage::Tests { .. }) = self.steps.storage {
            return case.roles.generator().input_key(test.index);
        }
        let input = text::content_hash(test).ok()?;
        let checker_data =
            case.roles.in_use(self.steps, case.entrant).checker.map(|checker| checker.test_data(case.input));
        if self.steps.storage.is_some() {
            return Some(hash_of((input, checker_data)));
        }
        let answers = hashes_of_answers(test, case.problem.answers);
        // Only an interactive test can do without an answer.
        if answers.is_none() && case.roles.interactor.is_none() {
            return None;
        }
        Some(hash_of((input, answers, checker_data)))
    }

    fn open(&self, Case { problem, roles, entrant, .. }: Case) -> Option<Cache<CachedOutcome>> {
        // A job that runs none of the user's programs is as quick as a look at the cache.
        let programs = roles.programs_to_build(self.steps, entrant);
        if programs.is_empty()
            || roles.deep.is_some()
            || entrant == Entrant::Solution && !problem.has_solver()
            || !programs.iter().all(|program| program.is_cacheable())
        {
            return None;
        }
        let file = if let Some(Storage::Answers { store }) = &self.steps.storage {
            let name = hash_of((&problem.name, store.place == Place::Beside));
            self.state.join("cache").join(format!("{name:032x}"))
        } else {
            // A verdict must not come with someone else's tests, and `check` changes nothing among them.
            let programs: Vec<_> = roles.programs(entrant).iter().map(|program| program.file()).collect();
            let owner = (&problem.folder.real_dir, &problem.dir, &problem.name, programs);
            let purpose = (self.steps.storage.is_some(), std::mem::discriminant(&entrant));
            user_cache::entry("results", hash_of((owner, purpose)))?
        };
        Some(Cache::load(file, hash_of((os::own_version(), roles.in_use(self.steps, entrant)))))
    }

    pub fn save_one(&self, roles: &[Roles], problem: usize, entrant: Entrant) -> io::Result<()> {
        let Some(Some(cache)) = self.caches[&(problem, entrant)].get() else { return Ok(()) };
        cache.save(|| {
            let mut all = Dependencies::default();
            for program in roles[problem].programs(entrant) {
                all.add(program.observed.dependencies()?);
            }
            Some(all)
        })
    }

    pub fn save(&self, roles: &[Roles], events: &dyn EventSink) {
        let saved =
            self.caches.par_iter().map(|(&(problem, entrant), _)| self.save_one(roles, problem, entrant));
        let Some(error) = saved.filter_map(Result::err).min_by_key(ToString::to_string) else { return };
        if let Some(Storage::Answers { .. }) = self.steps.storage {
            events.advise(say!(
                "the next run will repeat this one, since the cache cannot be saved: {error}",
                error
            ));
        } else {
            log::debug!("results are not kept: {error}");
        }
    }
}

impl Entry<'_> {
    pub fn known(&self) -> Option<Outcome> {
        let cached = self.cache.get(self.test, || if self.caches.is_read { self.key() } else { None })?;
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
        // If a file was saved during the run, nobody knows which bytes the program has read.
        if self.will_recur(outcome)
            && self.caches.hash_of_read(self.case, self.test) == Some(self.read)
            && let Some(key) = self.key()
        {
            let cached =
                CachedOutcome { outcome: outcome.clone(), is_about_answer: outcome.answer.is_some() };
            self.cache.remember(self.test, key, cached);
        }
    }

    fn will_recur(&self, outcome: &Outcome) -> bool {
        if let Some(storage) = &self.caches.steps.storage {
            return !storage.store().dry_run && !outcome.verdict.is_failure();
        }
        let limits = self.task.settings.submission_limits.or(self.task.settings.solution_limits);
        let share = match (outcome.usage, limits) {
            (Some(usage), Some(Limits { cpu, wall, .. })) => {
                usage.cpu.div_duration_f64(cpu.unwrap_or(wall).min(wall))
            }
            _ => 0.0,
        };
        match outcome.verdict {
            // A contestant's best run counts, and a wait has been confirmed.
            Verdict::TimeLimit if self.case.is_contestants() => !(1.0..=1.0 + NEAR).contains(&share),
            Verdict::TimeLimit => limits.is_some_and(|limits| limits.cpu.is_some()) && share > 1.0 + NEAR,
            Verdict::CheckerError | Verdict::IoError | Verdict::MissingAnswer => false,
            _ => share < 1.0 - NEAR || self.case.is_contestants(),
        }
    }

    /// Takes the files that the job writes as they are now. The roles are in the key of the whole cache.
    fn key(&self) -> Option<u128> {
        let mut written = Vec::new();
        if let Some(storage) = &self.caches.steps.storage {
            written = hashes_of_answers(self.test, storage.store().place)?;
            if let Storage::Tests { .. } = storage {
                written.push(text::content_hash(self.test).ok()?);
            }
        }
        Some(hash_of((&self.task.settings, self.read, written)))
    }
}

/// `None` if an answer is missing.
fn hashes_of_answers(test: &Test, place: Place) -> Option<Vec<u128>> {
    let mut hashes = Vec::new();
    for test in test.each_output() {
        let answer = test.answer(place);
        if answer.is_input && !answer.exists {
            return None;
        }
        hashes.push(text::content_hash(answer).ok()?);
    }
    Some(hashes)
}
