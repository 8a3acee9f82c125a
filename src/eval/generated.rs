//! The last step of `gen`: stores each input with its answer, and replaces only files that `gen` wrote.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::case::Case;
use super::evaluate::Outputs;
use super::roles::Input;
use super::unplanned;
use crate::base::sync::lock;
use crate::base::wording::listed;
use crate::base::{Message, interrupt, say};
use crate::model::{
    Doubt, EventSink, Failure, Outcome, Place, Problem, Test, TestResult, Verdict, by_problem,
};
use crate::os;
use crate::store::{Manifest, Origins, PairLock, PendingOutput, PlanGroup, Staged, Store, group_keys};
use crate::text::{self, Readable};

pub struct TestWriter<'a> {
    store: &'a Store,
    /// The tool's own folder beside the tests.
    state: PathBuf,
    manifest: Manifest,
    /// The keys of each problem's groups, by the problem's name.
    keys: HashMap<&'a str, Vec<u64>>,
    /// One for each problem.
    origins: Vec<Origins>,
    force: bool,
    /// A digest of each input that was made, by its problem's name and its index, to find identical inputs.
    digests: Mutex<HashMap<(String, usize), u64>>,
}

impl<'a> TestWriter<'a> {
    pub fn new(store: &'a Store, force: bool, state: &Path, problems: &'a [Arc<Problem>]) -> Self {
        let keys = problems.iter().map(|problem| (&problem.name[..], group_keys(problem))).collect();
        Self {
            store,
            state: state.to_owned(),
            manifest: Manifest::load_and_follow(state),
            keys,
            origins: problems.iter().map(|problem| Origins::load(problem, Place::Beside, state)).collect(),
            force,
            digests: Mutex::default(),
        }
    }

    /// Takes note of a test that is on disk as it would be made.
    pub fn keep(&self, problem: &Problem, test: &Test) -> Result<(), Failure> {
        self.note_input(problem, test, test)?;
        self.adopt(problem, test, &test.relative, test)?;
        Ok(self.note_group(problem, test)?)
    }

    /// A clone may lack the manifest. There, a file counts as written by `gen` if `gen` would make the same file.
    fn adopt(&self, problem: &Problem, test: &Test, relative: &Path, made: &dyn Readable) -> io::Result<()> {
        let is_generated = test.membership.group.is_some_and(|group| problem.plan[group].is_generated());
        if is_generated && !self.store.dry_run && self.manifest.group_of(problem, test).is_none() {
            self.manifest.add_file(relative, made)?;
        }
        Ok(())
    }

    /// Call as soon as the input is in place.
    fn note_group(&self, problem: &Problem, test: &Test) -> io::Result<()> {
        let Some(index) = test.membership.group else { return Ok(()) };
        if self.store.dry_run {
            return Ok(());
        }
        let has_series = !problem.plan[index].tests_per_run.is_empty();
        let key = self.keys[&problem.name[..]][index];
        self.manifest.add_group(problem, test, PlanGroup { key, has_series })
    }

    fn note_input(&self, problem: &Problem, test: &Test, input: &dyn Readable) -> Result<u64, Failure> {
        let digest = text::digest(input)?;
        lock(&self.digests).insert((problem.name.clone(), test.index), digest);
        Ok(digest)
    }

    /// All that may fail or be interrupted comes first: the new files, the backups and the manifest.
    pub fn save(
        &self,
        problem: usize,
        case: Case,
        test: &Test,
        input: PendingOutput,
        solved: Outcome,
        Outputs { answer, others, .. }: Outputs,
    ) -> Result<Outcome, Failure> {
        let input_digest = self.note_input(case.problem, test, &input)?;
        let pair = self.lock_pair(test)?;
        let is_new = self.is_new(case.problem, test, &input)?;
        let stored = &test.beside;
        let relative = test.relative_answer();
        if !is_new {
            self.adopt(case.problem, test, &test.relative, &input)?;
            self.adopt(case.problem, test, &relative, &answer)?;
            self.note_group(case.problem, test)?;
        }
        // Another `gen` may have written it since this command began.
        let exists = stored.exists || !stored.is_input && stored.path.is_file();
        let is_users_answer = !is_new && !self.force && exists && !self.manifest.has(&relative, stored);
        let generated = Input { text: &input, size: input.len()?, ..case.input };
        let checker = &case.roles.checker;
        let is_accepted =
            is_users_answer && others.is_empty() && checker.rejection(generated, stored, &answer)?.is_none();
        if is_accepted && (!checker.may_tolerate(stored, &answer)? || text::same_text(stored, &answer)?) {
            return Ok(Outcome { verdict: Verdict::Unchanged, ..solved }.about(stored));
        }
        for (other, output) in test.other_outputs.iter().zip(&others) {
            self.require_replaceable(case.problem, test, &other.beside.path, &other.relative_answer())?;
            if pair.is_some() {
                self.manifest.add_file(&other.relative_answer(), output)?;
            }
        }
        if !is_accepted {
            self.require_replaceable(case.problem, test, &stored.path, &relative)?;
        }
        let new_digest = text::digest(&answer)?;
        let (verdict, answer) = self.store.stage_answer(case.problem, test, answer)?;
        if let Some(pair) = pair {
            let answer_digest = if answer.is_some() { new_digest } else { text::digest(stored)? };
            self.origins[problem].note(test, input_digest, answer_digest);
            self.manifest
                .add_file(&relative, &answer.as_ref().map_or(&*stored.path, |new| new.hidden_path()))?;
            if is_new && let Some(input) = self.stage_input(case.problem, test, input)? {
                // Until their new versions are stored, the other outputs are missing and not wrong.
                for old in
                    test.other_outputs.iter().filter(|old| old.beside.path.is_file() && !old.beside.is_input)
                {
                    self.store.remove_answer(case.problem, old)?;
                }
                pair.replace(input, answer)?;
                self.note_group(case.problem, test)?;
            } else if let Some(answer) = answer {
                answer.commit()?;
            }
        } else if is_new {
            self.stage_input(case.problem, test, input)?;
            // A real run would have removed the old outputs, so the new outputs take nothing from them.
            for (other, output) in test.other_outputs.iter().zip(others) {
                self.store.stage(&other.beside.path, output, None)?;
            }
            let verdict = if verdict == Verdict::Created { verdict } else { Verdict::Updated };
            return Ok(Outcome { verdict, ..solved }.about(stored));
        }
        let verdict = self.store.save_other_outputs(case.problem, test, others, verdict)?;
        let verdict = if is_new && verdict == Verdict::Unchanged { Verdict::Updated } else { verdict };
        Ok(Outcome { verdict, ..solved }.about(stored))
    }

    /// An input whose solver failed is stored to be looked at, unless an old answer would then pass for its own.
    pub fn save_unsolved(&self, problem: &Problem, test: &Test, input: PendingOutput) -> Result<(), Failure> {
        interrupt::check()?; // Then the solver did not fail: it was stopped.
        let pair = self.lock_pair(test)?;
        if self.is_new(problem, test, &input)?
            && test.beside.path.symlink_metadata().is_err()
            && let Some(input) = self.stage_input(problem, test, input)?
            && let Some(pair) = pair
        {
            pair.replace(input, None)?;
            self.note_group(problem, test)?;
        }
        Ok(())
    }

    /// Warns of identical inputs, deals with the tests that have left the plan, and merges the manifest.
    pub fn finish(&self, results: &[TestResult], is_sharded: bool, events: &dyn EventSink) {
        for (problem, results) in by_problem(results) {
            if interrupt::requested() {
                break;
            }
            self.warn_of_identical_inputs(problem, events);
            let wrote_all = !is_sharded
                && results.len() == problem.tests.len()
                && !results.iter().any(|result| result.outcome.verdict.is_failure());
            // Of two commands that both found a test unplanned, only the first moves it.
            let _turn = if problem.folder.unplanned.is_empty() || self.store.dry_run {
                None
            } else {
                os::lock_folder(&self.state).ok().flatten()
            };
            unplanned::retire(problem, wrote_all, self.store, &self.manifest, events);
        }
        if !self.store.dry_run {
            self.manifest.finish();
            for origins in &self.origins {
                let _ = origins.finish(); // A failure loses nothing: the files stay unmerged.
            }
        }
    }

    fn warn_of_identical_inputs(&self, problem: &Problem, events: &dyn EventSink) {
        let digests = lock(&self.digests);
        let mut alike = HashMap::<_, Vec<_>>::new();
        for test in &problem.tests {
            if let Some(digest) = digests.get(&(problem.name.clone(), test.index)) {
                alike.entry(digest).or_default().push(test);
            }
        }
        let mut groups: Vec<_> = alike.into_values().filter(|tests| tests.len() > 1).collect();
        if groups.is_empty() {
            return;
        }
        groups.sort_by_key(|tests| tests[0].index);
        let is_seeded = groups.iter().flatten().filter_map(|test| test.membership.group).any(|index| {
            let group = &problem.plan[index];
            group.is_generated()
                && group.adds_seed
                && (problem.generator.is_some() || group.own_generator().is_some())
        });
        let name = &problem.name;
        let inputs = groups.iter().map(|tests| listed(tests.iter().map(|test| &test.input)));
        let groups = listed(inputs.map(|inputs| say!("({inputs})", inputs)));
        let mut lines = vec![say!("{name}: identical inputs: {groups}", name, groups)];
        if is_seeded {
            lines.push(say!("Check that the generator uses its seed, which is its last argument."));
        }
        events.advise(Message::lines(lines));
    }

    /// `None` in a dry run, which changes nothing.
    fn lock_pair<'t>(&self, test: &'t Test) -> io::Result<Option<PairLock<'t>>> {
        if self.store.dry_run { Ok(None) } else { PairLock::take(test).map(Some) }
    }

    /// Fails if the input is new, and the old input must stay.
    fn is_new(&self, problem: &Problem, test: &Test, input: &PendingOutput) -> Result<bool, Failure> {
        if text::same_text(test, input).unwrap_or(false) {
            return Ok(false);
        }
        self.require_replaceable(problem, test, &test.input, &test.relative)?;
        Ok(true)
    }

    fn stage_input<'t>(
        &self,
        problem: &Problem,
        test: &'t Test,
        input: PendingOutput,
    ) -> io::Result<Option<Staged<'t>>> {
        if !self.store.dry_run {
            self.manifest.add_file(&test.relative, &input)?;
        }
        self.store.stage_input(problem, test, input)
    }

    /// `path` is a file of the test.
    fn require_replaceable(
        &self,
        problem: &Problem,
        test: &Test,
        path: &Path,
        relative: &Path,
    ) -> Result<(), Failure> {
        if self.force || path.symlink_metadata().is_err() || self.manifest.has(relative, &path) {
            return Ok(());
        }
        let finding = if self.manifest.may_have_made(problem, test) {
            say!("{path} was not replaced, because it is not as `gen` wrote it", path)
        } else {
            say!("{path} was not replaced, because nothing shows that `gen` wrote it", path)
        };
        let remedy = say!("To replace it, add --force. The old file then goes to the backups.");
        Err(Failure::new(Verdict::IoError, Doubt { finding, remedy }))
    }
}
