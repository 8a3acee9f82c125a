//! Adds up what each submission earned.

use std::collections::HashSet;

use super::expectations;
use crate::model::{EventSink, Points, Problem, Score, Scoring, SubtaskScore, TestResult};

pub fn scores(results: &[TestResult], events: &dyn EventSink) -> Vec<Score> {
    let mut scores = Vec::new();
    let mut start = 0;
    for of_entrant in results.chunk_by(|a, b| a.job.is_same_work(b.job)) {
        let problem = &of_entrant[0].problem;
        let marking = &problem.rules.marking;
        let mut subtasks = subtask_scores(problem, of_entrant);
        let mut points = Points::ZERO;
        let mut max_points = Points::ZERO;
        for subtask in &subtasks {
            points += subtask.points;
            max_points += subtask.max_points;
        }
        if subtasks.is_empty() {
            for result in of_entrant.iter().filter(|result| !result.is_ungraded()) {
                points += result.points().unwrap_or_default();
                max_points += result.test().points;
            }
        }
        if marking.acceptance.as_ref().is_some_and(|acceptance| !acceptance.is_met(&failed_tests(of_entrant)))
        {
            points = Points::ZERO;
            for subtask in &mut subtasks {
                subtask.points = Points::ZERO;
            }
        }
        let review = expectations::review(of_entrant, events);
        scores.push(Score {
            points: marking.rounded(points),
            max_points: marking.rounded(max_points),
            subtasks,
            surprise: review.surprise.map(|offset| start + offset),
            is_as_expected: !review.is_missed && review.surprise.is_none(),
            compiler: None,
            results: start..start + of_entrant.len(),
        });
        start += of_entrant.len();
    }
    scores
}

fn failed_tests(results: &[TestResult]) -> HashSet<usize> {
    let has_failed = |result: &&TestResult| {
        !result.is_ungraded() && result.outcome.score.unwrap_or_default() == Points::ZERO
    };
    results.iter().filter(has_failed).map(|result| result.test().index).collect()
}

/// What the graded tests of one subtask add up to.
#[derive(Clone, Default)]
struct Tally {
    max_points: Points,
    sum: Points,
    /// `None` if no test was graded.
    worst_score: Option<Points>,
}

/// Where only some tests were graded, a subtask is worth their shares.
fn subtask_scores(problem: &Problem, results: &[TestResult]) -> Vec<SubtaskScore> {
    let mut tallies = vec![Tally::default(); problem.subtasks.len()];
    for result in results.iter().filter(|result| !result.is_ungraded()) {
        let score = result.outcome.score.unwrap_or_default();
        for share in &result.test().membership.shares {
            let tally = &mut tallies[share.subtask];
            tally.max_points += share.points;
            tally.sum += share.points * score;
            tally.worst_score = Some(tally.worst_score.unwrap_or(score).min(score));
        }
    }
    let marking = &problem.rules.marking;
    let passes = |worst| worst == Points::ONE || marking.part_meets_needs && worst > Points::ZERO;
    let mut is_passed: Vec<bool> = Vec::new();
    let mut scores = Vec::new();
    for (index, (subtask, tally)) in problem.subtasks.iter().zip(tallies).enumerate() {
        let lacks = subtask.needs.iter().copied().find(|&needed| !is_passed[needed]);
        is_passed.push(lacks.is_none() && tally.worst_score.is_none_or(passes));
        let Some(worst_score) = tally.worst_score else { continue };
        let points = match subtask.scoring {
            _ if lacks.is_some() => Points::ZERO,
            Scoring::Sum => tally.sum,
            Scoring::Min => tally.max_points * worst_score,
        };
        let shown = |points| if marking.rounds_subtasks { marking.rounded(points) } else { points };
        scores.push(SubtaskScore {
            index,
            points: shown(points),
            max_points: shown(tally.max_points),
            lacks,
        });
    }
    scores
}
