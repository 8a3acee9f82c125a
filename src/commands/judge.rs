//! `judge`: which programs pass which tests?

use anyhow::Result;

use super::{Context, Exit, shared};
use crate::base::{fail, say};
use crate::eval::{self, Entrants, Steps};
use crate::load::Loaded;
use crate::model::{Conclusion, Event, Problem, Submission};

pub fn judge(context: &Context) -> Result<Exit> {
    let needs_consent = |problem: &Problem| {
        problem.judges_package_programs || problem.submissions.is_empty() && problem.can_try_candidates()
    };
    let Loaded { problems, mut selection } = context.settled_problems(needs_consent)?;
    context.request.untaken(context.events);
    let mut problems = with_programs(context, problems)?;
    context.session.score_submissions();
    eval::work_out_time_limits(&mut problems, &context.session)?;
    let problems = shared(problems);
    if let Some(name) = &context.request.subtask {
        selection.add_needed(&problems, name);
    }
    for problem in &problems {
        for (file, what) in &problem.rules.unchecked {
            if problem.submissions.iter().any(|submission| submission.program.file == *file) {
                context.events.emit(Event::Unreadable(say!(
                    "cannot check what the package expects of {file}: {what}\n\
                     Remove that from the package, or give an `expect` in a [[problem.program]].",
                    file,
                    what
                )));
            }
        }
    }
    let pipeline = context.pipeline(&problems, &Steps::JUDGE)?;
    let jobs = eval::jobs(&problems, &selection, context.shard, Entrants::Submissions);
    let results = pipeline.run(&jobs, context.fail_fast);
    let scores = eval::scores(&results, context.events);
    let time_limits = eval::time_limits(&results, &scores);
    let ranking = eval::ranking(&problems, &selection, &[], &scores, &results);
    let exit = Exit::success_if(scores.iter().all(|score| score.is_as_expected));
    context.finish(&jobs, results, Conclusion::Judge { scores, time_limits, ranking });
    Ok(exit)
}

/// Keeps the problems that have a program to judge. Where none is named, the solution among the candidates is judged.
fn with_programs(context: &Context, mut problems: Vec<Problem>) -> Result<Vec<Problem>> {
    for problem in &mut problems {
        if !problem.submissions.is_empty() {
            problem.candidates.clear();
        }
    }
    let mut problems = context.with_solutions(problems)?;
    for problem in &mut problems {
        if problem.evidence.is_some()
            && let Some(solution) = &problem.solution
        {
            problem.submissions.push(Submission::passing(solution.clone()));
        }
    }
    problems.retain(|problem| !problem.submissions.is_empty());
    if problems.is_empty() {
        context.request.end_if_for_changes()?;
        fail!(
            "there is no program to judge\n\
             Name each program with --program, or in a [[problem.program]] of the config."
        );
    }
    Ok(problems)
}
