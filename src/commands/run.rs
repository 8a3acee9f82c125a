//! `run`: writes the answer of every test.

use std::sync::Arc;

use anyhow::Result;

use super::{Context, Exit, is_disputed, lack_of_solver};
use crate::base::say;
use crate::eval::{Shard, Steps};
use crate::load::{Loaded, overwrites};
use crate::model::{Conclusion, Event, Place, Problem};
use crate::store::Store;

pub struct RunOptions {
    pub place: Place,
    pub dry_run: bool,
    pub force: bool,
}

pub fn run(context: &Context, RunOptions { place, dry_run, force }: RunOptions) -> Result<Exit> {
    let Loaded { problems, selection } = context.request.problems(context.events)?;
    context.request.untaken(context.events);
    let problems = context.without_mixed_folders(solvable(context, context.with_solutions(problems)?)?);
    let log_name = log_name(context.shard);
    overwrites::check_writes(&selection.cut_out(&problems), place, &context.request.config, &log_name)?;
    let steps = Steps::run(Store { place, writer: Arc::clone(&context.writer), force, dry_run });
    context.run_tests(Loaded { problems, selection }, &steps, Conclusion::Run { place, dry_run, log_name })
}

/// Each shard has a timing log of its own.
pub fn log_name(shard: Option<Shard>) -> String {
    shard.map_or_else(|| "timing.csv".into(), |shard| format!("timing.{shard}.csv"))
}

/// The answers of an interactive problem are the logs that its checker reads.
fn has_answers(problem: &Problem) -> bool {
    problem.interactor.is_none() || problem.checker.declared().is_some()
}

/// Leaves out the problems that have no solver. It is an error if that is all of them.
fn solvable(context: &Context, problems: Vec<Problem>) -> Result<Vec<Problem>> {
    let (solvable, others): (Vec<_>, Vec<_>) =
        problems.into_iter().partition(|problem| problem.has_solver() && has_answers(problem));
    for problem in &others {
        let lack = if has_answers(problem) {
            lack_of_solver(problem)
        } else {
            say!(
                "{name} is interactive, so its tests need no answers\n\
                 Run `inp2out check` on the same folder to try the solution.",
                name = problem.name
            )
        };
        if solvable.is_empty() && !context.request.is_for_changes() {
            return Err(lack.into());
        }
        let left_out = say!("{lack}\nThis problem is left out.", lack);
        if is_disputed(problem) {
            context.events.emit(Event::Unreadable(left_out));
        } else if has_answers(problem) {
            context.events.advise(left_out);
        } else {
            context.events.emit(Event::Note(left_out));
        }
    }
    if solvable.is_empty() {
        context.request.end_if_for_changes()?;
    }
    Ok(solvable)
}
