//! `grade`: the marks of a class.

use std::path::Path;

use anyhow::Result;

use super::{Context, Exit, shared};
use crate::eval::{self, Entrants, Steps};
use crate::load::{Loaded, class};
use crate::model::{Conclusion, Problem, TestResult};
use crate::os;
use crate::program::{Sandbox, consent, require_sandbox};

pub fn grade(mut context: Context, contestants: &Path) -> Result<Exit> {
    // This measures the machine, so it comes before any other work.
    os::are_cores_apart();
    let contestants = &*context.request.class_in(contestants);
    context.request.discover(contestants, context.events)?;
    let may_run = |problems: &[Problem]| {
        context.session.require_consent()?;
        if context.session.sandbox != Sandbox::Off && !consent::is_given() {
            require_sandbox(problems.iter().map(|problem| &*problem.dir).chain([contestants]))?;
        }
        Ok(())
    };
    let (Loaded { problems, mut selection }, class) =
        class::load(contestants, &context.request, may_run, context.events)?;
    let mut problems = context.settle(problems, &selection)?;
    context.session.score_submissions();
    eval::work_out_time_limits(&mut problems, &context.session)?;
    let problems = shared(problems);
    if let Some(name) = &context.request.subtask {
        selection.add_needed(&problems, name);
    }
    let pipeline = context.pipeline(&problems, &Steps::JUDGE)?;
    let jobs = eval::jobs(&problems, &selection, context.shard, Entrants::Submissions);
    let results = pipeline.run(&jobs, false);
    let is_whole = context.shard.is_none()
        && problems.iter().all(|problem| selection.is_whole(problem))
        && results.len() == jobs.len();
    let mut scores = eval::scores(&results, context.events);
    for score in &mut scores {
        score.compiler = pipeline.compiler_of(results[score.results.start].job);
    }
    let ranking = eval::ranking(&problems, &selection, &class, &scores, &results);
    let reports = context.request.config.out.join("reports");
    let exit = Exit::success_if(!results.iter().any(TestResult::is_ungraded));
    context.finish(&jobs, results, Conclusion::Grade { scores, ranking, is_whole, reports });
    Ok(exit)
}
