//! Remembers what became of each test of one problem, for as long as nothing that it depends on changes.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Dependencies, Whereabouts, record};
use crate::base::hash_of;
use crate::base::paths::folder_of;
use crate::base::sync::lock;
use crate::model::Test;
use crate::os;

pub struct Cache<T> {
    file: PathBuf,
    known: CacheFile<T>,
    /// `None` for a result that is to be forgotten.
    learned: Mutex<HashMap<u128, Option<Cached<T>>>>,
}

#[derive(Serialize, Deserialize)]
struct CacheFile<T> {
    /// A hash of the programs and the settings.
    key: u128,
    place: Whereabouts,
    /// What the programs read as they ran.
    dependencies: Dependencies,
    /// By a hash of each test's path.
    results: HashMap<u128, Cached<T>>,
}

#[derive(Serialize, Deserialize)]
struct Cached<T> {
    /// A hash of the test's files and limits.
    digest: u128,
    result: T,
}

impl<T: Serialize + DeserializeOwned> Cache<T> {
    pub fn load(file: PathBuf, key: u128, place: Whereabouts) -> Self {
        Self { known: Self::read(&file, key, place), file, learned: Mutex::default() }
    }

    fn read(file: &Path, key: u128, place: Whereabouts) -> CacheFile<T> {
        if let Some(known) = record::read::<CacheFile<T>>(file)
            && known.key == key
            && let Some(dependencies) = known.place.follow(known.dependencies, &place)
            && dependencies.are_current()
        {
            return CacheFile { key, place, dependencies, results: known.results };
        }
        CacheFile { key, place, dependencies: Dependencies::default(), results: HashMap::new() }
    }

    /// `digest` is only worked out if the test is known.
    pub fn get(&self, test: &Test, digest: impl FnOnce() -> Option<u128>) -> Option<&T> {
        let cached = self.known.results.get(&hash_of(&test.relative))?;
        if digest()? == cached.digest { Some(&cached.result) } else { None }
    }

    pub fn remember(&self, test: &Test, digest: u128, result: T) {
        lock(&self.learned).insert(hash_of(&test.relative), Some(Cached { digest, result }));
    }

    pub fn forget(&self, test: &Test) {
        lock(&self.learned).insert(hash_of(&test.relative), None);
    }

    /// What the known results depend on.
    pub fn dependencies(&self) -> &Dependencies {
        &self.known.dependencies
    }

    /// Adds to what is on disk by now, which other shards may have written. With no `dependencies`, nothing is kept.
    pub fn save(&self, dependencies: impl FnOnce() -> Option<Dependencies>) -> io::Result<()> {
        let learned = std::mem::take(&mut *lock(&self.learned));
        if learned.is_empty() {
            return Ok(());
        }
        let Some(dependencies) = dependencies() else { return Ok(()) };
        std::fs::create_dir_all(folder_of(&self.file))?;
        let _turn = os::lock_folder(folder_of(&self.file))?;
        let mut all = Self::read(&self.file, self.known.key, self.known.place.clone());
        all.dependencies.add(dependencies);
        for (test, result) in learned {
            match result {
                Some(result) => all.results.insert(test, result),
                None => all.results.remove(&test),
            };
        }
        if all.results.is_empty() {
            return std::fs::remove_file(&self.file);
        }
        record::write(&self.file, &all)
    }
}
