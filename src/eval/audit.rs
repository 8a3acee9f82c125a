//! Sums up what `check` found for each problem.

use crate::base::say;
use crate::model::{Audit, EventSink, Evidence, Problem, TestResult, Verdict, by_problem};

/// Returns one audit for each problem among `results`.
pub fn audits(results: &[TestResult], events: &dyn EventSink) -> Vec<Audit> {
    by_problem(results).map(|(problem, results)| audit(problem, results, events)).collect()
}

fn audit(problem: &Problem, results: &[TestResult], events: &dyn EventSink) -> Audit {
    let count = |verdict| results.iter().filter(|result| result.outcome.verdict == verdict).count();
    let wrong = count(Verdict::WrongAnswer);
    warn_if_most_disagree(problem, wrong, wrong + count(Verdict::Ok), events);
    match &problem.evidence {
        _ if wrong > 0 => Audit::WrongAnswers,
        _ if results.iter().any(|result| result.outcome.verdict.is_failure()) => Audit::Failed,
        _ if count(Verdict::Unverified) == 0 => Audit::Verified,
        Some(Evidence::Against(_) | Evidence::Disputed(_)) => Audit::NoCandidateFits,
        _ => Audit::NoSolution,
    }
}

/// A solution that disagrees with most answers is more likely at fault than they are.
pub fn warn_if_most_disagree(problem: &Problem, disagreeing: usize, compared: usize, events: &dyn EventSink) {
    let Some(solution) = &problem.solution else { return };
    if 2 * disagreeing > compared && compared > 1 {
        events.advise(say!(
            "{name}: {file} disagrees with {disagreeing} of {compared} stored answers; see that it is this \
             problem's solution",
            name = problem.name,
            file = solution.file,
            disagreeing,
            compared
        ));
    }
}
