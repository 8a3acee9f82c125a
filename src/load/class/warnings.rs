//! What is odd about a problem, and changes no mark.

use std::path::Path;
use std::sync::Arc;

use crate::base::wording::listed;
use crate::base::{Message, say};
use crate::model::{Contestant, Problem, Test};

pub fn of(problem: &Problem, class: &[Arc<Contestant>]) -> Vec<Message> {
    let mut warnings = Vec::new();
    let mut warn = |is_amiss: &dyn Fn(&Test) -> bool, explain: fn(usize, Message) -> Message| {
        let inputs: Vec<_> =
            problem.tests.iter().filter(|test| is_amiss(test)).map(|test| &test.input).collect();
        if !inputs.is_empty() {
            warnings.push(explain(inputs.len(), listed(inputs)));
        }
    };
    if problem.interactor.is_none() {
        warn(&|test| test.size == Some(0), |count, inputs| {
            say!("{count} {count|test|tests} with an empty input: {inputs}", count, inputs)
        });
        let is_empty = |file: &Path| file.metadata().is_ok_and(|file| file.len() == 0);
        warn(&|test| is_empty(&test.answer(problem.answers).path), |count, inputs| {
            say!("{count} {count|test|tests} with an empty answer: {inputs}", count, inputs)
        });
    }
    if problem.submissions.is_empty() && !class.iter().any(|contestant| contestant.is_unsettled(problem)) {
        warnings.push(say!("nobody handed it in"));
    }
    warnings
}
