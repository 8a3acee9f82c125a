//! Skips a job if nothing that its outcome depends on has changed.
//!
//! The key is the hash of the job's [`Task`], and of the very bytes that the job read and wrote.

use std::cell::Cell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::case::{Case, Task, TestFiles};
use super::evaluate::Outputs;
use super::kept::{KeptEntry, KeptRuns};
use super::roles::Roles;
use super::{Steps, Storage};
use crate::base::resources::Limits;
use crate::base::{hash_of, say};
use crate::model::{Entrant, EventSink, Job, Outcome, Place, Problem, Test, Verdict};
use crate::store::{Cache, Pinned, Whereabouts, used_files, user_cache};
use crate::text::Readable;
use crate::{os, text};

/// A time that is within this fraction of its limit could be on the other side of the limit in another run.
pub const NEAR: f64 = 0.25;

pub struct Caches<'a> {
    problems: &'a [Arc<Problem>],
    steps: &'a Steps,
    /// The tool's own folder beside the tests.
    state: PathBuf,
    use_cache: bool,
    /// `--force` looks at every stored file again.
    is_read: bool,
    /// By the index of a problem and an entrant. A cache is opened late, because that builds its programs.
    caches: HashMap<(usize, Entrant), OnceLock<Option<Cache<CachedOutcome>>>>,
    /// The dry runs of each problem. They are opened late too.
    kept: Vec<OnceLock<Option<KeptRuns>>>,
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
    files: &'a TestFiles<'a>,
    /// A hash of the files that the job only reads.
    read: u128,
    /// A hash of the texts that the job has made, to be stored.
    made: Cell<Option<u128>>,
}

impl<'a> Caches<'a> {
    pub fn new(problems: &'a [Arc<Problem>], steps: &'a Steps, state: &Path, use_cache: bool) -> Self {
        let mut caches = HashMap::new();
        for (index, problem) in problems.iter().enumerate() {
            caches.insert((index, Entrant::Solution), OnceLock::new());
            for submission in 0..problem.submissions.len() {
                caches.insert((index, problem.entrant(submission)), OnceLock::new());
            }
        }
        let kept = problems.iter().map(|_| OnceLock::new()).collect();
        let is_read = use_cache && !steps.storage.as_ref().is_some_and(Storage::is_forced);
        Self { problems, steps, state: state.to_owned(), use_cache, is_read, caches, kept }
    }

    pub fn entry<'b>(&'b self, job: Job, case: Case<'b>, files: &'b TestFiles) -> Option<Entry<'b>> {
        let cache = self.caches[&(job.problem, job.entrant)].get_or_init(|| self.open(case)).as_ref()?;
        let test = case.test?;
        let read = self.hash_of_read(case, test, files)?;
        let task = case.task(self.steps);
        Some(Entry { caches: self, cache, case, test, task, files, read, made: Cell::new(None) })
    }

    pub fn kept_entry<'b>(&'b self, job: Job, case: Case<'b>, files: &'b TestFiles) -> Option<KeptEntry<'b>> {
        let runs = self.kept[job.problem].get_or_init(|| KeptRuns::open(case, self.steps)).as_ref()?;
        let test = case.test?;
        let key = hash_of((case.task(self.steps).settings, self.hash_of_read(case, test, files)?));
        Some(KeptEntry { runs, test, files, key, is_read: self.use_cache })
    }

    fn hash_of_read(&self, case: Case, test: &Test, files: &TestFiles) -> Option<u128> {
        if let Some(Storage::Tests { .. }) = self.steps.storage {
            return case.roles.generator().input_key(test.index);
        }
        let input = files.input.content_hash().ok()?;
        let checker_data =
            case.roles.in_use(self.steps, case.entrant).checker.map(|checker| checker.test_data(case.input));
        if self.steps.storage.is_some() {
            return Some(hash_of((input, checker_data)));
        }
        let mut answers: Option<Vec<_>> = None;
        if !is_answer_an_input(test, case.problem.answers) {
            answers = files.answers.iter().map(|answer| answer.content_hash().ok()).collect();
        }
        // Only an interactive test can do without an answer.
        if answers.is_none() && case.roles.interactor.is_none() {
            return None;
        }
        Some(hash_of((input, answers, checker_data)))
    }

    fn open(&self, case: Case) -> Option<Cache<CachedOutcome>> {
        let Case { problem, roles, entrant, .. } = case;
        // A job that runs none of the user's programs is as quick as a look at the cache.
        if roles.programs_to_build(self.steps, entrant).is_empty()
            || roles.deep.is_some()
            || entrant == Entrant::Solution && !problem.has_solver()
        {
            return None;
        }
        let file = if let Some(Storage::Answers { store }) = &self.steps.storage {
            let name = hash_of((&problem.name, store.place == Place::Beside));
            self.state.join("cache").join(format!("{name:032x}"))
        } else {
            // A verdict must not come with someone else's tests, and `check` changes nothing among them.
            let programs: Vec<_> = roles.programs(entrant).iter().map(|program| program.file()).collect();
            // No absolute path is in the name, so a copy of the project finds these results.
            let owner = (&problem.dir, &problem.name, programs, roles.in_use(self.steps, entrant));
            let purpose = (self.steps.storage.is_some(), self.steps.output, std::mem::discriminant(&entrant));
            user_cache::results(hash_of((owner, purpose)))?
        };
        load_cache(case, self.steps, file)
    }

    pub fn save_one(&self, roles: &[Roles], problem: usize, entrant: Entrant) -> io::Result<()> {
        let kept = if entrant == Entrant::Solution {
            self.kept[problem].get().and_then(Option::as_ref)
        } else {
            None
        };
        let observed = || {
            let mut all = kept.map(KeptRuns::dependencies).unwrap_or_default();
            for program in roles[problem].programs(entrant) {
                all.add(program.observed.dependencies()?);
            }
            Some(all)
        };
        if let Some(kept) = kept {
            kept.save(observed);
        }
        let Some(Some(cache)) = self.caches[&(problem, entrant)].get() else { return Ok(()) };
        cache.save(observed)
    }

    /// Tells `--affected` and `--watch` what the programs of each problem have used, now or for a kept result.
    fn note_used_files(&self, roles: &[Roles]) {
        let mut used = vec![Vec::new(); self.problems.len()];
        for (&(problem, entrant), cache) in &self.caches {
            if let Some(cache) = cache.get()
                && !matches!(entrant, Entrant::Contestant(_))
            {
                used[problem]
                    .extend(roles[problem].programs(entrant).iter().flat_map(|program| program.used_files()));
                used[problem]
                    .extend(cache.iter().flat_map(|cache| cache.dependencies().paths()).map(Path::to_owned));
            }
        }
        self.problems
            .par_iter()
            .zip(used)
            .for_each(|(problem, files)| used_files::add(problem, &self.state, files));
    }

    pub fn save(&self, roles: &[Roles], events: &dyn EventSink) {
        self.note_used_files(roles);
        let saved =
            self.caches.par_iter().map(|(&(problem, entrant), _)| self.save_one(roles, problem, entrant));
        let Some(error) = saved.filter_map(Result::err).min_by_key(ToString::to_string) else { return };
        if let Some(Storage::Answers { .. }) = self.steps.storage {
            events.advise(say!(
                "the cache cannot be saved: {error}\nThe next run will do the same work again.",
                error
            ));
        } else {
            log::debug!("results are not kept: {error}");
        }
    }
}

/// The results in `file` that the case's programs would still give. `None` if that cannot be told.
pub fn load_cache<T: Serialize + DeserializeOwned>(
    case: Case,
    steps: &Steps,
    file: PathBuf,
) -> Option<Cache<T>> {
    let Case { problem, roles, entrant, .. } = case;
    if !roles.programs_to_build(steps, entrant).iter().all(|program| program.is_cacheable()) {
        return None;
    }
    for data in &problem.data {
        // The results that are about to be found current are for this version.
        Pinned::for_command(data);
    }
    let executables = roles.programs(entrant).into_iter().filter(|program| program.is_executable());
    let place = Whereabouts::of(problem, executables.map(|program| program.file()));
    Some(Cache::load(file, hash_of((os::own_version(), roles.in_use(steps, entrant))), place))
}

impl Entry<'_> {
    pub fn known(&self) -> Option<Outcome> {
        let cached = self
            .cache
            .get(self.test, || if self.caches.is_read { Some(self.key(self.stored()?)) } else { None })?;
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

    /// Call before the job's files are stored. Only `gen` makes an `input`.
    pub fn note_made(&self, outputs: &Outputs, input: Option<&dyn Readable>) {
        let mut texts: Vec<&dyn Readable> = vec![&outputs.answer];
        texts.extend(outputs.others.iter().map(|other| other as &dyn Readable));
        texts.extend(input);
        self.made.set(self.hash_of_texts(&texts));
    }

    pub fn remember(&self, outcome: &Outcome) {
        if self.will_recur(outcome)
            && let Some(written) = self.written(outcome.verdict)
        {
            let cached =
                CachedOutcome { outcome: outcome.clone(), is_about_answer: outcome.answer.is_some() };
            self.cache.remember(self.test, self.key(written), cached);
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

    /// The roles are in the key of the whole cache.
    fn key(&self, written: u128) -> u128 {
        hash_of((&self.task.settings, self.read, written))
    }

    /// The files that a job of its kind writes.
    fn targets(&self) -> Vec<&Pinned<'_>> {
        match self.caches.steps.storage {
            None => Vec::new(),
            Some(Storage::Answers { .. }) => self.files.answers.iter().collect(),
            Some(Storage::Tests { .. }) => self.files.answers.iter().chain([&self.files.input]).collect(),
        }
    }

    /// A hash of the targets as the job found them. `None` if one is missing.
    fn stored(&self) -> Option<u128> {
        if let Some(storage) = &self.caches.steps.storage
            && is_answer_an_input(self.test, storage.store().place)
        {
            return None;
        }
        let texts: Vec<_> = self.targets().into_iter().map(|file| file as &dyn Readable).collect();
        self.hash_of_texts(&texts)
    }

    /// A hash of the targets as the job left them. By now another command may have written its own.
    fn written(&self, verdict: Verdict) -> Option<u128> {
        // An old file that stayed may differ from the new text, as in its blanks.
        if (verdict == Verdict::Unchanged || self.caches.steps.storage.is_none())
            && let Some(stored) = self.stored()
            && self.targets().iter().all(|file| file.is_untouched())
        {
            return Some(stored);
        }
        self.made.get()
    }

    /// A text is stored with the line ends of the file that it replaces, so they count only where every byte does.
    fn hash_of_texts(&self, texts: &[&dyn Readable]) -> Option<u128> {
        let mut hashes = Vec::new();
        for &text in texts {
            if self.case.problem.is_bytewise() {
                hashes.push(text::content_hash(text).ok()?);
            } else {
                hashes.push(text::digest(text).ok()?.into());
            }
        }
        Some(hash_of(hashes))
    }
}

fn is_answer_an_input(test: &Test, place: Place) -> bool {
    test.each_output().map(|test| test.answer(place)).any(|answer| answer.is_input && !answer.exists)
}
