//! The jobs of a command, and the part of them that one machine takes.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::model::Entrant;
use crate::model::{Job, Problem};

/// A job for each test of the shard or, `per_submission`, one for each submission on each test.
pub fn jobs(problems: &[Arc<Problem>], shard: Option<Shard>, per_submission: bool) -> Vec<Job> {
    let (mut jobs, mut earlier_tests) = (Vec::new(), 0);
    for (index, problem) in problems.iter().enumerate() {
        let tests = (0..problem.tests.len())
            .filter(|test| shard.is_none_or(|shard| shard.takes(earlier_tests + test)));
        let submissions =
            if per_submission { (0..problem.submissions.len()).map(Some).collect() } else { vec![None] };
        for submission in submissions {
            jobs.extend(tests.clone().map(|test| Job {
                problem: index,
                test,
                entrant: submission.map_or(Entrant::Solution, |place| problem.entrant(place)),
            }));
        }
        earlier_tests += problem.tests.len();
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
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
        match numbers {
            Some((part, parts)) if (1..=parts).contains(&part) => Ok(Self { part, parts }),
            _ => Err("expected K/N with K from 1 to N, such as 1/4"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-of-{}", self.part, self.parts)
    }
}
