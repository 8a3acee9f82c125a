//! `check`: are the inputs legal and the answers right? Changes nothing.

use anyhow::Result;

use super::{Context, Exit, shared};
use crate::eval::{self, Bar, Scrutiny, Steps};
use crate::model::Conclusion;

pub fn check(context: &Context, is_deep: bool) -> Result<Exit> {
    let steps = Steps { scrutiny: if is_deep { Scrutiny::Deep } else { Scrutiny::Lints }, ..Steps::CHECK };
    let mut problems = context.request.problems(context.events)?;
    let findings = eval::choose(&mut problems, Bar::MoreThanHalf, &context.session)?;
    let problems = shared(problems);
    let (mut pipeline, jobs) =
        (context.pipeline(&problems, &steps)?, eval::jobs(&problems, context.shard, false));
    if !is_deep {
        pipeline.findings = findings;
    }
    let results = pipeline.run(&jobs, context.fail_fast);
    let audits = eval::audits(&results, context.events);
    Ok(Exit::success_if(context.finish(&jobs, results, Conclusion::Check { audits }) == 0))
}
