//! Brings the answer of one test up to date.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use log::warn;

use super::run::Options;
use crate::outcome::{Failure, Outcome, Status};
use crate::report::{Record, Subject, by_problem, terminal};
use crate::roles::{self, Checker, Input, Roles};
use crate::suite::{Backups, Cache, Checking, Place, Store, Test, TestSet};
use crate::text::names::{counted, printable};
use crate::text::{self, Readable};

pub struct Answering<'a> {
    options: &'a Options,
    /// These two have an entry for each set.
    roles: &'a [Roles],
    caches: Vec<Option<Cache>>,
    store: Store,
    /// Answers beside the inputs that differ from the new ones in `out`.
    disagreeing: AtomicUsize,
    empty: AtomicUsize,
}

impl<'a> Answering<'a> {
    /// Builds the programs that are sure to be needed. The others are built if a test has changed.
    pub fn prepare(sets: &[TestSet], roles: &'a [Roles], state: &Path, options: &'a Options) -> Self {
        let kind = |set: &TestSet| set.problem.keys.kind.map(|kind| kind.to_string());
        let cache = |(set, roles): (_, &Roles)| {
            Some(Cache::load(state, set, options.place, (roles.fingerprint()?, kind(set), set.limits(None))))
        };
        let caches: Vec<_> = sets.iter().zip(roles).map(cache).collect();
        let store = Store::new(options.place, Backups::under(state), options.force, options.dry_run);
        let answering = Self { options, roles, caches, store, disagreeing: 0.into(), empty: 0.into() };
        let is_new = |&index: &usize| !answering.trusted_cache(index).is_some_and(Cache::knows_maker);
        roles::build_all(
            (0..sets.len()).filter(is_new).flat_map(|index| roles[index].programs_for_answering()),
        );
        answering
    }

    pub fn backups(&self) -> &Backups {
        &self.store.backups
    }

    fn trusted_cache(&self, set_index: usize) -> Option<&Cache> {
        self.caches[set_index].as_ref().filter(|_| self.options.use_cache && !self.options.force)
    }

    pub fn answer(&self, Subject { set, set_index, test, .. }: Subject) -> Result<Outcome, Failure> {
        let (roles, stored) = (&self.roles[set_index], test.answer(self.options.place));
        let done = |status| Outcome::new(status).about(stored);
        let (input, limits) = (Input::from(test), set.limits(Some(test)));
        let cache = self.caches[set_index].as_ref();
        let input_hash =
            cache.map(|_| text::content_hash(test).map(|hash| text::hash_of((hash, limits)))).transpose()?;
        if self
            .trusted_cache(set_index)
            .zip(input_hash)
            .is_some_and(|(cache, hash)| cache.is_up_to_date(test, hash))
        {
            self.compare_with_beside(test, stored);
            return Ok(Outcome { cached: true, ..done(Status::Unchanged) });
        }

        if let Some(validator) = roles.own_validator() {
            validator.require_legal(input)?;
        }
        let mut draft = self.store.draft(test);
        let usage = roles.answer(set, input, &mut draft, limits)?;
        self.compare_with_beside(test, &draft);
        self.empty.fetch_add((usage.is_some() && draft.is_empty()).into(), Relaxed);
        let status = match self.keeps_stored(set, test, &roles.checker, &draft)? {
            true => Status::Unchanged,
            false => self.store.save(set, test, draft)?,
        };
        if let Some((cache, hash)) = cache.zip(input_hash).filter(|_| !self.options.dry_run) {
            cache.remember(test, hash);
        }
        Ok(Outcome { usage, ..done(status) })
    }

    /// The user's answer stays if the problem's checker takes it, however the new one differs.
    fn keeps_stored(
        &self,
        set: &TestSet,
        test: &Test,
        checker: &Checker,
        new: &dyn Readable,
    ) -> Result<bool, Failure> {
        let Options { place, force, .. } = *self.options;
        let stored = test.answer(place);
        if place == Place::Out || force || matches!(set.checking(), Checking::Default) {
            return Ok(false);
        }
        // The store deals with an answer that is missing, unreadable or the same.
        let same = stored.reader().and_then(|old| text::same_but_for_line_ends(old, new.reader()?));
        Ok(matches!(same, Ok(false)) && checker.rejection(test.into(), stored, new)?.is_none())
    }

    fn compare_with_beside(&self, test: &Test, new: &dyn Readable) {
        let beside = test.answer(Place::Beside);
        let same = || text::same_but_for_line_ends(beside.reader()?, new.reader()?);
        if self.options.place == Place::Out && beside.exists && !same().unwrap_or(false) {
            self.disagreeing.fetch_add(1, Relaxed);
        }
    }

    /// Saves the caches, and warns of what is suspect but no failure.
    pub fn finish(&self, records: &[Record]) {
        if let Some(error) = self.caches.iter().flatten().filter_map(|cache| cache.save().err()).last() {
            warn!("the next run will repeat this one, since the cache cannot be saved: {error}");
        }
        by_problem(records).for_each(|(set, records)| warn_of_slow_tests(set, records));
        if let count @ 1.. = self.empty.load(Relaxed) {
            warn!("the solution gave an empty answer for {}", counted(count, "test"));
        }
        let (count, noun, verb, they) = match self.disagreeing.load(Relaxed) {
            0 => return,
            1 => (1, "answer", "disagrees with the new one", "it is"),
            count => (count, "answers", "disagree with the new ones", "they are"),
        };
        warn!("{count} {noun} beside the inputs {verb}; `inp2out check` tells whether {they} wrong");
    }
}

fn warn_of_slow_tests(set: &TestSet, records: &[Record]) {
    let solved = records.iter().filter(|record| !record.outcome.status.is_failure());
    let times = solved.filter_map(|record| Some((record.outcome.usage?.cpu, record.subject.test)));
    let slow: Vec<_> = times.filter(|(cpu, test)| *cpu > set.time_limit(Some(test))).collect();
    if let Some((cpu, test)) = slow.iter().max_by_key(|(cpu, _)| cpu) {
        warn!(
            "{}: the solution passes the time limit of {} s on {}, and takes {} on {}",
            printable(&set.problem.name),
            set.time_limit(Some(test)).as_secs_f64(),
            counted(slow.len(), "test"),
            terminal::duration(*cpu),
            printable(&test.input)
        );
    }
}
