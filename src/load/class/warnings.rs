//! What is odd about a problem, and changes no mark.

use std::sync::Arc;

use crate::base::wording::listed;
use crate::base::{Message, say};
use crate::model::{Contestant, Problem};

pub fn of(problem: &Problem, class: &[Arc<Contestant>]) -> Vec<Message> {
    let mut warnings = Vec::new();
    if problem.interactor.is_none() {
        let mut empty_inputs = Vec::new();
        let mut empty_answers = Vec::new();
        for test in &problem.tests {
            if test.size == Some(0) {
                empty_inputs.push(&test.input);
            }
            if test.answer(problem.answers).path.metadata().is_ok_and(|file| file.len() == 0) {
                empty_answers.push(&test.input);
            }
        }
        if !empty_inputs.is_empty() {
            warnings.push(say!(
                "{count} {count|test has|tests have} an empty input: {inputs}",
                count = empty_inputs.len(),
                inputs = listed(empty_inputs)
            ));
        }
        if !empty_answers.is_empty() {
            warnings.push(say!(
                "{count} {count|test has|tests have} an empty answer: {inputs}",
                count = empty_answers.len(),
                inputs = listed(empty_answers)
            ));
        }
    }
    if problem.submissions.is_empty() && !class.iter().any(|contestant| contestant.is_unsettled(problem)) {
        warnings.push(say!("nobody handed in this problem"));
    }
    warnings
}
