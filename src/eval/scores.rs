//! Adds up what each submission earned.

use super::expectations;
use crate::model::{EventSink, Problem, Score, Scoring, SubtaskScore, TestResult};

/// Only `saw_every_test` can show that a submission never fails.
pub fn scores(results: &[TestResult], saw_every_test: bool, events: &dyn EventSink) -> Vec<Score> {
    let (mut scores, mut start) = (Vec::new(), 0);
    for own in results.chunk_by(|a, b| (a.job.problem, a.job.submission) == (b.job.problem, b.job.submission))
    {
        let range = start..start + own.len();
        start = range.end;
        let subtasks = subtask_scores(&own[0].problem, own);
        let parts: Vec<_> = match &subtasks[..] {
            [] => own
                .iter()
                .filter(|result| !result.is_ungraded())
                .map(|result| (result.points().unwrap_or(0.0), result.test().points))
                .collect(),
            _ => subtasks.iter().map(|subtask| (subtask.points, subtask.max_points)).collect(),
        };
        let review = expectations::review(own, saw_every_test, events);
        scores.push(Score {
            points: Score::sum(parts.iter().map(|part| part.0)),
            max_points: Score::sum(parts.iter().map(|part| part.1)),
            subtasks,
            surprise: review.surprise.map(|offset| range.start + offset),
            is_as_expected: !review.is_missed && review.surprise.is_none(),
            results: range,
        });
    }
    scores
}

/// Where only some tests were graded, a subtask is worth their shares.
fn subtask_scores(problem: &Problem, results: &[TestResult]) -> Vec<SubtaskScore> {
    let mut members = vec![Vec::new(); problem.subtasks.len()];
    for result in results.iter().filter(|result| !result.is_ungraded()) {
        for share in &result.test().membership.shares {
            members[share.subtask].push((share.points, result.outcome.score.unwrap_or(0.0)));
        }
    }
    let (mut is_passed, mut scores) = (Vec::<bool>::new(), Vec::new());
    for (index, (subtask, tests)) in problem.subtasks.iter().zip(&members).enumerate() {
        let worst = tests.iter().map(|&(_, score)| score).fold(1.0, f64::min);
        let lacks = subtask.needs.iter().copied().find(|&needed| !is_passed[needed]);
        is_passed.push(worst == 1.0 && lacks.is_none());
        let earned = tests.iter().map(|&(share, score)| match subtask.scoring {
            _ if lacks.is_some() => 0.0,
            Scoring::Sum => share * score,
            Scoring::Min => share * worst,
        });
        let (points, max_points) = (Score::sum(earned), Score::sum(tests.iter().map(|&(share, _)| share)));
        scores.extend((!tests.is_empty()).then_some(SubtaskScore { index, points, max_points, lacks }));
    }
    scores
}
