//! The last step of `gen`: stores each input with its answer, over nothing but its own files.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::evaluate::{Case, Outputs};
use super::roles::Input;
use super::unplanned;
use crate::base::interrupt;
use crate::base::wording::{listed, printable};
use crate::model::{EventSink, Failure, Outcome, Problem, Test, TestResult, Verdict, by_problem};
use crate::store::{Manifest, PairLock, PendingOutput, PlanRecord, Provenance, Staged, Store};
use crate::text::{self, Readable};

pub struct TestWriter<'a> {
    store: &'a Store,
    manifest: Manifest,
    plans: PlanRecord,
    /// Those of each problem's groups, by its name.
    keys: HashMap<&'a str, Vec<u64>>,
    force: bool,
    /// A digest of each input that was made, by the name of its problem and its index there.
    digests: Mutex<HashMap<(String, usize), u64>>,
}

impl<'a> TestWriter<'a> {
    pub fn new(store: &'a Store, force: bool, state: &Path, problems: &'a [Arc<Problem>]) -> Self {
        let keys = problems.iter().map(|problem| (&problem.name[..], PlanRecord::keys(problem))).collect();
        let (manifest, plans) = (Manifest::load(state), PlanRecord::load(state));
        Self { store, manifest, plans, keys, force, digests: Mutex::default() }
    }

    /// For a test that is on disk as it would be made.
    pub fn keep(&self, problem: &Problem, test: &Test) -> Result<(), Failure> {
        self.note_input(problem, test, test)?;
        Ok(self.note_group(problem, test)?)
    }

    /// For later commands. Call as soon as the input is in place.
    fn note_group(&self, problem: &Problem, test: &Test) -> io::Result<()> {
        let Some(index) = test.membership.group.filter(|_| !self.store.dry_run) else { return Ok(()) };
        let is_of_many = !problem.plan[index].tests_per_run.is_empty();
        self.plans.add(problem, test, Provenance { group: self.keys[&problem.name[..]][index], is_of_many })
    }

    /// For the warning of identical inputs.
    fn note_input(&self, problem: &Problem, test: &Test, input: &dyn Readable) -> Result<(), Failure> {
        let digest = text::digest(input)?;
        self.digests
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert((problem.name.clone(), test.index), digest);
        Ok(())
    }

    /// All that may fail or be interrupted comes first: the new files, the backups and the manifest.
    pub fn save(
        &self,
        case: Case,
        test: &Test,
        input: PendingOutput,
        solved: Outcome,
        Outputs { answer, further, .. }: Outputs,
    ) -> Result<Outcome, Failure> {
        self.note_input(case.problem, test, &input)?;
        let lock = self.lock(test)?;
        let (is_new, stored, relative) = (self.is_new(test, &input)?, &test.beside, test.relative_answer());
        if !is_new {
            self.note_group(case.problem, test)?;
        }
        let is_users_answer =
            !is_new && !self.force && stored.exists && !self.manifest.has(&relative, stored);
        let generated = Input { text: &input, size: input.len()?, ..case.input };
        if is_users_answer
            && further.is_empty()
            && case.roles.checker.rejection(generated, stored, &answer)?.is_none()
        {
            return Ok(Outcome { verdict: Verdict::Unchanged, ..solved }.about(stored));
        }
        for (test, output) in test.other_outputs.iter().zip(&further) {
            self.require_replaceable(&test.beside.path, &test.relative_answer())?;
            lock.iter().try_for_each(|_| self.manifest.add(&test.relative_answer(), output))?;
        }
        self.require_replaceable(&stored.path, &relative)?;
        let (verdict, answer) = self.store.stage_answer(case.problem, test, answer)?;
        if let Some(lock) = lock {
            self.manifest.add(&relative, &answer.as_ref().map_or(&*stored.path, |new| new.hidden_path()))?;
            match is_new {
                true => {
                    let input = self.stage_input(case.problem, test, input)?;
                    // Until the new ones are there, these are missing and not wrong.
                    for old in test.other_outputs.iter().filter(|old| old.beside.exists) {
                        self.store.remove_answer(case.problem, old)?;
                    }
                    lock.replace(input, answer)?;
                    self.note_group(case.problem, test)?
                }
                false => answer.map_or(Ok(()), Staged::commit)?,
            }
        }
        let verdict = self.store.save_other_outputs(case.problem, test, further, verdict)?;
        let verdict = if is_new && verdict == Verdict::Unchanged { Verdict::Updated } else { verdict };
        Ok(Outcome { verdict, ..solved }.about(stored))
    }

    /// An input whose solver failed is stored to be looked at, unless an old answer would then pass for its own.
    pub fn save_unsolved(&self, problem: &Problem, test: &Test, input: PendingOutput) -> Result<(), Failure> {
        interrupt::check()?; // Then the solver did not fail: it was stopped.
        let lock = self.lock(test)?;
        if self.is_new(test, &input)?
            && test.beside.path.symlink_metadata().is_err()
            && let Some(lock) = lock
        {
            lock.replace(self.stage_input(problem, test, input)?, None)?;
            self.note_group(problem, test)?;
        }
        Ok(())
    }

    /// Warns of identical inputs, and deals with the tests that have left the plan.
    pub fn finish(&self, results: &[TestResult], events: &dyn EventSink) {
        for (problem, results) in by_problem(results).filter(|_| !interrupt::requested()) {
            self.warn_of_identical_inputs(problem, events);
            let is_whole = results.len() == problem.tests.len()
                && !results.iter().any(|result| result.outcome.verdict.is_failure());
            unplanned::retire(problem, is_whole, self.store, &self.manifest, events);
        }
    }

    fn warn_of_identical_inputs(&self, problem: &Problem, events: &dyn EventSink) {
        let digests = self.digests.lock().unwrap_or_else(PoisonError::into_inner);
        let mut alike = HashMap::<_, Vec<_>>::new();
        for test in &problem.tests {
            if let Some(digest) = digests.get(&(problem.name.clone(), test.index)) {
                alike.entry(digest).or_default().push(test);
            }
        }
        let mut groups: Vec<_> = alike.into_values().filter(|tests| tests.len() > 1).collect();
        groups.sort_by_key(|tests| tests[0].index);
        let is_seeded = groups.iter().flatten().filter_map(|test| test.membership.group).any(|index| {
            let group = &problem.plan[index];
            group.is_generated()
                && group.adds_seed
                && (problem.generator.is_some() || group.own_generator().is_some())
        });
        if !groups.is_empty() {
            let group = |tests: &Vec<&Test>| listed(tests.iter().map(|test| printable(&test.input)));
            let groups = listed(groups.iter().map(|tests| format!("({})", group(tests))));
            let advice = if is_seeded { SEED_ADVICE } else { "" };
            events.advise(format!("{}: identical inputs: {groups}{advice}", printable(&problem.name)));
        }
    }

    /// `None` in a dry run, which changes nothing.
    fn lock<'t>(&self, test: &'t Test) -> io::Result<Option<PairLock<'t>>> {
        (!self.store.dry_run).then(|| PairLock::take(test)).transpose()
    }

    /// Fails if the input is new, and the old one must stay.
    fn is_new(&self, test: &Test, input: &PendingOutput) -> Result<bool, Failure> {
        let same = test.reader().and_then(|old| text::same_but_for_line_ends(old, input.reader()?));
        if same.unwrap_or(false) {
            Ok(false)
        } else {
            self.require_replaceable(&test.input, &test.relative).map(|()| true)
        }
    }

    fn stage_input<'t>(
        &self,
        problem: &Problem,
        test: &'t Test,
        input: PendingOutput,
    ) -> io::Result<Staged<'t>> {
        self.manifest.add(&test.relative, &input)?;
        self.store.stage_input(problem, test, input)
    }

    fn require_replaceable(&self, path: &Path, relative: &Path) -> Result<(), Failure> {
        if self.force || path.symlink_metadata().is_err() || self.manifest.has(relative, &path) {
            return Ok(());
        }
        let message = format!(
            "{} is not as `gen` wrote it, so it stays; --force replaces it, with a backup",
            printable(path)
        );
        Err(Failure::new(Verdict::IoError, message))
    }
}

/// Ends a warning about a generator that repeats itself.
pub(super) const SEED_ADVICE: &str = "; see that the generator uses its seed, which is its last argument";
