//! Adds up what each submission earned, and holds it against what was expected of it.

use crate::base::wording::printable;
use crate::model::{EventSink, Score, TestResult, Verdict};

/// Only `saw_every_test` can show that a submission never fails.
pub fn scores(results: &[TestResult], saw_every_test: bool, events: &dyn EventSink) -> Vec<Score> {
    let (mut scores, mut start) = (Vec::new(), 0);
    for own in results.chunk_by(|a, b| (a.job.problem, a.job.submission) == (b.job.problem, b.job.submission))
    {
        let range = start..start + own.len();
        start = range.end;
        let Some(submission) = own[0].submission() else { continue };
        let (expected, mut verdicts) = (submission.expected, own.iter().map(|result| result.outcome.verdict));
        let is_missed =
            saw_every_test && expected != Verdict::Ok && !verdicts.clone().any(|got| got == expected);
        // These say nothing of how strong the tests are.
        let is_untried = |got: Verdict| got.is_jury_fault() || got == Verdict::CompileError;
        if is_missed && !verdicts.clone().any(is_untried) {
            let (problem, name) = (printable(&own[0].problem.name), printable(submission.name()));
            events.warn(format!("{problem}: {name} should get {expected} on some test, and never does; the tests may be too weak"));
        }
        let surprise =
            verdicts.position(|got| got != expected && (expected == Verdict::Ok || is_untried(got)));
        scores.push(Score {
            points: own.iter().filter_map(|result| result.outcome.points).sum(),
            max_points: own.iter().map(|result| result.test().points).sum(),
            surprise: surprise.map(|offset| range.start + offset),
            is_as_expected: !is_missed && surprise.is_none(),
            results: range,
        });
    }
    scores
}
