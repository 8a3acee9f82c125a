//! The jobs of a command, and the part of them that one machine takes.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::base::{Message, say};
use crate::model::{Entrant, Job, Problem, Selection};

/// Whose work a command is about.
#[derive(Clone, Copy)]
pub enum Entrants {
    Solution,
    Submissions,
}

/// A job for each entrant on each selected test of the shard.
pub fn jobs(
    problems: &[Arc<Problem>],
    selection: &Selection,
    shard: Option<Shard>,
    entrants: Entrants,
) -> Vec<Job> {
    let mut jobs = Vec::new();
    let mut dealt = 0;
    for (index, problem) in problems.iter().enumerate() {
        let mut tests = Vec::new();
        for test in selection.positions(problem) {
            if shard.is_none_or(|shard| shard.takes(dealt)) {
                tests.push(test);
            }
            dealt += 1;
        }
        if problem.is_stopped() {
            continue;
        }
        let entrants = match entrants {
            Entrants::Solution => vec![Entrant::Solution],
            Entrants::Submissions => {
                (0..problem.submissions.len()).map(|place| problem.entrant(place)).collect()
            }
        };
        for entrant in entrants {
            jobs.extend(tests.iter().map(|&test| Job { problem: index, test, entrant }));
        }
    }
    jobs
}

/// One of several disjoint parts of the tests.
#[derive(Clone, Copy)]
pub struct Shard {
    /// Counted from 1.
    part: usize,
    parts: usize,
}

impl Shard {
    /// Tests are dealt out in turn, so that each part gets small and large ones.
    fn takes(self, index: usize) -> bool {
        index % self.parts + 1 == self.part
    }
}

impl FromStr for Shard {
    type Err = Message;

    fn from_str(text: &str) -> Result<Self, Message> {
        if let Some((part, parts)) = text.split_once('/')
            && let Ok(part) = part.parse()
            && let Ok(parts) = parts.parse()
            && (1..=parts).contains(&part)
        {
            return Ok(Self { part, parts });
        }
        Err(say!("expected K/N with K from 1 to N, such as 1/4"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-of-{}", self.part, self.parts)
    }
}
