//! Holds a submission's verdicts against what was expected of it, and finds the time limits that would meet that.

use std::time::Duration;

use crate::base::{Message, say};
use crate::model::{Event, EventSink, Problem, Rule, Score, Test, TestResult, TimeLimits, Verdict};

pub struct Review {
    /// The first result that goes against a rule.
    pub surprise: Option<usize>,
    /// The submission should have failed somewhere, and never does.
    pub is_missed: bool,
}

fn rules(results: &[TestResult]) -> &[Rule] {
    results[0].submission().map_or(&[], |submission| &submission.expected.0)
}

fn covers(rule: &Rule, problem: &Problem, test: &Test) -> bool {
    let Some(wanted) = &rule.subtask else { return true };
    test.membership.subtasks().any(|index| problem.subtasks[index].name == *wanted)
}

/// The indexes of the results that a rule is about.
fn covered(rule: &Rule, results: &[TestResult]) -> Vec<usize> {
    (0..results.len()).filter(|&index| covers(rule, &results[index].problem, results[index].test())).collect()
}

/// Tells whether `count` tests are all that a rule is about, whichever were asked for.
fn is_all(rule: &Rule, problem: &Problem, count: usize) -> bool {
    let tests = problem.tests.iter().filter(|test| covers(rule, problem, test));
    count > 0 && !problem.folder.is_read_in_part && tests.count() == count
}

/// Takes the results of one submission.
pub fn review(results: &[TestResult], events: &dyn EventSink) -> Review {
    let problem = &results[0].problem;
    let verdict = |index: usize| results[index].outcome.verdict;
    // A fault of the jury or of the build says nothing of how strong the tests are.
    let is_untried = |got: Verdict| got.is_jury_fault() || got == Verdict::CompileError;
    let is_named = |got: Verdict| rules(results).iter().any(|rule| rule.verdicts.contains(&got));
    let untried = (0..results.len()).find(|&index| is_untried(verdict(index)) && !is_named(verdict(index)));
    let mut surprises = Vec::from_iter(untried);
    let mut is_missed = false;
    for rule in rules(results) {
        let covered = covered(rule, results);
        let is_wanted = |got| got != Verdict::Ok && rule.verdicts.contains(&got);
        let is_met = covered.iter().any(|&index| is_wanted(verdict(index)));
        let is_allowed = |got| match &rule.also_allowed {
            _ if got == Verdict::Ok || is_wanted(got) => true,
            Some(others) => others.contains(&got),
            None => is_met || !rule.may_pass(),
        };
        surprises.extend(covered.iter().find(|&&index| !is_allowed(verdict(index))));
        if !is_met && !rule.may_pass() && is_all(rule, problem, covered.len()) {
            is_missed = true;
            if untried.is_none()
                && let Some(submission) = results[0].submission()
            {
                events.emit(Event::FailingAdvice(weak_tests(&problem.name, &submission.name(), rule)));
            }
        }
    }
    Review { surprise: surprises.into_iter().min(), is_missed }
}

fn weak_tests(problem: &str, program: &str, rule: &Rule) -> Message {
    let verdicts = rule.verdicts_in_words();
    match &rule.subtask {
        Some(subtask) => say!(
            "{problem}: {program} should get {verdicts} in {subtask}, but never does\n\
             The tests may be too weak. Add a test on which this program fails.",
            problem,
            program,
            verdicts,
            subtask
        ),
        None => say!(
            "{problem}: {program} should get {verdicts} on some test, but never does\n\
             The tests may be too weak. Add a test on which this program fails.",
            problem,
            program,
            verdicts
        ),
    }
}

/// Returns the limits of each problem with a program that is expected to pass some test.
pub fn time_limits(results: &[TestResult], scores: &[Score]) -> Vec<TimeLimits> {
    let problem = |score: &Score| results[score.results.start].job.problem;
    scores
        .chunk_by(|a, b| problem(a) == problem(b))
        .filter_map(|scores| limits_of_problem(results, scores))
        .collect()
}

fn limits_of_problem(all: &[TestResult], scores: &[Score]) -> Option<TimeLimits> {
    let time = |index: &usize| all[*index].outcome.usage.map_or(Duration::ZERO, |usage| usage.cpu);
    let mut passing = Vec::new();
    let mut slow = Vec::new();
    for score in scores {
        let results = &all[score.results.clone()];
        // A test with no verdict may be the slowest, or the one on which a program was to fail.
        if results.iter().any(|result| result.outcome.verdict.is_jury_fault()) {
            return None;
        }
        for rule in rules(results) {
            let mut measured: Vec<_> =
                covered(rule, results).iter().map(|index| score.results.start + index).collect();
            measured.retain(|&index| all[index].outcome.usage.is_some());
            // A program that waits, or fails in another way that is expected, does so under any limit.
            let fails_anyway = measured.iter().any(|index| match all[*index].outcome.verdict {
                Verdict::TimeLimit => time(index) <= all[*index].test().time_limit,
                verdict => rule.verdicts.contains(&verdict),
            });
            let slowest = measured.into_iter().max_by_key(time);
            if rule.verdicts == [Verdict::Ok] {
                passing.extend(slowest);
            } else if rule.verdicts.contains(&Verdict::TimeLimit) && !rule.may_pass() && !fails_anyway {
                slow.extend(slowest);
            }
        }
    }
    let slowest_passing = passing.into_iter().max_by_key(time)?;
    let quickest_slow = slow.into_iter().min_by_key(time);
    let proposed = round_limit(time(&slowest_passing), quickest_slow.as_ref().map(time));
    Some(TimeLimits { slowest_passing, quickest_slow, proposed })
}

/// Twice the time that must pass, in whole seconds. A `slow` time that must fail may press it down to 1.5 times.
fn round_limit(passing: Duration, slow: Option<Duration>) -> Option<Duration> {
    let wanted = (2 * passing).max(Duration::from_secs(1)).as_millis() as u64;
    let highest = slow.map_or(u64::MAX, |slow| slow.div_f64(1.2).as_millis() as u64);
    for step in [1000, 500, 100] {
        let limit = Duration::from_millis(step * wanted.div_ceil(step).min(highest / step));
        if 2 * limit > 3 * passing {
            return Some(limit);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proposed_limit_is_round_and_clear_of_both_times() {
        let cases = [
            (34, None, Some(1000)),
            (620, None, Some(2000)),
            (620, Some(1300), Some(1000)),
            (900, Some(2000), Some(1500)),
            (400, Some(900), Some(700)),
            (400, Some(600), None),
            (0, Some(50), None),
        ];
        let time = Duration::from_millis;
        for (passing, slow, limit) in cases {
            assert_eq!(round_limit(time(passing), slow.map(time)), limit.map(time), "{passing} {slow:?}");
        }
    }
}
