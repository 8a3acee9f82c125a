//! `run`: writes the answer of every test.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Context, Exit, lack_of_solver};
use crate::base::wording::printable;
use crate::eval::{AnswerSource, Scrutiny, Shard, Steps, Storage, Validation};
use crate::load::overwrites;
use crate::model::{Conclusion, Place, Problem};
use crate::store::Store;

pub struct RunOptions {
    pub place: Place,
    pub dry_run: bool,
    pub force: bool,
}

pub fn run(context: &Context, RunOptions { place, dry_run, force }: RunOptions) -> Result<Exit> {
    let (problems, log_name) = (solvable_problems(context)?, log_name(context.shard));
    overwrites::check_writes(&problems, place, &context.request.config, &log_name)?;
    let store = Store { place, backups: Arc::clone(&context.backups), force, dry_run };
    let steps = Steps {
        seed: None,
        validation: Validation::Program,
        scrutiny: Scrutiny::None,
        answer: AnswerSource::Solver,
        output: None,
        storage: Some(Storage::Answers { store }),
    };
    context.run_tests(problems, &steps, Conclusion::Run { place, dry_run, log_name })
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
fn solvable_problems(context: &Context) -> Result<Vec<Problem>> {
    let (solvable, others): (Vec<_>, Vec<_>) = context
        .with_solutions(context.request.problems(context.events)?)?
        .into_iter()
        .partition(|problem| problem.has_solver() && has_answers(problem));
    let lack = |problem: &Problem| match has_answers(problem) {
        true => lack_of_solver(problem),
        false => format!(
            "{} is interactive, and its tests need no answers; `inp2out check` plays them",
            printable(&problem.name)
        ),
    };
    for lack in others.iter().map(lack) {
        ensure!(!solvable.is_empty(), lack);
        context.events.advise(format!("{lack}. It is left out"));
    }
    Ok(solvable)
}
