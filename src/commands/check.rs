//! `check`: are the inputs legal and the answers right? Changes nothing.

use anyhow::Result;

use super::{Context, Exit};
use crate::eval::{AnswerSource, OutputSource, Steps, Validation};
use crate::model::Conclusion;

pub fn check(context: &Context) -> Result<Exit> {
    let steps = Steps {
        seed: None,
        validation: Validation::Full,
        lints: true,
        answer: AnswerSource::Solver,
        output: Some(OutputSource::Stored),
        storage: None,
    };
    context.run_tests(context.request.problems(context.events)?, &steps, Conclusion::Check)
}
