//! The judges' verdicts in ours, which are finer.

use crate::model::Verdict::{self, *};
use crate::model::{Expectation, Rule};

pub const WRONG: &[Verdict] = &[WrongAnswer, NoOutput];
pub const SLOW: &[Verdict] = &[TimeLimit];
pub const CRASH: &[Verdict] = &[Crashed, MemoryLimit, OutputLimit];
pub const FAILURE: &[Verdict] = &[WrongAnswer, NoOutput, TimeLimit, Crashed, MemoryLimit, OutputLimit];

/// Some test gets one of `verdicts`, whatever the others get.
pub fn some(verdicts: &[Verdict]) -> Expectation {
    Expectation(vec![Rule::new(None, verdicts.to_vec())])
}

/// No test fails in another way.
pub fn at_worst(verdicts: &[Verdict]) -> Expectation {
    Expectation(vec![Rule {
        subtask: None,
        verdicts: [&[Ok], verdicts].concat(),
        also_allowed: Some(Vec::new()),
    }])
}
