//! Sums up what `check` found for each problem.

use std::collections::BTreeMap;

use crate::base::{Message, say};
use crate::model::{Audit, EventSink, Evidence, Outcome, Problem, TestResult, Verdict, by_problem};
use crate::text::Likeness;

/// Returns one audit for each problem among `results`.
pub fn audits(results: &[TestResult], events: &dyn EventSink) -> Vec<Audit> {
    by_problem(results).map(|(problem, results)| audit(problem, results, events)).collect()
}

fn audit(problem: &Problem, results: &[TestResult], events: &dyn EventSink) -> Audit {
    let count = |verdict| results.iter().filter(|result| result.outcome.verdict == verdict).count();
    let wrong = count(Verdict::WrongAnswer);
    match pattern_of_differences(problem, results.iter().map(|result| &result.outcome)) {
        Some(pattern) => events.advise(pattern),
        None => warn_if_most_disagree(problem, wrong, wrong + count(Verdict::Ok), events),
    }
    match &problem.evidence {
        _ if wrong > 0 => Audit::WrongAnswers,
        _ if results.iter().any(|result| result.outcome.verdict.is_failure()) => Audit::Failed,
        _ if count(Verdict::Unverified) == 0 => Audit::Verified,
        Some(Evidence::Against(_) | Evidence::Disputed(_)) => Audit::NoCandidateFits,
        _ => Audit::NoSolution,
    }
}

/// Says how the stored answers differ from the solution's, if most of those that differ do so in one way.
pub fn pattern_of_differences<'a>(
    problem: &Problem,
    outcomes: impl Iterator<Item = &'a Outcome>,
) -> Option<Message> {
    let mut counts = BTreeMap::<_, usize>::new();
    for outcome in outcomes.filter(|outcome| outcome.verdict == Verdict::WrongAnswer) {
        *counts.entry(outcome.likeness).or_default() += 1;
    }
    let wrong: usize = counts.values().sum();
    let (likeness, _) = counts.into_iter().find(|&(_, count)| count > 1 && 2 * count > wrong)?;
    let name = &problem.name;
    let file = &problem.solution.as_ref()?.file;
    Some(match likeness? {
        Likeness::FirstLineStored => say!(
            "{name}: the answers hold only the first line of what {file} prints\n\
             To check the other lines, give the problem a `checker`.",
            name,
            file
        ),
        Likeness::FirstLinePrinted => say!(
            "{name}: {file} prints only the first line of stored answers\n\
             Check that it solves the whole problem.",
            name,
            file
        ),
        Likeness::Order => say!(
            "{name}: {file} prints the stored answers in another order\n\
             If several answers are right, give the problem a `checker`.",
            name,
            file
        ),
        Likeness::LineBreaks => say!(
            "{name}: {file} differs from stored answers only in line breaks\n\
             If that is fine, set `checker` to \"words\".",
            name,
            file
        ),
        Likeness::LetterCase => say!(
            "{name}: {file} differs from stored answers only in letter case\n\
             If that is fine, set `checker` to \"words-ignore-case\".",
            name,
            file
        ),
        Likeness::Rounding => say!(
            "{name}: {file} differs from stored answers only in rounding\n\
             If that is fine, set `checker` to a tolerance such as \"float:1e-4\".",
            name,
            file
        ),
    })
}

/// A solution that disagrees with most answers is more likely at fault than they are.
pub fn warn_if_most_disagree(problem: &Problem, disagreeing: usize, compared: usize, events: &dyn EventSink) {
    let Some(solution) = &problem.solution else { return };
    if 2 * disagreeing > compared && compared > 1 {
        events.advise(say!(
            "{name}: {file} disagrees with {disagreeing} of {compared} stored answers\n\
             Check that it is the solution of this problem.",
            name = problem.name,
            file = solution.file,
            disagreeing,
            compared
        ));
    }
}
