//! Keeps what the programs gave in a dry run, so that the run that follows need not ask them again.
//!
//! It is kept under the same conditions as any cached outcome, but for the stored files: whether those are replaced
//! is decided afresh. It lies in the user's own cache folder, since a dry run leaves the project alone.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::cached::load_cache;
use super::case::{Case, TestFiles};
use super::evaluate::Outputs;
use super::{Steps, Storage};
use crate::base::hash_of;
use crate::model::{Doubt, Outcome, Test};
use crate::store::{Cache, Dependencies, KeptText, PendingOutput, Pinned, clear_folder, user_cache};

/// What the programs of a job gave, before any of it is stored.
pub struct Made<'a> {
    pub outcome: Outcome,
    pub outputs: Outputs<'a>,
    /// Only `gen` makes an input.
    pub input: Option<PendingOutput<'a>>,
}

/// What dry runs have made for one problem.
pub struct KeptRuns {
    folder: PathBuf,
    cache: Cache<KeptRun>,
}

#[derive(Serialize, Deserialize)]
struct KeptRun {
    outcome: Outcome,
    doubt: Option<Doubt>,
    /// An answer for each output file.
    answers: Vec<KeptText>,
    input: Option<KeptText>,
}

/// A job that may be among the [`KeptRuns`].
pub struct KeptEntry<'a> {
    pub runs: &'a KeptRuns,
    pub test: &'a Test,
    pub files: &'a TestFiles<'a>,
    /// A hash of the job's settings, and of the files that it reads.
    pub key: u128,
    pub is_read: bool,
}

impl KeptRuns {
    /// `None` for a real run with no dry run before it, so that such a run pays nothing for each test.
    pub fn open(case: Case, steps: &Steps) -> Option<Self> {
        let storage = steps.storage.as_ref()?;
        let is_gen = matches!(storage, Storage::Tests { .. });
        let name = hash_of((&case.problem.folder.real_dir, &case.problem.name, is_gen));
        if !storage.store().dry_run && !user_cache::has(user_cache::DRY_RUN, name) {
            return None;
        }
        let folder = user_cache::entry(user_cache::DRY_RUN, name)?;
        clear_folder(&folder);
        Some(Self { cache: load_cache(case, steps, folder.join("results"))?, folder })
    }

    /// What the programs read in the dry run. A result that is taken from here depends on it too.
    pub fn dependencies(&self) -> Dependencies {
        self.cache.dependencies().clone()
    }

    /// Whatever fails here only makes the next run slower.
    pub fn save(&self, dependencies: impl FnOnce() -> Option<Dependencies>) {
        let _ = self.cache.save(dependencies);
        let _ = fs::remove_dir(&self.folder);
    }
}

impl KeptEntry<'_> {
    /// `pending` gives a place for a text that is to be stored.
    pub fn restore<'a>(&self, pending: impl Fn() -> PendingOutput<'a>) -> Option<Made<'a>> {
        let kept = self.runs.cache.get(self.test, || if self.is_read { Some(self.key) } else { None })?;
        let restore =
            |index: usize, text: &KeptText| text.restore(self.stored(index), &self.file(index), pending());
        let mut outputs = Outputs::new(restore(0, kept.answers.first()?)?);
        outputs.doubt = kept.doubt.clone();
        for (index, text) in kept.answers.iter().enumerate().skip(1) {
            let other = text.restore(self.stored(index), &self.file(index), PendingOutput::temporary())?;
            outputs.others.push(other);
        }
        let input = match &kept.input {
            Some(text) => Some(restore(self.files.answers.len(), text)?),
            None => None,
        };
        Some(Made { outcome: Outcome { cached: true, ..kept.outcome.clone() }, outputs, input })
    }

    pub fn keep(&self, made: &Made) {
        match self.kept_run(made) {
            Ok(kept) => self.runs.cache.remember(self.test, self.key, kept),
            Err(error) => log::debug!("the result of a dry run is not kept: {error}"),
        }
    }

    fn kept_run(&self, Made { outcome, outputs, input }: &Made) -> std::io::Result<KeptRun> {
        let keep = |index, text: &PendingOutput| KeptText::keep(text, self.stored(index), &self.file(index));
        let mut answers = vec![keep(0, &outputs.answer)?];
        for other in &outputs.others {
            answers.push(keep(answers.len(), other)?);
        }
        let input = input.as_ref().map(|input| keep(self.files.answers.len(), input)).transpose()?;
        Ok(KeptRun { outcome: outcome.clone(), doubt: outputs.doubt.clone(), answers, input })
    }

    /// Call once the job's files are stored.
    pub fn forget(&self) {
        self.runs.cache.forget(self.test);
        for index in 0..=self.files.answers.len() {
            let _ = fs::remove_file(self.file(index)); // Most texts have no file.
        }
    }

    /// The answers are numbered first, and then the input.
    fn stored(&self, index: usize) -> &Pinned<'_> {
        self.files.answers.get(index).unwrap_or(&self.files.input)
    }

    fn file(&self, index: usize) -> PathBuf {
        self.runs.folder.join(format!("{:032x}", hash_of((&self.test.relative, index))))
    }
}
