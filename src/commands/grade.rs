//! `grade`: the marks of a class.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::{Context, Exit, shared};
use crate::eval::{self, Steps};
use crate::load::class;
use crate::model::{Conclusion, Problem, TestResult};
use crate::program::{Sandbox, require_sandbox};

pub fn grade(mut context: Context, contestants: &Path) -> Result<Exit> {
    context.request.discover(contestants, context.events)?;
    let (mut problems, out) = (context.request.problems(context.events)?, &context.request.config.out);
    if context.session.sandbox != Sandbox::Off {
        require_sandbox(problems.iter().map(|problem| &*problem.dir).chain([contestants]))?;
    }
    let class = class::hand_in(contestants, &mut problems, &context.request, context.events)?;
    let problems = shared(problems);
    let pipeline = context.pipeline(&problems, &Steps::JUDGE)?;
    let jobs = eval::jobs(&problems, context.shard, true);
    pipeline.require_current_answers(&jobs)?;
    let results = pipeline.run(&jobs, false);
    let is_part = |problem: &Arc<Problem>| {
        problem.whole.as_ref().is_some_and(|whole| whole.tests.len() > problem.tests.len())
    };
    let is_whole = context.shard.is_none() && !problems.iter().any(is_part) && results.len() == jobs.len();
    let scores = eval::scores(&results, is_whole, context.events);
    let ranking = eval::ranking(&problems, &class, &scores, &results);
    let exit = Exit::success_if(!results.iter().any(TestResult::is_ungraded));
    context.finish(
        &jobs,
        results,
        Conclusion::Grade { scores, ranking, is_whole, reports: out.join("reports") },
    );
    Ok(exit)
}
