//! Adds up each contestant's scores, and puts the contestants in order.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use crate::model::{Contestant, Points, Problem, Ranking, Score, Selection, Standing, TestResult};

/// Contestants with equal totals stay in the order of `class`. A program with no author stands for itself.
pub fn ranking(
    problems: &[Arc<Problem>],
    selection: &Selection,
    class: &[Arc<Contestant>],
    scores: &[Score],
    results: &[TestResult],
) -> Ranking {
    let standing = |contestant| Standing {
        rank: 0,
        contestant,
        scores: vec![None; problems.len()],
        total: Points::ZERO,
    };
    let mut standings: Vec<_> = class.iter().cloned().map(standing).collect();
    let mut places: HashMap<_, _> = class.iter().map(|contestant| contestant.name.clone()).zip(0..).collect();
    for (index, score) in scores.iter().enumerate() {
        let first = &results[score.results.start];
        let Some(submission) = first.submission() else { continue };
        let name = first.contestant().map_or_else(|| submission.name(), |contestant| contestant.name.clone());
        let place = *places.entry(name).or_insert_with_key(|name| {
            standings.push(standing(Contestant { name: name.clone(), ..Contestant::default() }.into()));
            standings.len() - 1
        });
        if standings[place].scores[first.job.problem].replace(index).is_none() {
            standings[place].total += score.points;
        }
    }
    // Totals are shown with two decimals, and what looks equal is equal.
    let shown = |standing: &Standing| standing.total.rounded(2);
    standings.sort_by_key(|standing| Reverse(shown(standing)));
    let mut rank = 1;
    for equals in standings.chunk_by_mut(|a, b| shown(a) == shown(b)) {
        for standing in equals.iter_mut() {
            standing.rank = rank;
        }
        rank += equals.len();
    }
    let max_points = problems.iter().map(|problem| selection.max_points(problem)).collect();
    Ranking { problems: problems.to_vec(), max_points, standings }
}
