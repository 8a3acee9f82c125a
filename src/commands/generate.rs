//! `gen`: writes the planned tests, and their answers.

use std::sync::Arc;

use anyhow::Result;

use super::{Context, Exit, lack_of_solver};
use crate::eval::{self, AnswerSource, Bar, Inspection, Steps, Storage, Validation};
use crate::load::{Loaded, PlanFlags, Planned, overwrites};
use crate::model::{Conclusion, Place, Problem};
use crate::store::Store;

pub struct GenOptions {
    pub plan: PlanFlags,
    pub seed: u64,
    pub dry_run: bool,
    pub force: bool,
}

pub fn generate(context: &Context, GenOptions { plan, seed, dry_run, force }: GenOptions) -> Result<Exit> {
    let store = Store { place: Place::Beside, writer: Arc::clone(&context.writer), force: false, dry_run };
    let steps = Steps {
        seed: Some(seed),
        validation: Validation::Full,
        inspection: Inspection::None,
        answer: AnswerSource::Solver,
        output: None,
        storage: Some(Storage::Tests {
            store,
            force,
            is_sharded: context.shard.is_some(),
            runs: Arc::default(),
        }),
    };
    let count_tests = |problems: &mut [Problem]| {
        require_solvers(problems.iter().filter(|problem| problem.candidates.is_empty()))?;
        if problems.iter().any(|problem| !problem.candidates.is_empty()) {
            context.session.require_consent()?;
        }
        eval::count_tests(problems, seed, &steps, &context.session)
    };
    let Planned { loaded, on_disk } = context.request.planned_problems(&plan, count_tests, context.events)?;
    let problems = eval::choose(&on_disk, Bar::Every, &context.session)?.applied_to(loaded.problems);
    require_solvers(problems.iter())?;
    overwrites::check_writes(
        &loaded.selection.cut_out(&problems),
        Place::Beside,
        &context.request.config,
        "",
    )?;
    context.run_tests(Loaded { problems, ..loaded }, &steps, Conclusion::Gen { dry_run })
}

fn require_solvers<'a>(mut problems: impl Iterator<Item = &'a Problem>) -> Result<()> {
    match problems.find(|problem| !problem.has_solver()) {
        Some(problem) => Err(lack_of_solver(problem).into()),
        None => Ok(()),
    }
}
