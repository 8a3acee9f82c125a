//! The words for what `check` made of each problem.

use crate::base::{Message, say};
use crate::model::{Audit, Evidence, Problem, TestResult, Verdict, by_problem};

pub fn label(audit: Audit) -> Message {
    match audit {
        Audit::Verified => say!("verified"),
        Audit::WrongAnswers => say!("with wrong answers"),
        Audit::Failed => say!("with other failures"),
        Audit::NoCandidateFits => say!("unverified, because no candidate is confirmed"),
        Audit::NoSolution => say!("unverified, because there is no solution"),
    }
}

/// How many problems have each result. The verified problems come first, even if there are none.
pub fn counts(audits: &[Audit]) -> Vec<(Audit, usize)> {
    let count = |wanted| (wanted, audits.iter().filter(|&&audit| audit == wanted).count());
    let others = [Audit::WrongAnswers, Audit::Failed, Audit::NoCandidateFits, Audit::NoSolution];
    let mut counts = vec![count(Audit::Verified)];
    counts.extend(others.into_iter().filter(|audit| audits.contains(audit)).map(count));
    counts
}

/// Why `--strict` fails, with a line for each problem. `None` if no test is unverified.
pub fn refusal_of_unverified(results: &[TestResult]) -> Option<Message> {
    let mut lines = Vec::new();
    for (problem, results) in by_problem(results) {
        let count = results.iter().filter(|result| result.outcome.verdict == Verdict::Unverified).count();
        if count > 0 {
            let reason = problem.evidence.as_ref().and_then(Evidence::objection);
            lines.push(say!(
                "{name} has {count} unverified {count|test|tests} in {dir}: {reason}",
                name = problem.name,
                count,
                dir = problem.dir,
                reason = reason.unwrap_or_else(|| say!("there is no solution to compare with"))
            ));
        }
    }
    if lines.is_empty() {
        return None;
    }
    lines.insert(0, say!("--strict allows no unverified test"));
    Some(Message::lines(lines))
}

/// What came of a problem's candidates, if it had any.
pub fn evidence(problem: &Problem) -> Option<Message> {
    match (problem.evidence.as_ref()?, &problem.solution) {
        (Evidence::For { reproduced, stored, dissent }, Some(solution)) => {
            let mut findings = vec![say!(
                "the solution is {file}, which gives {reproduced} of {stored} {stored|answer|answers}",
                file = solution.file,
                reproduced,
                stored
            )];
            findings.extend(dissent.clone());
            Some(Message::lines(findings))
        }
        (other, _) => other.objection(),
    }
}
