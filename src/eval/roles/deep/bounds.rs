//! Asks a testlib validator which of its bounds each input reaches.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::base::sync::lock;
use crate::base::{Message, say};
use crate::eval::roles::validator::Validator;
use crate::model::{Advice, Problem, Test};

/// By the subtask, or `None` for the whole problem, and then by the name of the variable.
#[derive(Default)]
pub struct Bounds(Mutex<BTreeMap<Option<usize>, BTreeMap<String, Reached>>>);

#[derive(Default)]
struct Reached {
    least: bool,
    largest: bool,
}

impl Bounds {
    pub fn note(&self, validator: &Validator, problem: &Problem, test: &Test) {
        let mut subtasks: Vec<_> = test.membership.subtasks().map(Some).collect();
        if problem.subtasks.is_empty() {
            subtasks.push(None);
        }
        for subtask in subtasks {
            let (_, run) = problem.validations(None, subtask.into_iter()).swap_remove(0);
            let log = validator.overview(test.into(), run.args).unwrap_or_default();
            let mut all = lock(&self.0);
            // A line is `"n": min-value-hit max-value-hit`, with either word or none.
            for (name, hits) in log.lines().filter_map(|line| line.strip_prefix('"')?.rsplit_once("\":")) {
                let reached = all.entry(subtask).or_default().entry(name.to_owned()).or_default();
                reached.least |= hits.contains("min-value-hit");
                reached.largest |= hits.contains("max-value-hit");
            }
        }
    }

    pub fn advice(&self, problem: &Problem) -> Vec<Advice> {
        let name = &problem.name;
        let mut advice = Vec::new();
        for (subtask, variables) in lock(&self.0).iter() {
            let mut lines = vec![match subtask.map(|index| &problem.subtasks[index].name) {
                Some(subtask) => {
                    say!("{name}: the tests of the subtask {subtask} miss some bounds", name, subtask)
                }
                None => say!("{name}: the tests miss some bounds", name),
            }];
            for (variable, reached) in variables {
                if !reached.least {
                    lines.push(say!("No test reaches the least `{variable}`.", variable));
                }
                if !reached.largest {
                    lines.push(say!("No test reaches the largest `{variable}`.", variable));
                }
            }
            if lines.len() > 1 {
                advice.push(Message::lines(lines).into());
            }
        }
        advice
    }
}
