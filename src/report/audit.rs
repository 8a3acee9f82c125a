//! The words for what `check` made of each problem.

use crate::base::wording::{counted, printable};
use crate::model::{Audit, Evidence, Problem};

pub fn name(audit: Audit) -> &'static str {
    match audit {
        Audit::Verified => "verified",
        Audit::WrongAnswers => "with wrong answers",
        Audit::Failed => "with other failures",
        Audit::NoCandidateFits => "unverified, as no candidate is confirmed",
        Audit::NoSolution => "unverified, as there is no solution",
    }
}

/// How many problems have each result, the verified first.
pub fn counts(audits: &[Audit]) -> Vec<(Audit, usize)> {
    let order =
        [Audit::Verified, Audit::WrongAnswers, Audit::Failed, Audit::NoCandidateFits, Audit::NoSolution];
    let all = order.map(|wanted| (wanted, audits.iter().filter(|&&audit| audit == wanted).count()));
    all.into_iter().filter(|&(audit, count)| count > 0 || audit == Audit::Verified).collect()
}

/// What came of a problem's candidates, if it had any.
pub fn evidence(problem: &Problem) -> Option<String> {
    match (problem.evidence.as_ref()?, &problem.solution) {
        (Evidence::For { reproduced, stored, dissent }, Some(solution)) => {
            let (solution, answers) = (printable(&solution.file), counted(*stored, "stored answer"));
            let dissent = dissent.as_ref().map(|dissent| format!("; {dissent}")).unwrap_or_default();
            Some(format!("the solution is {solution}, which reproduces {reproduced} of {answers}{dissent}"))
        }
        (other, _) => other.objection().map(|why| why.to_string()),
    }
}
