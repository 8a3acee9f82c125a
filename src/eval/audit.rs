//! Sums up what `check` found for each problem.

use crate::base::wording::{counted, printable};
use crate::model::{Audit, EventSink, Evidence, Problem, TestResult, Verdict, by_problem};

/// One for each problem among `results`.
pub fn audits(results: &[TestResult], events: &dyn EventSink) -> Vec<Audit> {
    let audit = |(problem, own): (&Problem, &[TestResult])| {
        let count = |wanted: &dyn Fn(Verdict) -> bool| {
            own.iter().filter(|result| wanted(result.outcome.verdict)).count()
        };
        let wrong = count(&|verdict| verdict == Verdict::WrongAnswer);
        warn_if_most_disagree(problem, wrong, wrong + count(&|verdict| verdict == Verdict::Ok), events);
        match &problem.evidence {
            _ if wrong > 0 => Audit::WrongAnswers,
            _ if count(&Verdict::is_failure) > 0 => Audit::Failed,
            _ if count(&|verdict| verdict == Verdict::Unverified) == 0 => Audit::Verified,
            Some(Evidence::Against(_)) => Audit::NoCandidateFits,
            _ => Audit::NoSolution,
        }
    };
    by_problem(results).map(audit).collect()
}

/// Then the solution is more likely at fault than the answers.
pub fn warn_if_most_disagree(problem: &Problem, disagreeing: usize, compared: usize, events: &dyn EventSink) {
    if let Some(solution) = problem.solution.as_ref().filter(|_| 2 * disagreeing > compared && compared > 1) {
        let (name, solution, answers) =
            (printable(&problem.name), printable(&solution.file), counted(compared, "stored answer"));
        events.advise(format!("{name}: {solution} disagrees with {disagreeing} of {answers}; see that it is this problem's solution"));
    }
}
