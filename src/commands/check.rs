//! `check`: are the inputs legal and the answers right? Changes no test and no answer.

use std::sync::Arc;

use anyhow::Result;

use super::{Context, Exit, is_disputed, lack_of_solver, pin, shared};
use crate::base::say;
use crate::base::wording::listed;
use crate::eval::{self, Bar, Entrants, Inspection, Steps};
use crate::load::Loaded;
use crate::model::{Audit, Conclusion, Event, Job, Outcome, Selection, TestResult, Verdict, by_problem};

pub fn check(context: &Context, is_deep: bool, pins: bool) -> Result<Exit> {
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
            "{name}: the inputs may be illegal\n\
             These validators cannot run here: {validators}.\n\
             Remove them, or name the validator to run with --validator.",
            name = problem.name,
            validators = listed(&problem.rules.unrun_validators)
        )));
    }
    let mut pipeline = context.pipeline(&problems, &steps)?;
    if !is_deep {
        pipeline.known_outcomes = choices.outcomes;
    }
    let mut jobs = eval::jobs(&problems, &selection, context.shard, Entrants::Solution);
    let mut results = pipeline.run(&jobs, context.fail_fast);
    let mut audits = eval::audits(&results, context.events);
    let untaken = untaken_results(context, problems.len());
    if !untaken.is_empty() {
        audits.extend(by_problem(&untaken).map(|_| Audit::NoSolution));
        jobs.extend(untaken.iter().map(|result| result.job));
        Arc::make_mut(&mut results).extend(untaken);
    }
    if pins {
        pin::pin(context, &problems)?;
    }
    Ok(Exit::success_if(context.finish(&jobs, results, Conclusion::Check { audits }) == 0))
}

/// The tests that no problem takes are unverified. Their problems are numbered from `first`.
fn untaken_results(context: &Context, first: usize) -> Vec<TestResult> {
    let problems = shared(context.request.untaken(context.events));
    let mut results = Vec::new();
    for job in eval::jobs(&problems, &Selection::default(), context.shard, Entrants::Solution) {
        let result = TestResult {
            problem: Arc::clone(&problems[job.problem]),
            job: Job { problem: first + job.problem, ..job },
            outcome: Outcome::new(Verdict::Unverified),
        };
        context.events.emit(Event::Test(result.clone()));
        results.push(result);
    }
    results
}
