//! Remembers which answers are up to date.
//!
//! For each test it holds one *proof*: a hash of the input, the answer on disk, and all that made
//! the one from the other. A file is a list of 16-byte numbers: the maker that wrote it last, then
//! pairs of a test and its proof, then a checksum. One that does not add up counts as empty.

use std::collections::HashMap;
use std::hash::Hash;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_128;

use super::{Place, Test, TestSet, temporary};
use crate::config::paths::folder_of;
use crate::os;
use crate::text::{content_hash, hash_of};

pub struct Cache {
    file: PathBuf,
    place: Place,
    /// Stands for the programs and the limits.
    maker: u128,
    known: Contents,
    learned: Mutex<Vec<(u128, u128)>>,
}

#[derive(Default)]
struct Contents {
    maker: u128,
    proofs: HashMap<u128, u128>,
}

impl Cache {
    pub fn load(state: &Path, set: &TestSet, place: Place, maker: impl Hash) -> Self {
        let name = hash_of((&set.problem.name, place == Place::Beside));
        let file = state.join("cache").join(format!("{name:032x}"));
        let maker = hash_of((env!("CARGO_PKG_VERSION"), maker));
        Self {
            known: Contents::read(&file).unwrap_or_default(),
            file,
            place,
            maker,
            learned: Mutex::default(),
        }
    }

    /// Tells whether some tests may be up to date.
    pub fn knows_maker(&self) -> bool {
        self.known.maker == self.maker
    }

    /// `input` is a hash of the test's input and its limits.
    pub fn is_up_to_date(&self, test: &Test, input: u128) -> bool {
        let known = self.known.proofs.get(&hash_of(&test.below));
        known.is_some_and(|&known| self.proof(test, input) == Some(known))
    }

    /// Vouches for the answer that is now on disk.
    pub fn remember(&self, test: &Test, input: u128) {
        if let Some(proof) = self.proof(test, input) {
            self.learned.lock().unwrap_or_else(PoisonError::into_inner).push((hash_of(&test.below), proof));
        }
    }

    fn proof(&self, test: &Test, input: u128) -> Option<u128> {
        let answer = content_hash(test.answer(self.place)).ok()?;
        Some(hash_of((self.maker, input, answer)))
    }

    /// Adds to what is on disk by now, which other shards may have written.
    pub fn save(&self) -> io::Result<()> {
        let learned = self.learned.lock().unwrap_or_else(PoisonError::into_inner);
        if learned.is_empty() {
            return Ok(());
        }
        std::fs::create_dir_all(folder_of(&self.file))?;
        let _turn = os::lock_folder(folder_of(&self.file))?;
        let mut proofs = Contents::read(&self.file).unwrap_or_default().proofs;
        proofs.extend(learned.iter().copied());
        let numbers = [self.maker].into_iter().chain(proofs.into_iter().flat_map(<[u128; 2]>::from));
        let mut bytes: Vec<_> = numbers.flat_map(u128::to_le_bytes).collect();
        bytes.extend(xxh3_128(&bytes).to_le_bytes());
        temporary::write_whole(&self.file, &bytes)
    }
}

impl Contents {
    fn read(file: &Path) -> Option<Self> {
        let mut bytes = Vec::new();
        os::open_regular(file).ok()?.take(1 << 30).read_to_end(&mut bytes).ok()?;
        let (body, checksum) = bytes.split_last_chunk()?;
        let (maker, pairs) =
            body.as_chunks().0.split_first().filter(|_| xxh3_128(body).to_le_bytes() == *checksum)?;
        let proofs = pairs.as_chunks().0.iter().map(|pair: &[_; 2]| pair.map(u128::from_le_bytes).into());
        Some(Self { maker: u128::from_le_bytes(*maker), proofs: proofs.collect() })
    }
}
