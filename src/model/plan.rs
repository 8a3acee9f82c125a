//! The plan of a problem's tests.

use std::path::PathBuf;
use std::sync::Arc;

use super::ProgramSpec;
use crate::description::Description;

const SEED: &str = "{seed}";
const NUMBER: &str = "{n}";

/// Tests that have one source.
#[derive(Clone, Debug, PartialEq)]
pub struct TestGroup {
    pub source: InputSource,
    /// Runs of the generator. A text or a file counts as one.
    pub count: usize,
    /// Nobody chose `count`, so one run is enough if it gives many tests.
    pub has_default_count: bool,
    /// `{seed}` and `{n}` may stand anywhere in an argument.
    pub args: Vec<String>,
    /// The seed follows the arguments, unless it is among them.
    pub adds_seed: bool,
    /// How many tests each run gives, once `gen` has found that out. Empty for one each.
    pub tests_per_run: Vec<usize>,
    /// The name of the subtask that the tests are in.
    pub subtask: Option<String>,
    pub is_sample: bool,
    /// If the group has constraints: the description of its subtask or its problem, with them.
    pub description: Option<Arc<Description>>,
    /// With no plan in the config: the number of tests that the subtasks share.
    pub share_of: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum InputSource {
    /// `None` is the problem's generator.
    Generator(Option<ProgramSpec>),
    Text(String),
    File(PathBuf),
}

impl TestGroup {
    /// Runs of the problem's generator.
    pub fn runs(count: usize, args: Vec<String>) -> Self {
        Self {
            source: InputSource::Generator(None),
            count,
            has_default_count: false,
            args,
            adds_seed: true,
            tests_per_run: Vec::new(),
            subtask: None,
            is_sample: false,
            description: None,
            share_of: None,
        }
    }

    pub fn tests(&self) -> usize {
        if self.tests_per_run.is_empty() { self.count } else { self.tests_per_run.iter().sum() }
    }

    pub fn is_generated(&self) -> bool {
        matches!(self.source, InputSource::Generator(_))
    }

    pub fn own_generator(&self) -> Option<&ProgramSpec> {
        let InputSource::Generator(program) = &self.source else { return None };
        program.as_ref()
    }

    /// Tells whether it bears on what its tests are worth.
    pub fn affects_points(&self) -> bool {
        self.is_sample || self.subtask.is_some()
    }

    /// The arguments of a run, counted from 0, with the seed still left open.
    pub fn args_of(&self, run: usize) -> Vec<String> {
        self.args.iter().map(|word| word.replace(NUMBER, &(run + 1).to_string())).collect()
    }

    /// What a generator program is given for `args`.
    pub fn with_seed(&self, args: &[String], seed: u32) -> Vec<String> {
        let mut words: Vec<_> = args.iter().map(|word| word.replace(SEED, &seed.to_string())).collect();
        if self.adds_seed && !args.iter().any(|word| word.contains(SEED)) {
            words.push(seed.to_string());
        }
        words
    }
}
