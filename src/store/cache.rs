//! Remembers what became of each test of one problem, for as long as nothing that it depends on changes.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Dependencies, record};
use crate::base::hash_of;
use crate::base::paths::folder_of;
use crate::model::Test;
use crate::os;

pub struct Cache<T> {
    file: PathBuf,
    known: CacheFile<T>,
    learned: Mutex<Vec<(u128, (u128, T))>>,
}

#[derive(Serialize, Deserialize)]
struct CacheFile<T> {
    /// A hash of the programs and the settings.
    fingerprint: u128,
    /// What those programs read as they ran.
    dependencies: Dependencies,
    /// By each test's path: a hash of its own files and limits, and its result.
    results: HashMap<u128, (u128, T)>,
}

impl<T: Serialize + DeserializeOwned> Cache<T> {
    pub fn load(file: PathBuf, fingerprint: u128) -> Self {
        Self { known: Self::read(&file, fingerprint), file, learned: Mutex::default() }
    }

    fn read(file: &std::path::Path, fingerprint: u128) -> CacheFile<T> {
        let is_current =
            |known: &CacheFile<T>| known.fingerprint == fingerprint && known.dependencies.are_current();
        let empty =
            || CacheFile { fingerprint, dependencies: Dependencies::default(), results: HashMap::new() };
        record::read(file).filter(is_current).unwrap_or_else(empty)
    }

    /// `digest` is only worked out if the test is known.
    pub fn get(&self, test: &Test, digest: impl FnOnce() -> Option<u128>) -> Option<&T> {
        let (known, result) = self.known.results.get(&hash_of(&test.relative))?;
        (digest()? == *known).then_some(result)
    }

    pub fn remember(&self, test: &Test, digest: u128, result: T) {
        self.learned
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((hash_of(&test.relative), (digest, result)));
    }

    /// Adds to what is on disk by now, which other shards may have written. With no `dependencies`, nothing is kept.
    pub fn save(&self, dependencies: impl FnOnce() -> Option<Dependencies>) -> io::Result<()> {
        let learned = std::mem::take(&mut *self.learned.lock().unwrap_or_else(PoisonError::into_inner));
        let Some(dependencies) = (!learned.is_empty()).then(dependencies).flatten() else { return Ok(()) };
        std::fs::create_dir_all(folder_of(&self.file))?;
        let _turn = os::lock_folder(folder_of(&self.file))?;
        let mut all = Self::read(&self.file, self.known.fingerprint);
        all.dependencies.add(dependencies);
        all.results.extend(learned);
        record::write(&self.file, &all)
    }
}
