//! Holds the stored answers against the solution, before they leave in a package.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use rayon::prelude::*;

use super::driver::Next;
use super::{Inspection, OutputSource, Pipeline, Session, Steps, Validation};
use crate::base::sync::{into_inner, lock};
use crate::base::{Message, interrupt, say};
use crate::model::{CheckerSpec, Doubt, Evidence, Job, Outcome, Place, Problem, Test, Verdict};
use crate::store::timings::LoggedRuns;
use crate::store::{Store, Writer};
use crate::text::{self, Readable};

/// Fails on an answer that the solution rejects, or that a failed run left behind.
///
/// Returns, by the index of a problem, why its solution could not be asked on this machine.
pub fn confirm_answers(
    problems: &[Arc<Problem>],
    jobs: &[Job],
    session: &Session,
    writer: &Arc<Writer>,
) -> Result<BTreeMap<usize, Message>> {
    let mut open = Vec::new();
    for of_problem in jobs.chunk_by(|a, b| a.problem == b.problem) {
        let problem = &problems[of_problem[0].problem];
        // A built-in checker, or the trial of a candidate, has seen every answer already.
        if matches!(*problem.checker, CheckerSpec::Builtin(_))
            || matches!(problem.evidence, Some(Evidence::For { .. }))
        {
            continue;
        }
        if problem.solution.is_some() {
            open.extend_from_slice(of_problem);
        } else {
            require_none_left_behind(problem)?;
        }
    }
    if open.is_empty() {
        return Ok(BTreeMap::new());
    }
    for place in [Place::Out, Place::Beside] {
        let steps = Steps::run(Store { place, writer: Arc::clone(writer), force: false, dry_run: true });
        let run = Pipeline::new(problems, &steps, session)?;
        let is_made_by_run = |job: Job| {
            let problem = &problems[job.problem];
            has_same_answers(&problem.tests[job.test], place, problem.answers) && run.is_cached(job)
        };
        open = open.into_par_iter().filter(|&job| !is_made_by_run(job)).collect();
    }
    ask_solution(problems, &open, session)
}

fn has_same_answers(test: &Test, first: Place, second: Place) -> bool {
    let is_same = |test: &Test| text::same_bytes(test.answer(first).reader()?, test.answer(second).reader()?);
    first == second || test.each_output().all(|test| is_same(test).unwrap_or(false))
}

fn ask_solution(
    problems: &[Arc<Problem>],
    jobs: &[Job],
    session: &Session,
) -> Result<BTreeMap<usize, Message>> {
    let is_unasked = |outcome: &Outcome| {
        matches!(outcome.verdict, Verdict::CompileError | Verdict::IoError | Verdict::CheckerError)
    };
    let steps = Steps {
        validation: Validation::None,
        inspection: Inspection::None,
        output: Some(OutputSource::Solver),
        ..Steps::CHECK
    };
    let failures = Mutex::new(BTreeMap::new());
    Pipeline::new(problems, &steps, session)?.try_out(jobs, |index, outcome| {
        if !outcome.verdict.is_failure() {
            return Next::GoOn;
        }
        let next = if is_unasked(&outcome) { Next::GoOn } else { Next::EndAt(index) };
        lock(&failures).insert(index, outcome);
        next
    });
    interrupt::check()?;
    let mut unasked = BTreeMap::new();
    for (index, outcome) in into_inner(failures) {
        let job = jobs[index];
        let problem = &problems[job.problem];
        let finding = say!(
            "the solution does not confirm the test {input}: {verdict}: {reason}",
            input = problem.tests[job.test].input,
            verdict = outcome.verdict,
            reason = outcome.message().unwrap_or(Message::verbatim(""))
        );
        if !is_unasked(&outcome) {
            let remedy = say!(
                "Run `inp2out check` on the same folder to see every such test.\n\
                 If the solution is wrong, name another one with --solution."
            );
            return Err(Doubt { finding, remedy }.into());
        }
        unasked.entry(job.problem).or_insert(finding);
    }
    Ok(unasked)
}

fn require_none_left_behind(problem: &Problem) -> Result<()> {
    let logs = LoggedRuns::read(&problem.out);
    // A run into `out` says nothing of the answers beside the inputs.
    let was_solved_in_place = |test: &Test| logs.has_succeeded(test) && !test.in_out.exists;
    if problem.answers == Place::Beside && !problem.tests.iter().any(was_solved_in_place) {
        return Ok(());
    }
    for test in &problem.tests {
        let answer = test.answer(problem.answers);
        if answer.exists && logs.has_failed(test) {
            let finding = say!(
                "the last run failed on {input}, and left the older {answer}",
                input = test.input,
                answer = answer.path
            );
            let remedy = say!(
                "Run `inp2out run` again, or add a --solution that confirms the answer.\n\
                 If you wrote the answer yourself, delete the timing log in {out}.",
                out = problem.out
            );
            return Err(Doubt { finding, remedy }.into());
        }
    }
    Ok(())
}
