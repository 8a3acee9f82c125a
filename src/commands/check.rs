//! `check`: are the inputs legal and the answers right? Changes nothing.

use anyhow::Result;

use super::{Context, Exit, shared};
use crate::eval::{self, Bar, Steps};
use crate::model::Conclusion;

pub fn check(context: &Context) -> Result<Exit> {
    let steps = Steps::CHECK;
    let mut problems = context.request.problems(context.events)?;
    let findings = eval::choose(&mut problems, Bar::MoreThanHalf, &context.session)?;
    let problems = shared(problems);
    let (mut pipeline, jobs) =
        (context.pipeline(&problems, &steps)?, eval::jobs(&problems, context.shard, false));
    pipeline.findings = findings;
    let results = pipeline.run(&jobs, context.fail_fast);
    let audits = eval::audits(&results, context.events);
    Ok(Exit::success_if(context.finish(&jobs, results, Conclusion::Check { audits }) == 0))
}
