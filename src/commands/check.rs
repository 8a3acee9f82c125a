//! `check`: are the inputs legal and the answers right? Changes nothing.

use anyhow::Result;

use super::{Context, Exit, is_disputed, lack_of_solver, shared};
use crate::base::say;
use crate::base::wording::listed;
use crate::eval::{self, Bar, Entrants, Inspection, Steps};
use crate::load::Loaded;
use crate::model::{Conclusion, Event};

pub fn check(context: &Context, is_deep: bool) -> Result<Exit> {
    let steps =
        Steps { inspection: if is_deep { Inspection::Deep } else { Inspection::Lints }, ..Steps::CHECK };
    let Loaded { problems, selection } = context.request.problems(context.events)?;
    let choices = eval::choose(&problems, Bar::MoreThanHalf, &context.session)?;
    let problems = shared(context.without_mixed_folders(choices.applied_to(problems)));
    for problem in problems.iter().filter(|problem| is_disputed(problem)) {
        context.events.emit(Event::Unreadable(lack_of_solver(problem)));
    }
    for problem in problems.iter().filter(|problem| !problem.rules.unrun_validators.is_empty()) {
        context.events.emit(Event::Unreadable(say!(
            "{name}: the inputs may be illegal, since these validators cannot be run here: {validators}; remove them, \
             or name the one to run with --validator",
            name = problem.name,
            validators = listed(&problem.rules.unrun_validators)
        )));
    }
    let mut pipeline = context.pipeline(&problems, &steps)?;
    if !is_deep {
        pipeline.known_outcomes = choices.outcomes;
    }
    let jobs = eval::jobs(&problems, &selection, context.shard, Entrants::Solution);
    let results = pipeline.run(&jobs, context.fail_fast);
    let audits = eval::audits(&results, context.events);
    Ok(Exit::success_if(context.finish(&jobs, results, Conclusion::Check { audits }) == 0))
}
