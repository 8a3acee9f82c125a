//! The groups of a plan whose inputs come from the problem's description.

use anyhow::{Context, Result};

use crate::base::{Message, ToMessage, fail, say};
use crate::description::{Series, SeriesPlan};
use crate::model::{Failure, Problem, Verdict};

/// The series of the group at `position` in the plan. A stress test may leave the largest sizes alone.
pub fn series(
    problem: &Problem,
    position: usize,
    seed: u64,
    first_stream: usize,
    is_stress: bool,
) -> Result<Series> {
    let name = &problem.name;
    let group = &problem.plan[position];
    if !group.args.is_empty() {
        fail!(
            "{name} has no generator to take arguments\n\
             Its tests come from its description, so give them `constraints` instead.",
            name
        );
    }
    let subtask = problem.subtasks.iter().position(|subtask| Some(&subtask.name) == group.subtask.as_ref());
    let earlier =
        problem.subtasks[..subtask.unwrap_or(0)].iter().filter_map(|subtask| subtask.description.clone());
    let mut skip = 0;
    for other in problem.plan[..position].iter().filter(|other| problem.is_described(other)) {
        if other.subtask == group.subtask
            && other.description == group.description
            && other.is_sample == group.is_sample
        {
            skip += other.count;
        }
    }
    let plan = SeriesPlan {
        description: problem.description_of(group).expect("a described group has a description").clone(),
        earlier: earlier.collect(),
        skip,
        count: group.count,
        is_sample: group.is_sample,
        seed,
        first_stream: first_stream as u64,
    };
    let series = Series::new(plan)
        .and_then(|series| if is_stress { Ok(series) } else { series.require_storable().map(|()| series) });
    series.with_context(|| match &group.subtask {
        Some(subtask) => say!("{name}, subtask {subtask}", name, subtask),
        None => name.to_message(),
    })
}

pub fn failure(message: Message) -> Failure {
    Failure::new(Verdict::NoOutput, message)
}
