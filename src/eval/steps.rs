//! What a command wants done to each test. Commands differ in this, and in nothing else.

use std::sync::Arc;

use super::RunCache;
use crate::store::Store;

pub struct Steps {
    /// With a seed, the inputs come from the generator and not from the folder.
    pub seed: Option<u64>,
    pub validation: Validation,
    pub inspection: Inspection,
    pub answer: AnswerSource,
    /// What the checker holds against the answer. `None` checks nothing.
    pub output: Option<OutputSource>,
    pub storage: Option<Storage>,
}

impl Steps {
    pub const CHECK: Self = Self {
        seed: None,
        validation: Validation::Full,
        inspection: Inspection::Lints,
        answer: AnswerSource::Solver,
        output: Some(OutputSource::Stored),
        storage: None,
    };

    pub const JUDGE: Self = Self {
        seed: None,
        validation: Validation::None,
        inspection: Inspection::None,
        answer: AnswerSource::Stored,
        output: Some(OutputSource::Submission),
        storage: None,
    };

    pub fn run(store: Store) -> Self {
        Self {
            seed: None,
            validation: Validation::Program,
            inspection: Inspection::None,
            answer: AnswerSource::Solver,
            output: None,
            storage: Some(Storage::Answers { store }),
        }
    }
}

/// How far to look for what is suspect. Each level includes the level before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inspection {
    None,
    /// Looks at the tests, for faults such as duplicate inputs.
    Lints,
    /// Looks at the jury's programs too.
    Deep,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Validation {
    None,
    /// Only the user's validator and description are asked. A built-in solver also takes inputs past the contest's limits.
    Program,
    Full,
}

/// Where the right answer comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AnswerSource {
    Solver,
    Stored,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum OutputSource {
    /// The test's stored answer.
    Stored,
    /// The solver's output, with the stored answer as the right one, as a package's judge has them.
    Solver,
    Submission,
}

pub enum Storage {
    Answers {
        store: Store,
    },
    /// Stores inputs too. `force` also replaces files that `gen` did not write.
    Tests {
        store: Store,
        force: bool,
        /// Other machines write other tests at the same time, so no old test may be moved away.
        is_sharded: bool,
        runs: Arc<RunCache>,
    },
}

impl Storage {
    pub fn store(&self) -> &Store {
        let (Self::Answers { store, .. } | Self::Tests { store, .. }) = self;
        store
    }

    pub fn is_forced(&self) -> bool {
        self.store().force || matches!(self, Self::Tests { force: true, .. })
    }
}
