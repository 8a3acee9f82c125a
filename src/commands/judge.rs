//! `judge`: which programs pass which tests?

use anyhow::{Result, bail};

use super::{Context, Exit, shared};
use crate::base::wording::printable;
use crate::eval::{self, Steps};
use crate::model::{Conclusion, Submission};

pub fn judge(context: &Context) -> Result<Exit> {
    let mut problems = context.request.problems(context.events)?;
    // Where no program is named, the solution is judged.
    problems
        .iter_mut()
        .filter(|problem| !problem.submissions.is_empty())
        .for_each(|problem| problem.candidates.clear());
    let mut problems = context.with_solutions(problems)?;
    for problem in problems.iter_mut().filter(|problem| problem.evidence.is_some()) {
        problem.submissions.extend(problem.solution.clone().map(Submission::passing));
    }
    let mut problems = shared(problems);
    problems.retain(|problem| !problem.submissions.is_empty());
    if problems.is_empty() {
        bail!("there is no program to judge; name each with --program, or in a [[problem.program]]");
    }
    for problem in &problems {
        let asked =
            problem.subtasks.iter().find(|subtask| Some(&subtask.name) == context.request.subtask.as_ref());
        if let Some(subtask) = asked.filter(|subtask| !subtask.needs.is_empty()) {
            let (problem, name) = (printable(&problem.name), printable(&subtask.name));
            context.events.advise(format!(
                "{problem}: the subtasks that {name} needs are not run, and count as passed"
            ));
        }
    }
    let pipeline = context.pipeline(&problems, &Steps::JUDGE)?;
    let jobs = eval::jobs(&problems, context.shard, true);
    pipeline.require_current_answers(&jobs)?;
    let results = pipeline.run(&jobs, context.fail_fast);
    let scores =
        eval::scores(&results, context.shard.is_none() && results.len() == jobs.len(), context.events);
    let time_limits = eval::time_limits(&results, &scores);
    let ranking = eval::ranking(&problems, &[], &scores, &results);
    let exit = Exit::success_if(scores.iter().all(|score| score.is_as_expected));
    context.finish(&jobs, results, Conclusion::Judge { scores, time_limits, ranking });
    Ok(exit)
}
