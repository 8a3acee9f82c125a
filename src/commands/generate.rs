//! `gen`: writes the planned tests, and their answers.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::{Context, Exit, lack_of_solver};
use crate::eval::{AnswerSource, Scrutiny, Steps, Storage, Validation};
use crate::load::{PlanFlags, overwrites};
use crate::model::{Conclusion, Place};
use crate::store::Store;

pub struct GenOptions {
    pub plan: PlanFlags,
    pub seed: u64,
    pub dry_run: bool,
    pub force: bool,
}

pub fn generate(context: &Context, GenOptions { plan, seed, dry_run, force }: GenOptions) -> Result<Exit> {
    let problems = context.with_solutions(context.request.planned_problems(&plan, context.events)?)?;
    if let Some(problem) = problems.iter().find(|problem| !problem.has_solver()) {
        bail!(lack_of_solver(problem));
    }
    overwrites::check_writes(&problems, Place::Beside, &context.request.config, "")?;
    let store = Store { place: Place::Beside, backups: Arc::clone(&context.backups), force: false, dry_run };
    let steps = Steps {
        seed: Some(seed),
        validation: Validation::Full,
        scrutiny: Scrutiny::None,
        answer: AnswerSource::Solver,
        output: None,
        storage: Some(Storage::Tests { store, force, is_sharded: context.shard.is_some() }),
    };
    context.run_tests(problems, &steps, Conclusion::Gen { dry_run })
}
