//! Holds a submission's verdicts against what was expected of it, and finds the time limits that would meet that.

use std::time::Duration;

use crate::base::wording::printable;
use crate::model::{EventSink, Problem, Rule, Score, Test, TestResult, TimeLimits, Verdict};

#[derive(Default)]
pub struct Review {
    /// The first result that goes against a rule.
    pub surprise: Option<usize>,
    /// It should have failed somewhere, and never does so.
    pub is_missed: bool,
}

fn rules(own: &[TestResult]) -> &[Rule] {
    own[0].submission().map_or(&[], |submission| &submission.expected.0)
}

/// The results that a rule is about, each with its place.
fn covered<'a>(
    rule: &'a Rule,
    own: &'a [TestResult],
) -> impl Iterator<Item = (usize, &'a TestResult)> + Clone {
    let is_covered = |result: &TestResult| {
        rule.subtask.as_ref().is_none_or(|name| result.subtasks().any(|subtask| subtask.name == *name))
    };
    own.iter().enumerate().filter(move |(_, result)| is_covered(result))
}

/// Tells whether `count` tests are all that a rule is about, whichever were asked for.
fn is_all(rule: &Rule, problem: &Problem, count: usize) -> bool {
    let is_covered = |test: &&Test| {
        let mut names = test.membership.subtasks().map(|index| &problem.subtasks[index].name);
        rule.subtask.as_ref().is_none_or(|wanted| names.any(|name| name == wanted))
    };
    count > 0 && !problem.folder.is_read_in_part && problem.tests.iter().filter(is_covered).count() == count
}

/// `own` are the results of one submission.
pub fn review(own: &[TestResult], events: &dyn EventSink) -> Review {
    // These say nothing of how strong the tests are.
    let is_untried = |got: Verdict| got.is_jury_fault() || got == Verdict::CompileError;
    let is_named = |got: Verdict| rules(own).iter().any(|rule| rule.verdicts.contains(&got));
    let untried =
        own.iter().position(|result| is_untried(result.outcome.verdict) && !is_named(result.outcome.verdict));
    let mut review = Review { surprise: untried, is_missed: false };
    for rule in rules(own) {
        let verdicts = covered(rule, own).map(|(place, result)| (place, result.outcome.verdict));
        let mut failures = verdicts.clone().filter(|&(_, got)| got != Verdict::Ok);
        let is_met = failures.clone().any(|(_, got)| rule.verdicts.contains(&got));
        let is_allowed = |got| match &rule.also_allowed {
            Some(others) => others.contains(&got),
            None => is_met || !rule.may_pass(),
        };
        let surprise = failures.find(|&(_, got)| !rule.verdicts.contains(&got) && !is_allowed(got));
        review.surprise = review.surprise.into_iter().chain(surprise.map(|(place, _)| place)).min();

        let is_missed = !is_met && !rule.may_pass() && is_all(rule, &own[0].problem, verdicts.count());
        review.is_missed |= is_missed;
        if let Some(submission) = own[0].submission().filter(|_| is_missed && untried.is_none()) {
            let (problem, name) = (printable(&own[0].problem.name), printable(submission.name()));
            let place =
                rule.subtask.as_ref().map(|name| format!(" of {}", printable(name))).unwrap_or_default();
            let expected = rule.verdicts_in_words();
            events.advise(format!("{problem}: {name} should get {expected} on some test{place}, and never does; the tests may be too weak"));
        }
    }
    review
}

/// One for each problem with a program that is expected to pass some test.
pub fn time_limits(results: &[TestResult], scores: &[Score]) -> Vec<TimeLimits> {
    let problem = |score: &Score| results[score.results.start].job.problem;
    let time = |place: &usize| results[*place].outcome.usage.map_or(Duration::ZERO, |usage| usage.cpu);
    let limits = |scores: &[Score]| {
        let (mut passing, mut slow) = (Vec::new(), Vec::new());
        for score in scores {
            let own = &results[score.results.clone()];
            for rule in rules(own) {
                let measured = covered(rule, own).filter(|(_, result)| result.outcome.usage.is_some());
                let slowest = measured.clone().map(|(place, _)| score.results.start + place).max_by_key(time);
                // One that waits, or fails in another way that is expected, does so under any limit.
                let fails_anyway = measured.into_iter().any(|(_, result)| match result.outcome.verdict {
                    Verdict::TimeLimit => {
                        result.outcome.usage.is_some_and(|usage| usage.cpu <= result.test().time_limit)
                    }
                    verdict => rule.verdicts.contains(&verdict),
                });
                match &rule.verdicts[..] {
                    [Verdict::Ok] => passing.extend(slowest),
                    verdicts
                        if verdicts.contains(&Verdict::TimeLimit) && !rule.may_pass() && !fails_anyway =>
                    {
                        slow.extend(slowest)
                    }
                    _ => {}
                }
            }
        }
        let (slowest_passing, quickest_slow) =
            (passing.into_iter().max_by_key(time)?, slow.into_iter().min_by_key(time));
        Some(TimeLimits { slowest_passing, quickest_slow })
    };
    scores.chunk_by(|a, b| problem(a) == problem(b)).filter_map(limits).collect()
}
