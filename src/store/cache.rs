//! Remembers which answers are up to date.
//!
//! For each test it holds one digest: a hash of the input, the answer on disk, and all that made
//! the one from the other. A file is a list of 16-byte numbers: the fingerprint of the programs that
//! ran last, then pairs of a test and its digest, then a checksum. A damaged one counts as empty.

use std::collections::HashMap;
use std::hash::Hash;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_128;

use super::temporary;
use crate::base::hash_of;
use crate::base::paths::folder_of;
use crate::model::{Place, Problem, Test};
use crate::os;
use crate::text::content_hash;

pub struct Cache {
    file: PathBuf,
    place: Place,
    /// A hash of the programs and the limits.
    fingerprint: u128,
    known: CacheFile,
    learned: Mutex<Vec<(u128, u128)>>,
}

#[derive(Default)]
struct CacheFile {
    fingerprint: u128,
    digests: HashMap<u128, u128>,
}

impl Cache {
    pub fn load(state: &Path, problem: &Problem, place: Place, fingerprint: impl Hash) -> Self {
        let name = hash_of((&problem.name, place == Place::Beside));
        let file = state.join("cache").join(format!("{name:032x}"));
        let fingerprint = hash_of((env!("CARGO_PKG_VERSION"), fingerprint));
        Self {
            known: CacheFile::read(&file).unwrap_or_default(),
            file,
            place,
            fingerprint,
            learned: Mutex::default(),
        }
    }

    /// Tells whether some tests may be up to date.
    pub fn knows_programs(&self) -> bool {
        self.known.fingerprint == self.fingerprint
    }

    /// `input` is a hash of the test's input and its limits.
    pub fn is_up_to_date(&self, test: &Test, input: u128) -> bool {
        let known = self.known.digests.get(&hash_of(&test.relative));
        known.is_some_and(|&known| self.digest(test, input) == Some(known))
    }

    /// Notes that the answer now on disk is up to date.
    pub fn remember(&self, test: &Test, input: u128) {
        if let Some(digest) = self.digest(test, input) {
            self.learned
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push((hash_of(&test.relative), digest));
        }
    }

    fn digest(&self, test: &Test, input: u128) -> Option<u128> {
        let answer = content_hash(test.answer(self.place)).ok()?;
        Some(hash_of((self.fingerprint, input, answer)))
    }

    /// Adds to what is on disk by now, which other shards may have written.
    pub fn save(&self) -> io::Result<()> {
        let learned = self.learned.lock().unwrap_or_else(PoisonError::into_inner);
        if learned.is_empty() {
            return Ok(());
        }
        std::fs::create_dir_all(folder_of(&self.file))?;
        let _turn = os::lock_folder(folder_of(&self.file))?;
        let mut digests = CacheFile::read(&self.file).unwrap_or_default().digests;
        digests.extend(learned.iter().copied());
        let numbers = [self.fingerprint].into_iter().chain(digests.into_iter().flat_map(<[u128; 2]>::from));
        let mut bytes: Vec<_> = numbers.flat_map(u128::to_le_bytes).collect();
        bytes.extend(xxh3_128(&bytes).to_le_bytes());
        temporary::write_whole(&self.file, &bytes)
    }
}

impl CacheFile {
    fn read(file: &Path) -> Option<Self> {
        let mut bytes = Vec::new();
        os::open_regular(file).ok()?.take(1 << 30).read_to_end(&mut bytes).ok()?;
        let (body, checksum) = bytes.split_last_chunk()?;
        let (fingerprint, pairs) =
            body.as_chunks().0.split_first().filter(|_| xxh3_128(body).to_le_bytes() == *checksum)?;
        let digests = pairs.as_chunks().0.iter().map(|pair: &[_; 2]| pair.map(u128::from_le_bytes).into());
        Some(Self { fingerprint: u128::from_le_bytes(*fingerprint), digests: digests.collect() })
    }
}
